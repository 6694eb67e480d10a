// Package workbench works out what the web page shows: the list of tools, the
// forms of their arguments and the shapes of their results. The page only draws it.
//
// These documents pass between a server and its own page, so they may change
// in any release. A value from a schema is held as JSON text, because a browser
// that parsed it would round its numbers.
package workbench

import (
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/text/prose"
)

// A Row is a tool as the list shows it.
type Row struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Summary    string `json:"summary"`
	Family     string `json:"family"`
	FamilyName string `json:"familyName"`
	// Method and Path are empty for a tool that is written in Go.
	Method     string `json:"method,omitempty"`
	Path       string `json:"path,omitempty"`
	ReadOnly   bool   `json:"readOnly,omitempty"`
	Deprecated bool   `json:"deprecated,omitempty"`
	Job        bool   `json:"job,omitempty"`
	Status     string `json:"status"`
	// Unavailable says why the tool cannot be run, and is empty if it can.
	Unavailable string `json:"unavailable,omitempty"`
	Tokens      int    `json:"tokens"`
}

// RowOf returns the row of a tool. unavailable is why it cannot be run, or "".
func RowOf(tool *model.Tool, unavailable string) Row {
	return Row{
		ID:          tool.ID,
		Name:        tool.Name,
		Summary:     contract.Summary(tool),
		Family:      tool.Family,
		FamilyName:  tool.Catalog.Families[tool.Family],
		Method:      tool.Plan().Method,
		Path:        tool.Plan().Path,
		ReadOnly:    tool.ReadOnly(),
		Deprecated:  tool.Deprecated,
		Job:         tool.IsJob(),
		Status:      contract.TermsOf(tool).Status,
		Unavailable: prose.Stop(unavailable),
		Tokens:      tool.Tokens(),
	}
}

// A Sheet is what the page needs in order to try a tool.
type Sheet struct {
	Row
	Description string `json:"description"`
	Returns     string `json:"returns"`
	SideEffects string `json:"sideEffects,omitempty"`
	Anonymous   bool   `json:"anonymous,omitempty"`
	// Mocked is set if a run sends nothing.
	Mocked bool `json:"mocked,omitempty"`

	Arguments Outline   `json:"arguments"`
	Examples  []example `json:"examples,omitempty"`
	// Uploads is the contract's rules for the files that come beside the arguments, or nil.
	Uploads *tree.Node `json:"uploads,omitempty"`
	Stream  *stream    `json:"stream,omitempty"`
	// Wrapped is set if {"value": …} in a run's answer can only be the contract's wrapper around what is no object.
	Wrapped bool `json:"wrapped,omitempty"`
}

type example struct {
	Title string `json:"title,omitempty"`
	Input string `json:"input"`
}

// stream says which calls are answered with events, as model.Stream does.
type stream struct {
	Switch    []string `json:"switch,omitempty"`
	ByDefault bool     `json:"byDefault,omitempty"`
}

// SheetOf returns the sheet of the tool that has this row.
func SheetOf(tool *model.Tool, row Row, mocked bool) Sheet {
	sheet := Sheet{
		Row:         row,
		Description: tool.Description,
		Returns:     tool.Returns,
		SideEffects: tool.SideEffects,
		Anonymous:   contract.TermsOf(tool).Anonymous,
		Mocked:      mocked,
		Arguments:   argumentsOf(tool),
		Uploads:     tool.Listing.Files,
		Wrapped:     !mayHaveValue(tool),
	}
	for _, given := range tool.Examples {
		sheet.Examples = append(sheet.Examples, example{Title: given.Title, Input: given.Input.String()})
	}
	if plan := tool.Plan().Stream; plan != nil {
		sheet.Stream = &stream{Switch: plan.Switch, ByDefault: plan.ByDefault}
	}
	return sheet
}

// mayHaveValue reports whether a tool's own result may be an object with a member called value.
func mayHaveValue(tool *model.Tool) bool {
	result := tool.ResultSchema()
	if result == nil {
		return true
	}
	defs := tool.Catalog.Defs
	return slices.ContainsFunc(defs.Alternatives(result), func(flat *tree.Node) bool {
		listed := flat.Get("properties")
		return defs.Types(flat).Has(schema.Object) && (listed == nil || listed.Has("value"))
	})
}

func argumentsOf(tool *model.Tool) Outline {
	defs, input := tool.Catalog.ForArguments(tool.Input)
	if !schema.IsClosed(input) && !schema.IsOpen(input) {
		input = input.With("additionalProperties", tree.NewBool(true))
	}
	outline := OutlineOf(defs, input)
	body := tool.Plan().Body
	if body == nil {
		return outline
	}
	parts := body.Fields
	if body.Upload != nil {
		parts = slices.Concat(parts, body.Upload.Fields)
	}
	for i, field := range outline[0].Fields {
		for _, part := range parts {
			if part.Arg == field.Name && part.FilenameArg != "" {
				outline[0].Fields[i].NamedBy = part.FilenameArg
			}
		}
	}
	return outline
}

// Output is the shape of what a tool gives. Each outline is nil if the source does not say.
type Output struct {
	Result Outline `json:"result"`
	Event  Outline `json:"event"`
}

// OutputOf returns the whole output of a tool, however far its definitions lead.
func OutputOf(tool *model.Tool) Output {
	var output Output
	if result := tool.ResultSchema(); result != nil {
		output.Result = OutlineOf(tool.Catalog.Defs, result)
	}
	if event := tool.EventSchema(); event != nil {
		output.Event = OutlineOf(tool.Catalog.Defs, event)
	}
	return output
}

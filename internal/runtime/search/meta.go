package search

import (
	"fmt"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/execute"
)

// The names of the tools of search mode.
const (
	SearchTools  = "search_tools"
	DescribeTool = "describe_tool"
	CallTool     = "call_tool"
)

// DefaultLimit is how many hits a search gives unless it is told otherwise.
const DefaultLimit = 10

// The sizes of the arguments that the two small tools take. No guard of the set is asked about these tools, so
// anyone who can reach them could otherwise have megabytes parsed. The longest query fits with every letter escaped.
const (
	searchInputBytes   = 32 << 10
	describeInputBytes = 4 << 10
)

// metaFamily is the name of search mode's catalog, and the id of its one family.
const metaFamily = "search"

// The arguments of the tools of search mode.
const (
	searchArguments = `{
		"query": {"type": "string", "description": "The task, in plain words.", "maxLength": 2000},
		"limit": {"type": "integer", "minimum": 1, "maximum": 50,
			"description": "How many hits to give; 10 if left out."}
	}`
	nameArgument      = `"name": {"type": "string", "description": "A name that search_tools gave."}`
	describeArguments = `{` + nameArgument + `}`
	callArguments     = `{` + nameArgument + `,
		"arguments": {"type": "object", "description": "The tool's arguments, as describe_tool shows them."},
		"select": {"type": "array", "maxItems": 50, "items": {"type": "string", "minLength": 1, "maxLength": 500},
			"description": "Keep only these paths of the answer, such as items.id. Arrays need no index."}
	}`
)

// An Extension changes search mode for a package that the runtime does not link. Its zero value changes nothing.
type Extension struct {
	// Change adds tools to those of [MetaTools], or rewords them.
	Change func(*model.Catalog)
	// Runs has the executors of the added tools, by name.
	Runs map[string]execute.Func
	// Describe gives the value of describe_tool.
	Describe func(*model.Tool) *tree.Node
}

// MetaTools returns the three tools that stand for a catalog of count tools.
func MetaTools(count int, readOnly bool) *model.Catalog {
	search := &model.Tool{
		Name:  SearchTools,
		Title: "Search tools",
		Description: fmt.Sprintf("Find which of %d tools can do a task. Start here. "+
			"The hits include the tools that supply the ids which others need.", count),
		Returns: "The best tools, each with its name, description and required arguments.",
		Input:   inputSchema(searchArguments, "query"),
		Listing: model.Listing{Limits: model.Limits{MaxInputBytes: searchInputBytes}},
	}
	describe := &model.Tool{
		Name:  DescribeTool,
		Title: "Describe a tool",
		Description: "Get a tool's argument schema, what it returns and what it changes. " +
			"Do this before its first call.",
		Returns: "The tool's full definition.",
		Input:   inputSchema(describeArguments, "name"),
		Listing: model.Listing{Limits: model.Limits{MaxInputBytes: describeInputBytes}},
	}
	call := &model.Tool{
		Name:        CallTool,
		Title:       "Call a tool",
		Description: "Call a tool that search_tools found.",
		Returns:     "What that tool returns.",
		Input:       inputSchema(callArguments, "name"),
		Hints:       model.Hints{OpenWorld: new(true)},
	}
	if !readOnly {
		call.SideEffects = "Those of the tool that is called."
	}
	catalog := &model.Catalog{
		Name:      metaFamily,
		Kind:      model.Handled,
		UpdatedAt: "1970-01-01T00:00:00.000Z",
		Tools:     []*model.Tool{search, describe, call},
		Defs:      schema.DefsOf(nil),
		Families:  map[string]string{metaFamily: "Search"},
	}
	for _, t := range catalog.Tools {
		t.Catalog = catalog
		t.ID = strings.ReplaceAll(t.Name, "_", "-")
		t.Family = metaFamily
	}
	return catalog
}

func inputSchema(properties string, required ...string) *tree.Node {
	return schema.OfType("object").
		Add("properties", tree.MustParse(properties)).
		Add("required", tree.NewStrings(required)).
		Add("additionalProperties", tree.NewBool(false))
}

// Describe returns hits as an array of short descriptions.
func Describe(hits []Hit) *tree.Node {
	out := tree.NewArray()
	for _, hit := range hits {
		t := hit.Tool
		description := tree.NewObject().
			AddText("name", t.Name).
			AddText("description", t.Description).
			AddText("method", t.Plan().Method).
			AddText("path", t.Plan().Path).
			Add("required", t.Input.Get("required")).
			Add("read_only", tree.NewBool(t.ReadOnly())).
			AddText("supplies", hit.Supplies)
		out.Items = append(out.Items, description)
	}
	return out
}

// Package contract writes and checks the documents of the tools contract:
// tools.tool-list@1, tools.tool@1 and a tool's schema document.
package contract

import (
	"cmp"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/prose"
)

const (
	// DefaultBase stands for the registry's URL where none is known, and under docs wherever it is not https.
	DefaultBase = "https://localhost"
	// ToolsPath is the registry's list, and the start of its other routes.
	ToolsPath = "/api/v1/tools"

	longestSummary = 200
	longestTimeout = 3_600_000
)

// Summary returns the tool in one sentence that fits the contract.
func Summary(t *model.Tool) string {
	return cmp.Or(t.Listing.Summary, prose.FirstSentence(prose.Line(t.Description), longestSummary))
}

// OutputKind returns the kind of the tool's result, in the contract's words.
func OutputKind(t *model.Tool) string {
	if t.Answer == model.AnswerText {
		return "text"
	}
	return cmp.Or(t.Listing.OutputKind, "json")
}

func schemaURL(t *model.Tool, base string) string { return base + ToolsPath + "/" + t.ID + "/schema" }

// Listed returns a tool's descriptor with its schemas as $refs under base.
func Listed(t *model.Tool, base string) *tree.Node {
	ref := func(name string) *tree.Node {
		return tree.NewObject().AddText("$ref", schemaURL(t, base)+"#/$defs/"+name)
	}
	return descriptor(t, base, ref("input"), ref("output"))
}

// Embedded returns a tool's descriptor with its schemas in place.
func Embedded(t *model.Tool, base string) *tree.Node {
	return descriptor(t, base, t.InputSchema(), t.WrappedOutputSchema())
}

// SchemaDocument returns the document that the $refs of Listed point into.
func SchemaDocument(t *model.Tool, base string) *tree.Node {
	input := tree.NewBool(false)
	if !t.Listing.NoAPI {
		input = schema.Relocate(t.InputSchema(), "/$defs/input")
	}
	return tree.NewObject().AddText("$schema", "https://json-schema.org/draft/2020-12/schema").AddText("$id", schemaURL(t, base)).
		Add("$defs", tree.NewObject().Add("input", input).Add("output", schema.Relocate(t.WrappedOutputSchema(), "/$defs/output")))
}

func descriptor(t *model.Tool, base string, input, outputSchema *tree.Node) *tree.Node {
	l, null := t.Listing, tree.NewNull()
	run := tree.NewObject().AddText("method", "POST").AddText("path", t.RunPath()).Add("job", cmp.Or(l.Job, null)).Add("legacy", optional(l.Legacy))
	if l.NoAPI {
		run, input = null, null
	}
	output := tree.NewObject().AddText("kind", OutputKind(t))
	if OutputKind(t) == "json" || t.Output != nil && t.Answer == "" {
		output.Add("schema", outputSchema)
	}
	var examples *tree.Node
	for _, e := range t.Examples {
		examples = tree.NewArray(append(examples.List(), tree.NewObject().AddText("title", e.Title).Add("input", e.Input).Add("files", e.Files))...)
	}
	docs := base
	if !strings.HasPrefix(base, "https://") {
		docs = DefaultBase
	}
	limits := l.Limits
	limits.TimeoutMs = min(int(t.Timeout().Milliseconds()), longestTimeout)
	return tree.NewObject().AddText("id", t.ID).AddText("family", t.Family).AddText("name", t.Title).AddText("summary", Summary(t)).
		Add("keywords", optional(l.Keywords)).AddText("status", TermsOf(t).Status).AddText("statusReason", l.StatusReason).
		AddText("execution", TermsOf(t).Execution).Add("api", tree.NewBool(!l.NoAPI)).Add("run", run).Add("input", input).
		Add("files", cmp.Or(l.Files, null)).Add("examples", examples).Add("output", output.Add("mime", optional(l.OutputMIME))).
		Add("limits", tree.MustFrom(limits)).
		Add("auth", tree.NewObject().Add("anonymous", tree.NewBool(TermsOf(t).Anonymous)).AddText("capability", TermsOf(t).Capability)).
		AddText("quotaClass", TermsOf(t).QuotaClass).Add("cost", tree.NewInt(TermsOf(t).Cost)).Add("egress", tree.NewBool(t.Egress())).
		Add("hosts", tree.NewStrings(l.Hosts)).AddText("docs", cmp.Or(l.Docs, docs+"/tool/"+t.ID))
}

func optional(values []string) *tree.Node {
	if len(values) == 0 {
		return nil
	}
	return tree.NewStrings(values)
}

// List returns the tool list. Its families are those of these tools, in the order they first appear.
func List(tools []*model.Tool, base, updatedAt string) *tree.Node {
	descriptors, families := tree.NewArray(), tree.NewArray()
	counts := map[string]int{}
	for _, t := range tools {
		descriptors.Items = append(descriptors.Items, Listed(t, base))
		if counts[t.Family]++; counts[t.Family] == 1 {
			families.Items = append(families.Items, tree.NewObject().AddText("id", t.Family).AddText("name", cmp.Or(t.Catalog.Families[t.Family], t.Family)))
		}
	}
	for _, family := range families.Items {
		family.Add("count", tree.NewInt(counts[family.Get("id").Text]))
	}
	return tree.NewObject().Add("tools", descriptors).Add("count", tree.NewInt(len(tools))).AddText("updated_at", updatedAt).Add("families", families)
}

// Package contract writes and checks the documents of the tools contract:
// tools.tool-list@1, tools.tool@1 and a tool's schema document.
package contract

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/prose"
)

const (
	// DefaultBase stands for the registry's URL where none is known. The contract wants
	// links to docs to be https, so it also stands in those for a URL that is not.
	DefaultBase = "https://localhost"
	// ToolsPath is the registry's list, and the start of its other routes.
	ToolsPath = "/api/v1/tools"

	// The contract allows no longer summary, in characters, and no longer time limit.
	longestSummary = 200
	longestTimeout = time.Hour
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
	output := schema.Relocate(t.WrappedOutputSchema(), "/$defs/output")
	return tree.NewObject().
		AddText("$schema", "https://json-schema.org/draft/2020-12/schema").
		AddText("$id", schemaURL(t, base)).
		Add("$defs", tree.NewObject().Add("input", input).Add("output", output))
}

func descriptor(t *model.Tool, base string, inputSchema, outputSchema *tree.Node) *tree.Node {
	stated, terms := &t.Listing, TermsOf(t)
	if stated.NoAPI {
		inputSchema = tree.NewNull()
	}
	auth := tree.NewObject().
		Add("anonymous", tree.NewBool(terms.Anonymous)).
		AddText("capability", terms.Capability)
	const mostMembers = 21
	described := &tree.Node{Kind: tree.Object, Members: make([]tree.Member, 0, mostMembers)}
	return described.
		AddText("id", t.ID).
		AddText("family", t.Family).
		AddText("name", t.Title).
		AddText("summary", Summary(t)).
		Add("keywords", stringsIfAny(stated.Keywords)).
		AddText("status", terms.Status).
		AddText("statusReason", stated.StatusReason).
		AddText("execution", terms.Execution).
		Add("api", tree.NewBool(!stated.NoAPI)).
		Add("run", describeRun(t)).
		Add("input", inputSchema).
		Add("files", orNull(stated.Files)).
		Add("examples", describeExamples(t.Examples)).
		Add("output", describeOutput(t, outputSchema)).
		Add("limits", describeLimits(t)).
		Add("auth", auth).
		AddText("quotaClass", terms.QuotaClass).
		Add("cost", tree.NewInt(terms.Cost)).
		Add("egress", tree.NewBool(t.Egress())).
		Add("hosts", tree.NewStrings(stated.Hosts)).
		AddText("docs", docsURL(t, base))
}

func describeRun(t *model.Tool) *tree.Node {
	if t.Listing.NoAPI {
		return tree.NewNull()
	}
	return tree.NewObject().
		AddText("method", http.MethodPost).
		AddText("path", t.RunPath()).
		Add("job", orNull(t.Listing.Job)).
		Add("legacy", stringsIfAny(t.Listing.Legacy))
}

func describeExamples(examples []model.Example) *tree.Node {
	if len(examples) == 0 {
		return nil
	}
	described := tree.NewArray()
	for _, e := range examples {
		example := tree.NewObject().AddText("title", e.Title).Add("input", e.Input).Add("files", e.Files)
		described.Items = append(described.Items, example)
	}
	return described
}

func describeOutput(t *model.Tool, outputSchema *tree.Node) *tree.Node {
	kind := OutputKind(t)
	output := tree.NewObject().AddText("kind", kind)
	// A tool that gives files may have a schema too, for the data that comes with them.
	statesSchema := t.Answer == model.AnswerJSON && t.Output != nil
	if kind == "json" || statesSchema {
		output.Add("schema", outputSchema)
	}
	return output.Add("mime", stringsIfAny(t.Listing.OutputMIME))
}

func describeLimits(t *model.Tool) *tree.Node {
	limits := t.Listing.Limits
	limits.TimeoutMs = int(min(t.Timeout(), longestTimeout).Milliseconds())
	return tree.MustFrom(limits)
}

func docsURL(t *model.Tool, base string) string {
	if !strings.HasPrefix(base, "https://") {
		base = DefaultBase
	}
	return cmp.Or(t.Listing.Docs, base+"/tool/"+t.ID)
}

func orNull(value *tree.Node) *tree.Node { return cmp.Or(value, tree.NewNull()) }

func stringsIfAny(values []string) *tree.Node {
	if len(values) == 0 {
		return nil
	}
	return tree.NewStrings(values)
}

// List returns the tool list. Its families are those of these tools, in the order they first appear.
func List(tools []*model.Tool, base, updatedAt string) *tree.Node {
	descriptors := tree.NewArray()
	for _, t := range tools {
		descriptors.Items = append(descriptors.Items, Listed(t, base))
	}
	return tree.NewObject().
		Add("tools", descriptors).
		Add("count", tree.NewInt(len(tools))).
		AddText("updated_at", updatedAt).
		Add("families", describeFamilies(tools))
}

func describeFamilies(tools []*model.Tool) *tree.Node {
	var firstMembers []*model.Tool
	sizes := map[string]int{}
	for _, t := range tools {
		if sizes[t.Family] == 0 {
			firstMembers = append(firstMembers, t)
		}
		sizes[t.Family]++
	}
	families := tree.NewArray()
	for _, t := range firstMembers {
		family := tree.NewObject().
			AddText("id", t.Family).
			AddText("name", cmp.Or(t.Catalog.Families[t.Family], t.Family)).
			Add("count", tree.NewInt(sizes[t.Family]))
		families.Items = append(families.Items, family)
	}
	return families
}

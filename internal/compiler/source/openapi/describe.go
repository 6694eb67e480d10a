package openapi

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/prose"
)

const (
	longestSentence = 300
	longestTitle    = 80
)

// describe gives a tool its words, from the spec's own and nothing else.
func (r *reader) describe(op *operation) {
	t := op.tool
	summaryText, fullText := op.node.Get("summary").Str(), op.node.Get("description").Str()
	if summaryText == "" && fullText == "" {
		summaryText, fullText = op.item.Get("summary").Str(), op.item.Get("description").Str()
	}
	summary, detail := prose.Sentence(summaryText, longestSentence), prose.Sentence(fullText, longestSentence)
	route := prose.Line(op.method + " " + op.path)
	switch {
	case summary == "" && detail == "":
		t.Description = "Calls " + route + "."
	case prose.Repeats(detail, summary):
		t.Description = summary
	case prose.Repeats(summary, detail):
		t.Description = detail
	default:
		t.Description = summary + " " + detail
	}
	t.Doc = strings.TrimSpace(summary + "\n\n" + fullText)
	if r.options.FullDescriptions && t.Doc != "" {
		t.Description = strings.TrimSpace(prose.Clean(prose.Stop(strings.TrimSpace(summaryText)) + "\n\n" + strings.TrimSpace(fullText)))
	}
	if t.Deprecated {
		t.Description = "Deprecated: " + t.Description
	}
	if t.Title = strings.TrimSuffix(summary, "."); t.Title == "" || len(t.Title) > longestTitle {
		t.Title = phrase.Clip(prose.Title(t.Name), longestTitle)
	}
	if !model.IsSafe(op.method) {
		t.SideEffects = effects(op.method, route)
	}
}

func effects(method, route string) string {
	verb := map[string]string{
		http.MethodPost: "Creates or changes", http.MethodPut: "Creates or replaces", http.MethodPatch: "Changes", http.MethodDelete: "Deletes",
	}[method]
	return cmp.Or(verb, "May change") + " data through " + route + "."
}

// applyExtensions honours what vendors already say about their operations as tools.
func (r *reader) applyExtensions(op *operation) {
	t := op.tool
	for _, holder := range []*tree.Node{r.root, op.item, op.node} {
		// As an object, x-mcp is another vendor's extension with another meaning.
		if flag := holder.Get("x-mcp"); flag.Is(tree.Bool) {
			t.Withheld = flag.IsFalse()
		}
	}
	route := prose.Line(op.method + " " + op.path)
	if consequential := hint(op.node.Get("x-openai-isConsequential")); consequential != nil {
		if t.Hints.Destructive = consequential; *consequential {
			t.SideEffects = effects(op.method, route)
		}
	}

	speakeasy := op.node.Get("x-speakeasy-mcp")
	if disabled := hint(speakeasy.Get("disabled")); disabled != nil {
		t.Withheld = *disabled
	}
	if name := speakeasy.Get("name").Str(); naming.Snake(name) != "" {
		t.Name = naming.Operation(name, op.method, op.path)
	}
	t.Title = cmp.Or(phrase.Clip(prose.Line(speakeasy.Get("title").Str()), longestTitle), t.Title)
	t.Description = cmp.Or(strings.TrimSpace(prose.Clean(speakeasy.Get("description").Str())), t.Description)
	t.Hints.Destructive = cmp.Or(hint(speakeasy.Get("destructiveHint")), t.Hints.Destructive)
	t.Hints.Idempotent, t.Hints.OpenWorld = hint(speakeasy.Get("idempotentHint")), hint(speakeasy.Get("openWorldHint"))
	switch readOnly := speakeasy.Get("readOnlyHint"); {
	case readOnly.IsFalse():
		t.SideEffects = effects(op.method, route)
	// A search may well be a POST. No hint makes a DELETE or a PUT harmless.
	case readOnly.IsTrue() && op.method == http.MethodPost && !op.node.Get("x-openai-isConsequential").IsTrue():
		t.SideEffects = ""
	}
}

func hint(flag *tree.Node) *bool {
	if !flag.Is(tree.Bool) {
		return nil
	}
	return new(flag.IsTrue())
}

package openapi

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/prose"
)

// applyExtensions honours what vendors already say about their operations as tools.
func (r *reader) applyExtensions(op *operation) {
	t := op.tool
	// The innermost x-mcp wins. As an object, it is another vendor's extension with another meaning.
	for _, holder := range []*tree.Node{r.root, op.item, op.node} {
		if flag := holder.Get("x-mcp"); flag.Is(tree.Bool) {
			t.Withheld = flag.IsFalse()
		}
	}
	consequential := op.node.Get("x-openai-isConsequential")
	t.Hints.Destructive = statedFlag(consequential)

	speakeasy := op.node.Get("x-speakeasy-mcp")
	op.applySpeakeasy(speakeasy)

	readOnly := speakeasy.Get("readOnlyHint")
	switch {
	case consequential.IsTrue() || readOnly.IsFalse():
		t.SideEffects = op.effects()
	case readOnly.IsTrue() && op.method == http.MethodPost:
		// A search may well be a POST. No hint makes a DELETE or a PUT harmless.
		t.SideEffects = ""
	}
}

// applySpeakeasy lets the name, words and hints of an x-speakeasy-mcp replace the operation's own.
func (op *operation) applySpeakeasy(extension *tree.Node) {
	t := op.tool
	if disabled := statedFlag(extension.Get("disabled")); disabled != nil {
		t.Withheld = *disabled
	}
	if name := extension.Get("name").Str(); naming.Snake(name) != "" {
		t.Name = naming.Operation(name, op.method, op.path)
	}
	title := phrase.Clip(prose.Line(extension.Get("title").Str()), longestTitle)
	description := strings.TrimSpace(prose.Clean(extension.Get("description").Str()))
	t.Title = cmp.Or(title, t.Title)
	t.Description = cmp.Or(description, t.Description)
	t.Hints.Destructive = cmp.Or(statedFlag(extension.Get("destructiveHint")), t.Hints.Destructive)
	t.Hints.Idempotent = statedFlag(extension.Get("idempotentHint"))
	t.Hints.OpenWorld = statedFlag(extension.Get("openWorldHint"))
}

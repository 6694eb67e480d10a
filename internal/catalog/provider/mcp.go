package provider

import (
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
)

// MCP returns a tool as MCP lists it. A tool made from OpenAPI has no
// outputSchema, because clients throw away an answer that departs from one.
func MCP(t *model.Tool) *tree.Node {
	out := tree.NewObject().AddText("name", t.Name)
	titleRepeats := t.Title == t.Name || strings.HasPrefix(t.Description, t.Title)
	if !titleRepeats {
		out.AddText("title", t.Title)
	}
	out.AddText("description", t.Description)
	out.Add("inputSchema", t.InputSchema())
	if DeclaresOutput(t) {
		out.Add("outputSchema", t.WrappedOutputSchema())
	}
	return out.Add("annotations", mcpAnnotations(t))
}

// DeclaresOutput reports whether MCP lists the tool with an outputSchema.
func DeclaresOutput(t *model.Tool) bool { return !t.IsUpstream() && t.ResultSchema() != nil }

// mcpAnnotations leaves out the hints that mean nothing for a tool that only
// reads, and openWorldHint where it has MCP's default.
func mcpAnnotations(t *model.Tool) *tree.Node {
	annotations := tree.NewObject().Add("readOnlyHint", tree.NewBool(t.ReadOnly()))
	if !t.ReadOnly() {
		annotations.Add("destructiveHint", tree.NewBool(t.Destructive()))
		annotations.Add("idempotentHint", tree.NewBool(t.Idempotent()))
	}
	if !t.OpenWorld() {
		annotations.Add("openWorldHint", tree.NewBool(false))
	}
	return annotations
}

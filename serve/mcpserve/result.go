package mcpserve

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/shape"
)

// A renderer writes the outcome of one call as a model is to read it.
type renderer struct {
	tool *model.Tool
	// revision is that of the protocol which the client speaks, or "" if it has not said.
	revision string
}

func newRenderer(tool *model.Tool, request *mcp.CallToolRequest) renderer {
	return renderer{tool: tool, revision: revisionOf(request)}
}

// lastHandshakeRevision is the newest that initialize can agree on. In later ones, each request names its revision.
const lastHandshakeRevision = "2025-11-25"

func revisionOf(request *mcp.CallToolRequest) string {
	params := request.Session.InitializeParams()
	switch {
	case params == nil:
		return ""
	case request.Params.Meta[mcp.MetaKeyProtocolVersion] == nil:
		// The session remembers what the client asked for, and not what it was answered.
		return min(params.ProtocolVersion, lastHandshakeRevision)
	}
	return params.ProtocolVersion
}

func (r renderer) render(whole *toolc.Result, err error) *mcp.CallToolResult {
	if asked, isQuestion := errors.AsType[*question](err); isQuestion {
		return asked.result()
	}
	if err != nil {
		text := &mcp.TextContent{Text: string(shape.Failure(err))}
		return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{text}}
	}
	if file, isFile := fileIn(whole.Value); isFile {
		return r.renderFile(whole, file)
	}
	shown := whole.ForModel()
	return r.assemble(shown, r.structured(whole.Value, shown.Value))
}

// assemble returns the value as text, then any other blocks, and the notes last.
func (r renderer) assemble(shown *toolc.Result, structured json.RawMessage, more ...mcp.Content) *mcp.CallToolResult {
	content := append([]mcp.Content{&mcp.TextContent{Text: string(shown.Value)}}, more...)
	if notes := shown.Notes(); notes != "" {
		content = append(content, &mcp.TextContent{Text: notes})
	}
	return &mcp.CallToolResult{Content: content, StructuredContent: json.RawMessage(schema.WrapValue(structured))}
}

// structured returns the value for structuredContent. That is the shortened one,
// unless it breaks the tool's outputSchema, for which a client would throw the whole result away.
func (r renderer) structured(whole, shortened json.RawMessage) json.RawMessage {
	if len(shortened) == len(whole) || !provider.DeclaresOutput(r.tool) || r.fitsOutput(shortened) {
		return shortened
	}
	return whole
}

func (r renderer) fitsOutput(text json.RawMessage) bool {
	value, err := tree.ParseBytes(text)
	if err != nil {
		return false
	}
	// Clients check formats, which toolc does not, and the start of a URL or a date is neither.
	if bytes.Contains(text, []byte(`…"`)) && statesFormat(r.tool.OutputSchema()) {
		return false
	}
	faults, err := validate.Once(r.tool.Catalog.Defs, r.tool.ResultSchema(), value)
	return err == nil && faults == nil
}

func statesFormat(s *tree.Node) bool {
	found := false
	schema.Walk(s, func(sub *tree.Node) { found = found || sub.Has("format") })
	return found
}

// Package mcpserve offers a [toolc.Set] over the Model Context Protocol, on the official Go SDK.
//
// Bad arguments and upstream failures are results with isError, which a model
// can act on. A result is cut to fit a model, and its notes are a second text block.
package mcpserve

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/version"
)

// Add adds the set's tools to a server of your own. As with the SDK's AddTool,
// each replaces any tool of the same name.
func Add(server *mcp.Server, set *toolc.Set) {
	for _, tool := range set.List() {
		t := handle.Model(tool)
		listed := provider.MCP(t)
		definition := &mcp.Tool{
			Name: t.Name, Title: listed.Get("title").Str(), Description: t.Description, InputSchema: json.RawMessage(listed.Get("inputSchema").JSON()),
			Annotations: &mcp.ToolAnnotations{
				ReadOnlyHint: t.ReadOnly(), DestructiveHint: new(t.Destructive()), IdempotentHint: t.Idempotent(), OpenWorldHint: new(t.OpenWorld()),
			},
		}
		if output := listed.Get("outputSchema"); output != nil {
			definition.OutputSchema = json.RawMessage(output.JSON())
		}
		server.AddTool(definition, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return render(set.Call(ctx, t.Name, request.Params.Arguments)), nil
		})
	}
}

// Serve speaks MCP on a pair of streams, such as stdin and stdout, until the input or the context ends.
func Serve(ctx context.Context, set *toolc.Set, in io.Reader, out io.Writer) error {
	err := newServer(set).Run(ctx, newStream(in, out))
	if ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// Handler speaks MCP over Streamable HTTP. It keeps no sessions, and it checks
// neither Host nor tokens: give it to serve.Config.MCP, or guard it yourself.
func Handler(set *toolc.Set) http.Handler {
	server := newServer(set)
	return http.NewCrossOriginProtection().Handler(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, PropagateRequestCancellation: true, DisableLocalhostProtection: true, MaxRequestBodyBytes: largestRequest,
	}))
}

const (
	pageSize = 1000
	// largestRequest is above the limit on arguments, so that passing that gives the tool's own error.
	largestRequest = 64 << 20
)

// newServer answers for the tools itself. Registering them with the SDK would
// decode every schema at start, and list the tools by name, not in their source's order.
func newServer(set *toolc.Set) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "toolc", Version: version.String()},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	pages := sync.OnceValue(func() []json.RawMessage { return paginate(set.List()) })
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			switch request := request.(type) {
			case *mcp.CallToolRequest:
				result, err := set.Call(ctx, request.Params.Name, request.Params.Arguments)
				if _, known := set.Lookup(request.Params.Name); !known && err != nil {
					return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
				}
				return render(result, err), nil
			case *mcp.ListToolsRequest:
				return list(ctx, method, request, next, pages())
			}
			return next(ctx, method, request)
		}
	})
	return server
}

func paginate(tools []*toolc.Tool) []json.RawMessage {
	var pages []json.RawMessage
	for start := 0; start == 0 || start < len(tools); start += pageSize {
		page := tree.NewArray()
		for _, tool := range tools[start:min(len(tools), start+pageSize)] {
			page.Items = append(page.Items, provider.MCP(handle.Model(tool)))
		}
		pages = append(pages, page.JSON())
	}
	return pages
}

// listing is the SDK's answer with tools that are already JSON.
type listing struct {
	*mcp.ListToolsResult
	Tools json.RawMessage `json:"tools"`
}

func list(ctx context.Context, method string, request *mcp.ListToolsRequest, next mcp.MethodHandler, pages []json.RawMessage) (mcp.Result, error) {
	page := 0
	if request.Params != nil && request.Params.Cursor != "" {
		if page, _ = strconv.Atoi(request.Params.Cursor); page < 1 || page >= len(pages) {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the cursor is not one that this server gave"}
		}
		request.Params.Cursor = ""
	}
	// The SDK's own answer has no tools, but has what each revision of the protocol wants around them.
	result, err := next(ctx, method, request)
	empty, ok := result.(*mcp.ListToolsResult)
	if err != nil || !ok {
		return result, err
	}
	if page+1 < len(pages) {
		empty.NextCursor = strconv.Itoa(page + 1)
	}
	return &listing{empty, pages[page]}, nil
}

func render(result *toolc.Result, err error) *mcp.CallToolResult {
	if err != nil {
		object, _ := tree.Marshal(err)
		object = (&toolc.Result{Value: object}).ForModel().Value
		return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: string(object)}}}
	}
	result = result.ForModel()
	out := &mcp.CallToolResult{
		Content:           []mcp.Content{&mcp.TextContent{Text: string(result.Value)}},
		StructuredContent: json.RawMessage(schema.WrapValue(result.Value)),
	}
	if notes := result.Notes(); notes != "" {
		out.Content = append(out.Content, &mcp.TextContent{Text: notes})
	}
	return out
}

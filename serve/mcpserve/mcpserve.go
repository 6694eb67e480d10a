// Package mcpserve offers a [toolc.Set] over the Model Context Protocol, on the official Go SDK.
//
// Bad arguments and upstream failures are results with isError, which a model
// can act on. A result is cut to fit a model, a file is a block of its own
// kind, and the notes are the last block.
package mcpserve

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/runtime/version"
)

// largestRequest is above the limit on arguments, so that passing that limit gives the tool's own error.
const largestRequest = 64 << 20

// Add adds the set's tools to a server of your own. As with the SDK's AddTool,
// each replaces any tool of the same name.
func Add(server *mcp.Server, set *toolc.Set) {
	for _, tool := range set.List() {
		call := func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			ctx = withOrigin(ctx, request)
			result, err := callWithFiles(ctx, set, request, request.Params.Arguments, job.Request{})
			return newRenderer(handle.Model(tool), request).renderWithFiles(ctx, result, err), nil
		}
		server.AddTool(definitionOf(handle.Model(tool)), call)
	}
}

func definitionOf(tool *model.Tool) *mcp.Tool {
	shown := listed(tool)
	definition := &mcp.Tool{
		Name:        tool.Name,
		Title:       shown.Get("title").Str(),
		Description: tool.Description,
		InputSchema: json.RawMessage(shown.Get("inputSchema").JSON()),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint:    tool.ReadOnly(),
			DestructiveHint: new(tool.Destructive()),
			IdempotentHint:  tool.Idempotent(),
			OpenWorldHint:   new(tool.OpenWorld()),
		},
	}
	if output := shown.Get("outputSchema"); output != nil {
		definition.OutputSchema = json.RawMessage(output.JSON())
	}
	return definition
}

// Serve speaks MCP on a pair of streams, such as stdin and stdout, until the input or the context ends.
// At the end of the input it answers the calls under way; at the end of the context it cancels them.
func Serve(ctx context.Context, set *toolc.Set, in io.Reader, out io.Writer) error {
	transport := newStream(in, out)
	err := newServer(set).Run(withStream(ctx, transport), transport)
	if ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// newServer answers for the tools itself. Registering them with the SDK would
// decode every schema at start, and list the tools by name, not in their source's order.
func newServer(set *toolc.Set) *mcp.Server {
	server := mcp.NewServer(
		&mcp.Implementation{Name: "toolc", Version: version.String()},
		&mcp.ServerOptions{
			Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
			SetCacheable: keepPersonal,
		},
	)
	tools := newToolList(set)
	tasks{set: set}.addTo(server)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			switch request := request.(type) {
			case *mcp.CallToolRequest:
				growStack()
				return call(ctx, set, request)
			case *mcp.ListToolsRequest:
				return tools.answer(ctx, method, request, next)
			}
			if isUndeclared(method) {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "this server has only tools"}
			}
			result, err := next(ctx, method, request)
			if err == nil {
				offerTasks(ctx, result)
			}
			return result, err
		}
	})
	return server
}

// isUndeclared reports whether a method belongs to a capability that the server
// does not declare. The SDK would answer it with an empty list, as if there were such a thing.
func isUndeclared(method string) bool {
	capability, _, _ := strings.Cut(method, "/")
	return slices.Contains([]string{"prompts", "resources", "completion", "logging"}, capability)
}

func call(ctx context.Context, set *toolc.Set, request *mcp.CallToolRequest) (mcp.Result, error) {
	params := request.Params
	delivered := deliveryOf(ctx)
	ctx, stop := delivered.whileConnected(ctx)
	defer stop()
	arguments := delivered.arguments
	if arguments == nil {
		arguments = params.Arguments
	}
	ctx = withOrigin(ctx, request)
	// Middleware may leave the call running in a goroutine of its own.
	var accepted atomic.Pointer[job.Job]
	var brought job.Request
	if declaresTasks(params.GetMeta()) {
		brought.OnAccept = func(j *job.Job, _ bool) { accepted.Store(j) }
	}
	result, err := callWithFiles(ctx, set, request, arguments, brought)
	reportDenial(ctx, err)
	if queued := accepted.Load(); queued != nil {
		return newTask(queued, "task"), nil
	}
	if tool, known := set.Lookup(params.Name); known {
		return newRenderer(handle.Model(tool), request).renderWithFiles(ctx, result, err), nil
	}
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	}
	// Middleware has answered for a name that is no tool.
	return newRenderer(model.Placeholder(params.Name, &model.Catalog{}), request).render(result, nil), nil
}

// callWithFiles makes a request's call, with any files that its arguments hold.
func callWithFiles(
	ctx context.Context, set *toolc.Set, request *mcp.CallToolRequest, arguments []byte, brought job.Request,
) (*toolc.Result, error) {
	if tool, known := set.Lookup(request.Params.Name); known {
		var err error
		arguments, brought.Files, err = takeFiles(ctx, handle.Model(tool), arguments)
		if err != nil {
			return nil, asFailure(err)
		}
	}
	options := append(progressOptions(ctx, request), func(c *settings.Call) { c.Job = brought })
	return set.Call(ctx, request.Params.Name, arguments, options...)
}

package mcpserve

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/origin"
)

// withOrigin adds what a message says of itself to what the registry, if there is one, knows of its caller.
func withOrigin(ctx context.Context, request *mcp.CallToolRequest) context.Context {
	message := &origin.Message{Revision: revisionOf(request)}
	if id := request.GetID(); id.IsValid() {
		message.ID = fmt.Sprint(id.Raw())
	}
	message.Trace.Parent, _ = request.Params.Meta["traceparent"].(string)
	message.Trace.State, _ = request.Params.Meta["tracestate"].(string)

	from := origin.Of(ctx)
	from.Protocol = origin.MCP
	from.Message = message
	if from.Trace.Parent == "" && request.Extra != nil {
		header := request.Extra.Header
		from.Trace = origin.Trace{Parent: header.Get("Traceparent"), State: header.Get("Tracestate")}
	}
	return origin.NewContext(withPerson(ctx, request), from)
}

// reportDenial lets the registry answer with 401 or 403. A client then signs in
// and sends the request again, so a call that has changed anything is never reported.
func reportDenial(ctx context.Context, err error) {
	failure, failed := errors.AsType[*toolc.Error](err)
	report := origin.Of(ctx).OnDenied
	if failed && report != nil && failure.Effect == toolc.EffectNone && errors.As(err, new(origin.Denial)) {
		report(err)
	}
}

// deniedOnlyAsAWhole holds back the denials of a batch until each of its messages has had one.
func deniedOnlyAsAWhole(ctx context.Context, body []byte) context.Context {
	from := origin.Of(ctx)
	report := from.OnDenied
	if report == nil || !isBatch(body) {
		return ctx
	}
	// The batch has been screened.
	messages, _ := splitBatch(body)
	var denials atomic.Int64
	from.OnDenied = func(err error) {
		if denials.Add(1) == int64(len(messages)) {
			report(err)
		}
	}
	return origin.NewContext(ctx, from)
}

// keepPersonal keeps a cache from giving one caller's list of tools to another.
func keepPersonal(ctx context.Context, _ mcp.Request, c *mcp.Cacheable) {
	if origin.Of(ctx).IsPersonal {
		c.CacheScope = "private"
	}
}

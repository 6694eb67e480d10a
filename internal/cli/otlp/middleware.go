package otlp

import (
	"context"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/origin"
	"github.com/toolc/toolc/telemetry"
)

// Middleware returns what records calls for these exports, and carries a caller's trace on even if there are none.
func (e *Exports) Middleware() (toolc.Middleware, error) {
	traced, err := telemetry.Middleware(e.Config)
	if err != nil || e.Any() {
		return traced, err
	}
	return func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		if isInTrace(origin.Of(ctx)) {
			return traced(ctx, call, next)
		}
		// There is nothing to record, and nothing to carry on.
		return next(ctx, call)
	}, nil
}

func isInTrace(from origin.Request) bool {
	isInMessage := from.Message != nil && from.Message.Trace.Parent != ""
	return isInMessage || from.Trace.Parent != "" || from.TraceID != ""
}

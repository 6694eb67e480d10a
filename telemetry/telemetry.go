// Package telemetry gives each call an OpenTelemetry span and a duration, by the
// GenAI and MCP conventions, and each attempt at the upstream a child span.
//
//	traced, err := telemetry.Middleware(telemetry.Config{})
//	client, err := shop.New(toolc.WithMiddleware(traced))
//
// It links only OpenTelemetry's API. With no SDK behind that, it records nothing,
// and still carries traceparent from the caller to the upstream.
package telemetry

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/origin"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/redact"
	"github.com/toolc/toolc/internal/runtime/upstream"
	"github.com/toolc/toolc/internal/runtime/version"
	"github.com/toolc/toolc/internal/text/phrase"
)

// Config adjusts what is recorded, and where. The zero Config uses OpenTelemetry's global providers.
type Config struct {
	TracerProvider trace.TracerProvider
	MeterProvider  metric.MeterProvider
	// Arguments adds those of each valid call to its span. Fixed and bound ones are left
	// out, and any whose name or schema says that it is a secret is masked.
	Arguments bool
}

// Middleware returns the middleware that records calls. In a registry, give it
// first in serve.Config.Middleware, so that it sees refusals and the audit log gets its trace id.
func Middleware(config Config) (toolc.Middleware, error) {
	const scope = version.Module + "/telemetry"
	meter := cmp.Or(config.MeterProvider, otel.GetMeterProvider()).Meter(scope)
	toolTime, toolErr := newDuration(meter, "gen_ai.client.operation.duration", "How long a call to a tool took.")
	mcpTime, mcpErr := newDuration(meter, "mcp.server.operation.duration", "How long an MCP tools/call took.")
	if err := cmp.Or(toolErr, mcpErr); err != nil {
		return nil, err
	}
	r := &recorder{
		tracer:    cmp.Or(config.TracerProvider, otel.GetTracerProvider()).Tracer(scope),
		toolTime:  toolTime,
		mcpTime:   mcpTime,
		arguments: config.Arguments,
	}
	return r.record, nil
}

func newDuration(meter metric.Meter, name, description string) (metric.Float64Histogram, error) {
	// The default buckets are for milliseconds.
	buckets := metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300)
	return meter.Float64Histogram(name, metric.WithUnit("s"), metric.WithDescription(description), buckets)
}

type recorder struct {
	tracer            trace.Tracer
	toolTime, mcpTime metric.Float64Histogram
	arguments         bool
}

// An operation is a call as the conventions name it.
type operation struct {
	name     string
	kind     trace.SpanKind
	duration metric.Float64Histogram
	// attributes take few values, so metrics have them too.
	attributes []attribute.KeyValue
}

func (r *recorder) record(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
	start := time.Now()
	from := origin.Of(ctx)
	op := r.operationOf(call, from)
	ctx, span := r.tracer.Start(withParent(ctx, from), op.name,
		trace.WithSpanKind(op.kind), trace.WithAttributes(op.attributes...))
	defer span.End()
	if span.IsRecording() {
		span.SetAttributes(r.detailsOf(call, from)...)
	}

	// Any call that this one makes, as a script does, is its child and no message of its own.
	from.Message = nil
	from.Trace = origin.Trace{}
	if id := span.SpanContext().TraceID(); id.IsValid() {
		from.TraceID = id.String()
	}
	result, err := next(upstream.WithWatcher(origin.NewContext(ctx, from), r.watch), call)

	failure, failed := errors.AsType[*toolc.Error](err)
	// The question before a write travels as an error, but is a step of every call that is approved.
	if failed && failure.Code != problem.ApprovalRequired {
		// The detail is left out, because it may quote arguments and answers.
		kind := attribute.String("error.type", failure.Code)
		span.SetStatus(codes.Error, failure.Code)
		span.SetAttributes(kind, attribute.String("toolc.effect", failure.Effect.String()))
		op.attributes = append(op.attributes, kind)
	}
	op.duration.Record(ctx, time.Since(start).Seconds(), metric.WithAttributes(op.attributes...))
	return result, err
}

// operationOf makes one span of an MCP message and the tool's run, as the MCP conventions ask.
func (r *recorder) operationOf(call toolc.Call, from origin.Request) operation {
	op := operation{name: "execute_tool", kind: trace.SpanKindInternal, duration: r.toolTime}
	op.attributes = append(op.attributes, attribute.String("gen_ai.operation.name", "execute_tool"))
	if from.Message != nil {
		op.name, op.kind, op.duration = "tools/call", trace.SpanKindServer, r.mcpTime
		op.attributes = append(op.attributes, attribute.String("mcp.method.name", "tools/call"))
	}
	// A name that is no tool's is the caller's to choose, and would make a series for each.
	if call.Tool.Catalog() != "" {
		op.name += " " + call.Tool.Name()
		op.attributes = append(op.attributes, attribute.String("gen_ai.tool.name", call.Tool.Name()))
	}
	return op
}

// detailsOf returns the attributes that only a span has.
func (r *recorder) detailsOf(call toolc.Call, from origin.Request) []attribute.KeyValue {
	var details []attribute.KeyValue
	add := func(key, value string) {
		if value != "" {
			details = append(details, attribute.String(key, value))
		}
	}
	add("toolc.catalog", call.Tool.Catalog())
	if from.Caller != nil {
		add("enduser.id", from.Caller.ID)
	}
	if from.Message != nil {
		add("jsonrpc.request.id", phrase.Clip(from.Message.ID, 100))
		add("mcp.protocol.version", phrase.Clip(from.Message.Revision, 100))
	}
	if r.arguments && call.Refusal == nil {
		shown, _ := redact.ForLog(handle.Model(call.Tool), call.Arguments)
		add("gen_ai.tool.call.arguments", string(shown))
	}
	return details
}

// withParent returns a context with the caller's span. An MCP message's own comes first. Then
// comes one that the context has, as from otelhttp, which is itself a child of the one in the headers.
func withParent(ctx context.Context, from origin.Request) context.Context {
	if !trace.SpanContextFromContext(ctx).IsValid() {
		ctx = extract(ctx, from.Trace)
	}
	if from.Message != nil {
		ctx = extract(ctx, from.Message.Trace)
	}
	return ctx
}

// extract leaves the context as it is if the fields are absent or malformed.
// Baggage is not carried, because it would let a caller write to the upstream's headers.
func extract(ctx context.Context, fields origin.Trace) context.Context {
	if fields.Parent == "" {
		return ctx
	}
	carrier := propagation.MapCarrier{"traceparent": fields.Parent, "tracestate": fields.State}
	return propagation.TraceContext{}.Extract(ctx, carrier)
}

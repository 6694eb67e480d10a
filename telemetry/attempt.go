package telemetry

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolc/toolc/internal/runtime/upstream"
)

// watch gives an attempt a client span, and tells the upstream of it. The span
// has the path's template and not the URL, which holds arguments and perhaps a key.
func (r *recorder) watch(attempt upstream.Attempt) (ended func(status int, err error)) {
	request := attempt.Request
	_, template := attempt.Tool.Route()
	attributes := []attribute.KeyValue{
		attribute.String("http.request.method", request.Method),
		attribute.String("url.template", template),
		attribute.String("server.address", request.URL.Hostname()),
		attribute.Int("server.port", portOf(request.URL)),
	}
	if attempt.Resends > 0 {
		attributes = append(attributes, attribute.Int("http.request.resend_count", attempt.Resends))
	}
	ctx, span := r.tracer.Start(request.Context(), request.Method+" "+template,
		trace.WithSpanKind(trace.SpanKindClient), trace.WithAttributes(attributes...))
	// One that the program or an argument has set is meant to be sent.
	if request.Header.Get("Traceparent") == "" {
		propagation.TraceContext{}.Inject(ctx, propagation.HeaderCarrier(request.Header))
	}

	return func(status int, err error) {
		defer span.End()
		if err == nil {
			span.SetAttributes(attribute.Int("http.response.status_code", status))
		}
		if kind := errorType(status, err); kind != "" {
			span.SetAttributes(attribute.String("error.type", kind))
			span.SetStatus(codes.Error, "")
		}
	}
}

func portOf(u *url.URL) int {
	if port, err := strconv.Atoi(u.Port()); err == nil {
		return port
	}
	if u.Scheme == "https" {
		return 443
	}
	return 80
}

// errorType returns "" for an attempt that succeeded.
func errorType(status int, err error) string {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "timeout"
	case errors.Is(err, context.Canceled):
		return "cancelled"
	case err != nil:
		return "_OTHER"
	case status >= http.StatusBadRequest:
		return strconv.Itoa(status)
	}
	return ""
}

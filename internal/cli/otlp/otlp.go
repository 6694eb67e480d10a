// Package otlp exports the command's spans and durations as the standard OTEL_* variables ask.
//
// The SDK, its batching and the encoding of spans are OpenTelemetry's. The HTTP
// client is ours, because theirs links gRPC, which would add more to the command than all of the rest.
package otlp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	metricnoop "go.opentelemetry.io/otel/metric/noop"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	tracenoop "go.opentelemetry.io/otel/trace/noop"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"

	"github.com/toolc/toolc/internal/runtime/version"
	"github.com/toolc/toolc/telemetry"
)

// Exports is what has been started. For a signal that is not exported, its config has a provider that does nothing.
type Exports struct {
	Config telemetry.Config
	stops  []func(context.Context) error
}

// Start begins the exports that the environment asks for. report hears of each one that fails.
//
// Settings that cannot be followed are reported too, and stop only their export. The variables
// are often meant for a parent process, such as an MCP client, whose server must still start.
func Start(ctx context.Context, report func(error)) *Exports {
	e := &Exports{}
	e.Config.TracerProvider = tracenoop.NewTracerProvider()
	e.Config.MeterProvider = metricnoop.NewMeterProvider()
	usable := func(s signal) *endpoint {
		found, err := endpointOf(s)
		if err != nil {
			report(fmt.Errorf("no %s are exported: %w", strings.ToLower(string(s)), err))
		}
		return found
	}
	traces, metrics := usable("TRACES"), usable("METRICS")
	if traces == nil && metrics == nil {
		return e
	}

	service, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "toolc")),
		resource.WithAttributes(attribute.String("service.version", version.String())),
		resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		// The resource still has the attributes that could be read.
		report(fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err))
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(report))
	if traces != nil {
		exporter := otlptrace.NewUnstarted(spanClient{traces})
		provider := sdktrace.NewTracerProvider(sdktrace.WithResource(service), sdktrace.WithBatcher(exporter))
		e.Config.TracerProvider = provider
		e.stops = append(e.stops, provider.Shutdown)
	}
	if metrics != nil {
		temporality := os.Getenv("OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE")
		isDelta := strings.EqualFold(temporality, "delta") || strings.EqualFold(temporality, "lowmemory")
		reader := sdkmetric.NewPeriodicReader(metricExporter{endpoint: metrics, isDelta: isDelta})
		provider := sdkmetric.NewMeterProvider(sdkmetric.WithResource(service), sdkmetric.WithReader(reader))
		e.Config.MeterProvider = provider
		e.stops = append(e.stops, provider.Shutdown)
	}
	return e
}

// Any reports whether anything is exported.
func (e *Exports) Any() bool { return len(e.stops) > 0 }

// Stop sends what is still waiting, for as long as the context lasts.
func (e *Exports) Stop(ctx context.Context) error {
	var failures []error
	for _, stop := range e.stops {
		failures = append(failures, stop(ctx))
	}
	return errors.Join(failures...)
}

// spanClient implements otlptrace.Client.
type spanClient struct{ *endpoint }

func (spanClient) Start(context.Context) error { return nil }

func (spanClient) Stop(context.Context) error { return nil }

// UploadTraces sends TracesData, which OTLP keeps the same on the wire as the request of its gRPC service.
func (c spanClient) UploadTraces(ctx context.Context, spans []*tracepb.ResourceSpans) error {
	return c.send(ctx, &tracepb.TracesData{ResourceSpans: spans})
}

package otlp

import (
	"context"
	"fmt"

	"go.opentelemetry.io/otel/attribute"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	commonpb "go.opentelemetry.io/proto/otlp/common/v1"
	metricspb "go.opentelemetry.io/proto/otlp/metrics/v1"
	resourcepb "go.opentelemetry.io/proto/otlp/resource/v1"
)

// metricExporter implements sdkmetric.Exporter for histograms, which is all that package telemetry records.
type metricExporter struct {
	*endpoint
	isDelta bool
}

func (e metricExporter) Temporality(sdkmetric.InstrumentKind) metricdata.Temporality {
	if e.isDelta {
		return metricdata.DeltaTemporality
	}
	return metricdata.CumulativeTemporality
}

func (metricExporter) Aggregation(kind sdkmetric.InstrumentKind) sdkmetric.Aggregation {
	return sdkmetric.DefaultAggregationSelector(kind)
}

func (metricExporter) ForceFlush(context.Context) error { return nil }

func (metricExporter) Shutdown(context.Context) error { return nil }

func (e metricExporter) Export(ctx context.Context, collected *metricdata.ResourceMetrics) error {
	if len(collected.ScopeMetrics) == 0 {
		return nil
	}
	service := &resourcepb.Resource{Attributes: pairsOf(collected.Resource.Attributes())}
	all := &metricspb.ResourceMetrics{Resource: service}
	for _, scope := range collected.ScopeMetrics {
		encoded := &metricspb.ScopeMetrics{Scope: &commonpb.InstrumentationScope{Name: scope.Scope.Name}}
		for _, metric := range scope.Metrics {
			histogram, isHistogram := metric.Data.(metricdata.Histogram[float64])
			if !isHistogram {
				return fmt.Errorf("%s is no histogram, and cannot be exported", metric.Name)
			}
			encoded.Metrics = append(encoded.Metrics, &metricspb.Metric{
				Name:        metric.Name,
				Description: metric.Description,
				Unit:        metric.Unit,
				Data:        &metricspb.Metric_Histogram{Histogram: histogramOf(histogram)},
			})
		}
		all.ScopeMetrics = append(all.ScopeMetrics, encoded)
	}
	return e.send(ctx, &metricspb.MetricsData{ResourceMetrics: []*metricspb.ResourceMetrics{all}})
}

const (
	cumulative = metricspb.AggregationTemporality_AGGREGATION_TEMPORALITY_CUMULATIVE
	delta      = metricspb.AggregationTemporality_AGGREGATION_TEMPORALITY_DELTA
)

func histogramOf(histogram metricdata.Histogram[float64]) *metricspb.Histogram {
	encoded := &metricspb.Histogram{AggregationTemporality: cumulative}
	if histogram.Temporality == metricdata.DeltaTemporality {
		encoded.AggregationTemporality = delta
	}
	for _, point := range histogram.DataPoints {
		encoded.DataPoints = append(encoded.DataPoints, &metricspb.HistogramDataPoint{
			Attributes:        pairsOf(point.Attributes.ToSlice()),
			StartTimeUnixNano: uint64(point.StartTime.UnixNano()),
			TimeUnixNano:      uint64(point.Time.UnixNano()),
			Count:             point.Count,
			Sum:               &point.Sum,
			Min:               ifKnown(point.Min),
			Max:               ifKnown(point.Max),
			BucketCounts:      point.BucketCounts,
			ExplicitBounds:    point.Bounds,
		})
	}
	return encoded
}

func ifKnown(extreme metricdata.Extrema[float64]) *float64 {
	if value, known := extreme.Value(); known {
		return &value
	}
	return nil
}

// pairsOf encodes every value as text, which all that we record are.
func pairsOf(attributes []attribute.KeyValue) []*commonpb.KeyValue {
	pairs := make([]*commonpb.KeyValue, len(attributes))
	for i, pair := range attributes {
		text := &commonpb.AnyValue_StringValue{StringValue: fmt.Sprint(pair.Value.AsInterface())}
		pairs[i] = &commonpb.KeyValue{Key: string(pair.Key), Value: &commonpb.AnyValue{Value: text}}
	}
	return pairs
}

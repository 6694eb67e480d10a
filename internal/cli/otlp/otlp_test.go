package otlp

import (
	"compress/gzip"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	metricspb "go.opentelemetry.io/proto/otlp/metrics/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/telemetry"
)

// setVariables makes these the only OTEL_* variables. A name without that prefix is one of OTEL_EXPORTER_OTLP_*.
func setVariables(t *testing.T, variables ...string) {
	for _, inherited := range os.Environ() {
		if name, _, _ := strings.Cut(inherited, "="); strings.HasPrefix(name, "OTEL_") {
			t.Setenv(name, "")
		}
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		if !strings.HasPrefix(name, "OTEL_") {
			name = "OTEL_EXPORTER_OTLP_" + name
		}
		t.Setenv(name, value)
	}
}

// exportACall makes one call under the environment's exports, and returns what went wrong with them.
func exportACall(t *testing.T) []error {
	t.Helper()
	var mu sync.Mutex
	var failures []error
	report := func(err error) {
		mu.Lock()
		defer mu.Unlock()
		failures = append(failures, err)
	}
	exports := Start(t.Context(), report)
	traced, err := telemetry.Middleware(exports.Config)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := fixtures.Tools().Wrap(traced).Call(t.Context(), "ADD", []byte(`{"a":1,"b":2}`)); err != nil {
		t.Fatal(err)
	}
	if err := exports.Stop(t.Context()); err != nil {
		report(err)
	}
	return failures
}

func TestAReceiverGetsSpansAndDurations(t *testing.T) {
	var spans tracepb.TracesData
	var metrics metricspb.MetricsData
	isBusy := true
	receiver := testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
		if isBusy {
			isBusy = false
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		unzipped, err := gzip.NewReader(r.Body)
		if err != nil || r.Header.Get("Authorization") != "Bearer a=b" {
			t.Errorf("got %v, with %v", err, r.Header)
			return
		}
		body, _ := io.ReadAll(unzipped)
		into := map[string]proto.Message{"/in/v1/traces": &spans, "/in/v1/metrics": &metrics}[r.URL.Path]
		if err := proto.Unmarshal(body, into); err != nil {
			t.Error(err)
		}
	})
	setVariables(t, "ENDPOINT="+receiver+"/in/", "COMPRESSION=gzip", "HEADERS=a=b, authorization=Bearer%20a=b",
		"METRICS_TEMPORALITY_PREFERENCE=delta", "OTEL_SERVICE_NAME=till")
	if failures := exportACall(t); failures != nil {
		t.Fatal(failures)
	}

	service := spans.ResourceSpans[0]
	span := service.ScopeSpans[0].Spans[0]
	if span.Name != "execute_tool ADD" || !strings.Contains(service.Resource.String(), `"till"`) {
		t.Errorf("got the spans %v", service)
	}
	metric := metrics.ResourceMetrics[0].ScopeMetrics[0].Metrics[0]
	point := metric.GetHistogram().DataPoints[0]
	isDelta := metric.GetHistogram().AggregationTemporality == delta
	hasBuckets := len(point.BucketCounts) == len(point.ExplicitBounds)+1
	isTheCall := point.Count == 1 && point.GetMax() == point.GetSum() && strings.Contains(point.String(), `"ADD"`)
	if metric.Name != "gen_ai.client.operation.duration" || !isDelta || !hasBuckets || !isTheCall {
		t.Errorf("got the metric %v", metric)
	}
}

func TestAnExportThatFailsIsReportedWithoutItsKey(t *testing.T) {
	receiver := testkit.Server(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	setVariables(t, "TRACES_ENDPOINT="+receiver+"/spans?key=hush")
	failures := exportACall(t)
	if len(failures) != 1 || !strings.HasSuffix(failures[0].Error(), "answered 403 for /spans") {
		t.Errorf("got %v", failures)
	}
}

func TestWhereTracesGo(t *testing.T) {
	const common = "ENDPOINT=https://a.example"
	for name, test := range map[string]struct {
		variables  []string
		url, fault string
	}{
		"nowhere unasked":      {variables: []string{"OTEL_SERVICE_NAME=till", "PROTOCOL=grpc"}},
		"under the common URL": {variables: []string{common}, url: "https://a.example/v1/traces"},
		"to their own URL": {
			variables: []string{common, "TRACES_ENDPOINT=https://b.example"}, url: "https://b.example",
		},
		"to the default": {
			variables: []string{"OTEL_TRACES_EXPORTER=otlp"}, url: "http://localhost:4318/v1/traces",
		},
		"turned off":       {variables: []string{common, "OTEL_TRACES_EXPORTER=none"}},
		"with the SDK off": {variables: []string{common, "OTEL_SDK_DISABLED=TRUE"}},
		"another exporter": {variables: []string{"OTEL_TRACES_EXPORTER=zipkin"}, fault: "otlp or none"},
		"gRPC": {
			variables: []string{common, "PROTOCOL=grpc"}, fault: "OTLP_PROTOCOL must be http/protobuf",
		},
		"no URL":                {variables: []string{"ENDPOINT=collector:4318"}, fault: "must be a URL"},
		"a bad header":          {variables: []string{common, "HEADERS=hush"}, fault: "NAME=VALUE"},
		"a bad timeout":         {variables: []string{common, "TRACES_TIMEOUT=5s"}, fault: "TRACES_TIMEOUT must be"},
		"a missing certificate": {variables: []string{common, "CERTIFICATE=absent.pem"}, fault: "absent.pem"},
	} {
		t.Run(name, func(t *testing.T) {
			setVariables(t, test.variables...)
			url, fault := "", ""
			switch e, err := endpointOf("TRACES"); {
			case err != nil:
				fault = err.Error()
			case e != nil:
				url = e.url
			}
			if url != test.url || (fault == "") != (test.fault == "") || !strings.Contains(fault, test.fault) {
				t.Errorf("got %q and the error %q", url, fault)
			}
		})
	}
}

func TestSettingsThatCannotBeFollowedOnlyStopTheExport(t *testing.T) {
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "not a URL")
	var reports []string
	exports := Start(t.Context(), func(err error) { reports = append(reports, err.Error()) })
	if exports.Any() || len(reports) != 2 || !strings.HasPrefix(reports[0], "no traces are exported: OTEL_") {
		t.Errorf("exports: %t; reports: %q", exports.Any(), reports)
	}
}

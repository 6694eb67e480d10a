package telemetry_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/mcpserve"
	"github.com/toolc/toolc/telemetry"
)

var spec = testkit.Spec(`paths:
  /orders/{id}:
    get:
      operationId: getOrder
      parameters: [{name: id, in: path, required: true}, {name: password, in: query}]
      security: [{key: []}]
components: {securitySchemes: {key: {type: apiKey, in: query, name: key}}}
`)

const (
	headerTrace  = "4bf92f3577b34da6a3ce929d0e0e4736"
	messageTrace = "0af7651916cd43dd8448eb211c80319c"
	callerSpan   = "00f067aa0ba902b7"
)

func traceparent(id string) string { return "00-" + id + "-" + callerSpan + "-01" }

// A rig has one tool, whose upstream gives the statuses in turn and then 200.
type rig struct {
	set     *toolc.Set
	traced  toolc.Middleware
	spans   *tracetest.InMemoryExporter
	metrics *sdkmetric.ManualReader
	// sent holds the headers of each request upstream.
	sent []http.Header
}

func newRig(t *testing.T, arguments bool, statuses ...int) *rig {
	r := &rig{spans: tracetest.NewInMemoryExporter(), metrics: sdkmetric.NewManualReader()}
	upstream := testkit.Server(t, func(w http.ResponseWriter, request *http.Request) {
		r.sent = append(r.sent, request.Header)
		w.Header().Set("Retry-After", "0")
		if len(r.sent) <= len(statuses) {
			w.WriteHeader(statuses[len(r.sent)-1])
		}
		fmt.Fprint(w, `"hush-answer"`)
	})
	r.set = testkit.Set(t, spec, toolc.WithBaseURL(upstream), toolc.WithCredential("key", "hush-key"))
	r.traced = middleware(t, telemetry.Config{
		TracerProvider: sdktrace.NewTracerProvider(sdktrace.WithSyncer(r.spans)),
		MeterProvider:  sdkmetric.NewMeterProvider(sdkmetric.WithReader(r.metrics)),
		Arguments:      arguments,
	})
	return r
}

func middleware(t *testing.T, config telemetry.Config) toolc.Middleware {
	t.Helper()
	traced, err := telemetry.Middleware(config)
	if err != nil {
		t.Fatal(err)
	}
	return traced
}

// post sends a request, with a traceparent and baggage, to a registry of the rig's tool.
func (r *rig) post(t *testing.T, path, body string) {
	t.Helper()
	config := serve.Config{Token: "t", MCP: mcpserve.Handler, Middleware: []toolc.Middleware{r.traced}}
	handler, err := serve.New(r.set, config)
	if err != nil {
		t.Fatal(err)
	}
	request := httptest.NewRequest(http.MethodPost, path, strings.NewReader(body))
	request.Header = http.Header{
		"Authorization": {"Bearer t"}, "Traceparent": {traceparent(headerTrace)}, "Tracestate": {"a=b"},
		"Baggage": {"c=d"}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	handler.ServeHTTP(httptest.NewRecorder(), request)
}

func mcpCall(meta string) string {
	const params = `"name":"get_order","arguments":{"id":"7"}`
	return `{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{` + params + `,"_meta":{` + meta + `}}}`
}

// wantSpans returns the spans, which must have these names in the order of their ends.
func (r *rig) wantSpans(t *testing.T, want ...string) tracetest.SpanStubs {
	t.Helper()
	var names []string
	for _, span := range r.spans.GetSpans() {
		names = append(names, span.Name)
	}
	if !slices.Equal(names, want) {
		t.Fatalf("got the spans %q, want %q", names, want)
	}
	return r.spans.GetSpans()
}

func wantAttributes(t *testing.T, got []attribute.KeyValue, want ...string) {
	t.Helper()
	var pairs []string
	for _, pair := range got {
		pairs = append(pairs, fmt.Sprint(pair.Key, "=", pair.Value.AsInterface()))
	}
	for _, pair := range want {
		if !slices.Contains(pairs, pair) {
			t.Errorf("%s is not among %q", pair, pairs)
		}
	}
}

// wantDuration checks that the one metric has this name and has counted one call, and returns that call's attributes.
func (r *rig) wantDuration(t *testing.T, name string) []attribute.KeyValue {
	t.Helper()
	var collected metricdata.ResourceMetrics
	if err := r.metrics.Collect(t.Context(), &collected); err != nil {
		t.Fatal(err)
	}
	metrics := collected.ScopeMetrics[0].Metrics
	point := metrics[0].Data.(metricdata.Histogram[float64]).DataPoints[0]
	if len(metrics) != 1 || metrics[0].Name != name || metrics[0].Unit != "s" || point.Count != 1 {
		t.Errorf("got %+v, want one call in %s", metrics, name)
	}
	return point.Attributes.ToSlice()
}

func TestACallHasASpanWithAChildForEachAttempt(t *testing.T) {
	r := newRig(t, false, http.StatusServiceUnavailable)
	if _, err := r.set.Wrap(r.traced).Call(t.Context(), "get_order", []byte(`{"id":"7"}`)); err != nil {
		t.Fatal(err)
	}
	spans := r.wantSpans(t, "GET /orders/{id}", "GET /orders/{id}", "execute_tool get_order")
	wantAttributes(t, spans[0].Attributes, "http.request.method=GET", "http.response.status_code=503", "error.type=503")
	wantAttributes(t, spans[1].Attributes, "http.request.resend_count=1", "server.address=127.0.0.1")
	wantAttributes(t, spans[2].Attributes, "gen_ai.operation.name=execute_tool", "gen_ai.tool.name=get_order")
	for i, attempt := range spans[:2] {
		if !attempt.Parent.Equal(spans[2].SpanContext) || attempt.SpanKind != trace.SpanKindClient {
			t.Errorf("attempt %d is no client span under the call", i)
		}
		if sent := r.sent[i].Get("Traceparent"); !strings.Contains(sent, attempt.SpanContext.SpanID().String()) {
			t.Errorf("attempt %d sent %q, which is not its own span", i, sent)
		}
	}
	wantAttributes(t, r.wantDuration(t, "gen_ai.client.operation.duration"), "gen_ai.tool.name=get_order")
}

func TestAFailureHasItsCodeAndNoSecret(t *testing.T) {
	for name, arguments := range map[string]bool{"by default": false, "with arguments": true} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, arguments, http.StatusConflict)
			_, err := r.set.Wrap(r.traced).Call(t.Context(), "get_order", []byte(`{"id":"seven","password":"hush"}`))
			testkit.Failure(t, err, toolc.CodeUpstreamFailed)
			spans := r.wantSpans(t, "GET /orders/{id}", "execute_tool get_order")
			wantAttributes(t, r.wantDuration(t, "gen_ai.client.operation.duration"), "error.type=tools.upstream.failed")
			all := fmt.Sprintf("%+v", spans)
			hasArguments := strings.Contains(all, "seven")
			if spans[1].Status.Code != codes.Error || strings.Contains(all, "hush") || hasArguments != arguments {
				t.Errorf("got %s", all)
			}
		})
	}
}

func TestTheCallersTraceGoesOn(t *testing.T) {
	for name, test := range map[string]struct{ path, body, span, trace string }{
		"over REST": {
			"/api/v1/tools/get-order/run", `{"input":{"id":"7"}}`, "execute_tool", headerTrace,
		},
		"from an MCP header": {"/mcp", mcpCall(""), "tools/call", headerTrace},
		"from an MCP message": {
			"/mcp", mcpCall(`"traceparent":"` + traceparent(messageTrace) + `"`), "tools/call", messageTrace,
		},
		"past one that is no trace": {"/mcp", mcpCall(`"traceparent":"a\r\nb: c"`), "tools/call", headerTrace},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, false)
			r.post(t, test.path, test.body)
			call := r.wantSpans(t, "GET /orders/{id}", test.span+" get_order")[1]
			if call.Parent.TraceID().String() != test.trace || call.Parent.SpanID().String() != callerSpan {
				t.Errorf("the call's parent is %+v", call.Parent)
			}
			wantAttributes(t, call.Attributes, "enduser.id=token")
		})
		t.Run(name+", with nothing recorded", func(t *testing.T) {
			r := newRig(t, false)
			r.traced = middleware(t, telemetry.Config{})
			r.post(t, test.path, test.body)
			sent := r.sent[0]
			// The state belongs to the traceparent that it came with.
			stateIsRight := (sent.Get("Tracestate") == "a=b") == (test.trace == headerTrace)
			if sent.Get("Traceparent") != traceparent(test.trace) || !stateIsRight || sent["Baggage"] != nil {
				t.Errorf("the upstream got %v", sent)
			}
		})
	}
}

func TestAnMCPCallFollowsTheMCPConventions(t *testing.T) {
	r := newRig(t, false)
	r.post(t, "/mcp", mcpCall(""))
	call := r.wantSpans(t, "GET /orders/{id}", "tools/call get_order")[1]
	if call.SpanKind != trace.SpanKindServer {
		t.Errorf("the span is of the kind %v", call.SpanKind)
	}
	wantAttributes(t, call.Attributes, "mcp.method.name=tools/call", "jsonrpc.request.id=5",
		"gen_ai.tool.name=get_order")
	wantAttributes(t, r.wantDuration(t, "mcp.server.operation.duration"), "mcp.method.name=tools/call")
}

func BenchmarkACallWithNothingRecorded(b *testing.B) {
	traced, err := telemetry.Middleware(telemetry.Config{})
	if err != nil {
		b.Fatal(err)
	}
	for name, set := range map[string]*toolc.Set{"bare": fixtures.Tools(), "traced": fixtures.Tools().Wrap(traced)} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := set.Call(b.Context(), "ADD", []byte(`{"a":1,"b":2}`)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestANameThatIsNoToolMakesNoSeries(t *testing.T) {
	r := newRig(t, false)
	_, err := r.set.Wrap(r.traced).Call(context.Background(), "made_up", nil)
	testkit.Failure(t, err, toolc.CodeNotFound)
	r.wantSpans(t, "execute_tool")
	if got := r.wantDuration(t, "gen_ai.client.operation.duration"); len(got) != 2 {
		t.Errorf("got the attributes %v", got)
	}
}

func TestAQuestionForApprovalIsNoFailure(t *testing.T) {
	r := newRig(t, false, http.StatusOK)
	ask := func(context.Context, toolc.Call, toolc.Next) (*toolc.Result, error) {
		return nil, &toolc.Error{Code: problem.ApprovalRequired}
	}
	_, err := r.set.Wrap(r.traced, ask).Call(t.Context(), "get_order", []byte(`{"id":"7"}`))
	testkit.Failure(t, err, problem.ApprovalRequired)
	if span := r.wantSpans(t, "execute_tool get_order")[0]; span.Status.Code == codes.Error {
		t.Errorf("got the status %v", span.Status)
	}
}

package serve_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/serve"
)

func TestRuns(t *testing.T) {
	handler := registry(t, serve.Config{Token: "t"})
	for name, c := range map[string]struct{ id, body, result string }{
		"a large integer": {
			id:     "echo",
			body:   `{"input":{"say":[9007199254740993]}}`,
			result: `{"data":{"value":[9007199254740993]}}`,
		},
		"an object":         {id: "echo", body: `{"input":{"say":{"a":1}},"wait_ms":5}`, result: `{"data":{"a":1}}`},
		"a byte order mark": {id: "echo", body: "\ufeff" + `{"input":{"say":"a"}}`, result: `{"data":{"value":"a"}}`},
		"text, and no body": {id: "write", result: `{"text":"written"}`},
		"a failure":         {id: "echo", body: `{"input":{"say":"fail"}}`, result: `null`},
	} {
		t.Run(name, func(t *testing.T) {
			got := run(handler, c.id, c.body, as("bearer t"))
			got.wantStatus(t, http.StatusOK)
			got.wantContract(t, "run")
			if result := got.json.Get("result").String(); result != c.result {
				t.Errorf("got %s, want %s", result, c.result)
			}
		})
	}
}

func TestBodiesThatAreNoRunRequests(t *testing.T) {
	handler := registry(t, serve.Config{})
	const file = `{"media_id":"med_01ARZ3NDEKTSV4RRFFQ69G5FAV"}`
	for name, c := range map[string]struct{ body, detail string }{
		"cut off":                 {body: `{`, detail: "not JSON"},
		"broken inside its input": {body: "{\"input\":{\n\n\"say\":}}", detail: "line 3"},
		"an array as input":       {body: `{"input":[]}`, detail: "must be a run request"},
		"two inputs":              {body: `{"input":{},"input":{}}`, detail: "repeats a field"},
		"a short key":             {body: `{"idempotency_key":"short"}`, detail: "must be a run request"},
		"files":                   {body: `{"files":[` + file + `]}`, detail: "takes no files"},
	} {
		t.Run(name, func(t *testing.T) {
			got := run(handler, "echo", c.body)
			got.wantRefusal(t, http.StatusBadRequest, "tools.run.invalid")
			if detail := got.json.Get("detail").Str(); !strings.Contains(detail, c.detail) {
				t.Errorf("got %q, want %q in it", detail, c.detail)
			}
		})
	}
}

func TestRefusedRuns(t *testing.T) {
	handler := registry(t, serve.Config{})
	longInput := fmt.Sprintf(`{"input":{"say":%q}}`, strings.Repeat("x", 40))
	longBody := strings.Repeat(" ", 5<<20)
	const repeats = `{"input":{"say":1,"say":2}}`
	for name, c := range map[string]struct {
		id, body string
		status   int
		code     string
	}{
		"no API":                 {id: "manual", status: 404, code: toolc.CodeNotRunnable},
		"above the tool's limit": {id: "echo", body: longInput, status: 413, code: toolc.CodeInputTooLarge},
		"above the body's limit": {id: "echo", body: longBody, status: 413, code: toolc.CodeInputTooLarge},
		"a repeated argument":    {id: "echo", body: repeats, status: 422, code: toolc.CodeInvalidInput},
		"unavailable":            {id: "down", status: 503, code: toolc.CodeToolUnavailable},
		"a job":                  {id: "batch", status: 503, code: toolc.CodeUnavailable},
		"no handler":             {id: "absent", status: 503, code: toolc.CodeUnavailable},
	} {
		t.Run(name, func(t *testing.T) {
			got := run(handler, c.id, c.body)
			got.wantRefusal(t, c.status, c.code)
			got.wantText(t, "/effect", "none")
		})
	}
}

func hangs(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func drops(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func breaksOff(w http.ResponseWriter, _ *http.Request) {
	w.WriteHeader(http.StatusCreated)
	fmt.Fprint(w, "half an ans")
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

func neverStops(w http.ResponseWriter, _ *http.Request) {
	for {
		if _, err := io.WriteString(w, strings.Repeat("x", 4096)); err != nil {
			return
		}
	}
}

func answers(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

func TestUpstreamsThatMisbehave(t *testing.T) {
	smallAnswers := toolc.WithLimits(toolc.Limits{ResponseBytes: 1 << 16})
	for name, c := range map[string]struct {
		upstream http.HandlerFunc
		option   toolc.Option
		code     string
	}{
		"hangs":       {upstream: hangs, option: toolc.WithTimeout(50 * time.Millisecond), code: toolc.CodeTimeout},
		"breaks off":  {upstream: breaksOff, option: toolc.WithRetries(2), code: toolc.CodeUpstreamFailed},
		"never stops": {upstream: neverStops, option: smallAnswers, code: toolc.CodeUpstreamFailed},
	} {
		t.Run(name, func(t *testing.T) {
			handler := proxying(t, c.upstream, c.option)
			var runs sync.WaitGroup
			for range 8 {
				runs.Go(func() {
					got := run(handler, "read", "", as("Bearer t"))
					got.wantStatus(t, http.StatusOK)
					got.wantText(t, "/error/code", c.code)
				})
			}
			runs.Wait()
		})
	}
}

func TestAFailedRunShowsItsEffect(t *testing.T) {
	for name, c := range map[string]struct {
		id       string
		upstream http.HandlerFunc
		effect   string
	}{
		"a write that the API refused":     {id: "pay", upstream: answers(http.StatusBadRequest), effect: "none"},
		"a write that got no answer":       {id: "pay", upstream: drops, effect: "possible"},
		"a write whose 201 was broken off": {id: "pay", upstream: breaksOff, effect: "done"},
		"a read that got no answer":        {id: "read", upstream: drops, effect: "none"},
	} {
		t.Run(name, func(t *testing.T) {
			got := run(proxying(t, c.upstream, toolc.WithRetries(0)), c.id, "", as("Bearer t"))
			got.wantContract(t, "run")
			got.wantText(t, "/state", "failed")
			got.wantText(t, "/error/effect", c.effect)
		})
	}
}

func TestAClientThatLeavesStopsItsRun(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	upstream := func(_ http.ResponseWriter, r *http.Request) {
		leave()
		<-r.Context().Done()
		close(stopped)
	}
	url := testkit.Server(t, proxying(t, upstream, toolc.WithTimeout(time.Hour)).ServeHTTP)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url+toolsPath+"/read/run", strings.NewReader("{}"))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer t")
	_, err = http.DefaultClient.Do(request) //nolint:bodyclose // There is no response.
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the context's error", err)
	}
	<-stopped
}

func TestNotesAreHeadersAndTheTokenStaysHere(t *testing.T) {
	handler := proxying(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", `</a?after=%C3%A9>; rel=next`)
		w.Header().Set("Retry-After", "7")
		fmt.Fprint(w, "as ", r.Header.Get("Authorization"))
	})
	got := run(handler, "read", "", as("Bearer t"))
	got.wantHeader(t, "Toolc-Next-Page", `{"after":"\u00e9"}`)
	got.wantHeader(t, "Retry-After", "7")
	got.wantText(t, "/result/data/value", "as ")
}

func TestTheUpstreamsHeadersTravelInOneOfOurs(t *testing.T) {
	handler := proxying(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/plots/é")
		fmt.Fprint(w, "made")
	})
	got := run(handler, "pay", "", as("Bearer t"))
	got.wantHeader(t, "Toolc-Upstream-Headers", `{"Location":"/plots/\u00e9"}`)
	got.wantHeader(t, "Location", "")
}

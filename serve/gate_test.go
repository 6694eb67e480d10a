package serve_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/serve"
)

// byName takes the Authorization header for the caller's name. Only "root" may probe.
func byName(r *http.Request) (*serve.Caller, error) {
	switch name := r.Header.Get("Authorization"); name {
	case "":
		return nil, nil
	case "stranger":
		return nil, errors.New("unknown")
	case "root":
		return &serve.Caller{ID: name, Capabilities: []string{"tools.net.probe"}}, nil
	default:
		return &serve.Caller{ID: name, Capabilities: []string{"tools.tool.run"}}, nil
	}
}

func TestQuotasAndThrottles(t *testing.T) {
	handler := registry(t, serve.Config{Authenticate: byName, Quotas: map[string]int{"tools-run": 5}})
	synctest.Test(t, func(t *testing.T) {
		for i, step := range []struct {
			who, request string
			status       int
			retryAfter   string
		}{
			{"a", `echo/run {"input":{"bad":1}}`, 422, ""}, {"a", "echo/run", 200, ""}, {"a", "echo/run", 200, ""}, {"b", "echo/run", 200, ""},
			{"a", "echo/run", 429, "12"}, {"a", "echo/run", 200, ""}, {"stranger", "echo/run", 401, ""}, {"a", "ping/run", 403, ""},
			{"root", `ping/run {"input":{"host":"a.example"}}`, 200, ""}, {"root", `ping/run {"input":{"host":"b.example"}}`, 200, ""},
			{"root", `ping/run {"input":{"host":"A.example."}}`, 429, "60"}, {"root", `ping/run {"input":{"host":"a.example"}}`, 200, ""},
		} {
			a := ask(handler, "POST "+step.request, "Authorization", step.who)
			if a.Code != step.status || a.Header().Get("Retry-After") != step.retryAfter {
				t.Errorf("step %d: got %d %v %s", i, a.Code, a.Header(), a.Body)
			}
			wait, _ := time.ParseDuration(step.retryAfter + "s")
			time.Sleep(wait + time.Millisecond)
		}
	})
}

func TestConcurrentRunsAreCappedAndReplayedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var runs, replays atomic.Int32
		handler := registry(t, serve.Config{Authenticate: byName, MaxConcurrent: 1}, testkit.Handle("echo", func(context.Context, *tree.Node) ([]byte, error) {
			time.Sleep(time.Second)
			return fmt.Append(nil, runs.Add(1)), nil
		}))
		keyed := func(who, input string) answer {
			return ask(handler, `POST echo/run {"input":`+input+`}`, "Idempotency-Key", "one-key-for-all", "Authorization", who)
		}
		var retries sync.WaitGroup
		for range 10 {
			retries.Go(func() {
				a := keyed("a", `{"say":{"x":1,"y":2}}`)
				if a.Header().Get("Idempotent-Replayed") == "true" {
					replays.Add(1)
				}
				testkit.SameJSON(t, a.json.Get("result").JSON(), `{"data":{"value":1}}`)
			})
		}
		synctest.Wait()
		keyed("b", `{}`).refused(t, 503, "tools.busy")
		retries.Wait()
		keyed("a", `{"say":2}`).refused(t, 409, "tools.job.idempotency_conflict")
		if keyed("a", `{"say": {"y":2,"x":1}}`).Code != 200 || keyed("b", `{}`).Code != 200 || runs.Load() != 2 || replays.Load() != 9 {
			t.Errorf("%d runs, %d replays", runs.Load(), replays.Load())
		}
	})
}

// proxying returns a registry whose one tool calls the upstream.
func proxying(t *testing.T, upstream http.HandlerFunc, options ...toolc.Option) http.Handler {
	spec := testkit.Spec("paths: {/a: {get: {operationId: a, parameters: [{name: after, in: query}]}}}")
	handler, err := serve.New(testkit.Set(t, spec, append(options, toolc.WithBaseURL(testkit.Server(t, upstream)))...), serve.Config{Token: "t"})
	if err != nil {
		t.Fatal(err)
	}
	return handler
}

func TestUpstreamsThatMisbehave(t *testing.T) {
	for name, c := range map[string]struct {
		upstream http.HandlerFunc
		option   toolc.Option
		code     string
	}{
		"hangs": {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, toolc.WithTimeout(50 * time.Millisecond), toolc.CodeTimeout},
		"resets": {func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "half an ans")
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		}, toolc.WithRetries(2), toolc.CodeUpstreamFailed},
		"never stops": {func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, strings.Repeat("x", 4096))
			}
		}, toolc.WithLimits(toolc.Limits{ResponseBytes: 1 << 16}), toolc.CodeUpstreamFailed},
	} {
		handler := proxying(t, c.upstream, c.option)
		var runs sync.WaitGroup
		for range 8 {
			runs.Go(func() {
				if a := ask(handler, "POST a/run", "Authorization", "Bearer t"); a.Code != 200 || a.json.At("error", "code").Str() != c.code {
					t.Errorf("%s: got %d %s", name, a.Code, a.Body)
				}
			})
		}
		runs.Wait()
	}
}

func TestAClientThatLeavesStopsItsRun(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	server := httptest.NewServer(proxying(t, func(_ http.ResponseWriter, r *http.Request) {
		leave()
		<-r.Context().Done()
		close(stopped)
	}, toolc.WithTimeout(time.Hour)))
	defer server.Close()
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+"/api/v1/tools/a/run", strings.NewReader("{}"))
	request.Header.Set("Authorization", "Bearer t")
	if _, err := server.Client().Do(request); !errors.Is(err, context.Canceled) { //nolint:bodyclose // there is no response
		t.Fatal(err)
	}
	<-stopped
}

func TestNotesAreHeadersAndTheTokenStaysHere(t *testing.T) {
	a := ask(proxying(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", `</a?after=%C3%A9>; rel=next`)
		w.Header().Set("Retry-After", "7")
		fmt.Fprint(w, "as ", r.Header.Get("Authorization"))
	}), "POST a/run", "Authorization", "Bearer t")
	if a.Header().Get("Toolc-Next-Page") != `{"after":"\u00e9"}` || a.Header().Get("Retry-After") != "7" || a.json.At("result", "data", "value").Str() != "as " {
		t.Error(a.Header(), a.Body)
	}
}

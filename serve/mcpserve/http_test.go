package mcpserve_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/mcpserve"
)

func newPost(revision, body string) *http.Request {
	request := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	request.Header.Set("Mcp-Protocol-Version", revision)
	return request
}

func (m mode) newCall(revision, tool, arguments string) *http.Request {
	name, arguments := m.route(tool, arguments)
	request := newPost(revision, callMessage(revision, 1, name, arguments))
	request.Header.Set("Mcp-Method", "tools/call")
	request.Header.Set("Mcp-Name", name)
	return request
}

func exchange(handler http.Handler, request *http.Request) (status int, answer *tree.Node) {
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, request)
	answer, _ = tree.ParseBytes(recorder.Body.Bytes())
	return recorder.Code, answer
}

func resultOf(handler http.Handler, request *http.Request) *tree.Node {
	_, answer := exchange(handler, request)
	return answer.Get("result")
}

// manyValues is how many objects manyObjects has. Parsing makes at least one allocation for each.
const manyValues = 100_000

var manyObjects = "[" + strings.Repeat("{},", manyValues-1) + "{}]"

func wantNoParsing(t *testing.T, work func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	// A parser that allocates in blocks shows in the bytes, if not in the count.
	count := after.Mallocs - before.Mallocs
	timesTheText := (after.TotalAlloc - before.TotalAlloc) / uint64(len(manyObjects))
	if count > manyValues/10 || timesTheText > 15 {
		t.Errorf("got %d allocations, of %d times the text's size", count, timesTheText)
	}
}

func TestACallerWithoutATokenIsRefusedBeforeItsArgumentsAreParsed(t *testing.T) {
	forEachRevisionAndMode(t, func(t *testing.T, revision string, m mode) {
		handler := m.registry(t, newWorkshop(t).Set, serve.Config{Token: "t"})
		request := m.newCall(revision, "order", `{"lines":`+manyObjects+`}`)
		wantNoParsing(t, func() {
			wantEqual(t, "code", problemOf(t, resultOf(handler, request)).Get("code").Str(), "token.missing")
		})
	})
}

func TestWhatIsLargeBesidesArgumentsIsRefusedUnparsed(t *testing.T) {
	largeMeta := message(1, "tools/call", `"name":"echo","_meta":{"x":`+manyObjects+`}`)
	for name, body := range map[string]string{
		"_meta":                      largeMeta,
		"_meta in a batch":           batch(largeMeta),
		"an id":                      message(manyObjects, "ping", ""),
		"an id in a batch":           batch(message(manyObjects, "ping", "")),
		"capabilities":               message(1, "initialize", `"capabilities":{"experimental":{"x":`+manyObjects+`}}`),
		"another method's arguments": message(1, "prompts/get", `"arguments":`+manyObjects),
		"arguments, with more after": callMessage(newestRevision, 1, "echo", manyObjects) + "and more",
	} {
		t.Run(name, func(t *testing.T) {
			handler := mcpserve.Handler(newWorkshop(t).Set)
			request := newPost(batchRevision, body)
			wantNoParsing(t, func() {
				status, answer := exchange(handler, request)
				wantEqual(t, "status", status, http.StatusRequestEntityTooLarge)
				wantEqual(t, "code", answer.At("error", "code").String(), fmt.Sprint(jsonrpc.CodeInvalidRequest))
			})
		})
	}
}

func TestArgumentsArriveAsTheyWereWritten(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	for name, c := range map[string]struct{ params, want string }{
		"none":           {params: `"name":"echo"`, want: `null`},
		"null":           {params: `"name":"echo","arguments":null`, want: `null`},
		"a long number":  {params: `"arguments" : {"say":9007199254740993} , "name":"echo"`, want: `9007199254740993`},
		"an escaped key": {params: `"name":"echo","\u0061rguments":{"say":1}`, want: `1`},
		"given twice":    {params: `"arguments":{"say":1},"name":"echo","arguments":{"say":2}`, want: `2`},
		"a repeated key": {params: `"name":"echo","arguments":{"say":1,"say":2}`, want: `more than once`},
		"an array":       {params: `"name":"echo","arguments":[]`, want: `tools.input.invalid`},
		"a megabyte":     {params: `"name":"echo","arguments":{"say":"` + long + `"}`, want: `"xxx`},
	} {
		t.Run(name, func(t *testing.T) {
			handler := mcpserve.Handler(newWorkshop(t).Set)
			request := message(1, "tools/call", c.params)
			_, alone := exchange(handler, newPost(batchRevision, request))
			_, padded := exchange(handler, newPost(batchRevision, request+strings.Repeat(" ", 10_000)))
			_, inBatch := exchange(handler, newPost(batchRevision, batch(request)))
			for _, answer := range []*tree.Node{alone, padded, inBatch.At("0")} {
				if !strings.Contains(textOf(answer.Get("result")), c.want) {
					t.Errorf("got %.300s, want %s in it", answer, c.want)
				}
			}
		})
	}
}

func TestABodyAboveTheLimitIsRefusedAlsoWithoutALength(t *testing.T) {
	handler := modes[0].registry(t, newWorkshop(t).Set, serve.Config{MaxRequestBytes: 50})
	for name, length := range map[string]int64{"stated": 100, "unknown": -1} {
		t.Run(name, func(t *testing.T) {
			request := newPost(batchRevision, echoMessage(1))
			request.ContentLength = length
			status, _ := exchange(handler, request)
			wantEqual(t, "status", status, http.StatusRequestEntityTooLarge)
		})
	}
}

func TestOverHTTPABadBatchRunsNothingAndIsAnswered(t *testing.T) {
	for name, bad := range badBatches() {
		t.Run(name, func(t *testing.T) {
			tools := newWorkshop(t)
			status, answer := exchange(mcpserve.Handler(tools.Set), newPost(batchRevision, bad.text))
			wantEqual(t, "status", status, http.StatusBadRequest)
			if !strings.Contains(answer.At("error", "message").Str(), bad.reason) {
				t.Errorf("got %s, want %q in its message", answer, bad.reason)
			}
			tools.wantRuns(t, 0)
		})
	}
}

func TestOverHTTPTheLongestBatchRuns(t *testing.T) {
	tools := newWorkshop(t)
	_, answers := exchange(mcpserve.Handler(tools.Set), newPost(batchRevision, batchOfEchoes(64)))
	wantEqual(t, "answers", len(answers.List()), 64)
	tools.wantRuns(t, 64)
}

func TestQuotasHoldOverMCP(t *testing.T) {
	forEachRevisionAndMode(t, func(t *testing.T, revision string, m mode) {
		config := serve.Config{Token: "t", Quotas: map[string]int{"tools-run": 2}}
		handler := m.registry(t, newWorkshop(t).Set, config)
		for _, want := range []string{"tools.run.failed", "tools.run.failed", "tools.quota.exceeded"} {
			request := m.newCall(revision, "order", `{}`)
			request.Header.Set("Authorization", "Bearer t")
			wantEqual(t, "code", problemOf(t, resultOf(handler, request)).Get("code").Str(), want)
		}
	})
}

// callAndLeave sends a request over a real connection, and closes that after meanwhile has run.
// It returns when the handler has.
func callAndLeave(t *testing.T, handler http.Handler, request *http.Request, meanwhile func()) {
	t.Helper()
	handled := make(chan struct{})
	url := testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
		defer close(handled)
		handler.ServeHTTP(w, r)
	})
	ctx, leave := context.WithCancel(t.Context())
	go func() {
		defer leave()
		meanwhile()
	}()
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, url+request.URL.Path, request.Body)
	if err != nil {
		t.Fatal(err)
	}
	outgoing.Header = request.Header
	_, err = http.DefaultClient.Do(outgoing) //nolint:bodyclose // There is no response.
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the context's error", err)
	}
	<-handled
}

func TestAClientThatLeavesFreesItsSlot(t *testing.T) {
	check := func(t *testing.T, m mode, waits *http.Request) {
		tools := newWorkshop(t)
		handler := m.registry(t, tools.Set, serve.Config{MaxConcurrent: 1})
		echo := func() string { return textOf(resultOf(handler, m.newCall(newestRevision, "echo", `{"say":1}`))) }
		callAndLeave(t, handler, waits, func() {
			<-tools.waiting
			if got := echo(); !strings.Contains(got, "tools.busy") {
				t.Errorf("while the slot is taken, got %s", got)
			}
		})
		wantEqual(t, "the next call", echo(), "1")
	}
	forEachRevisionAndMode(t, func(t *testing.T, revision string, m mode) {
		check(t, m, m.newCall(revision, "wait", `{}`))
	})
	t.Run("in a batch", func(t *testing.T) { check(t, modes[0], newPost(batchRevision, batch(waitMessage(1)))) })
}

func TestTheBareHandlerRefusesOtherSitesAndMethods(t *testing.T) {
	tools := newWorkshop(t)
	handler := mcpserve.Handler(tools.Set)
	crossSite := newPost(batchRevision, echoMessage(1))
	crossSite.Header.Set("Origin", "https://other.example")
	status, _ := exchange(handler, crossSite)
	wantEqual(t, "from another site", status, http.StatusForbidden)
	status, _ = exchange(handler, httptest.NewRequest(http.MethodGet, "/", nil))
	wantEqual(t, "a GET", status, http.StatusMethodNotAllowed)
	tools.wantRuns(t, 0)
}

package toolc_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/internal/dev/testkit"
)

const serverSent = "text/event-stream"

var streams = testkit.Spec(`
paths:
  /tail:
    get:
      operationId: tail
      parameters: [{name: lines, in: query, schema: {type: integer}}]
      responses:
        200: {content: {text/event-stream: {schema: {type: object, required: [n], properties: {n: {const: 1}}}}}}
  /chat:
    post:
      operationId: chat
      requestBody: {content: {application/json: {schema: {type: object, properties: {stream: {type: boolean}}}}}}
      responses: {200: {content: {application/json: {}, text/event-stream: {}}}}
  /pods:
    get:
      operationId: pods
      parameters: [{name: watch, in: query, schema: {type: boolean}}]
      responses: {200: {content: {application/json: {}, "application/json;stream=watch": {}}}}
  /plain: {get: {operationId: plain}}
`)

// live returns a set whose API writes each answer as it goes, in memory, so that synctest can run it.
func live(t *testing.T, media string, write func(*http.Request, io.Writer), options ...toolc.Option) *toolc.Set {
	roundTrip := func(request *http.Request) (*http.Response, error) {
		reader, writer := io.Pipe()
		context.AfterFunc(request.Context(), func() { writer.CloseWithError(request.Context().Err()) })
		go func() {
			write(request, writer)
			writer.CloseWithError(request.Context().Err())
		}()
		header := http.Header{"Content-Type": {media}}
		return &http.Response{StatusCode: http.StatusOK, Header: header, Body: reader}, nil
	}
	client := &http.Client{Transport: testkit.Transport(roundTrip)}
	return testkit.Set(t, streams, append(testkit.Through(client), options...)...)
}

func sending(text string) func(*http.Request, io.Writer) {
	return func(_ *http.Request, w io.Writer) { fmt.Fprint(w, text) }
}

func stallingAfter(text string) func(*http.Request, io.Writer) {
	return func(r *http.Request, w io.Writer) {
		fmt.Fprint(w, text)
		<-r.Context().Done()
	}
}

// eventsOf returns the values of a whole stream with spaces between, and the error that ends it.
func eventsOf(t *testing.T, set *toolc.Set, tool, arguments string, options ...toolc.CallOption) (string, error) {
	var values []string
	for event, err := range set.Stream(t.Context(), tool, []byte(arguments), options...) {
		if err != nil {
			return strings.Join(values, " "), err
		}
		values = append(values, string(event.Value))
	}
	return strings.Join(values, " "), nil
}

func wantEvents(t *testing.T, set *toolc.Set, tool, want string) {
	t.Helper()
	if got, err := eventsOf(t, set, tool, "{}"); got != want || err != nil {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}

func TestAStreamIsReadByItsLabelAndItsPlan(t *testing.T) {
	tests := []struct{ name, tool, media, body, want string }{
		{"JSON on several lines", "tail", serverSent, "data: {\ndata: \"n\": 1}\n\n", `{"n":1}`},
		{"text", "tail", serverSent, "data: hi\n\ndata:  42\n\ndata: caf\xe9\n\n", `"hi" " 42" "café"`},
		{"the usual sentinel", "tail", serverSent, "data: 1\n\ndata: [DONE]\n\ndata: 2\n\n", "1"},
		{"no events", "tail", serverSent, ": hi\n\n", ""},
		{"a wrong label", "tail", "text/plain", "data: 1\n\n", "1"},
		{"JSON in place of the stream", "chat", "application/json", "{\n\"a\": 1\n}", `{"a":1}`},
		{"a watch", "pods", "application/json", "{\"type\":\"ADDED\"}\n{}\n", `{"type":"ADDED"} {}`},
		{"undeclared lines", "plain", "application/x-ndjson", "1\r\n\r\n2", "1 2"},
		{"an undeclared sequence", "plain", "application/json-seq", "\x1e{}\n\x1e[]\n", "{} []"},
		{"a log", "plain", "text/plain", " up\n\n7", `" up" "" "7"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			wantEvents(t, live(t, test.media, sending(test.body)), test.tool, test.want)
		})
	}
}

func TestAStreamThatFailsSaysWhyAfterItsWholeEvents(t *testing.T) {
	const gone = `{"type":"ERROR","object":{"code":410,"message":"too old for secret-key"}}`
	tests := []struct {
		name, tool, media, body, want, wantDetail string
		wantStatus                                int
	}{
		{"cut short", "tail", serverSent, "data: 1\n\ndata: {", "1", "in the middle of an event", 200},
		{"a large event", "tail", serverSent, "data: 1\n\ndata: " + strings.Repeat("a", 101), "1", "100 bytes", 200},
		{"a page to sign in", "tail", "text/html", "<p>Sign in", "", "text/html, which is not a stream", 200},
		{"a file", "plain", "image/png", "\x89PNG", "", "image/png, which is not a stream", 200},
		{"a watch that expires", "pods", "application/json", "{}" + gone, "{}", "too old for ***", 410},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			limits := toolc.WithLimits(toolc.Limits{ResponseBytes: 100})
			set := live(t, test.media, sending(test.body), limits, toolc.WithHeader("X-Key", "secret-key"))
			got, err := eventsOf(t, set, test.tool, "{}")
			failure := testkit.Failure(t, err, toolc.CodeUpstreamFailed)
			isRight := strings.Contains(failure.Detail, test.wantDetail) && failure.UpstreamStatus == test.wantStatus
			if got != test.want || !isRight {
				t.Errorf("got %s and %v, with the status %d", got, err, failure.UpstreamStatus)
			}
		})
	}
}

func TestAStreamIsAskedFor(t *testing.T) {
	set := live(t, serverSent, func(r *http.Request, w io.Writer) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "data: %s\n\ndata: %s\n\ndata: {", body, r.Header.Get("Accept"))
	})
	got, err := eventsOf(t, set, "chat", `{"stream": false}`)
	if want := `{"stream":true} "text/event-stream"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if failure := testkit.Failure(t, err, toolc.CodeUpstreamFailed); failure.Effect != toolc.EffectDone {
		t.Errorf("a write whose stream broke off has the effect %v", failure.Effect)
	}
}

func TestTheTimeLimitOfAStreamIsForSilence(t *testing.T) {
	slowly := func(piece string) func(*http.Request, io.Writer) {
		return func(_ *http.Request, w io.Writer) {
			for range 3 {
				time.Sleep(20 * time.Second)
				fmt.Fprint(w, piece)
			}
			fmt.Fprint(w, "data: 0\n\n")
		}
	}
	passOn := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		return next(ctx, call)
	}
	for name, test := range map[string]func(*testing.T){
		"events keep it open": func(t *testing.T) {
			wantEvents(t, live(t, serverSent, slowly("data: 1\n\n")), "tail", "1 1 1 0")
		},
		"so do comments, and behind middleware": func(t *testing.T) {
			wantEvents(t, live(t, serverSent, slowly(": hi\n")).Wrap(passOn), "tail", "0")
		},
		"a slow loop is no silence": func(t *testing.T) {
			for _, err := range live(t, serverSent, slowly("data: 1\n\n")).Stream(t.Context(), "tail", nil) {
				if err != nil {
					t.Fatal(err)
				}
				time.Sleep(time.Hour)
			}
		},
		"silence ends it": func(t *testing.T) {
			start := time.Now()
			set := live(t, serverSent, stallingAfter("data: 1\n\n"))
			got, err := eventsOf(t, set, "tail", "{}", toolc.CallTimeout(time.Minute))
			testkit.Failure(t, err, toolc.CodeTimeout)
			if got != "1" || time.Since(start) != time.Minute || !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %s and %v after %v", got, err, time.Since(start))
			}
		},
	} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
	}
}

func TestLeavingTheLoopEndsTheCall(t *testing.T) {
	for name, leave := range map[string]func(cancel func()) (goOn bool){
		"break":  func(func()) bool { return false },
		"panic":  func(func()) bool { panic("the loop's own") },
		"cancel": func(cancel func()) bool { cancel(); return true },
	} {
		t.Run(name, func(t *testing.T) {
			closed := make(chan struct{})
			url := testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", serverSent)
				fmt.Fprint(w, "data: 1\n\ndata: 2\n\n")
				_ = http.NewResponseController(w).Flush()
				<-r.Context().Done()
				close(closed)
			})
			released := false
			guard := func(context.Context, *toolc.Tool) (func(), error) { return func() { released = true }, nil }
			set := testkit.Set(t, streams, toolc.WithBaseURL(url)).Guard(guard)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()

			events := 0
			defer func() {
				<-closed
				if panicked := recover() != nil; panicked != (name == "panic") || !released || events != 1 {
					t.Errorf("panicked: %v, released: %v, events: %d", panicked, released, events)
				}
			}()
			for _, err := range set.Stream(ctx, "tail", nil) {
				if errors.Is(err, context.Canceled) {
					continue
				}
				events++
				if !leave(cancel) {
					break
				}
			}
		})
	}
}

func TestAStreamPassesValidationAndMiddleware(t *testing.T) {
	set := live(t, serverSent, sending("data: 1\n\ndata: 2\n\ndata: 3\n\n"))

	t.Run("bad arguments", func(t *testing.T) {
		_, err := eventsOf(t, set, "tail", `{"lines": "many"}`)
		testkit.Failure(t, err, toolc.CodeInvalidInput)
	})
	t.Run("middleware sees the call and changes the events", func(t *testing.T) {
		var seen string
		censor := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
			emit := call.Emit
			call.Emit = func(event toolc.Event) error {
				event.Value = bytes.ReplaceAll(event.Value, []byte("2"), []byte("null"))
				return emit(event)
			}
			result, err := next(ctx, call)
			seen = fmt.Sprintf("%s %v %s", call.Arguments, call.Piped, result.Value)
			return result, err
		}
		wantEvents(t, set.Wrap(censor), "chat", "1 null 3")
		if want := `{"stream":true} true {"events":3}`; seen != want {
			t.Errorf("middleware saw %s, want %s", seen, want)
		}
	})
	t.Run("middleware answers in its place", func(t *testing.T) {
		canned := func(context.Context, toolc.Call, toolc.Next) (*toolc.Result, error) {
			return &toolc.Result{Value: []byte(`{ "n": 9 }`)}, nil
		}
		wantEvents(t, set.Wrap(canned), "tail", `{"n":9}`)
	})
	t.Run("a panic outside the call's stages", func(t *testing.T) {
		var missing toolc.CallOption
		_, err := eventsOf(t, set, "tail", "{}", missing)
		testkit.Failure(t, err, toolc.CodeRunFailed)
	})
	t.Run("a second try repeats no event", func(t *testing.T) {
		twice := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
			_, _ = next(ctx, call)
			return next(ctx, call)
		}
		got, err := eventsOf(t, set.Wrap(twice), "tail", "{}")
		testkit.Failure(t, err, toolc.CodeRunFailed)
		if got != "1 2 3" {
			t.Errorf("got %s", got)
		}
	})
}

func TestWhatIsNoRequestGivesOneEvent(t *testing.T) {
	t.Run("a mock", func(t *testing.T) {
		wantEvents(t, testkit.Set(t, streams, toolc.WithMock()), "tail", `{"n":1}`)
	})
	t.Run("a handler", func(t *testing.T) {
		if got, err := eventsOf(t, fixtures.Tools(), "ADD", `{"a": 2, "b": 3}`); got != "5" || err != nil {
			t.Errorf("got %s and %v", got, err)
		}
	})
}

func TestEventsHaveTheirNamesAndMayBeCompressed(t *testing.T) {
	url := testkit.Server(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", serverSent)
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		fmt.Fprint(packed, "event: up\nid: 7\ndata: 1\n\n")
		_ = packed.Close()
	})
	set := testkit.Set(t, streams, toolc.WithBaseURL(url), toolc.WithHeader("Accept-Encoding", "gzip"))
	var got []string
	for event, err := range set.Stream(t.Context(), "tail", nil) {
		got = append(got, fmt.Sprintf("%s %s %s %v", event.Name, event.ID, event.Value, err))
	}
	if !slices.Equal(got, []string{"up 7 1 <nil>"}) {
		t.Errorf("got %q", got)
	}
}

func TestAStreamKeepsNoEvents(t *testing.T) {
	const count, size = 2000, 32 << 10
	event := []byte("data: " + strings.Repeat("a", size) + "\n\n")
	set := live(t, serverSent, func(_ *http.Request, w io.Writer) {
		for range count {
			_, _ = w.Write(event)
		}
	})
	var heap []int64
	seen := 0
	for _, err := range set.Stream(t.Context(), "tail", nil) {
		if err != nil {
			t.Fatal(err)
		}
		seen++
		if seen == 1 || seen == count {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heap = append(heap, int64(stats.HeapAlloc))
		}
	}
	if len(heap) != 2 || heap[1]-heap[0] > count*size/20 {
		t.Errorf("over %d events the heap went through %v", seen, heap)
	}
}

func TestAnOrdinaryCallToAStream(t *testing.T) {
	const json = "application/json"
	tests := []struct {
		name, tool, arguments, media string
		api                          func(*http.Request, io.Writer)
		want, wantNote, wantCode     string
	}{
		{name: "that ends", tool: "tail", media: serverSent, api: sending("data: 1\n\n"), want: `"data: 1\n\n"`},
		{
			name: "that outlasts the time", tool: "tail", media: serverSent, api: stallingAfter("data: 1\n\ndata: 2"),
			want: `"data: 1\n\n"`, wantNote: "its time was up. The result has the 1 whole event that",
		},
		{
			name: "that passes the size", tool: "plain", media: "application/x-ndjson",
			api:  sending(strings.Repeat("123456789012\n", 9)),
			want: `"123456789012\n123456789012\n"`, wantNote: "limit of 30 bytes. The result has the 2 whole events",
		},
		{
			name: "that is a quiet watch", tool: "pods", arguments: `{"watch": true}`, media: json,
			api: stallingAfter(""), want: `{"status":200}`, wantNote: "0 whole events",
		},
		{
			name: "that was not asked for", tool: "pods", media: json, api: stallingAfter(`{}{}`),
			wantCode: toolc.CodeTimeout,
		},
		{
			name: "that is half of one value", tool: "pods", arguments: `{"watch": true}`, media: json,
			api: stallingAfter(`{"items": [`), wantCode: toolc.CodeTimeout,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				set := live(t, test.media, test.api, toolc.WithLimits(toolc.Limits{ResponseBytes: 30}))
				var response toolc.Response
				result, err := set.Call(t.Context(), test.tool, []byte(test.arguments), toolc.Capture(&response))
				if test.wantCode != "" {
					testkit.Failure(t, err, test.wantCode)
					return
				}
				if err != nil {
					t.Fatal(err)
				}
				testkit.SameJSON(t, result.Value, test.want)
				if !strings.Contains(result.Notes(), test.wantNote) || response.Unfinished != (test.wantNote != "") {
					t.Errorf("got the notes %q, and Unfinished is %v", result.Notes(), response.Unfinished)
				}
			})
		})
	}
}

func TestLinesOfJSONMayBeAPage(t *testing.T) {
	api := testkit.Direct(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/x-ndjson")
		w.Header().Set("Link", `</tail?lines=2>; rel="next"`)
		fmt.Fprint(w, "1\n2\n")
	})
	result, err := testkit.Set(t, streams, testkit.Through(api)...).Call(t.Context(), "tail", nil)
	if err != nil {
		t.Fatal(err)
	}
	testkit.SameJSON(t, result.NextPage, `{"lines": 2}`)
}

func TestAStreamIsForwardedByCallTool(t *testing.T) {
	set := live(t, serverSent, sending("data: 1\n\ndata: 2\n\n")).SearchMode()
	if got, err := eventsOf(t, set, "call_tool", `{"name": "chat"}`); got != "1 2" || err != nil {
		t.Errorf("got %s and %v", got, err)
	}
}

package toolc_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/option"
)

func TestOnlyWhatAModelIsShownIsCut(t *testing.T) {
	arguments := `{"size":1,"list":[` + strings.Repeat(`{"id":1},`, 9999) + `{"id":1}]}`
	small := toolc.WithLimits(toolc.Limits{TextBytes: 100})
	cache := toolc.WithMiddleware(answeringWith(&toolc.Result{Value: []byte(arguments)}, nil))
	tests := []struct {
		name    string
		options []toolc.Option
		limit   int
	}{
		{name: "by default", limit: 64 << 10},
		{name: "as configured", options: []toolc.Option{small}, limit: 100},
		{name: "from middleware too", options: []toolc.Option{small, cache}, limit: 100},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result := mustCall(t, echoSet(t, test.options...), "echo", arguments)
			shown := result.ForModel()
			if string(result.Value) != arguments {
				t.Errorf("the result itself has %d bytes", len(result.Value))
			}
			unused := test.limit - len(shown.Value)
			if unused < 0 || unused > 20 || !json.Valid(shown.Value) {
				t.Errorf("got %d bytes: %.100s", len(shown.Value), shown.Value)
			}
			if !strings.Contains(shown.Notes(), "of 10000 items") {
				t.Errorf("the notes are %q", shown.Notes())
			}
		})
	}
}

func TestNotes(t *testing.T) {
	result := toolc.Result{Cut: "it is short", NextPage: []byte(`{"page":2}`), RetryAfter: time.Millisecond}
	const want = "The result was cut to fit: it is short. Ask for less to see the rest.\n" +
		"Wait 1 s before the next call.\n" +
		`For the next page, call again with: {"page":2}`
	if got := result.Notes(); got != want {
		t.Errorf("got %s", got)
	}
}

// fetching returns a tool called fetch, which keeps these paths of what a handler on loopback answers.
func fetching(t *testing.T, api http.HandlerFunc, paths ...string) *toolc.Set {
	t.Helper()
	catalog := testkit.Catalog(t, testkit.Spec("paths: {/a: {get: {operationId: fetch}}}"))
	catalog.Tools[0].Select = paths
	brief := toolc.WithLimits(toolc.Limits{TextBytes: 1000})
	set, err := option.Load(catalog.Contents(), toolc.WithBaseURL(testkit.Server(t, api)), brief)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestPartsAreSelectedFromAnAnswerButNotFromItsStandIn(t *testing.T) {
	for body, want := range map[string]string{`[{"id":1,"x":2}]`: `[{"id":1}]`, "": `{"status":200}`} {
		set := fetching(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }, "id")
		testkit.SameJSON(t, mustCall(t, set, "fetch", "").Value, want)
	}
}

func TestALargeAnswerTakesAtMostFourTimesItsSize(t *testing.T) {
	const size = 1 << 20
	filled := func(part string) string { return strings.Repeat(part, size/len(part)) }
	records := "[" + filled(`{"id":1,"name":"a"},`) + "{}]"
	tests := []struct {
		name, contentType, body string
		selected                []string
	}{
		{name: "numbers", contentType: "application/json", body: "[" + filled("1,") + "1]"},
		{name: "a part of each record", contentType: "application/json", body: records, selected: []string{"id"}},
		{name: "all of each", contentType: "application/json", body: records, selected: []string{"id", "name"}},
		{name: "JSON that is called text", contentType: "text/plain", body: records, selected: []string{"id"}},
		{name: "text", contentType: "text/plain", body: filled("a line of a log file\n")},
		{name: "text with many quotes", contentType: "text/csv", body: filled(`"one","two","three"` + "\r\n")},
		{name: "JSON lines", contentType: "application/json", body: filled(`{"id":1,"name":"a"}` + "\n")},
		{name: "Latin-1", contentType: "text/plain", body: filled("un caf\xe9 au lait\n")},
		{name: "binary", contentType: "image/png", body: filled("\x89PNG")},
	}
	for _, test := range tests {
		for _, hasLength := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s, length stated %t", test.name, hasLength), func(t *testing.T) {
				body := []byte(test.body)
				set := fetching(t, func(w http.ResponseWriter, _ *http.Request) {
					w.Header().Set("Content-Type", test.contentType)
					if hasLength {
						w.Header().Set("Content-Length", strconv.Itoa(len(body)))
					}
					_, _ = w.Write(body)
				}, test.selected...)
				// A refused call compiles the schema, which is no part of the answer's cost.
				mustFail(t, set, "fetch", "[]", toolc.CodeInvalidInput)
				var shown *toolc.Result
				allocated := testkit.Allocated(func() { shown = mustCall(t, set, "fetch", "").ForModel() })
				if times := float64(allocated) / size; times > 4 || shown.Cut == "" {
					t.Errorf("it took %.2f times its size, and %q was cut", times, shown.Cut)
				}
			})
		}
	}
}

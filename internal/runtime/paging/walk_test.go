package paging_test

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

// script maps the path and query of a request to its answer. Any other is not found.
type script map[string]string

func (s script) serve(w http.ResponseWriter, r *http.Request) {
	answer, found := s[r.URL.RequestURI()]
	if !found || r.URL.Host != "127.0.0.1" {
		http.Error(w, "no such page: "+r.URL.String(), http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, answer)
}

var (
	byCursor = listSpec("cursor:string", envelope("next_cursor: {type: string}"))
	byURL    = listSpec("tenant:string", envelope("next_url: {type: string}"))
	byIndex  = listSpec("startIndex:integer limit:integer", array)
	byNumber = listSpec("page:integer limit:integer", array)
)

func TestHowAListEnds(t *testing.T) {
	const one, two = `"data": [{"id":1}]`, `"data": [{"id":2}]`
	tests := []struct {
		name, spec, arguments string
		script                script
		ids                   []int
		failure               string
	}{
		{
			name: "an empty page with a cursor is not the end", spec: byCursor, ids: []int{2},
			script: script{"/things": `{"next_cursor": "a"}`, "/things?cursor=a": `{` + two + `, "next_cursor": ""}`},
		},
		{
			name: "a cursor that does not move", spec: byCursor, ids: []int{1}, failure: "does not move",
			script: script{
				"/things":          `{` + one + `, "next_cursor": "a"}`,
				"/things?cursor=a": `{` + one + `, "next_cursor": "a"}`,
			},
		},
		{
			name: "a cursor that goes round", spec: byCursor, ids: []int{1, 2}, failure: "leads back",
			script: script{
				"/things":          `{"next_cursor": "a"}`,
				"/things?cursor=a": `{` + one + `, "next_cursor": "b"}`,
				"/things?cursor=b": `{` + two + `, "next_cursor": "a"}`,
			},
		},
		{
			name: "records under another name", spec: byCursor, failure: "no array at data",
			script: script{"/things": `{"items": [{"id":1}]}`},
		},
		{
			name: "a failure on a later page", spec: byCursor, ids: []int{1}, failure: "answered 404",
			script: script{"/things": `{` + one + `, "next_cursor": "a"}`},
		},
		{
			name: "a failure with the status 200", spec: byCursor, ids: []int{1},
			failure: `an error in place of records; to see it, call the tool with {"cursor":"a"}`,
			script: script{
				"/things":          `{` + one + `, "next_cursor": "a"}`,
				"/things?cursor=a": `{"ok": false, "error": "ratelimited"}`,
			},
		},
		{
			name: "a list of errors with the status 200", spec: byCursor, ids: []int{1},
			failure: "an error in place of records",
			script: script{
				"/things":          `{` + one + `, "next_cursor": "a"}`,
				"/things?cursor=a": `{"data": null, "errors": [{"message": "slow down"}]}`,
			},
		},
		{
			name: "a status that says error", spec: byCursor, ids: []int{1}, failure: "an error in place of records",
			script: script{
				"/things":          `{` + one + `, "next_cursor": "a"}`,
				"/things?cursor=a": `{"status": "error", "message": "slow down"}`,
			},
		},
		{
			name: "records that share their ids", spec: byIndex, ids: []int{1, 2, 1, 1, 2},
			script: script{
				"/things":              `[{"id":1,"rev":1}, {"id":2,"rev":1}, {"id":1,"rev":2}]`,
				"/things?startIndex=3": `[{"id":1,"rev":3}, {"id":2,"rev":1}]`,
				"/things?startIndex=5": `[]`,
			},
		},
		{
			name: "a first page that comes again, with a new record", spec: byNumber, ids: []int{3, 2, 4, 1},
			script: script{
				"/things":        `[{"id":3}, {"id":2}]`,
				"/things?page=1": `[{"id":4}, {"id":3}]`,
				"/things?page=2": `[{"id":1}]`,
			},
		},
		{
			name: "a repeated record that has changed", spec: byIndex, ids: []int{1, 2, 3},
			script: script{
				"/things":              `[{"id":1}, {"id":2,"views":7}]`,
				"/things?startIndex=2": `[{"id":2,"views":8}, {"id":3}]`,
				"/things?startIndex=4": `[]`,
			},
		},
		{
			name: "a last page without records or an error", spec: byCursor, ids: []int{1},
			script: script{
				"/things":          `{` + one + `, "next_cursor": "a"}`,
				"/things?cursor=a": `{"ok": true, "error": null}`,
			},
		},
		{
			name: "a URL with another path", spec: byURL, ids: []int{1, 2},
			script: script{"/things": `{` + one + `, "next_url": "/more/7?x=1"}`, "/more/7?x=1": `{` + two + `}`},
		},
		{
			name: "a URL on another origin", spec: byURL, ids: []int{1}, failure: "another origin",
			script: script{"/things": `{` + one + `, "next_url": "http://127.0.0.1:1/more/7"}`},
		},
		{
			name: "a cursor from such a URL goes to the tool's own server", spec: byURL, ids: []int{1, 2},
			script: script{
				"/things":         `{` + one + `, "next_url": "http://127.0.0.1:1/things?after=1"}`,
				"/things?after=1": `{` + two + `}`,
			},
		},
		{
			name: "a server that ignores the page number", spec: byNumber, arguments: `{"page": 1, "limit": 1}`,
			ids: []int{1}, failure: "does not move",
			script: script{"/things?page=1&limit=1": `[{"id":1}]`, "/things?page=2&limit=1": `[{"id":1}]`},
		},
		{
			name: "a server that repeats its short last page", spec: byNumber, arguments: `{"page": 1, "limit": 2}`,
			ids:    []int{1},
			script: script{"/things?page=1&limit=2": `[{"id":1}]`, "/things?page=2&limit=2": `[{"id":1}]`},
		},
		{
			name: "a server that does not find the page after it", spec: byNumber, arguments: `{"page": 1}`,
			ids:    []int{1, 2, 3},
			script: script{"/things?page=1": `[{"id":1}, {"id":2}]`, "/things?page=2": `[{"id":3}]`},
		},
		{
			name: "backward from an id", arguments: `{"ending_before": 9}`, ids: []int{7, 8, 6},
			spec: listSpec("starting_after:integer ending_before:integer", envelope("has_more: {type: boolean}")),
			script: script{
				"/things?ending_before=9": `{"data": [{"id":7}, {"id":8}], "has_more": true}`,
				"/things?ending_before=7": `{"data": [{"id":6}], "has_more": false}`,
			},
		},
		{
			name: "no plan and no link", spec: listSpec("", array), failure: "nothing says how",
			script: script{"/things": `[]`},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			ids, err := readAll(t, setOf(t, test.spec, test.script.serve), test.arguments)
			isAsExpected := (err == nil) == (test.failure == "") && strings.Contains(fmt.Sprint(err), test.failure)
			if !slices.Equal(ids, test.ids) || !isAsExpected {
				t.Errorf("got %v, %v", ids, err)
			}
		})
	}
}

func TestRecordsThatAreMadeAlikeAreAllKept(t *testing.T) {
	const records = 25
	for _, s := range styles {
		t.Run(s.name, func(t *testing.T) {
			blanking := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
				result, err := next(ctx, call)
				if err == nil {
					result.Value = idAndText.ReplaceAll(result.Value, []byte(`"id":0`))
				}
				return result, err
			}
			spec := listSpec(s.parameters+" limit:integer", s.answer)
			ids, err := readAll(t, setOf(t, spec, s.serve(records, 10), toolc.WithMiddleware(blanking)), "")
			if err != nil || !slices.Equal(ids, make([]int, records)) {
				t.Errorf("got %d records, %v", len(ids), err)
			}
		})
	}
}

var idAndText = regexp.MustCompile(`"id":\d+,"text":"x*"`)

func TestEndlessEmptyPagesAreAnError(t *testing.T) {
	set := setOf(t, byCursor, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"data": [], "next_cursor": "%sx"}`, r.URL.Query().Get("cursor"))
	})
	if _, err := readAll(t, set, ""); !strings.Contains(fmt.Sprint(err), "1000 empty pages") {
		t.Errorf("got %v", err)
	}
}

func TestEachPageIsACallThatIsMadeWhenNeeded(t *testing.T) {
	var calls []string
	log := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		calls = append(calls, string(call.Arguments))
		result, err := next(ctx, call)
		// A cache keeps no more than this of a result.
		return &toolc.Result{Value: result.Value, NextPage: result.NextPage}, err
	}
	s := styles[slices.IndexFunc(styles, func(s style) bool { return s.name == "a cursor" })]
	set := setOf(t, byCursor, s.serve(100, 10), toolc.WithMiddleware(log))
	for record, err := range set.All(t.Context(), "list", nil) {
		if err != nil || idsIn(record)[0] == 20 {
			break
		}
	}
	if !slices.Equal(calls, []string{"{}", `{"cursor":"10"}`}) {
		t.Errorf("got the calls %q", calls)
	}
}

func TestAFixedArgumentHoldsInANextURL(t *testing.T) {
	tenant := config.Setting{Word: config.Word{Text: "tenant"}, Value: tree.NewString("acme")}
	pin := config.Tool{Key: config.Word{Text: "list"}, Fixed: []config.Setting{tenant}}
	compiled, err := testkit.Compile(byURL, config.Catalog{Tools: []config.Tool{pin}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	api := script{
		"/things?tenant=acme":   `{"data": [{"id":1}], "next_url": "/more?tenant=other&x=1"}`,
		"/more?x=1&tenant=acme": `{"data": [{"id":2}]}`,
	}
	set, err := toolc.Load(manifest.Encode(compiled.Catalog), testkit.Through(testkit.Direct(api.serve))...)
	if err != nil {
		t.Fatal(err)
	}
	if ids, err := readAll(t, set, ""); err != nil || !slices.Equal(ids, []int{1, 2}) {
		t.Errorf("got %v, %v", ids, err)
	}
}

func TestTheURLArgumentTakesOnlyParametersOfPaging(t *testing.T) {
	set := setOf(t, byURL, script{}.serve)
	for _, value := range []string{"tenant=other", "after=1&sudo=admin", "/admin?page=2", "page=%zz"} {
		t.Run(value, func(t *testing.T) {
			_, err := set.Call(t.Context(), "list", []byte(`{"next_page": "`+value+`"}`))
			testkit.Failure(t, err, toolc.CodeInvalidInput)
		})
	}
}

func FuzzAnyAnswer(f *testing.F) {
	f.Add(`{"data": [{"id":1}, {"id":2}], "total": 3, "next_cursor": "a", "nextLink": "?page=2", "has_more": true}`, "")
	f.Add(`[{"id":1}, 2, null]`, `<?page=-9>; rel=next`)
	var specs []string
	for _, s := range styles {
		specs = append(specs, listSpec(s.parameters+" limit:integer", s.answer))
	}
	f.Fuzz(func(t *testing.T, answer, link string) {
		api := func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Link", link)
			fmt.Fprint(w, answer)
		}
		set := setOf(t, specs[len(answer)%len(specs)], api, toolc.WithLimits(toolc.Limits{TextBytes: 20}))
		if result, err := set.Call(t.Context(), "list", nil); err == nil {
			result.ForModel()
		}
		// One answer to every request must end the loop, one way or the other.
		if _, err := readAll(t, set, ""); strings.Contains(fmt.Sprint(err), "panic") {
			t.Error(err)
		}
	})
}

package paging_test

import (
	"net/http"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestNextPage(t *testing.T) {
	tests := []struct{ name, link, want string }{
		{name: "no link"},
		{name: "no next page", link: `</things?page=1>; rel="prev"`},
		{name: "the caller's other arguments stay", link: `</things?page=3>; rel=next`, want: `{"q":"x","page":3}`},
		{
			name: "among other links and parameters",
			link: `</things?page=1>; rel="prev", </things?page=3>; title="a, b; rel=up"; rel="next last"`,
			want: `{"q":"x","page":3}`,
		},
		{name: "without secrets", link: `</things?page=3&key=k&q=hush-hush>; rel=next`, want: `{"q":"x","page":3}`},
		{name: "a cursor that the tool does not take", link: `</things?page=2&after=abc>; rel=next`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			api := func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Link", test.link) }
			set := setOf(t, listSpec("q:string page:integer", "{}"), api, toolc.WithHeader("X-Key", "hush-hush"))
			result, err := set.Call(t.Context(), "list", []byte(`{"q":"x","page":2}`))
			if err != nil {
				t.Fatal(err)
			}
			if string(result.NextPage) != test.want {
				t.Errorf("got %s, want %s", result.NextPage, test.want)
			}
		})
	}
}

func TestACursorThatTheLinkDroppedIsDropped(t *testing.T) {
	api := func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Link", "</things?after=b>; rel=next") }
	set := setOf(t, listSpec("before:string after:string page:integer q:string", "{}"), api)
	result, err := set.Call(t.Context(), "list", []byte(`{"q": "x", "before": "a", "page": 2}`))
	if err != nil {
		t.Fatal(err)
	}
	testkit.SameJSON(t, result.NextPage, `{"q": "x", "after": "b"}`)
}

func TestNextPageReadsEachStyleOfParameter(t *testing.T) {
	tests := []struct{ name, parameter, query, want string }{
		{name: "a boolean", parameter: "schema: {type: boolean}", query: "at=true", want: `{"at":true}`},
		{name: "digits in a string", parameter: "schema: {type: string}", query: "at=007", want: `{"at":"007"}`},
		{name: "a semicolon", parameter: "schema: {type: string}", query: "at=a;b", want: `{"at":"a;b"}`},
		{
			name: "a list of pairs", parameter: "schema: {type: array, items: {type: integer}}",
			query: "at=1&at=2", want: `{"at":[1,2]}`,
		},
		{
			name: "a list with commas", parameter: "explode: false, schema: {type: array, items: {type: integer}}",
			query: "at=1,2", want: `{"at":[1,2]}`,
		},
		{
			name: "a deep object", parameter: "style: deepObject, schema: {properties: {n: {type: integer}}}",
			query: "at[n]=2", want: `{"at":{"n":2}}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			parameter := "{name: at, in: query, " + test.parameter + "}"
			spec := testkit.Spec("paths: {/a: {get: {operationId: list, parameters: [" + parameter + "]}}}")
			api := testkit.Direct(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Link", "</a?"+test.query+">; rel=next")
			})
			result, err := testkit.Set(t, spec, testkit.Through(api)...).Call(t.Context(), "list", nil)
			if err != nil {
				t.Fatal(err)
			}
			testkit.SameJSON(t, result.NextPage, test.want)
		})
	}
}

func TestNextPageHasNoNestedValueThatACallerMayNotSet(t *testing.T) {
	const parameters = `[{name: page, in: query, schema: {type: integer}},
	  {name: filter, in: query, style: deepObject, schema: {properties: {tenant: {type: string}, q: {type: string}}}}]`
	spec := testkit.Spec("paths: {/a: {get: {operationId: list, parameters: " + parameters + "}}}")
	pin := config.Tool{Key: config.Word{Text: "*"}, Bound: []config.Word{{Text: "filter.tenant"}}}
	compiled, err := testkit.Compile(spec, config.Catalog{Tools: []config.Tool{pin}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	api := testkit.Direct(func(w http.ResponseWriter, r *http.Request) {
		if got := r.URL.Query().Get("filter[tenant]"); got != "acme" {
			t.Errorf("the tenant is %q", got)
		}
		w.Header().Set("Link", "</a?page=2&"+r.URL.RawQuery+">; rel=next")
	})
	options := append(testkit.Through(api), toolc.WithBound("filter.tenant", "acme"))
	set, err := toolc.Load(manifest.Encode(compiled.Catalog), options...)
	if err != nil {
		t.Fatal(err)
	}
	result, err := set.Call(t.Context(), "list", []byte(`{"filter": {"q": "x"}}`))
	if err != nil {
		t.Fatal(err)
	}
	testkit.SameJSON(t, result.NextPage, `{"filter": {"q": "x"}, "page": 2}`)
}

package compile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/diag"
)

var forge = paths(`
  "/repos/{owner}/{file}": {get: {operationId: repo_get, parameters: [{name: owner, in: path}, {name: file, in: path},
      {name: limit, in: query, schema: {type: integer, maximum: 50}}],
    responses: {200: {content: {application/json: {schema: {properties: {id: {}, name: {}}}}}}}}},
  /search: {post: {operationId: repo_search, parameters: [{name: owner, in: query},
      {name: limit, in: query, description: "How many. At most ten.", schema: {type: integer, maximum: 10}}],
    responses: {200: {content: {application/json: {schema: {properties: {id: {}}}}}}}}},
  /version: {get: {operationId: version, parameters: [{name: long, in: query}],
    responses: {200: {content: {application/json: {}}}}}}`)

// ofEach returns something of every tool, as "repo_get=… repo_search=…".
func ofEach(c *model.Catalog, get func(*model.Tool) any) string {
	var parts []string
	for _, t := range c.Tools {
		parts = append(parts, fmt.Sprintf("%s=%v", t.Name, get(t)))
	}
	return strings.Join(parts, " ")
}

func leftOut(result *compile.Result) string {
	var messages []string
	for _, d := range result.Diagnostics.Of(diag.LeftOut) {
		messages = append(messages, d.Message)
	}
	return strings.Join(messages, "\n")
}

func TestGlobs(t *testing.T) {
	arguments := func(t *model.Tool) any { return t.Input.Get("properties").Keys() }
	supplied := func(t *model.Tool) any { return slices.Concat(t.Fixed.Keys(), t.Bound.Get("properties").Keys()) }
	limit := func(t *model.Tool) any { return t.Fixed.Get("limit").Str() }
	words := func(t *model.Tool) any { return t.InputSchema().At("properties", "limit", "description").Str() }
	tests := []struct {
		name, keys        string
		get               func(*model.Tool) any
		want, reach, gone string
	}{
		{
			name: "bound", keys: "tools: {'*': {bound: [owner]}}", get: arguments,
			want:  "repo_get=[file limit] repo_search=[limit] version=[long]",
			reach: `"*": bound owner applies to 2 of 3 tools`,
		},
		{
			name: "in any case, with the prefix", keys: "prefix: x_, tools: {'X_repo_???': {hide: [limit]}}",
			get:   arguments,
			want:  "x_repo_get=[owner file] x_repo_search=[owner limit] x_version=[long]",
			reach: `"X_repo_???": hide limit applies to 1 of 1 tool`,
		},
		{
			name: "by a new name", keys: "tools: {'find*': {bound: [owner]}, repo_search: {name: find}}", get: supplied,
			want: "repo_get=[] find=[owner] version=[]", reach: `"find*": bound owner applies to 1 of 1 tool`,
		},
		{
			name: "entries add up", keys: "tools: {repo_get: {fixed: {limit: 5}}, '*': {bound: [owner]}}",
			get:   supplied,
			want:  "repo_get=[limit owner] repo_search=[owner] version=[]",
			reach: `"*": bound owner applies to 2 of 3 tools`,
		},
		{
			name: "its own entry wins", keys: "tools: {repo_get: {fixed: {limit: 40}}, '*': {fixed: {limit: 5}}}",
			get:  limit,
			want: "repo_get=40 repo_search=5 version=", reach: `"*": fixed limit applies to 1 of 3 tools`,
		},
		{
			name: "the later glob wins", keys: "tools: {'*': {fixed: {limit: 40}}, '*ch': {fixed: {limit: 5}}}",
			get:   limit,
			want:  "repo_get=40 repo_search=5 version=",
			reach: `"*": fixed limit applies to 1 of 3 tools` + "\n" + `"*ch": fixed limit applies to 1 of 1 tool`,
		},
		{
			name: "a value that does not fit", keys: "tools: {'*': {fixed: {limit: 40}}}", get: limit,
			want: "repo_get=40 version=", reach: `"*": fixed limit applies to 1 of 2 tools`,
			gone: "in repo_search, the fixed value of limit must be at most 10, got 40",
		},
		{
			name: "a required argument", keys: "tools: {'*': {hide: [owner]}}", get: arguments,
			want: "repo_search=[limit] version=[long]", reach: `"*": hide owner applies to 1 of 2 tools`,
			gone: `repo_get cannot do without "owner"; give it a value under fixed, or list it under bound`,
		},
		{
			name: "only in a tool that is filtered out",
			keys: "exclude: {names: [version]}, tools: {'*': {hide: [long]}}",
			get:  supplied, want: "repo_get=[] repo_search=[]", reach: `"*": hide long applies to 0 of 2 tools`,
		},
		{
			name: "side effects, before the filter",
			keys: "include: {readOnly: true}, tools: {'*ch': {sideEffects: none}}",
			get:  func(t *model.Tool) any { return t.ReadOnly() }, want: "repo_get=true repo_search=true version=true",
			reach: `"*ch": sideEffects applies to 1 of 1 tool`,
		},
		{
			name: "select", keys: "tools: {'*': {select: [id, name]}}",
			get:   func(t *model.Tool) any { return t.Select },
			want:  "repo_get=[id name] repo_search=[id] version=[]",
			reach: `"*": select id applies to 2 of 3 tools` + "\n" + `"*": select name applies to 1 of 3 tools`,
		},
		{
			name: "slashes", keys: "tools: {'*': {allowSlash: [owner]}}",
			get:   func(t *model.Tool) any { return t.HTTP.Params[0].AllowSlash },
			want:  "repo_get=true repo_search=false version=false",
			reach: `"*": allowSlash owner applies to 1 of 3 tools`,
		},
		{
			name: "first sentences", keys: "tools: {'*': {shortArguments: true}}", get: words,
			want: "repo_get= repo_search=How many. version=", reach: `"*": shortArguments applies to 3 of 3 tools`,
		},
		{
			name: "whole for one tool",
			keys: "tools: {'*': {shortArguments: true}, repo_search: {shortArguments: false}}",
			get:  words, want: "repo_get= repo_search=How many. At most ten. version=",
			reach: `"*": shortArguments applies to 2 of 3 tools`,
		},
		{
			name: "the config's words stay whole",
			keys: "tools: {'r*': {shortArguments: true, arguments: {limit: One. Two.}}}",
			get:  words, want: "repo_get=One. Two. repo_search=One. Two. version=",
			reach: `"r*": arguments limit applies to 2 of 2 tools` + "\n" +
				`"r*": shortArguments applies to 2 of 2 tools`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result := run{source: forge, keys: test.keys}.mustCompile(t)
			if got := ofEach(result.Catalog, test.get); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
			if got := strings.Join(result.Reach, "\n"); got != test.reach {
				t.Errorf("the reach is %s, want %s", got, test.reach)
			}
			if got := leftOut(result); got != test.gone {
				t.Errorf("left out: %s, want %s", got, test.gone)
			}
		})
	}
}

func TestMistakesInGlobs(t *testing.T) {
	tests := []struct{ name, tools, want string }{
		{"no tool", "'rpeo_*': {bound: [owner]}", `no tool matches "rpeo_*"`},
		{"no argument", "'*': {bound: [onwer]}",
			`no tool that matches "*" has the argument "onwer"; did you mean "owner"?`},
		{"not in those tools", "'repo_*': {hide: [long]}", `no tool that matches "repo_*" has the argument "long"`},
		{"no path parameter", "'*': {allowSlash: [limit]}", `has the path parameter "limit"`},
		{"no field", "'*': {select: [naem]}", `has the answer path "naem"; did you mean "name"?`},
		{"fits none", "'*': {fixed: {limit: x}}", `fixed limit suits no tool that matches "*": in repo_get, the fixed`},
		{"required in all", "'*': {hide: [file]}",
			`hide file suits no tool that matches "*": repo_get cannot do without`},
		{"twice", "'*': {hide: [limit], bound: [limit]}", `"limit" is already hidden, fixed or bound at `},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			run{source: forge, keys: "tools: {" + test.tools + "}"}.mustFail(t, test.want)
		})
	}
}

func TestAToolThatCouldGetRoundAGlobIsLeftOut(t *testing.T) {
	const (
		param    = "parameters: [{name: owner, in: query}], "
		hasOwner = "{properties: {owner: {}, a: {}}}"
		pin      = "'*': {bound: [owner]}"
		isOpen   = "the body of post takes any property, so a model could set owner there; list body.owner under hide"
	)
	body := func(s string) string { return "requestBody: {content: {application/json: {schema: " + s + "}}}" }
	tests := []struct {
		name, operation, tools string
		// A tool is either left out for a reason, or kept with the places that it refuses.
		reason, refused string
	}{
		{name: "in the body", operation: param + body(hasOwner), tools: pin, reason: "post also has body.owner"},
		{name: "in a branch", operation: body("{oneOf: [{properties: {b: {}}}, " + hasOwner + "]}"), tools: pin,
			reason: "post also has body.owner"},
		{name: "in a list", operation: param + body("{items: "+hasOwner+"}"), tools: pin, reason: "has body.owner"},
		{name: "in an envelope", operation: param + body("{properties: {to: "+hasOwner+"}}"), tools: pin,
			reason: "post also has to.owner"},
		{name: "in another case", operation: param + body("{properties: {Owner: {}}}"), tools: pin,
			reason: "has Owner"},
		{name: "as a twin", operation: "parameters: [{name: owner, in: header}, {name: owner, in: query}]", tools: pin,
			reason: "post also has owner_header"},
		{name: "spread over the query", operation: "parameters: [{name: f, in: query, schema: " + hasOwner + "}]",
			tools: "'*': {hide: [owner]}", reason: "post also has f.owner"},
		{name: "free-form", operation: param + body("{type: object}"), tools: pin, reason: isOpen},
		{name: "open", operation: param + body("{properties: {a: {}}, additionalProperties: true}"), tools: pin,
			reason: isOpen},
		{name: "hidden, but in the body", operation: param + body(hasOwner), tools: "'*': {hide: [owner]}",
			reason: "post also has body.owner"},

		{name: "bound in the body too", operation: param + body(hasOwner), tools: "'*': {bound: [owner, body.owner]}",
			refused: "[[body owner]]"},
		{name: "hidden by its own entry", operation: param + body(hasOwner),
			tools:   pin + ", post: {hide: [body.owner]}",
			refused: "[[body owner]]"},
		{name: "open, and hidden there", operation: param + body("{properties: {a: {}}, additionalProperties: true}"),
			tools: "'*': {bound: [owner], hide: [body.owner]}", refused: "[[body owner]]"},
		{name: "silent about further names", operation: param + body("{items: {properties: {a: {}}}}"), tools: pin,
			refused: "[[body owner]]"},
		{name: "free-form, without the argument", operation: body("{type: object}"), tools: pin,
			refused: "[[body owner]]"},
		{name: "free-form, and only hidden", operation: param + body("{type: object}"), tools: "'*': {hide: [owner]}",
			refused: "[[body owner]]"},
		{name: "hidden, and further down", operation: param + body("{properties: {to: "+hasOwner+"}}"),
			tools: "'*': {hide: [owner]}", refused: "[]"},
		{name: "vouched for", operation: param + body("{properties: {to: "+hasOwner+"}}"),
			tools: pin + ", post: {bound: [owner]}", refused: "[]"},
		{name: "text", operation: param + "requestBody: {content: {text/plain: {}}}", tools: pin, refused: "[]"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			source := paths("/a: {get: {operationId: get, " + param + "}, " +
				"post: {operationId: post, " + test.operation + "}}")
			result := run{source: source, keys: "tools: {" + test.tools + "}"}.mustCompile(t)
			if test.reason != "" {
				if got := leftOut(result); toolNames(result.Catalog) != "get" || !strings.Contains(got, test.reason) {
					t.Errorf("got %s, less %q; want %q", toolNames(result.Catalog), got, test.reason)
				}
				return
			}
			if got := leftOut(result); got != "" {
				t.Fatalf("left out: %s", got)
			}
			if got := nestedPlaces(result.Catalog.Tools[1]); got != test.refused {
				t.Errorf("got %s, want %s", got, test.refused)
			}
		})
	}
}

func nestedPlaces(t *model.Tool) string {
	var places [][]string
	for _, place := range t.Nested {
		places = append(places, place.Names())
	}
	return fmt.Sprint(places)
}

func TestAGlobHoldsForAnOpenInput(t *testing.T) {
	source := `{catalog: 1, tools: [
	  {name: has, description: A., input: {properties: {owner: {}}}},
	  {name: open, description: B., input: {properties: {a: {}}, additionalProperties: true}},
	  {name: branch, description: C., input: {type: object, anyOf: [{properties: {owner: {}}}, {required: [a]}]}}]}`
	for _, action := range []string{"hide", "bound"} {
		t.Run(action, func(t *testing.T) {
			result := run{source: source, keys: "tools: {'*': {" + action + ": [owner]}}"}.mustCompile(t)
			got := ofEach(result.Catalog, func(t *model.Tool) any { return nestedPlaces(t) })
			if want := "has=[] open=[[owner]]"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

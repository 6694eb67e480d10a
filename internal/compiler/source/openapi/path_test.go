package openapi_test

import (
	"fmt"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
)

// get returns a spec with one GET, which has the given keys.
func get(path, keys string) string {
	return testkit.Spec(fmt.Sprintf("paths: {%q: {get: {%s}}}\n", path, keys))
}

func TestVariables(t *testing.T) {
	tests := []struct{ name, path, keys, want string }{
		{"greedy", "/{a+}", "", `name: a+, allowSlash: true`},
		{"catch-all", "/{*a}", "", `name: "*a", allowSlash: true`},
		{"exploded", "/{a*}", "", `name: a*`},
		{"one segment", "/{a=*}", "", `name: a=*`},
		{"any segments", "/{a=**}", "", `name: a=**, allowSlash: true`},
		{"a form", "/{a=b/*}:go", "", `name: a=b/*, allowSlash: true, segments: b/*`},
		{"Azure's mark", "/{a}", "x-ms-skip-url-encoding: true", `allowSlash: true, rooted: true, encoded: true`},
		{"Azure's mark turned off", "/{a}", "x-ms-skip-url-encoding: false", ``},
		{"Google's mark", "/{a}", "x-reservedExpansion: true", `allowSlash: true`},
		{"a pattern from the root", "/{a}", `schema: {pattern: '^\/.*'}`, `allowSlash: true, rooted: true`},
		{"quoted", "/b(c=1,d='x{a}')", "", `quoted: true`},
		{"encoded quotes", "/b(%27{a}%27)", "", `quoted: true`},
		{"quoted in the query", "/b?c='{a}'", "", `quoted: true`},
		{"between two strings", "/b(c='x',d={a},e='y')", "", ``},
		{"between stray apostrophes", "/it's/{a}/o'clock", "", ``},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := read(t, get(test.path, "parameters: [{name: a, in: path, "+test.keys+"}]"))
			expectYAML(t, tool.Plan().Params, "[{arg: a, in: path, "+test.want+"}]")
			tool.expectWarning(t, "")
		})
	}
}

func TestPatternsThatDemandASlash(t *testing.T) {
	demands := map[string]bool{
		`^projects/[^/]+$`:     true,
		`^\w+(\/\w+)+$`:        true,
		`^\w+[/]\w+$`:          true,
		`^(a/b|c/d){1,2}$`:     true,
		`^(?!\.)[^/]+/[^/]+$`:  true,
		`^[^/]+$`:              false,
		`^[\w/]+$`:             false,
		`^(\w+/){0,9}\w+$`:     false,
		`^(a/b|c)$`:            false,
		`^(?!.*/).+$`:          false,
		`^arn:aws:s3:\w+/\w+$`: false,
		`^https:\/\/\w+\/\w+$`: false,
	}
	for pattern, want := range demands {
		t.Run(pattern, func(t *testing.T) {
			tool := read(t, get("/{a}", "parameters: [{name: a, in: path, schema: {pattern: '"+pattern+"'}}]"))
			if got := tool.Plan().Params[0].AllowSlash; got != want {
				t.Errorf("AllowSlash is %v", got)
			}
		})
	}
}

func TestAGetThatOpensAConnectionHasSideEffects(t *testing.T) {
	const components = "components: {parameters: {Key: {name: Sec-WebSocket-Key, in: header}}}"
	readOnly := map[string]bool{
		`x-kubernetes-action: connect`:                        false,
		`x-kubernetes-action: proxy`:                          false,
		`responses: {101: {description: Switching.}}`:         false,
		`parameters: [{name: Upgrade, in: header}]`:           false,
		`parameters: [{$ref: '#/components/parameters/Key'}]`: false,
		`schemes: [wss]`:                                      false,
		`schemes: [https, wss]`:                               true,
		`x-kubernetes-action: watch`:                          true,
		`parameters: [{name: upgrade, in: query}]`:            true,
	}
	for keys, want := range readOnly {
		t.Run(keys, func(t *testing.T) {
			tool := read(t, get("/x", keys)+components)
			if tool.ReadOnly() != want || tool.Idempotent() != want {
				t.Errorf("the side effects are %q", tool.SideEffects)
			}
		})
	}
}

func TestAccept(t *testing.T) {
	const answer = "responses: {200: {content: {application/json: {}}}}"
	tests := []struct{ name, keys, want string }{
		{"a required default", `required: true, schema: {default: "a/b+json;v=2,c/d"}`, "a/b+json;v=2,c/d"},
		{"the only value", `required: true, schema: {enum: [a/zip]}`, "a/zip"},
		{"optional", `schema: {default: a/b}`, "application/json"},
		{"no default", `required: true`, "application/json"},
		{"a line break", `required: true, schema: {default: "a/b\nc: d"}`, "application/json"},
		{"JSON too", `required: true, schema: {default: a/xml, enum: [a/xml, application/json]}`, "application/json"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := read(t, get("/x", "parameters: [{name: accept, in: header, "+test.keys+"}], "+answer))
			if got := tool.Plan().Accept; got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

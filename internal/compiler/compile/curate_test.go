package compile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
)

var orders = paths(`
  "/orders/{shop}": {get: {operationId: list, summary: List, x-speakeasy-mcp: {idempotentHint: false},
    parameters: [{name: shop, in: path}, {name: region, in: query, schema: {enum: [eu, us]}}, {name: page, in: query}],
    responses: {200: {content: {application/json: {schema:
      {items: {properties: {id: {type: integer}, buyer: {properties: {name: {}}}, extra: {type: object}}}}}}}}}},
  /note: {put: {operationId: note, parameters: [{name: id, in: query}],
    requestBody: {content: {application/json: {schema: {properties: {id: {}}}}}},
    responses: {200: {content: {text/plain: {schema: {type: string}}}}}}}`)

// handled returns a catalog YAML whose one tool, "t", has this input.
func handled(input string) string {
	return "{catalog: 1, tools: [{name: t, description: Does it., input: " + input + "}]}"
}

func TestChangesToATool(t *testing.T) {
	arguments := func(t *model.Tool) any { return t.Input.Get("properties").Keys() }
	tests := []struct {
		name, changes string
		get           func(*model.Tool) any
		want          string
	}{
		{"title", "title: New", func(t *model.Tool) any { return t.Title }, "New"},
		{"description", "description: New.", func(t *model.Tool) any { return t.Description }, "New."},
		{"side effects", "sideEffects: Bills.", func(t *model.Tool) any { return t.SideEffects }, "Bills."},
		{"side effects drop hints", "sideEffects: none", func(t *model.Tool) any { return t.Idempotent() }, "true"},
		{"hidden", "hide: [page]", arguments, "[shop region]"},
		{"fixed is hidden", "fixed: {region: eu}", arguments, "[shop page]"},
		{"fixed is kept", "fixed: {region: eu}", func(t *model.Tool) any { return t.Fixed }, `{"region":"eu"}`},
		{"bound is hidden", "bound: [shop]", arguments, "[region page]"},
		{"bound is not required", "bound: [shop]", func(t *model.Tool) any { return t.Input.Has("required") }, "false"},
		{
			"bound and reworded", "bound: [page], arguments: {page: Which.}",
			func(t *model.Tool) any { return t.Bound.At("properties", "page", "description") }, `"Which."`,
		},
		{
			"reworded", "arguments: {page: Which.}",
			func(t *model.Tool) any { return t.Input.At("properties", "page", "description") }, `"Which."`,
		},
		{"slash", "allowSlash: [shop]", func(t *model.Tool) any { return t.HTTP.Params[0].AllowSlash }, "true"},
		{
			"select", "select: [id, buyer.name, extra.anything]",
			func(t *model.Tool) any { return t.Returns }, "The answer's id, buyer.name, extra.anything.",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result := run{source: orders, keys: "tools: {list: {" + test.changes + "}}"}.mustCompile(t)
			if got := fmt.Sprint(test.get(result.Catalog.Tools[0])); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestMistakesInChanges(t *testing.T) {
	tests := []struct{ name, keys, want string }{
		{"no such tool", "tools: {lsit: {}}", `there is no tool called "lsit"; did you mean "list"?`},
		{"two entries", "prefix: x_, tools: {list: {}, x_list: {}}", "list is already changed at "},
		{"no such argument", "tools: {list: {arguments: {pgae: A.}}}", `has no argument "pgae"; did you mean "page"?`},
		{"required", "tools: {list: {hide: [shop]}}", `list cannot do without "shop"`},
		{"twice", "tools: {list: {hide: [page], bound: [page]}}", `"page" is already hidden, fixed or bound at `},
		{"bad value", "tools: {list: {fixed: {region: mars}}}", "the fixed value of region must be one of"},
		{"not in the path", "tools: {list: {allowSlash: [page]}}", `list has no path parameter "page"`},
		{"no such field", "tools: {list: {select: [buyer.naem]}}", `has no "naem" in "buyer.naem"`},
		{"into a scalar", "tools: {list: {select: [id.x]}}", `has no "x" in "id.x"`},
		{"not JSON", "tools: {note: {select: [a]}}", "note does not answer with JSON"},
		{"also in the body", "tools: {note: {bound: [id]}}", "note also has body.id, which a model could still set"},
		{"of a tool filtered out", "exclude: {names: [list]}, tools: {list: {hide: [x]}}", `list has no argument "x"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { run{source: orders, keys: test.keys}.mustFail(t, test.want) })
	}
	t.Run("under a condition", func(t *testing.T) {
		source := handled("{type: object, properties: {a: {}, b: {}}, oneOf: [{required: [a]}, {required: [b]}]}")
		run{source: source, keys: "tools: {t: {hide: [a]}}"}.mustFail(t, "has a condition at its root")
	})
}

func TestHidingAdjustsWhatTheInputSaysAsAWhole(t *testing.T) {
	const open = "additionalProperties: true"
	tests := []struct {
		name, keywords string
		// Each of changes is applied to the manifest that the one before gave.
		changes       []string
		keyword, want string
	}{
		{"needs of a fixed one", "dependentRequired: {a: [b]}", []string{"fixed: {a: 1}"}, "required", `["b"]`},
		{"needs of a bound one", "dependentRequired: {a: [b]}", []string{"bound: [a]"}, "required", `["b"]`},
		{
			"needs that are supplied", "dependentRequired: {a: [c], b: [a, c], c: [a]}", []string{"bound: [a]"},
			"dependentRequired", `{"b":["c"]}`,
		},
		{"counts", "maxProperties: 3", []string{"fixed: {a: 1}, bound: [b], hide: [c]"}, "maxProperties", "1"},
		{"counts, twice", "maxProperties: 3", []string{"fixed: {a: 1}", "bound: [b]"}, "maxProperties", "1"},
		{"open", open, []string{"hide: [b, a]"}, "propertyNames", `{"not":{"enum":["a","b"]}}`},
		{
			"open, twice", open, []string{"hide: [a]", "hide: [b]"},
			"propertyNames", `{"allOf":[{"not":{"enum":["a"]}},{"not":{"enum":["b"]}}]}`,
		},
		{
			"open, with a rule for names", open + ", propertyNames: {maxLength: 3}", []string{"hide: [a]"},
			"propertyNames", `{"allOf":[{"maxLength":3},{"not":{"enum":["a"]}}]}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			source := handled("{type: object, properties: {a: {}, b: {}, c: {}}, " + test.keywords + "}")
			var catalog *model.Catalog
			for _, changes := range test.changes {
				catalog = run{source: source, keys: "tools: {t: {" + changes + "}}"}.mustCompile(t).Catalog
				source = string(manifest.Encode(catalog))
			}
			if got := catalog.Tools[0].Input.Get(test.keyword).String(); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestHiddenArgumentsLeaveTheExamples(t *testing.T) {
	source := handled("{type: object, properties: {a: {}, b: {}}}, examples: [{input: {a: 1, b: 2}}]")
	tool := run{source: source, keys: "tools: {t: {hide: [a]}}"}.mustCompile(t).Catalog.Tools[0]
	testkit.SameJSON(t, tool.Examples[0].Input.String(), `{"b": 2}`)
}

func BenchmarkCuratingAWideInput(b *testing.B) {
	for _, width := range []int{2000, 16000} {
		b.Run(fmt.Sprint(width), func(b *testing.B) {
			names := make([]string, width)
			for i := range names {
				names[i] = fmt.Sprint("p", i)
			}
			source := handled(fmt.Sprintf("{type: object, required: [%s], properties: {%s: {}}}",
				strings.Join(names, ", "), strings.Join(names, ": {}, ")))
			changes := config.Tool{Key: config.Word{Text: "t"}, Bound: []config.Word{{Text: "p0"}}}
			for b.Loop() {
				if _, err := testkit.Compile(source, config.Catalog{Tools: []config.Tool{changes}}, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

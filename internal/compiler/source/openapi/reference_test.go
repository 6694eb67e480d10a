package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestIdentifiersAndAnchors(t *testing.T) {
	checkArguments(t, []argumentCase{
		{
			name: "relative to an $id", schema: ref("A"),
			components: `A: {$id: "https://a.invalid/s/a", items: {$ref: ../n}},
				N: {$id: "https://a.invalid/n", type: integer}`,
			good: `[1]`, bad: `["a"]`,
		},
		{
			name: "a pointer starts from its $id", schema: ref("A"),
			components: `A: {$id: "urn:a", type: array, items: {$ref: "#"}}`, good: `[[]]`, bad: `[1]`,
		},
		{
			name: "or else from the file", schema: ref("A"),
			components: `A: {$id: "urn:a", items: ` + ref("N") + `}, N: {type: integer}`, good: `[1]`, bad: `["a"]`,
		},
		{
			name: "an anchor that two components have", schema: ref("A"),
			components: `A: {items: {$ref: "#t"}, $defs: {t: {$anchor: t, type: integer}}},
				B: {items: {$ref: "#t"}, $defs: {t: {$anchor: t, type: string}}}`,
			good: `[1]`, bad: `["a"]`,
		},
	})
}

// generic returns List, and Numbers and Texts which give it their items. id makes the $id of each, if any.
func generic(id func(name string) string) string {
	use := func(name, items string) string {
		return fmt.Sprintf(`%s: {%s allOf: [%s], $defs: {t: {$dynamicAnchor: T, type: %s}}}`,
			name, id(name), ref("Page"), items)
	}
	return use("Numbers", "number") + `, ` + use("Texts", "string") + `, Page: {items: ` + ref("List") + `},
		List: {` + id("List") + ` items: {$dynamicRef: "#T"}, $defs: {t: {$dynamicAnchor: T}}}`
}

func TestDynamicReferences(t *testing.T) {
	withID := func(name string) string { return `$id: "urn:` + name + `",` }
	withoutID := func(string) string { return "" }
	all := `{properties: {n: ` + ref("Numbers") + `, t: ` + ref("Texts") + `, any: ` + ref("Page") + `}}`
	const good, bad = `{"n":[[1]],"t":[["a"]],"any":[[null]]}`, `{"n":[["a"]]} {"t":[[1]]}`
	checkArguments(t, []argumentCase{
		{name: "each use has its own items", schema: all, components: generic(withID), good: good, bad: bad},
		{name: "also without an $id", schema: all, components: generic(withoutID), good: good, bad: bad},
		{
			name: "to a plain anchor it is a $ref", schema: ref("Outer"),
			components: `Outer: {$id: "urn:o", $ref: "urn:l", $defs: {t: {$dynamicAnchor: T, type: string}}},
				L: {$id: "urn:l", items: {$dynamicRef: "#T"}, $defs: {t: {$anchor: T, type: integer}}}`,
			good: `[1]`, bad: `["a"]`,
		},
		{
			name: "the older keywords", schema: ref("Short"),
			components: `Short: {$id: "urn:s", $recursiveAnchor: true, $ref: "urn:t", maxItems: 1},
				Tree: {$id: "urn:t", $recursiveAnchor: true, type: array, items: {$recursiveRef: "#"}}`,
			good: `[[[]]]`, bad: `[[[],[]]]`,
		},
		{
			name: "beside a $ref", schema: `{$ref: '#/components/schemas/A', $dynamicRef: '#B'}`,
			components: `A: {minimum: 1}, B: {$dynamicAnchor: B, maximum: 2}`, good: `1`, bad: `0 3`,
		},
	})
}

func TestOnlyGenericSchemasAreCopied(t *testing.T) {
	const components = `Pet: {type: object},
		List: {$id: "urn:l", items: {$dynamicRef: "#T"}, contains: {$ref: '#/components/schemas/Pet'}},
		Pets: {$id: "urn:p", $ref: "urn:l", $defs: {t: {$dynamicAnchor: T, $ref: '#/components/schemas/Pet'}}}`
	got := testkit.Compiled(t, testkit.BodySpec(ref("Pets"), components)).Bindings.DefNames
	if want := "Pets List-Pet T Pet"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestInstancesAreBounded(t *testing.T) {
	// At each level, a value may pass through either of two schemas that bind one more anchor.
	const levels = 30
	var components strings.Builder
	for i := range levels {
		next := ref(fmt.Sprint("L", i+1))
		binder := fmt.Sprintf(`{$dynamicAnchor: T%d, items: %s}`, i, next)
		fmt.Fprintf(&components, `L%d: {anyOf: [%s, %[2]s]}, `, i, binder)
	}
	fmt.Fprintf(&components, `L%d: {$dynamicRef: "#T0"}`, levels)
	spec := testkit.BodySpec(ref("L0"), components.String())
	if got := diagnosticsOf(spec); !strings.Contains(got, "more than 10000 meanings") {
		t.Errorf("got %.300s", got)
	}
}

func TestARefForAWholeMap(t *testing.T) {
	const toMap = `{$ref: '#/components/schemas/Map'}`
	checkArguments(t, []argumentCase{
		{
			name:       "with a property beside it",
			schema:     `{properties: {$ref: '#/components/schemas/Map', b: {type: string}}}`,
			components: `Map: {a: {type: integer}}`, good: `{"a":1,"b":"x"}`, bad: `{"a":"x"} {"b":1}`,
		},
		{
			name: "that names a whole schema", schema: `{properties: ` + toMap + `}`,
			components: `Map: {type: object, properties: {a: {type: integer}}}`, good: `{"a":1}`, bad: `{"a":"x"}`,
		},
		{
			name: "that leads back to itself", schema: `{properties: ` + toMap + `}`,
			components: `Map: {a: {type: integer}, next: {allOf: [{$ref: '#/components/schemas/Any', properties: ` +
				toMap + `}]}}, Any: {}`,
			good: `{"next":{"next":{"a":1}}}`, bad: `{"next":{"next":{"a":"x"}}}`,
		},
		{
			name: "a property that is called $ref", schema: `{properties: {$ref: {type: string}}}`,
			good: `{"$ref":"x"}`, bad: `{"$ref":1}`,
		},
	})
}

func TestABrokenRefForAWholeMapLeavesTheOperationOut(t *testing.T) {
	tests := []struct{ name, target, want string }{
		{"missing", "#/nothing", "leads nowhere"},
		{"no map", "#/openapi", "names a string, not a map of schemas"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			spec := testkit.BodySpec(`{properties: {$ref: '`+test.target+`'}}`, "")
			if got := diagnosticsOf(spec); !strings.Contains(got, test.want) {
				t.Errorf("got %s", got)
			}
		})
	}
}

// diagnosticsOf returns all that compiling a spec has to say.
func diagnosticsOf(spec string) string {
	result, err := testkit.Compile(spec, config.Catalog{}, nil)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(result.Diagnostics)
}

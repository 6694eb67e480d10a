package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/diff"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// argument returns a spec whose tool has one argument, "x", of this schema.
func argument(schema string) string {
	return testkit.BodySpec("{properties: {x: "+schema+"}}", "N: {enum: [a, b]}")
}

// answer returns a spec whose tool has an answer of this schema.
func answer(schema string) string {
	return operation("get", "responses: {200: {description: It., content: {application/json: {schema: "+schema+"}}}}")
}

func TestVerdictsOnOneArgument(t *testing.T) {
	const union = `{oneOf: [{properties: {op: {enum: [and, or]}, v: {type: array}}},
  {description: Leaf., properties: {op: {enum: [eq, ne]}, v: {type: string}}}]}`
	tests := []struct {
		name, schema, old, now string
		// want is Breaking if any change is, and otherwise the kind of the last.
		want diff.Kind
	}{
		{"a tag gains a value", union, "eq, ne", "eq, ne, lt", diff.Safe},
		{"a variant is reworded", union, "Leaf.", "Send the key.", diff.Reworded},
		{
			"untagged variants gain a property",
			"{oneOf: [{properties: {v: {type: string}}}, {properties: {v: {type: integer}}}]}",
			"{v:", "{n: {}, v:", diff.Safe,
		},
		{
			"a definition under an opaque keyword",
			"{type: object, propertyNames: {$ref: '#/components/schemas/N'}}", "[a, b]", "[a]", diff.Breaking,
		},
		{
			"a further property gets another type", "{additionalProperties: {type: string}}",
			"{additional", "{properties: {a: {type: integer}}, additional", diff.Breaking,
		},
		{"a limit rules out a listed value", "{enum: [x, yyy]}", "yyy]", "yyy], maxLength: 1", diff.Breaking},
		{"a limit in place of a list", "{type: string, enum: [x]}", "enum: [x]", "maxLength: 5", diff.Safe},
		{"the same bound", "{type: integer, exclusiveMinimum: 0}", "exclusiveMinimum: 0", "minimum: 1", ""},
		{"a title", "{type: string, title: One}", "One", "Two", diff.Reworded},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			source := argument(test.schema)
			report := compare(t, source, edited(t, source, test.old, test.now))
			var worst diff.Kind
			for _, change := range report.Changes {
				if worst != diff.Breaking {
					worst = change.Kind
				}
			}
			if worst != test.want {
				t.Errorf("want %q, got\n%s", test.want, report.Markdown())
			}
		})
	}
}

func TestAUnionBecomesExclusive(t *testing.T) {
	const overlapping = "{anyOf: [{properties: {a: {}}}, {properties: {b: {}}}]}"
	const tagged = "{anyOf: [{properties: {op: {const: a}}}, {properties: {op: {const: b}}}]}"
	own := func(schema string) string { return handled("input: {properties: {x: " + schema + "}}") }
	tests := []struct{ name, source, want string }{
		{"overlapping variants", own(overlapping), "breaking /input/x: must now fit exactly one alternative"},
		{"distinct types", own("{anyOf: [{type: string}, {type: array}]}"), ""},
		{"tagged variants", own(tagged), ""},
		{"in a vendor's spec, where it does not", argument(overlapping), ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			checkChanges(t, compare(t, test.source, edited(t, test.source, "anyOf", "oneOf")), lines(test.want)...)
		})
	}
}

func TestEachKeywordInBothDirections(t *testing.T) {
	const breaking, safe = diff.Breaking, diff.Safe
	tests := []struct {
		old, now, path, message string
		asInput, asOutput       diff.Kind
	}{
		{"type: array", "type: [array, 'null']", "", "the type changed from array to array or null", safe, breaking},
		{"type: number", "type: integer", "", "the type changed from number to integer", breaking, safe},
		{"type: string", "type: string, enum: [a, b]", "", `now allows only "a", "b"`, breaking, safe},
		{"enum: [1, 2, 3]", "enum: [3.0, 1]", "", "no longer allows 2", breaking, safe},
		{"enum: [a]", "enum: [b, a]", "", `now also allows "b"`, safe, safe},
		{"type: string, enum: [a]", "type: string", "", "is no longer limited to a list of values", safe, safe},
		{"minLength: 0", "minLength: 1", "", "tightened from no minLength to minLength 1", breaking, safe},
		{"maxItems: 1", "maxItems: 2", "", "loosened from maxItems 1 to maxItems 2", safe, safe},
		{"maximum: 5", "exclusiveMaximum: 5", "", "tightened from maximum 5 to exclusiveMaximum 5", breaking, safe},
		{"minimum: 0", "minLength: 0", "", "loosened from minimum 0 to no minimum", safe, safe},
		{"pattern: a", "pattern: b", "", `pattern is now "b"`, breaking, safe},
		{"type: string, pattern: a", "type: string", "", "pattern was removed", safe, safe},
		{"type: string", "type: string, deprecated: true", "", "is now deprecated", safe, safe},
		{"items: {minimum: 2}", "items: {minimum: 1}", "/*", "loosened from minimum 2 to minimum 1", safe, safe},
		{"prefixItems: [{pattern: a}]", "prefixItems: [{pattern: b}]", "/0", `pattern is now "b"`, breaking, safe},
		{"type: object", "type: object, required: [a]", "/a", "is now required", breaking, safe},
		{"type: object, required: [a]", "type: object", "/a", "is no longer required", safe, breaking},
		{"type: object", "additionalProperties: false", "", "no longer allows further properties", breaking, safe},
		{"additionalProperties: false", "type: object", "", "now allows further properties", safe, safe},
		{
			"patternProperties: {^a: {}}", "type: object",
			"", "the properties that match ^a were removed", breaking, breaking,
		},
		{
			"properties: {a: {}}, dependentRequired: {a: [b]}", "properties: {a: {}}, dependentRequired: {a: [b, c]}",
			"/c", "is now required once other arguments are given", breaking, safe,
		},
	}
	for _, test := range tests {
		t.Run(test.old+" to "+test.now, func(t *testing.T) {
			old, now := "{"+test.old+"}", "{"+test.now+"}"
			checkChanges(t, compare(t, argument(old), argument(now)),
				fmt.Sprintf("%s /input/x%s: %s", test.asInput, test.path, test.message))
			checkChanges(t, compare(t, answer(old), answer(now)),
				fmt.Sprintf("%s /output%s: %s", test.asOutput, test.path, test.message))
		})
	}
}

func TestANewVariantMustHaveWhatEveryOldOnePromised(t *testing.T) {
	const old = "{required: [k, id, a], properties: {k: {const: a}}}, {required: [k, id], properties: {k: {const: b}}}"
	const added = "{required: [k], properties: {k: {const: c}}}"
	checkChanges(t, compare(t, answer("{oneOf: ["+old+"]}"), answer("{oneOf: ["+added+", "+old+"]}")),
		`safe /output: the variant with k "c" was added`,
		"breaking /output/id: is absent from a new variant")
}

// numbered returns count items of a YAML list or map. In the format, # is the index.
func numbered(count int, format string) []string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
	}
	return items
}

func list(items []string) string { return strings.Join(items, ", ") }

func TestVariantsOfAWideUnionAreMatchedWhereverTheyStand(t *testing.T) {
	tests := []struct{ name, variant, old, now, want string }{
		{
			"tagged", "{properties: {k: {const: k#}, p: {maxLength: 9}}}",
			"k650}, p: {maxLength: 9", "k650}, p: {maxLength: 8",
			"breaking /input/x/p: tightened from maxLength 9 to maxLength 8",
		},
		{
			"tag replaced", "{properties: {k: {const: k#}}}", "k650", "other",
			`breaking /input/x: the variant with k "k650" was removed` + "\n" +
				`safe /input/x: the variant with k "other" was added`,
		},
		{
			"untagged", "{properties: {p#: {maxLength: 9}}}", "p650: {maxLength: 9", "p650: {maxLength: 10",
			"safe /input/x/p650: loosened from maxLength 9 to maxLength 10",
		},
		{
			"patterns", "{type: string, pattern: p#}", "pattern: p650", "pattern: p650, minLength: 1",
			"breaking /input/x: tightened from no minLength to minLength 1",
		},
		{"constants", "{const: v#}", "{const: v650}, ", "", `breaking /input/x: no longer allows "v650"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			variants := numbered(700, test.variant)
			old := argument("{anyOf: [" + list(variants) + "]}")
			slices.Reverse(variants)
			now := edited(t, argument("{anyOf: ["+list(variants)+"]}"), test.old, test.now)
			checkChanges(t, compare(t, old, now), lines(test.want)...)
		})
	}
}

// wideShapes has the ways in which a schema can grow with no nesting. Each has maxLength in it, to be changed.
var wideShapes = map[string]func(n int) string{
	"enum": func(n int) string { return argument("{maxLength: 9, enum: [" + list(numbered(n, "v#")) + "]}") },
	"required properties": func(n int) string {
		properties := list(numbered(n, "p#: {maxLength: 9}"))
		return argument("{required: [" + list(numbered(n, "p#")) + "], properties: {" + properties + "}}")
	},
	"untagged variants": func(n int) string {
		return argument("{anyOf: [" + list(numbered(n, "{properties: {p#: {maxLength: 9}}}")) + "]}")
	},
	"subtypes": func(n int) string {
		const base = "Base: {required: [k], properties: {k: {}, p: {maxLength: 9}}, discriminator: {propertyName: k}}"
		subtypes := list(numbered(n, "S#: {allOf: [BASE, {properties: {own#: {}}}]}"))
		source := testkit.BodySpec("{properties: {x: BASE}}", base+", "+subtypes)
		return strings.ReplaceAll(source, "BASE", "{$ref: '#/components/schemas/Base'}")
	},
}

// wideComparison returns a function that compares two versions of a wide schema.
func wideComparison(t testing.TB, shape string, width int) func() {
	source := wideShapes[shape](width)
	before := testkit.Catalog(t, source)
	after := testkit.Catalog(t, strings.ReplaceAll(source, "maxLength: 9", "maxLength: 10"))
	return func() { diff.Catalogs(before, after) }
}

func TestWorkGrowsInProportionToWidth(t *testing.T) {
	const narrow, factor = 100, 4
	for shape := range wideShapes {
		t.Run(shape, func(t *testing.T) {
			allocations := func(width int) float64 { return testing.AllocsPerRun(1, wideComparison(t, shape, width)) }
			if growth := allocations(factor*narrow) / allocations(narrow); growth > 1.2*factor {
				t.Errorf("%d times the width takes %.1f times the allocations", factor, growth)
			}
		})
	}
}

func BenchmarkWideSchemas(b *testing.B) {
	for shape := range wideShapes {
		for _, width := range []int{1000, 8000} {
			b.Run(fmt.Sprint(shape, "/", width), func(b *testing.B) {
				compare := wideComparison(b, shape, width)
				for b.Loop() {
					compare()
				}
			})
		}
	}
}

package admit_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/admit"
)

// withArgument returns a catalog YAML whose one tool, "t", has an argument "m" of this schema.
func withArgument(s string) string {
	return "{catalog: 1, tools: [{name: t, description: Does it., input: {properties: {m: " + s + "}}}]}"
}

func hiding(path string) config.Tool { return config.Tool{Hide: []config.Word{{Text: path}}} }

func binding(path string) config.Tool { return config.Tool{Bound: []config.Word{{Text: path}}} }

// fixing gives each path the value 1.
func fixing(paths ...string) config.Tool {
	var changes config.Tool
	for _, path := range paths {
		changes.Fixed = append(changes.Fixed, config.Setting{Word: config.Word{Text: path}, Value: tree.NewInt(1)})
	}
	return changes
}

// curated returns the tool "t" as the runtime reads it from a manifest.
func curated(source string, changes config.Tool) (*model.Tool, error) {
	changes.Key.Text = "t"
	result, err := testkit.Compile(source, config.Catalog{Tools: []config.Tool{changes}}, nil)
	if err != nil {
		return nil, err
	}
	catalog, err := manifest.Decode(manifest.Encode(result.Catalog))
	if err != nil {
		return nil, err
	}
	return catalog.Tools[0], nil
}

func TestNestedArguments(t *testing.T) {
	const (
		plain  = "{type: object, properties: {a: {type: integer}, b: {}}}"
		closed = "{type: object, properties: {a: {}, b: {}}, additionalProperties: false}"
		open   = "{type: object, properties: {a: {}, b: {}}, additionalProperties: true}"
		needsB = "{type: object, properties: {a: {}, b: {}}, required: [a, b]}"
		onlyC  = "{type: object, properties: {c: {}}, required: [c], additionalProperties: false}"
		deep   = "{type: object, properties: {n: " + plain + "}}"
		list   = "{type: array, items: " + plain + "}"
		mixed  = "{oneOf: [" + needsB + ", " + onlyC + "]}"
		loose  = "{oneOf: [{properties: {a: {}, n: {type: integer}}}, {properties: {c: {}}}]}"
		keyed  = "{type: object, additionalProperties: " + plain + "}"
		tagged = "{oneOf: [{properties: {k: {const: 1}, n: " + plain + "}}, " +
			"{properties: {k: {const: 2}, n: {properties: {b: {}}}}}]}"
		labelled = "{oneOf: [{properties: {k: {const: 1}, a: {}, n: {}}}, " +
			"{required: [k], properties: {k: {const: 2}}}]}"
		refused = " is not for a caller to set; leave it out"
	)
	tests := []struct {
		name, schema string
		changes      config.Tool
		text, want   string
	}{
		{"hidden and not given", plain, hiding("m.a"), `{"m":{"b":2}}`, `{"m":{"b":2}}`},
		{"hidden and given", plain, hiding("m.a"), `{"m":{"a":2}}`, "/m/a" + refused},
		{"hidden and null", plain, hiding("m.a"), `{"m":{"a":null}}`, "/m/a" + refused},
		{"hidden in a closed object", closed, hiding("m.a"), `{"m":{"a":2}}`, "/m/a" + refused},
		{"hidden in an open object", open, hiding("m.a"), `{"m":{"a":2}}`, "/m/a" + refused},
		{"hidden in a string of JSON", plain, hiding("m.a"), `{"m":"{\"a\":2}"}`, "/m/a" + refused},
		{"hidden in a list", list, hiding("m.a"), `{"m":[{},{"a":2}]}`, "/m/1/a" + refused},
		{"in another case", deep, hiding("m.n.a"), `{"m":{"N":{"A":2}}}`, "/m/N/A" + refused},
		{"as a form spells it", deep, hiding("m.n.a"), `{"m":{"n[a]":2}}`, "/m/n[a]" + refused},
		{"a listed name in another case", "{properties: {a: {}, A: {}}}", hiding("m.a"), `{"m":{"A":2}}`,
			`{"m":{"A":2}}`},

		{"fixed", plain, fixing("m.a"), `{"m":{"b":2}}`, `{"m":{"b":2,"a":1}}`},
		{"fixed and given", plain, fixing("m.a"), `{"m":{"a":1}}`, "/m/a" + refused},
		{"a parent in another case", deep, fixing("m.n.a"), `{"m":{"n":{},"N":null}}`, "/m/N" + refused},
		{"no parents", deep, fixing("m.n.a"), `{}`, `{"m":{"n":{"a":1}}}`},
		{"two in one parent", needsB, fixing("m.a", "m.b"), `{}`, `{"m":{"a":1,"b":1}}`},
		{"a parent that needs more", needsB, fixing("m.a"), `{}`, "/m is required"},
		{"null for the parent", "{anyOf: [" + plain + ", {type: 'null'}]}", fixing("m.a"), `{"m":null}`,
			`{"m":{"a":1}}`},
		{
			"text for the parent", "{anyOf: [" + plain + ", {type: string}]}", fixing("m.a"), `{"m":"x"}`,
			"/m must be an object",
		},
		{"text inside a free-form object", "{type: object}", fixing("m.n.a"), `{"m":{"n":"x"}}`,
			"/m/n must be an object, got a string"},
		{"each item", list, fixing("m.a"), `{"m":[{},{"b":2}]}`, `{"m":[{"a":1},{"b":2,"a":1}]}`},
		{"no list", list, fixing("m.a"), `{}`, `{}`},
		{"the branch that has it", mixed, fixing("m.a"), `{"m":{"b":2}}`, `{"m":{"b":2,"a":1}}`},
		{"two in that branch", mixed, fixing("m.a", "m.b"), `{"m":{}}`, `{"m":{"a":1,"b":1}}`},
		{"the branch that has not", mixed, fixing("m.a"), `{"m":{"c":2}}`, `{"m":{"c":2}}`},
		{"that branch, with a fault", loose, fixing("m.a"), `{"m":{"n":"x"}}`, `{"m":{"n":"x","a":1}}`},
		{"another branch, by its tag", labelled, fixing("m.a"), `{"m":{"k":2,"n":3}}`, `{"m":{"k":2,"n":3}}`},
		{"an outer branch that has it", tagged, fixing("m.n.a"), `{"m":{"k":1}}`, `{"m":{"k":1,"n":{"a":1}}}`},
		{"an outer branch that has not", tagged, fixing("m.n.a"), `{"m":{"k":2,"n":{}}}`, `{"m":{"k":2,"n":{}}}`},
		{"keys of a map", keyed, fixing("m.x.a", "m.y.a"), `{"m":{"z":{"a":2}}}`,
			`{"m":{"z":{"a":2},"x":{"a":1},"y":{"a":1}}}`},
		{"a name with a dot", "{properties: {x.y: {}, b: {}}}", fixing("/m/x.y"), `{}`, `{"m":{"x.y":1}}`},

		{"bound, from text", plain, binding("m.a"), `{}`, `{"m":{"a":7}}`},
		{"bound and not supplied", plain, binding("m.b"), `{}`, `the program must supply the bound argument "m.b"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool, err := curated(withArgument(test.schema), test.changes)
			if err != nil {
				t.Fatal(err)
			}
			a := admitter(t, tool, admit.Config{Lenient: true, Bound: map[string]any{"m.a": "7"}})
			args, err := a.Admit(t.Context(), []byte(test.text))
			if got := verdict(args, err); !strings.Contains(got, test.want) {
				t.Fatalf("got %s, want %s", got, test.want)
			}
			if err != nil {
				return
			}
			testkit.SameJSON(t, verdict(a.Readmit(t.Context(), args.Object.JSON())), test.want)
		})
	}
}

func TestATakenArgumentCannotBeSentInAnotherWay(t *testing.T) {
	beside := func(place string) string {
		return testkit.Spec(strings.ReplaceAll(`paths: {/a: {get: {operationId: t, parameters: [
		  {name: a, in: PLACE}, {name: m, in: PLACE, schema: {type: object}}]}}}`, "PLACE", place))
	}
	const open = "{catalog: 1, tools: [{name: t, description: Does it., " +
		"input: {properties: {a: {}}, additionalProperties: true}}]}"
	for name, test := range map[string]struct{ source, text, want string }{
		"spread over the query": {beside("query"), `{"m":{"a":2}}`, "/m/a is not for a caller to set"},
		"spread over cookies":   {beside("cookie"), `{"m":{"a":2}}`, "/m/a is not for a caller to set"},
		"another key":           {beside("query"), `{"m":{"b":2}}`, `{"m":{"b":2},"a":1}`},
		"in another case":       {open, `{"A":2}`, "/A is not for a caller to set"},
	} {
		t.Run(name, func(t *testing.T) {
			tool, err := curated(test.source, fixing("a"))
			if err != nil {
				t.Fatal(err)
			}
			got := verdict(admitter(t, tool, admit.Config{}).Admit(t.Context(), []byte(test.text)))
			if !strings.Contains(got, test.want) {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestMiddlewareCannotChangeANestedValue(t *testing.T) {
	changes := fixing("m.a")
	changes.Hide = hiding("m.b").Hide
	tool, err := curated(withArgument("{properties: {a: {}, b: {}, c: {}}}"), changes)
	if err != nil {
		t.Fatal(err)
	}
	tests := []struct{ name, text, want string }{
		{"changed", `{"m":{"a":2,"c":3}}`, `{"m":{"c":3,"a":1}}`},
		{"removed", `{}`, `{"m":{"a":1}}`},
		{"hidden", `{"m":{"a":1,"b":2}}`, "/m/b is not for a caller to set; leave it out"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := verdict(admitter(t, tool, admit.Config{}).Readmit(t.Context(), []byte(test.text)))
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func pick(random *rand.Rand, options ...string) string { return options[random.IntN(len(options))] }

// randomSchema returns a schema whose objects have some of the properties a and b.
func randomSchema(random *rand.Rand, depth int) string {
	scalar := pick(random, "{type: integer}", "{type: integer}", "{type: string}", "{type: 'null'}")
	if depth == 0 {
		return scalar
	}
	object := randomObject(random, depth)
	switch random.IntN(4) {
	case 0:
		return fmt.Sprintf("{anyOf: [%s, %s]}", object, pick(random, scalar, randomObject(random, depth)))
	case 1:
		return fmt.Sprintf("{type: array, items: %s}", object)
	}
	return object
}

func randomObject(random *rand.Rand, depth int) string {
	a, b := "a: "+randomSchema(random, depth-1), "b: "+randomSchema(random, depth-1)
	if random.IntN(4) == 0 {
		const format = "{allOf: [{type: object, properties: {%s}}, {properties: {%s}, required: [%s]}]}"
		return fmt.Sprintf(format, a, b, pick(random, "a", "b"))
	}
	properties := pick(random, a, b, a+", "+b)
	rest := pick(random, "", "", "additionalProperties: false", "required: ["+properties[:1]+"]")
	return fmt.Sprintf("{type: object, properties: {%s}, %s}", properties, rest)
}

func randomValue(random *rand.Rand, depth int) *tree.Node {
	kind := random.IntN(8)
	switch {
	case depth == 0 || kind == 0:
		return tree.NewInt(2)
	case kind == 1:
		return tree.NewArray(randomValue(random, depth))
	}
	object := tree.NewObject()
	for _, name := range []string{"a", "b"} {
		if random.IntN(2) == 0 {
			object.Add(name, randomValue(random, depth-1))
		}
	}
	return object
}

func TestWhatIsAdmittedFitsTheSourcesSchema(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	entries := []config.Tool{fixing("m.a.a"), fixing("m.a.b", "m.b.b"), hiding("m.a.b")}
	admitted := 0
	for range 200 {
		source := withArgument(randomSchema(random, 2))
		changes := entries[random.IntN(len(entries))]
		tool, err := curated(source, changes)
		if err != nil {
			continue
		}
		original := testkit.Catalog(t, source).Tools[0]
		judge, err := validate.Compile(original.Catalog.Defs, original.Input, 0)
		if err != nil {
			t.Fatal(err)
		}
		a := admitter(t, tool, admit.Config{})
		for range 30 {
			given := tree.NewObject().Add("m", randomValue(random, 2))
			args, err := a.Admit(t.Context(), given.JSON())
			if err != nil {
				continue
			}
			admitted++
			if faults := judge.Check(args.Object); faults != nil {
				t.Fatalf("%s\nwith %v: %s became %s: %v", source, tool.Fixed, given, args.Object, faults)
			}
		}
	}
	if admitted < 150 {
		t.Errorf("only %d calls were admitted", admitted)
	}
}

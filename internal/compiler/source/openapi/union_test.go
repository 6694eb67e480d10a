package openapi_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

// either returns a union of A and B with the discriminator k. more adds to the discriminator.
func either(more string) string {
	return `{oneOf: [` + ref("A") + `, ` + ref("B") + `], discriminator: {propertyName: k, ` + more + `}}`
}

// branches returns the schemas A and B, which require a and b, with these schemas for their optional property k.
func branches(tagOfA, tagOfB string) string {
	nested := `of: ` + either("")
	return `A: {type: object, required: [a], properties: {k: ` + tagOfA + `, a: {type: integer}, ` + nested + `}},
		B: {type: object, required: [b], properties: {k: ` + tagOfB + `, b: {type: integer}, ` + nested + `}}`
}

// shifts returns a parent whose enum has a value of its own, and its one subtype.
const shifts = `Shift: {required: [k], properties: {k: {enum: [daily, weekly]}, hours: {type: integer}},
		discriminator: {propertyName: k}},
	Weekly: {allOf: [{$ref: '#/components/schemas/Shift'}, {required: [day], properties: {day: {type: integer}}}]}`

func TestOneOfMeansAtLeastOne(t *testing.T) {
	const both = `[{required: [a]}, {required: [b]}]`
	checkArguments(t, []argumentCase{
		{
			name:   "told by format",
			schema: `{oneOf: [{type: string, format: uuid}, {type: string}]}`, good: `"a"`, bad: `1`,
		},
		{
			name: "in a definition", schema: `{items: ` + ref("A") + `}`, components: `A: {oneOf: ` + both + `}`,
			good: `[{"a":1,"b":1}]`, bad: `[{}]`,
		},
		{
			name: "beside an anyOf", schema: `{oneOf: ` + both + `, anyOf: [{required: [c]}]}`,
			good: `{"a":1,"b":1,"c":1}`, bad: `{"a":1} {"c":1}`,
		},
		{name: "but not as a test", schema: `{not: {oneOf: ` + both + `}}`, good: `{"a":1,"b":1} {}`, bad: `{"a":1}`},
		{
			name: "two branches with one tag", schema: either(""), components: branches(`{const: m}`, `{const: m}`),
			good: `{"k":"m","a":1,"b":1} {"k":"m","b":1}`, bad: `{"k":"m"} {"k":"A","a":1}`,
		},
	})
}

func TestADiscriminatorNarrowsOnlyWhereTheSpecIsClear(t *testing.T) {
	const text = `{type: string}`
	checkArguments(t, []argumentCase{
		{
			name: "an optional tag", schema: either(""), components: branches(`{const: x}`, `{const: y}`),
			good: `{"a":1} {"a":1,"b":1} {"k":"y","b":1}`, bad: `{} {"k":"y","a":1} {"k":"z","a":1} 1`,
		},
		{
			name: "a tag that only a name speaks for", schema: either(""), components: branches(text, text),
			good: `{"k":"A","a":1} {"k":"alpha","a":1}`, bad: `{"k":"B","a":1} {"k":"alpha"} {"k":1,"a":1}`,
		},
		{
			name: "a whole mapping", schema: either(`mapping: {x: A, y: B}`), components: branches(text, text),
			good: `{"k":"x","a":1} {"b":1}`, bad: `{"k":"y","a":1} {"k":"A","a":1}`,
		},
		{
			name: "half a mapping", schema: either(`mapping: {x: A}`), components: branches(text, text),
			good: `{"k":"y","b":1}`, bad: `{"k":"y","a":1} {"k":"x","b":1}`,
		},
		{
			name: "an enum with more than the name", schema: either(""), components: branches(`{enum: [a, z]}`, text),
			good: `{"k":"a","a":1} {"k":"z","a":1}`, bad: `{"k":"y","a":1}`,
		},
		{
			name: "a tag that may be null", schema: either(""),
			components: branches(`{anyOf: [{const: x}, {type: "null"}]}`, `{type: string, enum: [y], nullable: true}`),
			good:       `{"k":"x","a":1} {"k":null,"a":1} {"k":null,"b":1}`, bad: `{"k":"A","a":1} {"k":null}`,
		},
		{
			name: "numbers as tags", schema: either(""), components: branches(`{enum: [1]}`, `{enum: [2]}`),
			good: `{"k":1,"a":1}`, bad: `{"k":2,"a":1}`,
		},
		{
			name: "a parent's own value", schema: ref("Shift"), components: shifts,
			good: `{"k":"daily"} {"k":"weekly","day":1}`, bad: `{"k":"weekly"} {"k":"daily","hours":"x"} {"k":"x"}`,
		},
		{
			name: "a parent whose tag is optional", schema: ref("P"),
			components: `P: {properties: {k: {}}, discriminator: {propertyName: k, mapping: {x: C}}},
				C: {allOf: [` + ref("P") + `], required: [c]}`,
			good: `{} {"k":"x","c":1}`, bad: `{"k":"x"} {"k":"y"}`,
		},
		{
			name: "a defaultMapping", schema: either(`defaultMapping: B`), components: branches(text, text),
			good: `{"b":1} {"k":"new","b":1} {"k":"A","a":1}`, bad: `{"a":1} {"k":"new","a":1} {"k":"A","b":1}`,
		},
		{
			name: "a parent's defaultMapping", schema: ref("P"),
			components: `P: {properties: {k: {}}, discriminator: {propertyName: k, defaultMapping: D}},
				C: {allOf: [` + ref("P") + `], required: [c]}, D: {allOf: [` + ref("P") + `], required: [d]}`,
			good: `{"d":1} {"k":"new","d":1} {"k":"C","c":1}`, bad: `{"c":1} {"k":"new"}`,
		},
		{
			name: "a defaultMapping to the union itself", schema: ref("U"),
			components: `U: ` + either(`defaultMapping: U`) + `, ` + branches(text, text),
			good:       `{"k":"A","a":1}`, bad: `{"k":"A"}`,
		},
		{
			name: "deep nesting", schema: either(""), components: branches(text, text),
			good: strings.Repeat(`{"k":"A","a":1,"of":`, 60) + `{"b":1}` + strings.Repeat(`}`, 60),
		},
	})
}

const (
	base    = `Base: {properties: {id: {type: string, readOnly: true}, at: {readOnly: true}, name: {}}}`
	siteRef = `SiteRef: {allOf: [{$ref: '#/components/schemas/Base'}, {required: [id]}]}, ` + base
)

func TestReadOnlyPropertiesThatAServerTakes(t *testing.T) {
	checkArguments(t, []argumentCase{
		{
			name:   "an heir requires it",
			schema: ref("SiteRef"), components: siteRef, good: `{"id":"a"} {}`, bad: `{"id":1}`,
		},
		{
			name:       "a later heir narrows it",
			schema:     `{allOf: [` + ref("SiteRef") + `, {properties: {id: {enum: [a]}}}]}`,
			components: siteRef, good: `{"id":"a"}`, bad: `{"id":"b"}`,
		},
		{
			name:   "in a closed object",
			schema: `{properties: {id: {readOnly: true}, a: {}}, additionalProperties: false}`,
			good:   `{"id":1,"a":1}`, bad: `{"b":1}`,
		},
		{
			name: "in a closed base", schema: `{allOf: [` + ref("A") + `, {properties: {b: {}}}]}`,
			components: `A: {properties: {id: {readOnly: true}}, additionalProperties: false}`,
			good:       `{"id":1,"b":1}`, bad: `{"c":1}`,
		},
		{
			name: "one that holds its own heir", schema: ref("A"),
			components: `A: {properties: {up: {readOnly: true, allOf: [` + ref("A") + `], required: [up]}}},
				B: {allOf: [` + ref("A") + `], required: [up]}`,
			good: `{"up":{}}`,
		},
	})
}

func TestTheArgumentsOfAMergedBody(t *testing.T) {
	const idInPath = `paths: {"/x/{id}": {put: {operationId: send, parameters: [{name: id, in: path, schema: {}}],
  requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/SiteRef'}}}}}}}
components: {schemas: {` + siteRef + `}}`
	const requiresID = `A: {required: [id], properties: {id: {}, name: {}}}`
	tests := []struct{ name, spec, arguments, required string }{
		{name: "an heir requires one", spec: testkit.BodySpec(ref("SiteRef"), siteRef), arguments: "name id"},
		{name: "the base alone", spec: testkit.BodySpec(ref("Base"), siteRef), arguments: "name"},
		{name: "a parameter has its name", spec: testkit.Spec(idInPath), arguments: "id name", required: "id"},
		{
			name:      "an heir marks what its base requires",
			spec:      testkit.BodySpec(`{allOf: [`+ref("A")+`, {properties: {id: {readOnly: true}}}]}`, requiresID),
			arguments: "name",
		},
		{
			name: "a parent's own value",
			spec: testkit.BodySpec(ref("Shift"), shifts), arguments: "k hours day", required: "k",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			input := testkit.Catalog(t, test.spec).Tools[0].InputSchema()
			if got := strings.Join(input.Get("properties").Keys(), " "); got != test.arguments {
				t.Errorf("got the arguments %q", got)
			}
			if got := strings.Join(input.Get("required").Strings(), " "); got != test.required {
				t.Errorf("%q are required", got)
			}
		})
	}
}

// faultsOf returns what is wrong with the arguments of the tool "send".
func faultsOf(t *testing.T, spec, arguments string) []string {
	t.Helper()
	_, err := testkit.Set(t, spec, toolc.WithMock()).Call(t.Context(), "send", []byte(arguments))
	if err == nil {
		return nil
	}
	failure, ok := errors.AsType[*toolc.Error](err)
	if !ok {
		t.Fatal(err)
	}
	var faults []string
	for _, fault := range failure.Faults {
		faults = append(faults, fault.Path+" "+fault.Message)
	}
	return faults
}

func TestTheFaultsOfATaggedUnion(t *testing.T) {
	nested := func(union, components string) string {
		return testkit.BodySpec(`{properties: {v: `+union+`}}`, components)
	}
	optional := nested(either(""), branches(`{const: x}`, `{const: y}`))
	guessed := nested(ref("Pet"), pets(`{type: string}`, ""))
	merged := testkit.BodySpec(ref("Shift"), shifts)
	closed := nested(`{properties: {id: {readOnly: true}, a: {}}, additionalProperties: false}`, "")
	tests := []struct{ name, spec, arguments, want string }{
		{"the named branch", optional, `{"v":{"k":"y","a":1}}`, "/v/b is required and must be an integer"},
		{"an unknown tag", optional, `{"v":{"k":"zzz","a":1}}`, `/v/k must be one of "x", "y", got "zzz"`},
		{"no object", optional, `{"v":1}`, "/v must be an object, got 1"},
		{"a guessed tag", guessed, `{"v":{"kind":"Cat"}}`, "/v/lives is required and must be an integer"},
		{"a missing tag", guessed, `{"v":{}}`, `/v/kind is required and must be one of "Cat", "Dog", "Pet"`},
		{"a merged parent", merged, `{"k":"daily"}`, ""},
		{"a merged subtype", merged, `{"k":"weekly"}`, "/day is required and must be an integer"},
		{
			"a tolerated name is not offered",
			closed, `{"v":{"zzz":1}}`, `/v/zzz is not a known name; the known ones are "a"`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := strings.Join(faultsOf(t, test.spec, test.arguments), "\n"); got != test.want {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestOnlyAVendorsArgumentsAreRelaxed(t *testing.T) {
	both := `{properties: {v: ` + either("") + `, w: ` + ref("SiteRef") + `}}`
	content := `{content: {application/json: {schema: ` + both + `}}}`
	spec := testkit.Spec(`paths: {/x: {post: {requestBody: ` + content + `, responses: {"200": ` + content + `}}}}
components: {schemas: {` + branches(`{}`, `{}`) + `, ` + siteRef + `}}`)
	vendor := testkit.Catalog(t, spec).Tools[0]
	bare := testkit.Catalog(t, `{type: object, properties: {v: {oneOf: [{minimum: 1}, {maximum: 2}]}}}`).Tools[0]
	tests := []struct {
		name   string
		shown  *tree.Node
		wanted string
	}{
		{"a vendor's arguments", vendor.InputSchema(), "anyOf"},
		{"a vendor's answer", vendor.OutputSchema(), "oneOf"},
		{"a bare schema", bare.InputSchema(), "oneOf"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := test.shown.At("properties", "v").Keys(); !slices.Equal(got, []string{test.wanted}) {
				t.Errorf("the union has %v", got)
			}
			if strings.Contains(test.shown.String(), "toolc:") {
				t.Errorf("a hint shows in %s", test.shown)
			}
		})
	}
}

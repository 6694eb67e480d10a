package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/mock"
)

func ref(name string) string { return `{$ref: '#/components/schemas/` + name + `'}` }

// pets returns a discriminator parent with two subtypes. kind is the schema of its property, and more adds keywords.
func pets(kind, more string) string {
	return `Pet: {required: [kind], properties: {kind: ` + kind + `},
			discriminator: {propertyName: kind}, ` + more + `},
		Cat: {allOf: [` + ref("Pet") + `, {required: [lives], properties: {lives: {type: integer}}}]},
		Dog: {allOf: [` + ref("Pet") + `, {properties: {bark: {type: boolean}}}]}`
}

// argumentCase is the schema of an argument. good and bad list JSON values, with spaces between them.
type argumentCase struct{ name, schema, components, good, bad string }

func TestSchemasAcceptAndRefuse(t *testing.T) {
	tests := []argumentCase{
		{
			name: "a parent is its subtypes", schema: ref("Pet"), components: pets(`{type: string}`, ""),
			good: `{"kind":"Cat","lives":9} {"kind":"Dog"} {"kind":"Pet"} {"kind":"Eel"}`,
			bad:  `{"kind":"Cat"} {"kind":"Dog","bark":1} {}`,
		},
		{
			name: "a parent that lists its subtypes", schema: ref("Pet"),
			components: pets(`{type: string}`, `oneOf: [`+ref("Cat")+`, `+ref("Dog")+`]`),
			good:       `{"kind":"Cat","lives":9} {"kind":"Dog","lives":9} {"kind":"cat","lives":9}`,
			bad:        `{"kind":"Cat"} {"kind":"cat","bark":1}`,
		},
		{
			name: "a readOnly discriminator", schema: ref("Pet"),
			components: pets(`{type: string, readOnly: true}`, ""),
			good:       `{"lives":9}`, bad: `1e9999`,
		},
		{
			name: "a closed part closes the whole", schema: `{allOf: [` + ref("A") + `, {properties: {b: {}}}]}`,
			components: `A: {properties: {a: {}}, additionalProperties: false}`,
			good:       `{"a":1,"b":2}`, bad: `{"c":3}`,
		},
		{
			name:       "readOnly beside the part that requires it",
			schema:     `{allOf: [` + ref("A") + `, {properties: {id: {readOnly: true}}}]}`,
			components: `A: {required: [id, a], properties: {id: {}, a: {}}}`,
			good:       `{"a":1}`, bad: `{}`,
		},
		{
			name: "nullable without a type", schema: `{nullable: true, allOf: [` + ref("A") + `]}`,
			components: `A: {type: string}`, good: `null "a"`, bad: `1`,
		},
		{name: "nullable as a part", schema: `{allOf: [{type: string}, {nullable: true}]}`, good: `null`, bad: `1`},
		{
			name:   "two nullable branches",
			schema: `{oneOf: [{type: string, nullable: true}, {type: integer, nullable: true}]}`,
			good:   `null 1`, bad: `true`,
		},
		{name: "null in an enum", schema: `{type: string, enum: [a, null]}`, good: `null`, bad: `"b"`},
		{
			name:   "a broken pattern of names",
			schema: `{patternProperties: {"(": {type: string}}, additionalProperties: false}`,
			good:   `{"x":"1"}`,
		},
		{name: "const null", schema: `{const: null}`, good: `null`, bad: `0`},
		{
			name: "an exact bound", schema: `{maximum: 9007199254740993}`,
			good: `9007199254740993`, bad: `9007199254740994`,
		},
		{
			name: "an anchor", schema: `{$ref: '#word'}`, components: `A: {$anchor: word, type: string}`,
			good: `"a"`, bad: `1`,
		},
		{
			name: "a schema's own $defs", schema: `{$defs: {n: {type: integer}}, items: {$ref: '#/$defs/n'}}`,
			good: `[1]`, bad: `["a"]`,
		},
		{name: "a mistyped enum", schema: `{type: string, enum: [1, true, "1"]}`, good: `"1" "true"`, bad: `1`},
		{
			name: "an array's enum", schema: `{type: array, enum: [a], items: {type: string}}`,
			good: `["a"]`, bad: `["b"]`,
		},
		{name: "a broken pattern", schema: `{type: string, pattern: "(", maxLength: "2"}`, good: `"ab"`, bad: `"abc"`},
		{
			name: "a schema that is its own", schema: ref("A"),
			components: `A: {type: string, allOf: [` + ref("A") + `]}`,
			good:       `"a"`, bad: `1`,
		},
		{
			name: "an old tuple", schema: `{items: [{type: string}, {type: integer}], additionalItems: false}`,
			good: `["a",1]`, bad: `[1] ["a",1,2]`,
		},
	}
	checkArguments(t, tests)
}

func checkArguments(t *testing.T, tests []argumentCase) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			spec := testkit.BodySpec("{properties: {v: "+test.schema+"}}", test.components)
			set := testkit.Set(t, spec, toolc.WithMock())
			send := func(value string) error {
				_, err := set.Call(t.Context(), "send", []byte(`{"v":`+value+`}`))
				return err
			}
			for value := range strings.FieldsSeq(test.good) {
				if err := send(value); err != nil {
					t.Errorf("%s is refused: %v", value, err)
				}
			}
			for value := range strings.FieldsSeq(test.bad) {
				if send(value) == nil {
					t.Errorf("%s is accepted", value)
				}
			}
		})
	}
}

// chain returns the schemas S0 to S<length>. In link, NEXT refers to the following one.
func chain(length int, link string) string {
	var schemas strings.Builder
	for i := range length {
		next := ref(fmt.Sprint("S", i+1))
		fmt.Fprintf(&schemas, "S%d: %s,", i, strings.ReplaceAll(link, "NEXT", next))
	}
	fmt.Fprintf(&schemas, "S%d: {type: object, properties: {end: {type: string}}}", length)
	return schemas.String()
}

// Each link uses the next twice, so writing them all out would double the size with each.
func TestSharedSchemasDoNotBlowUp(t *testing.T) {
	links := map[string]string{
		"properties": `{properties: {a: NEXT, b: NEXT}}`,
		"allOf":      `{allOf: [NEXT, NEXT]}`,
		"anyOf":      `{anyOf: [NEXT, {allOf: [NEXT, {required: [x]}]}]}`,
	}
	for name, link := range links {
		t.Run(name, func(t *testing.T) {
			spec := testkit.BodySpec(`{properties: {v: `+ref("S0")+`}}`, chain(60, link))
			size := len(testkit.Catalog(t, spec).Tools[0].InputSchema().JSON())
			if size > 20*len(spec) {
				t.Errorf("a spec of %d bytes gave a schema of %d", len(spec), size)
			}
		})
	}
}

func TestSharedSchemasDoNotBlowUpTheRest(t *testing.T) {
	tests := []struct{ name, spec, link string }{
		{"files", multipart(`{schema: ` + ref("S0") + `}`), `{oneOf: [{allOf: [NEXT], title: A}, NEXT]}`},
		{
			"readOnly",
			post(jsonBody(`{properties: {v: {allOf: [` + ref("S0") + `, {properties: {end: {readOnly: true}}}]}}}`)),
			`{required: [end], allOf: [NEXT, NEXT]}`,
		},
		{
			"a mock", post(`responses: {200: {content: {application/json: {schema: ` + ref("S0") + `}}}}`),
			`{required: [a, b], properties: {a: NEXT, b: NEXT}}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := testkit.Catalog(t, test.spec+"components: {schemas: {"+chain(40, test.link)+"}}").Tools[0]
			size := len(tool.InputSchema().JSON()) + len(mock.Answer(tool).JSON())
			if size > 1<<20 {
				t.Errorf("got %d bytes", size)
			}
		})
	}
}

func TestASchemaPastItsLimitIsShownLooserAndEnforcedInFull(t *testing.T) {
	const depth = 30
	spec := testkit.BodySpec(ref("S0"), chain(depth, `{type: object, properties: {a: NEXT}}`))
	result, err := testkit.Compile(spec, config.Catalog{MaxSchemaBytes: 1000}, nil)
	if err != nil {
		t.Fatal(err)
	}
	set, err := toolc.Load(manifest.Encode(result.Catalog), toolc.WithMock())
	if err != nil {
		t.Fatal(err)
	}
	shown := set.List()[0].InputSchema()
	if len(shown) > 300 || !strings.Contains(result.Diagnostics.Error(), "too many definitions") {
		t.Errorf("got %s\n%s", shown, result.Diagnostics)
	}
	wrongAtTheEnd := strings.Repeat(`{"a":`, depth) + `{"end":1}` + strings.Repeat("}", depth)
	_, err = set.Call(t.Context(), "send", []byte(wrongAtTheEnd))
	testkit.Failure(t, err, toolc.CodeInvalidInput)
}

package normalize_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/normalize"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

// shortRef is how these tests write a reference: @A for {$ref: …/A}.
var shortRef = regexp.MustCompile(`@([\w.-]+)`)

// fixture is a document with one schema and the named schemas that it may refer to.
type fixture struct {
	*normalize.Normalizer
	doc    *document.Document
	source *tree.Node
}

func newFixture(t testing.TB, dialect normalize.Dialect, source, named string) fixture {
	t.Helper()
	text := "schema: " + source + "\nschemas: {" + named + "}"
	text = shortRef.ReplaceAllString(text, `{$$ref: '#/schemas/$1'}`)
	doc, err := document.Parse("f", []byte(text), document.Options{})
	if err != nil {
		t.Fatal(err)
	}
	normalizer := normalize.New(doc, dialect, doc.Root.Get("schemas"))
	return fixture{Normalizer: normalizer, doc: doc, source: doc.Root.Get("schema")}
}

func (f fixture) normal(t testing.TB) *tree.Node {
	t.Helper()
	s, err := f.Schema(f.source)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (f fixture) messages() string {
	var lines []string
	for _, d := range f.doc.Diagnostics {
		lines = append(lines, d.Message)
	}
	return strings.Join(lines, "\n")
}

// expectSchema compares a normal schema with YAML, the order of members included.
func expectSchema(t *testing.T, got *tree.Node, want string) {
	t.Helper()
	text := "want: " + shortRef.ReplaceAllString(want, `{$$ref: '#/$$defs/$1'}`)
	doc, err := document.Parse("want", []byte(text), document.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if wanted := doc.Root.Get("want"); got.String() != wanted.String() {
		t.Errorf("got  %s\nwant %s", got, wanted)
	}
}

func TestKeywords(t *testing.T) {
	tests := []struct{ name, source, want string }{
		{"true", `true`, `{}`},
		{"false", `false`, `false`},
		{"keywords of other tools", `{xml: {name: a}, x-go-type: T, type: string}`, `{type: string}`},
		{"words are trimmed", `{title: 404, description: " a ", format: ""}`, `{title: "404", description: a}`},
		{"flags that are false", `{readOnly: false, deprecated: true}`, `{deprecated: true}`},
		{"an unquoted null type", `{type: [null, string]}`, `{type: [string, "null"]}`},
		{"a file", `{type: file}`, `{format: binary, type: string}`},
		{"only the first example", `{examples: [1, 2]}`, `{examples: [1]}`},
		{"a long example", `{example: ` + strings.Repeat("x", 3000) + `}`, `{}`},
		{"an old exclusive bound", `{minimum: 1, exclusiveMinimum: true}`, `{exclusiveMinimum: 1}`},
		{"an old inclusive bound", `{exclusiveMaximum: false, maximum: 1}`, `{maximum: 1}`},
		{"a count", `{minLength: 2.0, maxLength: 1e30}`, `{minLength: 2}`},
		{"required names", `{required: [a, 1, a]}`, `{required: [a, "1"]}`},
		{"nothing required or listed", `{required: [], properties: null}`, `{}`},
		{"a quoted default", `{type: integer, default: "10"}`, `{type: integer, default: 10}`},
		{"a default of null", `{type: integer, default: null}`, `{type: integer}`},
		{"items of true", `{items: true, not: true}`, `{items: {}, not: true}`},
		{"an old tuple", `{items: [{}, {}], additionalItems: false}`, `{prefixItems: [{}, {}], items: false}`},
		{
			"old dependencies", `{dependencies: {a: [b], c: {required: [d]}}, dependentRequired: {a: [e]}}`,
			`{dependentRequired: {a: [e]}, dependentSchemas: {c: {required: [d]}}}`,
		},
		{"a repeated branch", `{oneOf: [@A, {const: 1}, @A]}`, `{oneOf: [@A, {const: 1}]}`},
		{"a wrapped $ref", `{allOf: [@A, {title: T}]}`, `{title: T, $ref: '#/$defs/A'}`},
		{"nullable", `{type: string, nullable: true}`, `{type: [string, "null"]}`},
		{"nullable in Swagger", `{type: string, x-nullable: true}`, `{type: [string, "null"]}`},
		{"nullable as a part", `{allOf: [@A, {nullable: true}]}`, `{anyOf: [@A, {type: "null"}]}`},
		{"null in an enum", `{type: string, enum: [a, null]}`, `{type: [string, "null"], enum: [a, null]}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, normalize.Modern, test.source, `A: {type: string}`)
			expectSchema(t, f.normal(t), test.want)
			if f.messages() != "" {
				t.Errorf("warned: %s", f.messages())
			}
		})
	}
}

func TestFaultsAreRepairedOrRefused(t *testing.T) {
	const ignored = "it is ignored"
	tests := []struct{ source, want, fault, outcome string }{
		{`string`, `{type: string}`, "a schema must be an object such as {type: string}", "it is read as that"},
		{`[]`, `{}`, "a schema must be an object, not an array", "any value is allowed here"},
		{`{type: Long}`, `{type: integer}`, `"Long" is not a type: write "integer"`, "it is read as that"},
		{
			`{type: [string, thing]}`, `{}`,
			`"thing" is not a type: use string, number, integer, boolean, array, object or null`,
			"any type is allowed here",
		},
		{`{$ref: 1}`, `{}`, "$ref must be a string, not a number", ignored},
		{`{pattern: []}`, `{}`, "pattern must be a string, not an array", ignored},
		{`{properties: []}`, `{}`, "properties must be an object, not an array", ignored},
		{`{allOf: []}`, `{}`, "allOf must list at least one schema", ignored},
		{`{oneOf: {}}`, `{}`, "oneOf must list at least one schema", ignored},
		{`{required: true}`, `{}`, "required must list names, in the object that has this property", ignored},
		{`{minimum: "1"}`, `{minimum: 1}`, "minimum must be a number, without quotes", "it is read as one"},
		{`{minItems: -1}`, `{}`, "minItems must be a whole number, not -1", ignored},
		{`{multipleOf: 0}`, `{}`, "multipleOf must be above 0", ignored},
		{`{const: [1e999]}`, `{}`, "const holds a number that is out of all range", ignored},
		{`{enum: []}`, `{}`, "enum must list at least one value", ignored},
		{`{enum: [1, 1.0]}`, `{enum: [1]}`, "the enum repeats 1", "it is listed once"},
		{
			`{type: string, enum: [1]}`, `{type: string, enum: ["1"]}`,
			"the enum member 1 is not of the schema's type", `it is read as "1"`,
		},
		{
			`{type: integer, enum: [a]}`, `{type: integer}`,
			`the enum member "a" is not of the schema's type`, "it is dropped",
		},
		{
			`{type: array, enum: [a]}`, `{type: array, items: {enum: [a]}}`,
			"the enum of an array belongs under items", "it is read there",
		},
		{`{type: integer, default: a}`, `{type: integer}`, `the default "a" is not of the schema's type`, ignored},
		{`@Loop`, `@Loop`, `the schema "Loop" is defined as itself`, "that $ref is ignored"},
	}
	for _, test := range tests {
		t.Run(test.fault, func(t *testing.T) {
			const named = `Loop: {allOf: [@Loop]}`
			lenient := newFixture(t, normalize.Modern, test.source, named)
			expectSchema(t, lenient.normal(t), test.want)
			if lenient.messages() != test.fault+"; "+test.outcome || lenient.doc.Diagnostics.Err() != nil {
				t.Errorf("a vendor's schema gave %s", lenient.doc.Diagnostics)
			}

			strict := newFixture(t, normalize.Strict, test.source, named)
			strict.normal(t)
			if strict.messages() != test.fault || strict.doc.Diagnostics.Err() == nil {
				t.Errorf("our own format gave %s", strict.doc.Diagnostics)
			}
		})
	}
}

func TestDialects(t *testing.T) {
	const besideRef = `{$ref: '#/schemas/A', title: T, maxLength: 1}`
	tests := []struct {
		name                  string
		dialect               normalize.Dialect
		source, want, message string
	}{
		{name: "an old $ref", dialect: normalize.Legacy, source: besideRef, want: `{$ref: '#/$defs/A', title: T}`},
		{
			name: "a new $ref", dialect: normalize.Modern, source: besideRef,
			want: `{$ref: '#/$defs/A', title: T, maxLength: 1}`,
		},
		{
			name: "an old list of one item", dialect: normalize.Legacy, source: `{items: [@A]}`, want: `{items: @A}`,
			message: "items must be a schema, not a list of one; it is read as that schema",
		},
		{name: "a tuple of one", dialect: normalize.Modern, source: `{items: [@A]}`, want: `{prefixItems: [@A]}`},
		{
			name: "ours stays as written", dialect: normalize.Strict,
			source: `{examples: [1, 2], required: [], x-own: 1}`, want: `{examples: [1, 2], required: []}`,
		},
		{
			name: "a misspelt keyword", dialect: normalize.Strict, source: `{minimun: 1}`, want: `{}`,
			message: `"minimun" is not a JSON Schema keyword; did you mean "minimum"?`,
		},
		{
			name: "a misplaced property", dialect: normalize.Strict, source: `{city: {}}`, want: `{}`,
			message: `"city" is not a JSON Schema keyword; if it is a property, put it under properties`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, test.dialect, test.source, `A: {type: string}`)
			expectSchema(t, f.normal(t), test.want)
			if f.messages() != test.message {
				t.Errorf("got the messages %q", f.messages())
			}
		})
	}
}

func TestABrokenPatternRefusesNothing(t *testing.T) {
	f := newFixture(t, normalize.Modern, `{pattern: "(", patternProperties: {"(": false, "[": false, a: false}}`, ``)
	expectSchema(t, f.normal(t), `{patternProperties: {"^": {}, a: false}}`)
	if got := strings.Count(f.messages(), "it is not enforced"); got != 3 {
		t.Errorf("got the messages %s", f.messages())
	}
}

func TestNamesOfDefinitions(t *testing.T) {
	const named = `A: {properties: {b: {}}}, "a b": {}, a_b: {}, __proto__: {}, Unused: {}`
	tests := []struct {
		name, source string
		want         []string
	}{
		{"only what is reached", `{anyOf: [@A, {not: @A}]}`, []string{"A"}},
		{"inside another", `{$ref: '#/schemas/A/properties/b'}`, []string{"A.b"}},
		{"a key of JavaScript's", `@__proto__`, []string{"schema"}},
		{"a component keeps its name", `{anyOf: [{$ref: '#/schemas/a b'}, @a_b]}`, []string{"a_b-f", "a_b"}},
		{"a schema's own definition", `{$defs: {A: {}}, items: {$ref: '#/$defs/A'}}`, []string{"A-root"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, normalize.Modern, test.source, named)
			f.normal(t)
			if !slices.Equal(f.Names, test.want) {
				t.Errorf("got %v, want %v", f.Names, test.want)
			}
		})
	}
}

func TestShared(t *testing.T) {
	tests := []struct{ name, component, source, want string }{
		{"an enum", "Sort", `{enum: [a]}`, `@Sort`},
		{"a list of objects", "Rows", `{items: {properties: {}}}`, `@Rows`},
		{"a name that is taken", "A", `{enum: [a]}`, `@A-parameter`},
		{"a plain type", "Page", `{type: integer}`, `{type: integer}`},
		{"no component", "", `{enum: [a]}`, `{enum: [a]}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, normalize.Modern, test.source, `A: {}`)
			s, err := f.Shared(test.component, "parameter", f.source)
			if err != nil {
				t.Fatal(err)
			}
			expectSchema(t, s, test.want)
		})
	}
}

func TestABrokenRefFailsWhatLeadsToIt(t *testing.T) {
	tests := []struct{ name, named, want string }{
		{"missing", `B: @Nothing`, `$ref "#/schemas/Nothing" leads nowhere`},
		{"no schema", `B: @Word, Word: text`, `$ref "#/schemas/Word" names a string, not a schema`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, normalize.Modern, `[@B, @A, @Sound]`, `Sound: {}, A: {items: @B}, `+test.named)
			for _, source := range f.source.Items[:2] {
				if _, err := f.Schema(source); err == nil || !strings.Contains(err.Error(), test.want) {
					t.Errorf("%s: got %v", source, err)
				}
			}
			if _, err := f.Schema(f.source.Items[2]); err != nil {
				t.Errorf("an unrelated schema fails too: %v", err)
			}
		})
	}
}

func TestForInput(t *testing.T) {
	const named = `ID: {readOnly: true}, Plain: {required: [id], properties: {id: {}, a: {}}},
		Item: {required: [id], properties: {id: @ID, next: @Item}}, Page: {items: @Item}`
	tests := []struct{ name, source, want string }{
		{
			"nothing to drop", `{not: @Plain}`,
			`{not: @Plain, $defs: {Plain: {required: [id], properties: {id: {}, a: {}}}}}`,
		},
		{"its own", `{required: [id, a], properties: {id: @ID, a: {}}}`, `{required: [a], properties: {a: {}}}`},
		{
			"twins at every depth", `{not: @Page}`,
			`{not: @Page.input, $defs: {
				Page.input: {items: @Item.input}, Item.input: {properties: {next: @Item.input}}}}`,
		},
		{
			"marked by a neighbour", `{allOf: [@Plain, {properties: {id: @ID}}]}`,
			`{allOf: [{allOf: [{properties: {a: {}}}]}, {properties: {}}]}`,
		},
		{
			"the same name in another value", `{properties: {id: @ID, inner: {required: [id]}}}`,
			`{properties: {inner: {required: [id]}}}`,
		},
		{
			"a discriminator",
			`{oneOf: [{properties: {k: {const: a, readOnly: true}}}, {properties: {k: {const: b, readOnly: true}}}]}`,
			`{anyOf: [{properties: {}}, {properties: {}}]}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, normalize.Modern, test.source, named)
			expectSchema(t, f.Defs.Attach(f.ForInput(f.normal(t))), test.want)
		})
	}
}

// FuzzSchema checks that whatever is read comes out in a form that a validator takes.
func FuzzSchema(f *testing.F) {
	f.Add(`{"properties": {"a": {"$ref": "#", "readOnly": true}}, "required": ["a", 1], "nullable": true}`)
	f.Add(`{"$defs": {"a": {"allOf": [{"$ref": "#"}]}}, "oneOf": [{"$ref": "#/$defs/a"}], "discriminator": "k"}`)
	f.Add(`{"type": ["int", null], "enum": ["1", 1], "items": [{}], "dependencies": {"a": ["b"]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := document.Parse("f", []byte(text), document.Options{})
		if err != nil {
			return
		}
		n := normalize.New(doc, normalize.Modern, doc.Root.Get("$defs"))
		s, _ := n.Schema(doc.Root)
		bundled := n.Defs.Bundle(n.ForInput(s), schema.DefaultMaxBytes)
		if _, err := validate.CompileForeign(bundled); err != nil {
			t.Fatalf("%s: %v", bundled, err)
		}
	})
}

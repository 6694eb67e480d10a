package mock_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/mock"
)

const components = `
components:
  schemas:
    Expr:
      oneOf:
        - {type: object, required: [left], properties: {left: {$ref: "#/components/schemas/Expr"}}}
        - {type: integer}
`

// answering returns a tool whose answer is described by a media type object.
func answering(t *testing.T, media string) *model.Tool {
	paths := `paths: {/a: {get: {responses: {200: {content: {application/json: ` + media + `}}}}}}`
	return testkit.Catalog(t, testkit.Spec(paths+components)).Tools[0]
}

// returning returns a tool that answers with a schema in normal form, which may have $defs.
func returning(s *tree.Node) *model.Tool {
	return &model.Tool{Catalog: &model.Catalog{Defs: schema.DefsOf(s)}, Output: s.Without("$defs")}
}

func TestAnswersFitTheirSchema(t *testing.T) {
	schemas := map[string]string{
		"pattern and length":   `{type: string, pattern: "^[A-Z]{2}-\\d+$", minLength: 9}`,
		"negative lookahead":   `{type: string, pattern: "^(?!tmp)[a-z]+$"}`,
		"password":             `{type: string, pattern: "^(?=.*[A-Z])(?=.*\\d).{8,}$"}`,
		"exact length":         `{type: string, minLength: 20, maxLength: 20}`,
		"short email":          `{type: string, format: email, maxLength: 10}`,
		"example that misfits": `{type: string, example: 5, maxLength: 1}`,
		"multiple":             `{type: integer, exclusiveMinimum: 100, multipleOf: 7}`,
		"narrow range":         `{type: number, exclusiveMinimum: 0, exclusiveMaximum: 0.1}`,
		"negative":             `{type: integer, maximum: -5}`,
		"unique strings":       `{type: array, minItems: 3, uniqueItems: true, items: {type: string}}`,
		"unique uuids":         `{type: array, minItems: 3, uniqueItems: true, items: {type: string, format: uuid}}`,
		"tuple":                `{prefixItems: [{const: 1}, {type: boolean}], items: false}`,
		"contains":             `{items: {type: integer}, contains: {const: 7}}`,
		"map":                  `{type: object, minProperties: 2, additionalProperties: {type: integer}}`,
		"rule for names":       `{type: object, minProperties: 1, propertyNames: {pattern: "^[A-Z]{3}$"}}`,
		"pattern for names": `{minProperties: 1, additionalProperties: false,
			patternProperties: {"^x-": {type: integer}}}`,
		"condition":            `{type: object, if: {}, then: {required: [z]}}`,
		"recursion":            `{$ref: "#/components/schemas/Expr"}`,
		"overlapping branches": `{oneOf: [{type: number}, {type: integer}, {type: string}]}`,
		"one of two properties": `{properties: {a: {type: string}, b: {type: string}},
			oneOf: [{required: [a]}, {required: [b]}]}`,
	}
	for name, s := range schemas {
		t.Run(name, func(t *testing.T) {
			tool := answering(t, "{schema: "+s+"}")
			answer := mock.Answer(tool)
			faults, err := validate.Once(tool.Catalog.Defs, tool.Output, answer)
			if err != nil || faults != nil {
				t.Errorf("got %s: %v %v", answer, faults, err)
			}
			if again := mock.Answer(tool); again.String() != answer.String() {
				t.Errorf("got %s, and then %s", answer, again)
			}
		})
	}
}

// Users' tests hold these values, so a change to one is a change of behaviour.
func TestAnswersStayTheSame(t *testing.T) {
	tests := []struct{ name, schema, want string }{
		{name: "anything", schema: `{}`, want: `"value"`},
		{name: "nullable", schema: `{"type": ["boolean", "null"]}`, want: `true`},
		{name: "only null", schema: `{"type": "null"}`, want: `null`},
		{name: "default", schema: `{"type": "integer", "default": 20}`, want: `20`},
		{name: "decimal step", schema: `{"type": "number", "minimum": 2.1, "multipleOf": 0.25}`, want: `2.25`},
		{name: "bound beyond 32 bits", schema: `{"type": "integer", "minimum": 5000000000}`, want: `5000000000`},
		{name: "base64", schema: `{"type": "string", "contentEncoding": "base64"}`, want: `"bW9jaw=="`},
		{name: "pattern", schema: `{"pattern": "^(ab|c)?\\u00e9[^a-z]{2}x*$", "minLength": 6}`, want: `"abéAAxx"`},
		{name: "enum in turn", schema: `{"items": {"enum": [1, 2]}, "minItems": 3}`, want: `[1,2,1]`},
		{
			name:   "formats vary",
			schema: `{"minItems": 2, "items": {"properties": {"a": {"format": "date"}, "b": {"format": "hostname"}}}}`,
			want:   `[{"a":"2030-01-02","b":"example.com"},{"a":"2030-01-03","b":"examplex.com"}]`,
		},
		{name: "names are texts", schema: `{"properties": {"id": {"minLength": 4}}}`, want: `{"id":"idxx"}`},
		{name: "write-only", schema: `{"properties": {"a": {"writeOnly": true}, "b": {}}}`, want: `{"b":"b"}`},
		{name: "map", schema: `{"additionalProperties": {"type": "integer"}}`, want: `{"key":1}`},
		{
			name:   "room is kept for what is required",
			schema: `{"properties": {"a": {}, "b": {}, "c": {}}, "required": ["c"], "maxProperties": 2}`,
			want:   `{"a":"a","c":"c"}`,
		},
		{
			name:   "dependent property",
			schema: `{"type": "object", "required": ["a"], "dependentRequired": {"a": ["b"], "b": ["a"]}}`,
			want:   `{"a":"a","b":"b"}`,
		},
		{
			name:   "optional recursion ends",
			schema: `{"$ref": "#/$defs/A", "$defs": {"A": {"properties": {"a": {"$ref": "#/$defs/A"}}}}}`,
			want:   `{"a":{"a":{"a":{}}}}`,
		},
		{
			name: "the nearest example of a chain",
			schema: `{"$ref": "#/$defs/A", "$defs": {"A": {"$ref": "#/$defs/B", "title": "A"},
				"B": {"$ref": "#/$defs/C", "examples": [2]}, "C": {"$ref": "#/$defs/D", "examples": [3]},
				"D": {"type": "integer"}}}`,
			want: `2`,
		},
		{name: "nothing fits", schema: `{"type": "string", "not": {}}`, want: `"value"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := mock.Answer(returning(tree.MustParse(test.schema))); got.String() != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestExamplesAreUsedWhereTheyFit(t *testing.T) {
	tests := []struct{ name, media, want string }{
		{name: "fits", media: `{schema: {type: integer}, example: 42}`, want: `42`},
		{name: "does not fit", media: `{schema: {type: integer}, example: many}`, want: `1`},
		{name: "no schema", media: `{examples: {one: {value: [1]}}}`, want: `[1]`},
		{
			name:  "of a property",
			media: `{schema: {properties: {city: {type: string, example: Oslo}}}}`,
			want:  `{"city":"Oslo"}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testkit.SameJSON(t, mock.Answer(answering(t, test.media)).JSON(), test.want)
		})
	}
}

func TestAnswersWithoutASchema(t *testing.T) {
	damaged := func() *tree.Node { return nil }
	tests := []struct {
		name, want string
		tool       model.Tool
	}{
		{name: "JSON", want: `{}`},
		{name: "empty", tool: model.Tool{Answer: model.AnswerEmpty}, want: `{"status":204}`},
		{name: "text", tool: model.Tool{Answer: model.AnswerText}, want: `"value"`},
		{
			name: "binary",
			tool: model.Tool{Answer: model.AnswerBinary},
			want: `{"mime":"application/octet-stream","size":4,"base64":"bW9jaw=="}`,
		},
		{name: "a catalog's example", tool: model.Tool{Examples: []model.Example{{}, {Output: "7"}}}, want: `7`},
		{name: "damaged sample", tool: model.Tool{Answer: model.AnswerText, Sample: damaged}, want: `"value"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.tool.Catalog = &model.Catalog{Defs: schema.DefsOf(nil)}
			testkit.SameJSON(t, mock.Answer(&test.tool).JSON(), test.want)
		})
	}
}

func TestASchemaThatRequiresEverMoreGivesABoundedValue(t *testing.T) {
	schemas := map[string]string{
		"endless tree": `{"$ref": "#/$defs/A", "$defs": {"A": {"type": "object", "required": ["a", "b"],
			"properties": {"a": {"$ref": "#/$defs/A"}, "b": {"$ref": "#/$defs/A"}}}}}`,
		"huge array":  `{"type": "array", "minItems": 5000000000}`,
		"huge string": `{"type": "string", "pattern": "a+", "minLength": 5000000000}`,
	}
	for name, text := range schemas {
		t.Run(name, func(t *testing.T) {
			tool := returning(tree.MustParse(text))
			size := len(mock.Value(tool.Catalog.Defs, tool.Output, mock.Style{}).JSON())
			if size < 4096 || size > 1<<20 {
				t.Errorf("got %d bytes", size)
			}
		})
	}
}

func TestSeedsGiveRepeatableVariety(t *testing.T) {
	s := tree.MustParse(`{"type": ["string", "null"]}`)
	seen := map[string]bool{}
	for seed := range uint64(50) {
		style := mock.Style{Seed: seed, Texts: []string{"a", "b"}}
		value := mock.Value(schema.DefsOf(nil), s, style)
		if again := mock.Value(schema.DefsOf(nil), s, style); !tree.Equal(value, again) {
			t.Fatalf("seed %d gave %s, and then %s", seed, value, again)
		}
		seen[value.String()] = true
	}
	if len(seen) != 3 || !seen[`"a"`] || !seen[`"b"`] || !seen[`null`] {
		t.Errorf("got %v", seen)
	}
}

// chain returns the definitions 0 → 1 → … → length. The verb in link takes the $ref to the next.
func chain(length int, link string) *tree.Node {
	defs := tree.NewObject()
	for i := range length {
		next := schema.RefPrefix + strconv.Itoa(i+1)
		defs.Add(strconv.Itoa(i), tree.MustParse(fmt.Sprintf(link, next)))
	}
	return defs.Add(strconv.Itoa(length), schema.OfType("integer"))
}

// wide returns the schema of an object with so many required properties.
func wide(count int, property func(i int) *tree.Node) *tree.Node {
	properties := tree.NewObject()
	for i := range count {
		properties.Add(fmt.Sprint("p", i), property(i))
	}
	return schema.OfType("object").Add("properties", properties).Add("required", tree.NewStrings(properties.Keys()))
}

func TestChainsOfRefsAreFollowedOnce(t *testing.T) {
	tests := []struct {
		name, link string
		// start gives the link that a property refers to.
		start func(property int) int
	}{
		{name: "every alias is used", link: `{"$ref": %q, "title": "A"}`, start: func(i int) int { return i }},
		{name: "nested unions", link: `{"anyOf": [{"$ref": %q}, {"const": 0}]}`, start: func(int) int { return 0 }},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			testkit.AllocatesLinearly(t, 100, func(size int) func() {
				s := wide(size, func(i int) *tree.Node { return schema.Ref(strconv.Itoa(test.start(i))) })
				defs := schema.NewDefs(schema.IndexOf(chain(size, test.link)).Get)
				return func() {
					value := mock.Value(defs, s, mock.Style{})
					if len(value.Members) != size || value.Get("p7").String() != "1" {
						t.Errorf("got %.100s", value)
					}
				}
			})
		})
	}
}

func TestCheckingAnAnswerDoesNotCompileAChainOfAliases(t *testing.T) {
	const length = 500
	tool := returning(schema.Ref("0").Add("$defs", chain(length, `{"$ref": %q}`)))
	// Compiling takes some hundred allocations for each definition.
	if perLink := testing.AllocsPerRun(1, func() { mock.Answer(tool) }) / length; perLink > 20 {
		t.Errorf("each link takes %.0f allocations", perLink)
	}
}

func BenchmarkWideObject(b *testing.B) {
	s := wide(10_000, func(int) *tree.Node { return schema.OfType("string") })
	for b.Loop() {
		mock.Value(schema.DefsOf(nil), s, mock.Style{})
	}
}

package provider_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

// requiring returns a tool whose one argument, a, has the schema.
func requiring(property string) *model.Tool {
	return taking(`{"type":"object","required":["a"],"properties":{"a":` + property + `}}`)
}

// repeated joins count items with commas. The format takes each one's number.
func repeated(format string, count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

func TestPropertiesAreRewritten(t *testing.T) {
	const optional = `{"type":"object","properties":{"b":{"type":"string"},"never":false}}`
	tests := []struct{ name, format, property, want string }{
		{name: "items are added", format: "openai", property: `{"type":"array"}`, want: `{"type":"array","items":{}}`},
		{name: "nothing changes", format: "anthropic", property: `{"type":"array"}`, want: `{"type":"array"}`},
		{name: "const", format: "openai-strict", property: `{"const":"x"}`, want: `{"enum":["x"],"type":"string"}`},
		{
			name:     "constraints that are lost are told",
			format:   "openai-strict",
			property: `{"type":"string","description":"A.","title":"T","maxLength":3,"format":"uri","pattern":"a\\b"}`,
			want:     `{"type":"string","description":"A. (maxLength: 3, format: \"uri\", pattern: \"a\\\\b\")"}`,
		},
		{
			name:     "bounds stay and defaults go",
			format:   "openai-strict",
			property: `{"type":"integer","minimum":1,"default":2}`,
			want:     `{"type":"integer","minimum":1,"description":"(default: 2)"}`,
		},
		{
			name:     "defaults stay and bounds go",
			format:   "anthropic-strict",
			property: `{"type":"integer","minimum":1,"default":2}`,
			want:     `{"type":"integer","default":2,"description":"(minimum: 1)"}`,
		},
		{
			name:     "a list may need only one item",
			format:   "anthropic-strict",
			property: `{"type":"array","minItems":2,"items":{"type":"string","format":"uri"}}`,
			want:     `{"type":"array","description":"(minItems: 2)","items":{"type":"string","format":"uri"}}`,
		},
		{
			name:     "optional becomes nullable",
			format:   "openai-strict",
			property: optional,
			want: `{"type":"object","properties":{"b":{"type":["string","null"]}},
				"required":["b"],"additionalProperties":false}`,
		},
		{
			name:     "optional stays optional",
			format:   "anthropic-strict",
			property: optional,
			want: `{"type":"object","properties":{"b":{"type":"string"}},
				"required":[],"additionalProperties":false}`,
		},
		{
			name:     "equal branches are one",
			format:   "openai-strict",
			property: `{"oneOf":[{"type":"string","title":"A"},{"type":"string","title":"B"},{"type":"boolean"}]}`,
			want:     `{"anyOf":[{"type":"string"},{"type":"boolean"}]}`,
		},
		{
			name:     "allOf is written out",
			format:   "gemini",
			property: `{"allOf":[{"type":"integer"},{"minimum":1,"multipleOf":2}]}`,
			want:     `{"type":"integer","minimum":1,"description":"(multipleOf: 2)"}`,
		},
		{
			name:     "an enum of booleans is told",
			format:   "gemini",
			property: `{"const":true}`,
			want:     `{"description":"(enum: [true])"}`,
		},
		{
			name:     "only properties are required",
			format:   "gemini",
			property: `{"properties":{"b":true},"required":["b","c"],"additionalProperties":false}`,
			want:     `{"properties":{"b":{}},"required":["b"],"additionalProperties":false}`,
		},
	}
	for _, test := range tests {
		t.Run(test.format+" "+test.name, func(t *testing.T) {
			got := export(t, test.format, requiring(test.property)).schema.At("properties", "a")
			testkit.SameJSON(t, got.JSON(), test.want)
		})
	}
}

func TestRecursion(t *testing.T) {
	tool := taking(`{
		"type": "object",
		"required": ["a"],
		"properties": {"a": {"$ref": "#/$defs/L", "description": "A."}},
		"$defs": {"L": {"type": "object", "required": ["next"], "properties": {"next": {"$ref": "#/$defs/L"}}}}
	}`)
	t.Run("a strict $ref has nothing beside it", func(t *testing.T) {
		got := export(t, "openai-strict", tool).schema
		testkit.SameJSON(t, got.At("properties", "a").JSON(), `{"description":"A.","anyOf":[{"$ref":"#/$defs/L"}]}`)
		testkit.SameJSON(t, got.At("$defs", "L", "properties").JSON(), `{"next":{"$ref":"#/$defs/L"}}`)
	})
	t.Run("Gemini's cycles are optional", func(t *testing.T) {
		got := export(t, "gemini", tool).schema
		testkit.SameJSON(t, got.Get("required").JSON(), `["a"]`)
		testkit.SameJSON(t, got.At("$defs", "L", "required").JSON(), `[]`)
	})
}

func TestObstaclesToStrictMode(t *testing.T) {
	const tooLarge = "limits on size or depth"
	nested := strings.Repeat(`{"type":"array","items":`, 9) + `{"type":"string"}` + strings.Repeat("}", 9)
	wide := `{"properties":{` + repeated(`"p%d":{"type":"string"}`, 5000) + `}}`
	longValue := `"` + strings.Repeat("x", 60) + `%d"`
	tests := []struct{ name, property, want string }{
		{name: "any type", property: `{}`, want: "may be of any type"},
		{name: "tuple", property: `{"type":"array","prefixItems":[{"type":"string"}]}`, want: "is a tuple"},
		{name: "enum of arrays", property: `{"enum":[[1]]}`, want: "lists objects or arrays"},
		{name: "map", property: `{"additionalProperties":{"type":"string"}}`, want: "free-form"},
		{name: "unlisted name", property: `{"properties":{"b":{"type":"null"}},"required":["c"]}`, want: "free-form"},
		{name: "optional and nullable", property: `{"properties":{"b":{"type":["string","null"]}}}`, want: "erase"},
		{name: "too deep", property: nested, want: tooLarge},
		{name: "too many values", property: `{"enum":[` + repeated("%d", 1001) + `]}`, want: tooLarge},
		{name: "too long an enum", property: `{"enum":[` + repeated(longValue, 251) + `]}`, want: tooLarge},
		{name: "too wide", property: wide, want: tooLarge},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := requiring(test.property)
			got := export(t, "openai-strict", tool)
			if got.strict || len(got.warnings) != 1 || !strings.Contains(got.warnings[0], test.want) {
				t.Errorf("strict: %v, with the warnings %q", got.strict, got.warnings)
			}
			if !tree.Equal(got.schema, export(t, "openai", tool).schema) {
				t.Error("the schema is not the plain one")
			}
		})
	}
}

func TestNullCanStandForAnAbsentParameter(t *testing.T) {
	tool := taking(`{"type":"object","properties":{"a":{"type":["string","null"]}}}`)
	tool.HTTP = &model.HTTP{Params: []model.Param{{Slot: model.Slot{Arg: "a"}, In: model.InQuery}}}
	if got := export(t, "openai-strict", tool); !got.strict {
		t.Errorf("got %q", got.warnings)
	}
}

func TestARootWithCombinatorsBecomesOneObject(t *testing.T) {
	tool := taking(`{"oneOf": [
		{"properties": {"a": {"type": "string"}, "b": {"type": "string"}}, "required": ["a"]},
		{"properties": {"b": {"type": "integer"}}}
	]}`)
	testkit.SameJSON(t, export(t, "anthropic", tool).schema.JSON(), `{"type": "object", "properties": {
		"a": {"type": "string"},
		"b": {"anyOf": [{"type": "string"}, {"type": "integer"}]}
	}}`)
}

func TestUnsafeNamesAreReplaced(t *testing.T) {
	long := strings.Repeat("x", 64)
	tool := taking(`{"type": "object", "required": ["a[b]"], "dependentRequired": {"a[b]": ["色"]},
		"properties": {"a[b]": {}, "a_b": {}, "a b": {}, "色": {}, "` + long + `1": {}, "` + long + `2": {}}}`)
	got := export(t, "anthropic", tool).schema
	want := []string{"a_b_2", "a_b", "a_b_3", "_2", long, long[:58] + "_2"}
	if names := got.Get("properties").Keys(); !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
	testkit.SameJSON(t, got.Without("properties").JSON(), `{"type": "object", "required": ["a_b_2"]}`)
}

func TestWideSchemasGrowInProportion(t *testing.T) {
	inputs := map[string]func(size int) string{
		"allOf at the root": func(size int) string {
			properties := repeated(`"p%d":{"type":"string"}`, size)
			return `{"allOf":[{"properties":{` + properties + `}},{"properties":{"more":{"type":"string"}}}]}`
		},
		"names that are all unsafe alike": func(size int) string {
			properties := tree.NewObject()
			for i := range size {
				properties.Add(string(rune('一'+i)), tree.MustParse(`{"type":"string"}`))
			}
			return `{"type":"object","properties":` + properties.String() + `}`
		},
	}
	for name, input := range inputs {
		t.Run(name, func(t *testing.T) {
			testkit.AllocatesLinearly(t, 300, func(size int) func() {
				tool := taking(input(size))
				return func() {
					shown := export(t, "openai-strict", tool).schema.Get("properties")
					fillers := shown.Map(func(string, *tree.Node) *tree.Node { return tree.NewNull() })
					testkit.SameJSON(t, named(t, "openai-strict").Restore(tool, fillers.JSON()), `{}`)
				}
			})
		})
	}
}

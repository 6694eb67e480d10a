package schema

import "testing"

func TestTypes(t *testing.T) {
	defs := define(`{"Shape": {"properties": {}}, "Loop": "@Loop"}`)
	tests := []struct {
		name, schema string
		want         TypeSet
	}{
		{"no schema", ``, AnyType},
		{"false", `false`, 0},
		{"a list of types", `{"type": ["number", "null"]}`, Number | Null},
		{"properties mean an object", `"@Shape"`, Object},
		{"items mean an array", `{"items": {}}`, Array},
		{"the values of an enum", `{"enum": [2.0, "a"]}`, Integer | String},
		{"a const", `{"type": "number", "const": 1.5}`, Fraction},
		{"all parts", `{"allOf": [{"type": "number"}, {"type": ["integer", "string"]}]}`, Integer},
		{"any branch", `{"oneOf": ["@Shape", {"type": "boolean"}]}`, Object | Boolean},
		{"null around an untyped object", `{"type": ["object", "null"], "allOf": ["@Shape"]}`, Object | Null},
		{"a loop, which is not normal", `"@Loop"`, AnyType},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := defs.Types(parse(test.schema)); got != test.want {
				t.Errorf("got %08b, want %08b", got, test.want)
			}
		})
	}
}

func TestTypeSetInWords(t *testing.T) {
	tests := []struct {
		types                  TypeSet
		label, phrase, keyword string
	}{
		{Integer, "integer", "an integer", `"integer"`},
		{Number, "number", "a number", `"number"`},
		{Null | String, "string or null", "a string or null", `["string", "null"]`},
		{AnyType, "any", "a string or a number or a boolean or an array or an object or null", ``},
	}
	for _, test := range tests {
		t.Run(test.label, func(t *testing.T) {
			if test.types.Label() != test.label || test.types.Phrase() != test.phrase {
				t.Errorf("got %q and %q", test.types.Label(), test.types.Phrase())
			}
			expectJSON(t, test.types.Keyword(), test.keyword)
			if got := Declared(test.types.Keyword()); got != test.types {
				t.Errorf("the keyword reads back as %08b", got)
			}
		})
	}
}

func TestCoerce(t *testing.T) {
	tests := []struct {
		name, value string
		types       TypeSet
		want        string
	}{
		{"a number to text", `1.50`, String, `"1.50"`},
		{"text to an integer", `"7"`, Integer, `7`},
		{"a fraction is no integer", `"7.5"`, Integer, ``},
		{"an absurd number", `"1e9999"`, Number, ``},
		{"text to true", `"TRUE"`, Boolean, `true`},
		{"text to false", `"false"`, Boolean | Number, `false`},
		{"a number is no boolean", `1`, Boolean, ``},
		{"null is no scalar", `null`, String, ``},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { expectJSON(t, Coerce(parse(test.value), test.types), test.want) })
	}
}

func TestOrNull(t *testing.T) {
	tests := []struct{ name, schema, want string }{
		{"anything", `{"title": "T"}`, `{"title": "T"}`},
		{"false", `false`, `{"type": "null"}`},
		{"a type", `{"type": "string"}`, `{"type": ["string", "null"]}`},
		{"an enum", `{"type": "string", "enum": ["a"]}`, `{"type": ["string", "null"], "enum": ["a", null]}`},
		{"an enum with null", `{"enum": [null, 1]}`, `{"enum": [null, 1]}`},
		{"a union", `{"anyOf": ["@A"]}`, `{"anyOf": ["@A", {"type": "null"}]}`},
		{"a union with null", `{"anyOf": [{"type": "null"}, "@A"]}`, `{"anyOf": [{"type": "null"}, "@A"]}`},
		{"a $ref", `{"$ref": "#/$defs/A", "title": "T"}`, `{"title": "T", "anyOf": ["@A", {"type": "null"}]}`},
		{"no type", `{"items": {}}`, `{"anyOf": [{"items": {}}, {"type": "null"}]}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := parse(test.schema)
			expectJSON(t, OrNull(s), test.want)
			expectJSON(t, s, test.schema)
		})
	}
}

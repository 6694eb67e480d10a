package schema

import (
	"strings"
	"testing"
)

func TestBundle(t *testing.T) {
	large := `{"description": "` + strings.Repeat("x", repeatBudget) + `"}`
	defs := define(`{"Word": {"type": "string", "title": "Old"}, "List": {"items": "@List"}, "Large": ` + large + `}`)
	const word = `{"type": "string", "title": "Old"}`
	tests := []struct{ name, schema, want string }{
		{"no schema", ``, ``},
		{"a small definition twice", `{"anyOf": ["@Word", "@Word"]}`, `{"anyOf": [` + word + `,` + word + `]}`},
		{"words beside a $ref", `{"$ref": "#/$defs/Word", "title": "New"}`, `{"type": "string", "title": "New"}`},
		{"a rule beside a $ref", `{"$ref": "#/$defs/Word", "const": "a"}`, `{"const": "a", "allOf": [` + word + `]}`},
		{"a recursion", `{"not": "@List"}`, `{"not": "@List", "$defs": {"List": {"items": "@List"}}}`},
		{"a large definition once", `"@Large"`, large},
		{
			"a large definition twice", `{"anyOf": ["@Large", "@Large"]}`,
			`{"anyOf": ["@Large", "@Large"], "$defs": {"Large": ` + large + `}}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			expectJSON(t, defs.Bundle(parse(test.schema), DefaultMaxBytes), test.want)
		})
	}
}

func TestBundlePastItsLimitIsLooser(t *testing.T) {
	defs := define(`{"Near": {"items": "@Far"}, "Far": {"enum": ["` + strings.Repeat("x", 1000) + `"]}}`)
	s := parse(`{"oneOf": ["@Near", {"const": 1}], "not": "@Near"}`)
	if defs.Fits(s, 1000) || !defs.Fits(s, 2000) {
		t.Error("the schema should fit in 2000 bytes, and not in 1000")
	}
	expectJSON(t, defs.Bundle(s, 1000), `{"anyOf": [{"items": {"type": "string"}}, {"const": 1}]}`)
}

func TestBundleBoundsNesting(t *testing.T) {
	defs := chain(2*longestInlining+2, `{"items": "@S%[2]d"}`)
	if got := defs.Bundle(Ref("S0"), DefaultMaxBytes).Get("$defs").Keys(); strings.Join(got, " ") != "S1 S18" {
		t.Errorf("kept %v under $defs", got)
	}
}

func TestRelocate(t *testing.T) {
	got := Relocate(parse(`{"items": "@A", "$defs": {"A": {"items": "@A"}}}`), "/x")
	expectJSON(t, got, `{"items": {"$ref": "#/x/$defs/A"}, "$defs": {"A": {"items": {"$ref": "#/x/$defs/A"}}}}`)
}

func TestWrap(t *testing.T) {
	wrapped := func(s string) string {
		return `{"type": "object", "properties": {"value": ` + s + `}, "required": ["value"]}`
	}
	const maybe = `{"type": ["object", "null"]}`
	tests := []struct{ name, schema, want, value, wantValue string }{
		{"anything", ``, `{"type": "object"}`, `1`, `{"value":1}`},
		{"an object", `{"properties": {}}`, `{"properties": {}, "type": "object"}`, `{"a":1}`, `{"a":1}`},
		{"a list", `{"items": {}}`, wrapped(`{"items": {}}`), `[]`, `{"value":[]}`},
		{
			"an object or null", maybe, `{"type": "object", "anyOf": [` + maybe + `,` + wrapped(maybe) + `]}`,
			`null`, `{"value":null}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			expectJSON(t, define(`{}`).Wrap(parse(test.schema)), test.want)
			if got := string(WrapValue([]byte(test.value))); got != test.wantValue {
				t.Errorf("the value became %s", got)
			}
		})
	}
}

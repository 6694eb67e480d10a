package nested_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/nested"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// parse reads JSON with single quotes, in which @A stands for a $ref to A.
func parse(text string) *tree.Node {
	replacer := strings.NewReplacer("@A", `{"$ref":"#/$defs/A"}`, "@B", `{"$ref":"#/$defs/B"}`, "'", `"`)
	return tree.MustParse(replacer.Replace(text))
}

const definitions = `{
	'A': {'properties': {'a': {}, 'next': @A, 'other': @B}},
	'B': {'anyOf': [{'properties': {'b': {}}}, {'items': @B}]}}`

// inputWith returns an input whose one argument, "m", has this schema.
func inputWith(s string) *nested.Input {
	return &nested.Input{Defs: schema.NewDefs(parse(definitions).Get), Root: parse("{'properties': {'m': " + s + "}}")}
}

func hide(in *nested.Input, path []string) error {
	_, err := in.Hide(path)
	return err
}

// supply supplies a value that fits anything but a string.
func supply(in *nested.Input, path []string) error {
	return in.Supply(path, func(s *tree.Node) bool { return s.Get("type").Str() != "string" })
}

func TestEdits(t *testing.T) {
	const ab = "'properties': {'a': {}, 'b': {}}"
	const b = "'properties': {'b': {}}"
	tests := []struct {
		name         string
		edit         func(*nested.Input, []string) error
		path, schema string
		want         string
		wantErr      error
	}{
		{name: "a definition is written out", edit: hide, path: "m.a", schema: "@A",
			want: "{'properties': {'next': @A, 'other': @B}}"},
		{name: "only as far as the path goes", edit: hide, path: "m.next.a", schema: "@A",
			want: "{'properties': {'a': {}, 'next': {'properties': {'next': @A, 'other': @B}}, 'other': @B}}"},
		{name: "a list that holds itself", edit: hide, path: "m.b", schema: "@B",
			want: "{'anyOf': [{'properties': {}}, {'items': @B}]}"},
		{name: "parts", edit: supply, path: "m.a", schema: "{'allOf': [{" + ab + "}, {'required': ['a', 'b']}]}",
			want: "{'allOf': [{" + b + "}, {'required': ['b']}]}"},
		{name: "branches may now overlap", edit: hide, path: "m.a", schema: "{'oneOf': [{" + ab + "}, {" + b + "}]}",
			want: "{'anyOf': [{" + b + "}, {" + b + "}]}"},
		{name: "a branch that needs it", edit: hide, path: "m.a",
			schema: "{" + ab + ", 'oneOf': [{'required': ['a']}, {'required': ['b']}]}",
			want:   "{" + b + ", 'anyOf': [{'required': ['b']}]}"},
		{name: "a branch that the value does not fit", edit: supply, path: "m.a",
			schema: "{'oneOf': [{'properties': {'a': {'type': 'string'}}}, {" + ab + "}]}",
			want:   "{'anyOf': [{" + b + "}]}"},
		{name: "what depends on it", edit: supply, path: "m.a",
			schema: "{" + ab + ", 'maxProperties': 2, 'dependentRequired': {'a': ['b'], 'b': ['a']}}",
			want:   "{" + b + ", 'maxProperties': 1, 'dependentRequired': {}, 'required': ['b']}"},
		{name: "nothing left", edit: hide, path: "m.a", schema: "{'properties': {'a': {}}}",
			want: "{'properties': {}, 'additionalProperties': false}"},
		{name: "a condition on another property", edit: supply, path: "m.a",
			schema: "{" + ab + ", 'not': {'required': ['b']}}",
			want:   "{" + b + ", 'not': {'required': ['b']}}"},

		{name: "required", edit: hide, path: "m.a", schema: "{" + ab + ", 'required': ['a']}",
			wantErr: nested.ErrRequired},
		{name: "only null is left", edit: hide, path: "m.a",
			schema: "{'anyOf': [{'required': ['a']}, {'type': 'null'}]}", wantErr: nested.ErrRequired},
		{name: "misfit", edit: supply, path: "m.a", schema: "{'properties': {'a': {'type': 'string'}}}",
			wantErr: nested.ErrMisfit},
		{name: "a condition on it", edit: supply, path: "m.a", schema: "{" + ab + ", 'if': {'required': ['a']}}",
			wantErr: nested.ErrCondition},
		{name: "a schema that depends on it", edit: supply, path: "m.a",
			schema:  "{" + ab + ", 'dependentSchemas': {'a': {}}}",
			wantErr: nested.ErrCondition},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			in := inputWith(test.schema)
			if err := test.edit(in, strings.Split(test.path, ".")); !errors.Is(err, test.wantErr) {
				t.Fatalf("got the error %v, want %v", err, test.wantErr)
			}
			in.Finish()
			want := test.want
			if test.wantErr != nil {
				want = test.schema
			}
			testkit.SameJSON(t, in.Root.At("properties", "m").String(), parse(want).String())
			testkit.SameJSON(t, in.Defs.Get("A").String(), parse(definitions).Get("A").String())
		})
	}
}

func TestAPathThatDoublesAtEachStepIsRefused(t *testing.T) {
	twice := parse("{'A': {'properties': {'x': {}}, " +
		"'anyOf': [{'properties': {'a': @A}}, {'items': {'properties': {'a': @A}}}]}}")
	in := &nested.Input{Defs: schema.NewDefs(twice.Get), Root: parse("@A")}
	path := append(slices.Repeat([]string{"a"}, 60), "x")
	if in.Find(path).Schema == nil {
		t.Error("the path was not found")
	}
	if err := hide(in, path); !errors.Is(err, nested.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestFind(t *testing.T) {
	tests := []struct{ name, schema, path, want string }{
		{"listed", "@A", "m.other.b", "{} 3  []"},
		{"missing", "@A", "m.c", "null 1 c [a next other]"},
		{"a key of a map", "{'additionalProperties': {'type': 'string'}}", "m.c", `{"type":"string"} 1  []`},
		{"open, with names of its own", "{'properties': {'a': {}}, 'additionalProperties': true}", "m.c",
			"null 1 c [a]"},
		{"forbidden", "{'properties': {'a': false}}", "m.a", "null 1 a [a]"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			place := inputWith(test.schema).Find(strings.Split(test.path, "."))
			got := fmt.Sprintf("%s %d %s %s", place.Schema, place.Listed, place.Missing, place.Known)
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestSearch(t *testing.T) {
	tests := []struct{ name, schema, wanted, want string }{
		{"through definitions", "@A", "B", "m.other.b"},
		{"in a map", "{'additionalProperties': @A}", "a", "m.*.a"},
		{"not in a test", "{'not': @A}", "a", ""},
		{"nowhere in a recursion", "@A", "c", ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			search := nested.NewSearch(test.wanted)
			// The second run relies on what the first has learnt.
			for range 2 {
				if got := strings.Join(search.In(inputWith(test.schema)), "."); got != test.want {
					t.Errorf("got %q, want %q", got, test.want)
				}
			}
		})
	}
}

package schema

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/json/tree"
)

func TestAlternatives(t *testing.T) {
	defs := define(`{"Either": {"anyOf": [{"const": 1}, {"const": 2}]}}`)
	tests := []struct{ name, schema, want string }{
		{name: "no union", schema: `{"type": "string"}`, want: `[{"type": "string"}]`},
		{
			name:   "nested unions, without null",
			schema: `{"oneOf": ["@Either", {"type": "null"}, {"const": 3}]}`,
			want:   `[{"const": 1}, {"const": 2}, {"const": 3}]`,
		},
		{
			name:   "what stands beside the branches",
			schema: `{"required": ["a"], "oneOf": [{"required": ["b"]}, {"required": ["c"]}]}`,
			want:   `[{"required": ["a", "b"]}, {"required": ["a", "c"]}]`,
		},
		{
			name:   "both kinds of union",
			schema: `{"oneOf": [{"minimum": 1}], "anyOf": [{"const": 1}, {"const": 2}]}`,
			want:   `[{"minimum": 1, "const": 1}, {"minimum": 1, "const": 2}]`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			expectJSON(t, tree.NewArray(defs.Alternatives(parse(test.schema))...), test.want)
		})
	}
}

func TestAlternativesAreBounded(t *testing.T) {
	doubling := chain(40, `{"anyOf": ["@S%[2]d", "@S%[2]d"]}`)
	if got := len(doubling.Alternatives(Ref("S0"))); got != mostAlternatives {
		t.Errorf("got %d alternatives", got)
	}
}

func TestDiscriminator(t *testing.T) {
	var constants strings.Builder
	for i := range 2 * longestScan {
		fmt.Fprintf(&constants, `"same%d": {"const": "x"},`, i)
	}
	defs := define(`{"Dog": {"enum": ["dog", "pup"]}}`)
	tests := []struct {
		name, first, second string
		key                 string
		values              [][]string
	}{
		{
			name:  "a const and an enum",
			first: `"id": {}, "kind": {"const": "cat"}`, second: `"kind": "@Dog"`,
			key: "kind", values: [][]string{{"cat"}, {"dog", "pup"}},
		},
		{
			name:  "after many that do not serve",
			first: constants.String() + `"kind": {"const": "cat"}`, second: constants.String() + `"kind": "@Dog"`,
			key: "kind", values: [][]string{{"cat"}, {"dog", "pup"}},
		},
		{name: "a shared value", first: `"kind": {"const": "dog"}`, second: `"kind": "@Dog"`},
		{name: "numbers", first: `"kind": {"const": 1}`, second: `"kind": {"const": 2}`},
		{name: "missing from a branch", first: `"kind": {"const": "cat"}`, second: `"other": "@Dog"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			branches := parse(`[{"properties": {` + test.first + `}}, {"properties": {` + test.second + `}}]`)
			key, values := defs.Discriminator(branches.Items)
			if key != test.key || !reflect.DeepEqual(values, test.values) {
				t.Errorf("got %q with %v", key, values)
			}
		})
	}
}

func TestPart(t *testing.T) {
	const (
		object = `{"properties": {"a": "@A", "never": false}, "additionalProperties": "@Rest"}`
		tuple  = `{"prefixItems": ["@A"], "items": "@Rest"}`
	)
	tests := []struct {
		name, schema string
		container    tree.Kind
		key, want    string
	}{
		{"a property", object, tree.Object, "a", `"@A"`},
		{"a further property", object, tree.Object, "b", `"@Rest"`},
		{"a forbidden property", object, tree.Object, "never", ``},
		{"beside patterns", `{"patternProperties": {}, "additionalProperties": "@Rest"}`, tree.Object, "b", ``},
		{"an item of a tuple", tuple, tree.Array, "0", `"@A"`},
		{"a further item", tuple, tree.Array, "1", `"@Rest"`},
		{"any item", tuple, tree.Array, "", `"@Rest"`},
		{"in two branches", `{"oneOf": [{"items": "@A"}, {"items": "@B"}]}`, tree.Array, "", `{"anyOf": ["@A", "@B"]}`},
		{"beside branches", `{"items": "@A", "oneOf": [{"minItems": 1}, {"maxItems": 0}]}`, tree.Array, "", `"@A"`},
		{"no schema", ``, tree.Object, "a", ``},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			defs, s := define(`{}`), parse(test.schema)
			expectJSON(t, defs.Part(s, test.container, test.key), test.want)
			expectJSON(t, defs.PartsOf(s).Get(test.container, test.key), test.want)
		})
	}
}

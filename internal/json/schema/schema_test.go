package schema

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/json/tree"
)

// parse reads JSON in which "@A" is short for a reference to the definition A. It reads "" as no value.
func parse(text string) *tree.Node {
	if text == "" {
		return nil
	}
	return expandRefs(tree.MustParse(text))
}

func expandRefs(n *tree.Node) *tree.Node {
	if name, isRef := strings.CutPrefix(n.Text, "@"); isRef {
		return Ref(name)
	}
	return n.Map(func(_ string, child *tree.Node) *tree.Node { return expandRefs(child) })
}

// define returns the definitions that are the members of an object.
func define(text string) *Defs { return NewDefs(parse(text).Get) }

// expectJSON compares a value with what parse gives, the order of members included.
func expectJSON(t *testing.T, got *tree.Node, want string) {
	t.Helper()
	wanted := parse(want)
	if (got == nil) != (wanted == nil) || got.String() != wanted.String() {
		t.Errorf("got  %s\nwant %s", got, wanted)
	}
}

func TestOnlyAnnotates(t *testing.T) {
	tests := []struct {
		name, schema string
		besides      []string
		want         bool
	}{
		{name: "no schema", want: true},
		{name: "true", schema: `true`, want: true},
		{name: "false", schema: `false`},
		{name: "words", schema: `{"title": "T", "default": 1, "readOnly": true}`, want: true},
		{name: "a constraint", schema: `{"title": "T", "minimum": 1}`},
		{name: "a constraint that is excused", schema: `{"minimum": 1}`, besides: []string{"minimum"}, want: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := OnlyAnnotates(parse(test.schema), test.besides...); got != test.want {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestOpenAndClosed(t *testing.T) {
	tests := []struct {
		name, schema string
		open, closed bool
	}{
		{name: "silent", schema: `{"properties": {}}`},
		{name: "no additional", schema: `{"additionalProperties": false}`, closed: true},
		{name: "no unevaluated", schema: `{"unevaluatedProperties": false}`, closed: true},
		{name: "a map", schema: `{"additionalProperties": {"type": "string"}}`, open: true},
		{
			name:   "only patterns",
			schema: `{"patternProperties": {}, "additionalProperties": false}`,
			open:   true, closed: true,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := parse(test.schema)
			if IsOpen(s) != test.open || IsClosed(s) != test.closed {
				t.Errorf("open is %v and closed is %v", IsOpen(s), IsClosed(s))
			}
		})
	}
}

func TestWalkingTellsSchemasFromData(t *testing.T) {
	s := parse(`{"items": "@A", "anyOf": ["@B", {"not": "@A"}], "properties": {"enum": "@C"}, "enum": ["@D"]}`)
	if got, want := Refs(s), []string{"A", "B", "A", "C"}; !slices.Equal(got, want) {
		t.Errorf("the refs are %v, want %v", got, want)
	}
	var visited []string
	Each(s, func(keyword, key string, _ *tree.Node) { visited = append(visited, keyword+"/"+key) })
	if want := []string{"items/", "anyOf/", "anyOf/", "properties/enum"}; !slices.Equal(visited, want) {
		t.Errorf("visited %v, want %v", visited, want)
	}
}

func TestRewriteCopiesOnlyWhatChanges(t *testing.T) {
	const text = `{"items": {"title": "T"}, "not": {"type": "null"}, "default": {"title": "T"}}`
	s := parse(text)
	got := Rewrite(s, func(sub *tree.Node) *tree.Node { return sub.Without("title") })
	expectJSON(t, got, `{"items": {}, "not": {"type": "null"}, "default": {"title": "T"}}`)
	expectJSON(t, s, text)
	if got.Get("not") != s.Get("not") {
		t.Error("an unchanged subschema was copied")
	}
}

func TestClosureAndAttach(t *testing.T) {
	defs := define(`{"A": {"items": "@C"}, "B": {"items": "@A"}, "C": {"items": "@C"}, "Unused": {}}`)
	if got, want := defs.Closure(Ref("A"), nil, Ref("B")), []string{"A", "B", "C"}; !slices.Equal(got, want) {
		t.Errorf("the closure is %v, want %v", got, want)
	}
	attached := defs.Attach(Ref("A"))
	expectJSON(t, attached, `{"$ref": "#/$defs/A", "$defs": {"A": {"items": "@C"}, "C": {"items": "@C"}}}`)
	expectJSON(t, DefsOf(attached).Get("C"), `{"items": "@C"}`)
	expectJSON(t, defs.Attach(OfType("string")), `{"type": "string"}`)
}

func TestADefinitionMayBeAddedLater(t *testing.T) {
	known := tree.NewObject()
	defs := NewDefs(known.Get)
	expectJSON(t, defs.Flatten(Ref("A")), `{}`)
	known.Add("A", OfType("string"))
	expectJSON(t, defs.Flatten(Ref("A")), `{"type": "string"}`)
}

func TestSummary(t *testing.T) {
	defs := define(`{"Issue": {"properties": {"id": {}, "state": {}}}}`)
	tests := []struct{ name, schema, want string }{
		{name: "an object", schema: `"@Issue"`, want: "an object with id, state"},
		{name: "a list", schema: `{"items": "@Issue"}`, want: "a list of objects with id, state"},
		{name: "scalars", schema: `{"type": ["integer", "null"]}`, want: "an integer or null"},
		{name: "anything", schema: `{}`, want: "any JSON value"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := defs.Summary(parse(test.schema)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

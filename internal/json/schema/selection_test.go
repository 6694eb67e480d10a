package schema

import (
	"strings"
	"testing"
)

func TestSelectionOfAValue(t *testing.T) {
	const value = `{"id": 1, "a.b": 2, "items": [{"x": 1, "y": 2}, [{"x": 3}], null]}`
	tests := []struct{ name, paths, want string }{
		{"nothing selects everything", ``, value},
		{"in the value's order", `/a.b id`, `{"id": 1, "a.b": 2}`},
		{"through arrays", `items.y`, `{"items": [{"y": 2}, [{}], null]}`},
		{"in the manner of jq", `.items[].y`, `{"items": [{"y": 2}, [{}], null]}`},
		{"the whole before a part", `items items.y`, `{"items": [{"x": 1, "y": 2}, [{"x": 3}], null]}`},
		{"the whole after a part", `items.y items`, `{"items": [{"x": 1, "y": 2}, [{"x": 3}], null]}`},
		{"a member that is absent", `other`, `{}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			expectJSON(t, Select(strings.Fields(test.paths)).Apply(parse(value)), test.want)
		})
	}
}

func TestNarrow(t *testing.T) {
	defs := define(`{"User": {"description": "D", "required": ["id"], "properties": {"id": "@ID", "name": "@Name"}}}`)
	const user = `{"type": "object", "description": "D", "properties": {"id": "@ID"}}`
	tests := []struct{ name, schema, paths, want string }{
		{"no selection", `"@User"`, ``, `"@User"`},
		{"no schema", ``, `id`, ``},
		{"a property", `"@User"`, `id`, user},
		{"through an array", `{"items": "@User"}`, `id`, `{"type": "array", "items": ` + user + `}`},
		{
			"a property of two branches", `{"oneOf": ["@User", {"properties": {"id": "@Other"}}]}`, `id`,
			`{"type": "object", "properties": {"id": {"anyOf": ["@ID", "@Other"]}}}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			expectJSON(t, defs.Narrow(parse(test.schema), Select(strings.Fields(test.paths))), test.want)
		})
	}
}

func TestAnArrayOfItselfEnds(t *testing.T) {
	defs := define(`{"List": {"items": "@List"}}`)
	narrowed := defs.Narrow(Ref("List"), Select([]string{"id"}))
	if got := strings.Count(narrowed.String(), "items"); got != deepestArrays {
		t.Errorf("narrowed to %s", narrowed)
	}
	if got := Branches(defs.ThroughArrays(Ref("List"))); len(got) != deepestArrays {
		t.Errorf("met %v", got)
	}
}

func TestThroughArrays(t *testing.T) {
	defs := define(`{}`)
	expectJSON(t, defs.ThroughArrays(parse(`{"items": "@A"}`)), `{"anyOf": [{"items": "@A"}, "@A"]}`)
	expectJSON(t, defs.ThroughArrays(nil), ``)
}

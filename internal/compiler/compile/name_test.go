package compile_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/lock"
)

// reread returns a section as the next run would read it from the lock.
func reread(t *testing.T, section *lock.Section) *lock.Section {
	t.Helper()
	locked, err := lock.Parse("lock", lock.Lock{"test": section}.Encode())
	if err != nil {
		t.Fatal(err)
	}
	return locked["test"]
}

// allNames returns each tool's name, id and Go name.
func allNames(result *compile.Result) string {
	var tools []string
	for _, t := range result.Bindings.Tools {
		tools = append(tools, fmt.Sprint(t.Name, " ", t.ID, " ", t.GoName))
	}
	return strings.Join(tools, ", ")
}

func TestNamesOverSeveralRuns(t *testing.T) {
	type step struct{ paths, keys, want string }
	const one = "/a: {get: {operationId: getItem}}"
	tests := map[string][]step{
		"a gone name is not given again": {
			{paths: "/users: {get: {}}", want: "list_users list-users ListUsers"},
			{paths: "/users: {get: {operationId: named}}", want: "list_users list-users ListUsers"},
			{
				paths: "/people: {get: {operationId: listUsers}}",
				want:  "list_users_people list-users-people ListUsersPeople",
			},
			{paths: "/back: {get: {operationId: named}}", want: "list_users list-users ListUsers"},
		},
		"an operation loses its operationId": {
			{paths: one, want: "get_item get-item GetItem"},
			{paths: "/a: {get: {}}", want: "get_item get-item GetItem"},
		},
		"a repeated operationId is told by its route": {
			{paths: "/a: {get: {operationId: x}}, /b: {get: {operationId: x}}", want: "x x X, x_b x-b XB"},
			{paths: "/c: {get: {operationId: x}}, /a: {get: {operationId: x}}", want: "x_b x-b XB, x x X"},
		},
		"a tool is renamed and renamed back": {
			{paths: one, want: "get_item get-item GetItem"},
			{paths: one, keys: "tools: {get_item: {name: fetch}}", want: "fetch fetch Fetch"},
			{paths: one, want: "get_item get-item GetItem"},
		},
		"a new spelling keeps the id and the Go name": {
			{paths: one, want: "get_item get-item GetItem"},
			{paths: one, keys: "tools: {get_item: {name: getItem}}", want: "getItem get-item GetItem"},
		},
		"a method cannot be one of the client's": {
			{paths: "/a: {get: {operationId: tools}}", want: "tools tools Tools2"},
		},
	}
	for name, steps := range tests {
		t.Run(name, func(t *testing.T) {
			section := &lock.Section{}
			for i, step := range steps {
				result := run{source: paths(step.paths), keys: step.keys, section: section}.mustCompile(t)
				if got := allNames(result); got != step.want {
					t.Fatalf("run %d: got %s, want %s", i+1, got, step.want)
				}
				section = reread(t, section)
			}
		})
	}
}

func TestANameThatTheConfigGivesIsNeverAltered(t *testing.T) {
	source := paths("/a: {get: {operationId: a}}, /b: {get: {operationId: b}}")
	tests := []struct{ name, keys, want string }{
		{"in use", "tools: {a: {name: b}}", `another tool is called "b" too`},
		{"held by the lock", "tools: {a: {name: old}}", `toolc.lock keeps the name "old" for another operation`},
		{"too long", "prefix: x_, tools: {a: {name: " + strings.Repeat("n", 63) + "}}", "the name has 65 characters"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			section := &lock.Section{}
			run{source: paths("/old: {get: {operationId: old}}"), section: section}.mustCompile(t)
			run{source: source, keys: test.keys, section: section}.mustFail(t, test.want)
		})
	}
}

func TestStatedIDsAndTheirMirrors(t *testing.T) {
	const source = `{catalog: 1, mirrors: {to-a: one, to-b: two}, tools: [
  {name: a, id: one, description: First.}, {name: b, id: two, description: Second.}]}`
	tests := []struct{ name, keys, want, wantA, wantB string }{
		{"kept", "", "a one A, b two B", "one", "two"},
		{"renamed", "tools: {a: {name: c}}", "c c C, b two B", "c", "two"},
		{"swapped", "tools: {a: {name: two}, b: {name: one}}", "two two Two, one one One", "two", "one"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result := run{source: source, keys: test.keys}.mustCompile(t)
			mirrors := map[string]string{"to-a": test.wantA, "to-b": test.wantB}
			if allNames(result) != test.want || !maps.Equal(result.Catalog.Mirrors, mirrors) {
				t.Errorf("got %s and %v", allNames(result), result.Catalog.Mirrors)
			}
		})
	}
}

func TestUpdatedAtMovesOnlyWithAChange(t *testing.T) {
	source := paths(`
  /a: {get: {operationId: a, responses: {200: {content: {application/json: {schema: {$ref: '#/$defs/A'}}}}}}},
  /b: {get: {operationId: b}}`) + `
$defs:
  A: {items: {$ref: '#/$defs/B'}}
  B: {maxItems: 1, items: {$ref: '#/$defs/A'}}
  Unused: {type: string}`
	const first, justAfter = "1970-01-01T00:00:10.000Z", "1970-01-01T00:00:10.001Z"
	behind := compile.Env{Now: time.Unix(5, 0)}
	tests := []struct {
		name, old, new string
		env            compile.Env
		want           string
	}{
		{"a definition in a cycle", "maxItems: 1", "maxItems: 2", behind, justAfter},
		{"a tool gone", "/b: {get: {operationId: b}}", "", behind, justAfter},
		{"a description", "operationId: b", "operationId: b, summary: New", behind, justAfter},
		{"an unused definition", "type: string", "type: integer", behind, first},
		{"the spec's version", "version: '1'", "version: '2'", behind, first},
		{"a later clock", "maxItems: 1", "maxItems: 2", compile.Env{Now: time.Unix(20, 0)}, "1970-01-01T00:00:20.000Z"},
		{"a pinned clock", "maxItems: 1", "maxItems: 2", compile.Env{Now: time.Unix(10, 0), Pinned: true}, first},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			section := &lock.Section{}
			run{source: source, section: section, env: compile.Env{Now: time.Unix(10, 0)}}.mustCompile(t)
			edited := strings.Replace(source, test.old, test.new, 1)
			next := run{source: edited, section: reread(t, section), env: test.env}
			if got := next.mustCompile(t).Catalog.UpdatedAt; got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

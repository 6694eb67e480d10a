package contract_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/registry/contract"
)

// goodList returns a list whose first tool has its schemas as $refs, and whose second has them in place.
func goodList(t *testing.T) *tree.Node {
	c := testkit.Catalog(t, `catalog: 1
tools:
  - {name: one, description: One.}
  - {name: two, description: Two., input: {properties: {n: {type: integer}}}, examples: [{input: {n: 1}}]}
`)
	list := contract.List(c.Tools, contract.DefaultBase, c.UpdatedAt)
	list.Get("tools").Items[1] = contract.Embedded(c.Tools[1], contract.DefaultBase)
	return list
}

func hasFault(faults []validate.Fault, path, message string) bool {
	return slices.ContainsFunc(faults, func(f validate.Fault) bool {
		return f.Path == path && strings.Contains(f.Message, message)
	})
}

func TestFurtherRules(t *testing.T) {
	list := goodList(t).String()
	tests := []struct{ path, old, new, message string }{
		{path: "/count", old: `"count":2,`, new: `"count":3,`, message: "must be 2, the number of tools, got 3"},
		{path: "/families/0/count", old: `"count":2}`, new: `"count":1}`, message: "tools in the family, got 1"},
		{path: "/families/1/id", old: `"count":2}`, new: `"count":2},{"id":"test"}`, message: "repeats"},
		{path: "/families", old: `"family":"test"`, new: `"family":"other"`, message: `the family "other"`},
		{path: "/tools/1/id", old: `"id":"two"`, new: `"id":"one"`, message: "repeats the id of /tools/0"},
		{path: "/tools/0/run/path", old: "one/run", new: "two/run", message: "own id"},
		{path: "/tools/0/input/$ref", old: "one/schema", new: "two/schema", message: "own id"},
		{path: "/tools/0/output/schema/$ref", old: "$defs/output", new: "$defs/input", message: "own id"},
		{path: "/tools/0/files/min", old: `"files":null`, new: `"files":{"min":2,"max":1}`, message: "files.max"},
		{path: "/tools/1/input", old: `"integer"`, new: `"whole"`, message: "not a schema that compiles"},
		{path: "/tools/1/examples/0/input/n", old: `{"n":1}`, new: `{"n":"1"}`, message: "must be an integer"},
		{path: "/updated_at", old: "1970-01-01T", new: "then ", message: "date-time"},
		{path: "/tools/0/cost", old: `"cost":1`, new: `"cost":1e9999999`, message: "out of range"},
	}
	for _, test := range tests {
		t.Run(test.path, func(t *testing.T) {
			faults := contract.CheckList(tree.MustParse(strings.Replace(list, test.old, test.new, 1)))
			if !hasFault(faults, test.path, test.message) {
				t.Errorf("got %v, want %s", faults, test.message)
			}
		})
	}
}

func TestCheckFile(t *testing.T) {
	good := string(goodList(t).Pretty())
	if faults := contract.CheckFile([]byte("\ufeff" + good)); faults != nil {
		t.Fatal(faults)
	}
	tests := []struct{ name, file, message string }{
		{name: "not JSON", file: good[:1], message: "is not valid JSON"},
		{name: "too deep", file: strings.Repeat("[", 300), message: "more than 256 levels"},
		{name: "not an object", file: "[]", message: "must be an object"},
		{name: "repeated key", file: `{"tools": [],` + good[1:], message: `"tools" is repeated at line 2, column 3`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if faults := contract.CheckFile([]byte(test.file)); !hasFault(faults, "", test.message) {
				t.Errorf("got %v, want %s", faults, test.message)
			}
		})
	}
}

func TestCheckTool(t *testing.T) {
	tool := goodList(t).At("tools", "0")
	if faults := contract.CheckTool(tool); faults != nil {
		t.Fatal(faults)
	}
	faults := contract.CheckTool(tool.With("id", tree.NewString("Other")))
	if !hasFault(faults, "/id", "") || !hasFault(faults, "/run/path", "own id") {
		t.Errorf("got %v, want a fault of the schema and one of the further rules", faults)
	}
}

func TestValidatorIsThatOfTheNamedSchema(t *testing.T) {
	request := tree.MustParse(`{"input": {}}`)
	if faults := contract.Validator("run-request").Check(request); faults != nil {
		t.Errorf("as a request: %v", faults)
	}
	if contract.Validator("problem").Check(request) == nil {
		t.Error("a request passed for a problem")
	}
}

func FuzzCheckFileWordsEveryFault(f *testing.F) {
	f.Add([]byte(`{"tools":[1,{"input":{"type":1},"examples":[2],"files":{"min":"a"}}],"families":[3,3],"count":1.5}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, fault := range contract.CheckFile(data) {
			if fault.Message == "" {
				t.Fatalf("the fault at %q has no message", fault.Path)
			}
		}
	})
}

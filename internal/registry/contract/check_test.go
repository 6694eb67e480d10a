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

func TestFurtherRules(t *testing.T) {
	c := testkit.Catalog(t, `{catalog: 1, tools: [{name: one, description: One.},
		{name: two, description: Two., input: {properties: {n: {type: integer}}}, examples: [{input: {n: 1}}]}]}`)
	list := contract.List(c.Tools, contract.DefaultBase, c.UpdatedAt)
	list.Get("tools").Items[1] = contract.Embedded(c.Tools[1], contract.DefaultBase)
	if faults := contract.CheckFile(append([]byte("\ufeff"), list.Pretty()...)); faults != nil {
		t.Fatal(faults)
	}
	for path, edit := range map[string][2]string{
		"/count": {`"count":2,`, `"count":3,`}, "/families/0/count": {`"count":2}`, `"count":1}`}, "/families": {`"family":"test"`, `"family":"other"`},
		"/tools/1/id": {`"id":"two"`, `"id":"one"`}, "/tools/0/run/path": {"one/run", "two/run"}, "/tools/0/input/$ref": {"one/schema", "two/schema"},
		"/tools/1/examples/0/input/n": {`{"n":1}`, `{"n":"1"}`}, "/updated_at": {"1970-01-01T", "then "}, "/tools/0/cost": {`"cost":1`, `"cost":1e9999999`},
	} {
		faults := contract.CheckList(tree.MustParse(strings.Replace(list.String(), edit[0], edit[1], 1)))
		if !slices.ContainsFunc(faults, func(f validate.Fault) bool { return f.Path == path }) {
			t.Errorf("%s: got %v", path, faults)
		}
	}
}

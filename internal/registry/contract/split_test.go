package contract

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/toolc/toolc/internal/json/tree"
)

// The split is sound only for these keywords, so a schema with others must fail here.
func TestSchemaCanBeSplit(t *testing.T) {
	tool := readSchema("tool.v1.json")
	t.Run("the rest looks at one member at a time", func(t *testing.T) {
		rest := tool.Without(ruleKeywords...).Without("$schema", "$id", "title", "type", "properties")
		if want := `{"additionalProperties":false}`; rest.String() != want {
			t.Errorf("got %s, want %s", rest, want)
		}
	})
	t.Run("the rules only compare strings with their own", func(t *testing.T) {
		var check func(rule *tree.Node)
		check = func(rule *tree.Node) {
			others := rule.Without("if", "then", "properties", "type", "required", "const", "enum")
			if len(others.Members) > 0 {
				t.Errorf("a rule uses %v", others.Keys())
			}
			for _, keyword := range []string{"if", "then"} {
				if rule.Has(keyword) {
					check(rule.Get(keyword))
				}
			}
			for _, property := range rule.Get("properties").Entries() {
				check(property.Value)
			}
		}
		for _, rule := range tool.Get("allOf").List() {
			check(rule)
		}
	})
}

func TestSplitSchemaAgreesWithTheWhole(t *testing.T) {
	tool := tree.MustParse(`{"id": "a", "family": "ab", "name": "A", "summary": "A.", "status": "stable",
		"execution": "sync", "api": true, "run": {"method": "POST", "path": "/api/v1/tools/a/run", "job": null},
		"input": {"type": "object"}, "files": null, "output": {"kind": "text"}, "limits": {"timeoutMs": 1},
		"auth": {"anonymous": true, "capability": "tools.tool.run"}, "quotaClass": "tools-a", "cost": 1,
		"egress": false, "hosts": [], "docs": "https://localhost"}`)
	values := tree.MustParse(`[true, false, null, 0, 2, "", "b", "bc", "job", "client", "file", "json", "beta",
		"unavailable", "tools.net.probe", {}, []]`).Items
	values = append(values, nil)
	random := rand.New(rand.NewPCG(1, 2))
	var change func(object *tree.Node) *tree.Node
	change = func(object *tree.Node) *tree.Node {
		m := object.Members[random.IntN(len(object.Members))]
		if len(m.Value.Members) > 0 && random.IntN(4) > 0 {
			return object.With(m.Key, change(m.Value))
		}
		return object.With(m.Key, values[random.IntN(len(values))])
	}

	var verdicts []bool
	for range 1000 {
		// The changed descriptor comes after one that fits, from which it must not inherit a verdict.
		list := tree.MustParse(`{"count": 2, "updated_at": "2026-01-01T00:00:00Z"}`).
			Add("tools", tree.NewArray(tool, change(tool)))
		got := splitSchema().fitsMembers(list) && splitSchema().fitsRules(list)
		faults := listValidator().Check(list)
		if got != (len(faults) == 0) {
			t.Fatalf("got %t for %s, whose faults are %v", got, list, faults)
		}
		verdicts = append(verdicts, got)
	}
	if !slices.Contains(verdicts, true) || !slices.Contains(verdicts, false) {
		t.Error("every list got the same verdict")
	}
}

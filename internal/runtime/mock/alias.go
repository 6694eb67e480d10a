package mock

import (
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// withShortcuts returns definitions in which an alias refers straight to the
// end of its chain: given A → B → C → D, each of A, B and C refers to D. They
// allow the same values, and a check, whose cost is quadratic in the number of
// definitions that it reaches, is spared the chain. Annotations may be lost,
// and the result is not safe for concurrent use.
func withShortcuts(defs *schema.Defs) *schema.Defs {
	s := shortcuts{defs: defs, known: map[string]*tree.Node{}}
	return schema.NewDefs(s.definition)
}

type shortcuts struct {
	defs  *schema.Defs
	known map[string]*tree.Node
}

func (s shortcuts) definition(name string) *tree.Node {
	if known, ok := s.known[name]; ok {
		return known
	}
	own := s.defs.Get(name)
	// Storing it first ends a cycle, which a damaged manifest could hold.
	s.known[name] = own
	if !isAlias(own) {
		return own
	}
	target := s.definition(schema.RefName(own))
	if !isAlias(target) {
		return own
	}
	s.known[name] = target
	return target
}

func isAlias(s *tree.Node) bool { return s.Has("$ref") && schema.OnlyAnnotates(s, "$ref") }

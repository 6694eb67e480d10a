package mock

import (
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// withShortcuts returns definitions in which an alias refers straight to the
// end of its chain: given A → B → C → D, each of A, B and C refers to D. A
// chain is then followed once, and not by every use of it and every check.
// The result is not safe for concurrent use.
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
	// The nearer annotations win, as they do when a schema is flattened.
	shortcut := target.Copy()
	for _, annotation := range own.Without("$ref").Members {
		shortcut.Set(annotation.Key, annotation.Value)
	}
	s.known[name] = shortcut
	return shortcut
}

func isAlias(s *tree.Node) bool { return s.Has("$ref") && schema.OnlyAnnotates(s, "$ref") }

package schema

import (
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/prose"
)

// Summary describes a schema in a few words: "a list of objects with id, state".
func (d *Defs) Summary(s *tree.Node) string {
	const mostNames = 8
	flat := d.Flatten(s)
	noun := "an object"
	if items := flat.Get("items"); items != nil {
		flat = d.Flatten(items)
		noun = "a list of objects"
	}
	if names := flat.Get("properties").Keys(); len(names) > 0 {
		return prose.Line(noun + " with " + phrase.List(names, mostNames))
	}
	if types := d.Types(s); types != AnyType && types != 0 {
		return types.Phrase()
	}
	return "any JSON value"
}

package schema

import (
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/prose"
)

// Summary describes a schema in a few words: "a list of objects with id, state".
func (d *Defs) Summary(s *tree.Node) string {
	flat, noun := d.Flatten(s), "an object"
	if items := flat.Get("items"); items != nil {
		flat, noun = d.Flatten(items), "a list of objects"
	}
	if names := flat.Get("properties").Keys(); len(names) > 0 {
		return prose.Line(noun + " with " + phrase.List(names, 8))
	}
	if types := d.Types(s); types != AnyType && types != 0 {
		return types.Phrase()
	}
	return "any JSON value"
}

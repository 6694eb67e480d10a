package prose

import (
	"github.com/toolc/toolc/internal/schema"
	"github.com/toolc/toolc/internal/suggest"
	"github.com/toolc/toolc/internal/tree"
)

// Shape describes a schema in a few words: "a list of objects with id, state".
func Shape(defs *schema.Defs, s *tree.Node) string {
	flat, noun := defs.Flatten(s), "an object"
	if items := flat.Get("items"); items != nil {
		flat, noun = defs.Flatten(items), "a list of objects"
	}
	if names := flat.Get("properties").Keys(); len(names) > 0 {
		return Line(noun + " with " + suggest.List(names, 8))
	}
	if types := defs.Types(s); types != schema.AnyType && types != 0 {
		return types.Phrase()
	}
	return "any JSON value"
}

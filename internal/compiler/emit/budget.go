package emit

import (
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// Where the branches or parts of an object give one property several schemas,
// merging makes a new schema of them. If those lead back to the object, there is
// no end to the new schemas. A type that passes one of these limits stays JSON.
const (
	// deepestInline is how far types may nest within one definition.
	deepestInline = 48
	// mostComposites is how many structs, unions and collections one definition
	// or tool may have before it gets no more for merged schemas. In the corpus
	// of real specs, no merged one comes later than the sixtieth.
	mostComposites = 256
)

// effort is what the typer has spent on the innermost definition, or on the tool if it is inside none.
type effort struct {
	// depth counts the schemas being resolved.
	depth int
	// composites counts the structs, unions and collections that have been made.
	composites int
}

// canAfford reports whether a schema may have a composite type, and counts it. One that the source states always may.
func (t *typer) canAfford(s *tree.Node) bool {
	t.spent.composites++
	return t.spent.composites <= mostComposites || t.stated()[s]
}

// statedSchemas returns every schema that stands in a catalog, as opposed to those that merging makes.
func statedSchemas(c *model.Catalog) map[*tree.Node]bool {
	var roots []*tree.Node
	for _, tool := range c.Tools {
		roots = append(roots, tool.Schemas()...)
	}
	for _, name := range c.Defs.Closure(roots...) {
		roots = append(roots, c.Defs.Get(name))
	}
	stated := map[*tree.Node]bool{}
	for _, root := range roots {
		schema.Walk(root, func(s *tree.Node) { stated[s] = true })
	}
	return stated
}

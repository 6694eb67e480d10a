package diff

import (
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/nested"
	"github.com/toolc/toolc/internal/json/tree"
)

// compareNested reports the nested places that a caller may no longer set, or now
// may. One that a schema lists shows there, as an argument that was removed or added.
func (c *comparer) compareNested(old, now *model.Tool) {
	for _, place := range unlistedIn(old, now.Nested) {
		c.add(Breaking, pointerTo(place), "a caller may no longer set this")
	}
	for _, place := range unlistedIn(now, old.Nested) {
		c.add(Safe, pointerTo(place), "a caller may now set this")
	}
}

// unlistedIn returns those of the places at which a tool takes a value that its schema does not list.
func unlistedIn(t *model.Tool, places []model.Nested) []model.Nested {
	input := &nested.Input{Defs: t.Catalog.Defs, Root: t.Input}
	return slices.DeleteFunc(slices.Clone(places), func(place model.Nested) bool {
		path := place.Names()
		// An input that takes any property keeps out its hidden arguments in this way.
		isForbidden := len(path) == 1 && t.Input.Has("propertyNames")
		return isForbidden || t.Refuses(path) || !input.TakesUnlisted(path)
	})
}

func pointerTo(place model.Nested) string { return "/input" + tree.Pointer(place.Names()...) }

func pointerToSupplied(t *model.Tool, name string) string {
	return "/input" + tree.Pointer(pathToSupplied(t, name)...)
}

// pathToSupplied returns the place of a fixed or bound argument.
func pathToSupplied(t *model.Tool, name string) []string {
	for _, place := range t.Nested {
		if place.Supplied == name {
			return place.Names()
		}
	}
	return []string{name}
}

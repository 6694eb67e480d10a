package validate

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// A flatObject is a schema that only lists properties and requires some. Most calls give such
// a schema a few scalars, which cost less to check than to convert for the library.
type flatObject struct {
	// scalars has the properties that ask for no more than a type, or one of a few values.
	scalars  map[string]flatScalar
	required []string
}

type flatScalar struct {
	types schema.TypeSet
	// enum is nil if any value of those types will do.
	enum *tree.Node
}

// flatObjectOf returns nil for a schema that asks for more.
func flatObjectOf(s *tree.Node) *flatObject {
	isFlat := hasOnly(s, "type", "properties", "required", "additionalProperties", "$defs")
	if !isFlat || !schema.Declared(s.Get("type")).Has(schema.Object) {
		return nil
	}
	flat := &flatObject{scalars: map[string]flatScalar{}, required: s.Get("required").Strings()}
	for _, property := range s.Get("properties").Entries() {
		// The formats of a catalog are not checked.
		if rules := property.Value; hasOnly(rules, "type", "enum", "format", "deprecated") {
			flat.scalars[property.Key] = flatScalar{types: schema.Declared(rules.Get("type")), enum: rules.Get("enum")}
		}
	}
	return flat
}

// hasOnly reports whether s is an object with no other keywords than these.
func hasOnly(s *tree.Node, keywords ...string) bool {
	isOther := func(m tree.Member) bool { return !slices.Contains(keywords, m.Key) }
	return s.Is(tree.Object) && !slices.ContainsFunc(s.Members, isOther)
}

// surelyFits is true only for a value that fits. The library judges, and words, everything else.
func (f *flatObject) surelyFits(value *tree.Node) bool {
	if f == nil || !value.Is(tree.Object) || len(value.Members) > usualMembers {
		return false
	}
	for _, m := range value.Members {
		if !f.scalars[m.Key].surelyFits(m.Value) {
			return false
		}
	}
	return !slices.ContainsFunc(f.required, func(name string) bool { return !value.Has(name) })
}

func (s flatScalar) surelyFits(value *tree.Node) bool {
	if !value.IsScalar() || !s.types.Has(schema.TypeOf(value)) {
		return false
	}
	isSame := func(listed *tree.Node) bool { return listed.Kind == value.Kind && listed.Text == value.Text }
	return s.enum == nil || slices.ContainsFunc(s.enum.Items, isSame)
}

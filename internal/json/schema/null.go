package schema

import (
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
)

// OrNull returns a schema that allows null as well, in the shortest form that it can.
func OrNull(s *tree.Node) *tree.Node {
	switch {
	case OnlyAnnotates(s):
		return s
	case s.IsFalse():
		return OfType("null")
	case OnlyAnnotates(s, "anyOf"):
		return withListed(s, "anyOf", OfType("null"))
	}
	// Widening type and enum is enough only if no other keyword could refuse null.
	mayStillRefuse := s.Has("$ref", "allOf", "anyOf", "oneOf", "not", "if", "const")
	if mayStillRefuse || !s.Has("type", "enum") {
		return unionWithNull(s)
	}
	if declared := s.Get("type"); declared != nil {
		widened := Declared(declared) | Null
		s = s.With("type", widened.Keyword())
	}
	if s.Get("enum").List() != nil {
		s = withListed(s, "enum", tree.NewNull())
	}
	return s
}

// withListed returns the schema with an item at the end of a keyword's list, unless it is there already.
func withListed(s *tree.Node, keyword string, item *tree.Node) *tree.Node {
	list := s.Get(keyword).Items
	if tree.Contains(list, item) {
		return s
	}
	longer := append(slices.Clip(list), item)
	return s.With(keyword, tree.NewArray(longer...))
}

// unionWithNull returns "s or null", with the annotations outside, where readers look for them.
func unionWithNull(s *tree.Node) *tree.Node {
	annotations, constraints := tree.NewObject(), tree.NewObject()
	for _, m := range s.Members {
		if IsAnnotation(m.Key) {
			annotations.Add(m.Key, m.Value)
		} else {
			constraints.Add(m.Key, m.Value)
		}
	}
	return annotations.Add("anyOf", tree.NewArray(constraints, OfType("null")))
}

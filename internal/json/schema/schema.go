// Package schema answers questions about the JSON Schemas of a catalog.
//
// The schemas are all in one normal form, which package normalize produces:
//
//   - They are well-formed draft 2020-12.
//   - Every $ref names a definition of the catalog, as "#/$defs/NAME".
//   - Every recursion passes through a property or an item. A definition A may
//     have a property that is an A, but it cannot be {"allOf": [A]}, on which
//     a validator would never end.
//   - Their only other keywords are the hints, such as [OtherwiseHint].
//
// A schema is called flat once [Defs.Flatten] has followed its $ref and merged
// its allOf. A nil schema stands for one that allows anything.
package schema

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// RefPrefix starts every $ref.
const RefPrefix = "#/$defs/"

// Ref returns a schema that refers to a definition.
func Ref(name string) *tree.Node { return tree.NewObject().AddText("$ref", RefPrefix+name) }

// RefName returns the name of the definition that a schema refers to, or "".
func RefName(s *tree.Node) string { return strings.TrimPrefix(s.Get("$ref").Str(), RefPrefix) }

// OfType returns the schema of any value of one type.
func OfType(name string) *tree.Node { return tree.NewObject().AddText("type", name) }

// AnyOf returns a schema for the values that fit at least one of the branches.
func AnyOf(branches ...*tree.Node) *tree.Node {
	return tree.NewObject().Add("anyOf", tree.NewArray(branches...))
}

// IsAnnotation reports whether a keyword describes a value without constraining it.
func IsAnnotation(keyword string) bool {
	switch keyword {
	case "description", "title", "default", "examples", "deprecated", "readOnly", "writeOnly":
		return true
	}
	return false
}

// OnlyAnnotates reports whether the schema has no keywords but annotations and those named.
func OnlyAnnotates(s *tree.Node, besides ...string) bool {
	for _, m := range s.Entries() {
		if !IsAnnotation(m.Key) && !slices.Contains(besides, m.Key) {
			return false
		}
	}
	return !s.IsFalse()
}

// Values returns the only values that the schema's own const or enum allows, or nil.
func Values(s *tree.Node) []*tree.Node {
	if constant := s.Get("const"); constant != nil {
		return []*tree.Node{constant}
	}
	return s.Get("enum").List()
}

// IsClosed reports whether a flat schema refuses properties that it does not list.
func IsClosed(flat *tree.Node) bool {
	return flat.Get("additionalProperties").IsFalse() || flat.Get("unevaluatedProperties").IsFalse()
}

// IsOpen reports whether a flat schema states that it takes properties which
// it does not list. A schema that is silent about them is neither open nor closed.
func IsOpen(flat *tree.Node) bool {
	if flat.Has("patternProperties") {
		return true
	}
	return flat.Has("additionalProperties", "unevaluatedProperties") && !IsClosed(flat)
}

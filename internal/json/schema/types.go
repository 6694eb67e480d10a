package schema

import (
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// TypeSet is a set of JSON types.
type TypeSet uint8

// The members of a TypeSet. A number is an integer or has a fraction.
const (
	String TypeSet = 1 << iota
	Integer
	Fraction
	Boolean
	Array
	Object
	Null

	Number  = Integer | Fraction
	AnyType = String | Number | Boolean | Array | Object | Null
)

// TypeNamed returns the set for a name of the type keyword, or 0.
func TypeNamed(name string) TypeSet {
	switch name {
	case "string":
		return String
	case "integer":
		return Integer
	case "number":
		return Number
	case "boolean":
		return Boolean
	case "array":
		return Array
	case "object":
		return Object
	case "null":
		return Null
	}
	return 0
}

// TypeOf returns the type of a value.
func TypeOf(value *tree.Node) TypeSet {
	switch {
	case value.IsInteger():
		return Integer
	case value.Is(tree.Number):
		return Fraction
	}
	return TypeNamed(value.Kind.String())
}

// Has reports whether the sets share a type.
func (t TypeSet) Has(other TypeSet) bool { return t&other != 0 }

// Names returns the set in the words of the type keyword.
func (t TypeSet) Names() []string {
	var names []string
	for _, name := range []string{"string", "integer", "number", "boolean", "array", "object", "null"} {
		if name == "integer" && t.Has(Fraction) || name == "number" && !t.Has(Fraction) {
			continue
		}
		if t.Has(TypeNamed(name)) {
			names = append(names, name)
		}
	}
	return names
}

// Keyword returns the value of the type keyword for the set, or nil if it needs none.
func (t TypeSet) Keyword() *tree.Node {
	names := t.Names()
	switch {
	case t == 0 || t == AnyType:
		return nil
	case len(names) == 1:
		return tree.NewString(names[0])
	}
	return tree.NewStrings(names)
}

// Declared returns what the value of a type keyword allows; nil allows anything.
func Declared(keyword *tree.Node) TypeSet {
	if keyword == nil {
		return AnyType
	}
	types := TypeNamed(keyword.Text)
	for _, name := range keyword.Items {
		types |= TypeNamed(name.Text)
	}
	return types
}

// Values returns the only values that the schema's own const or enum allows, or nil.
func Values(s *tree.Node) []*tree.Node {
	if constant := s.Get("const"); constant != nil {
		return []*tree.Node{constant}
	}
	return s.Get("enum").List()
}

// Types returns the types of the values that a schema is meant for. One that
// states no type but lists properties or items is taken to mean an object or array.
func (d *Defs) Types(s *tree.Node) TypeSet { return d.typesOf(s, 0) &^ impliedNull }

// impliedNull marks that null is valid, though only because no type is stated.
// It lets a nullable wrapper keep its null around such a schema.
const impliedNull = Null << 1

func (d *Defs) typesOf(s *tree.Node, refs int) TypeSet {
	if s.IsFalse() {
		return 0
	}
	types := Declared(s.Get("type"))
	switch {
	case s.Has("type"):
	case s.Has("properties", "additionalProperties", "patternProperties"):
		types = Object | impliedNull
	case s.Has("items", "prefixItems"):
		types = Array | impliedNull
	}
	if values := Values(s); values != nil {
		var listed TypeSet
		for _, value := range values {
			listed |= TypeOf(value)
		}
		types = intersect(types, listed)
	}
	const longestChain = 1000 // only a schema that is not in normal form comes near it
	if name := RefName(s); name != "" && refs < longestChain {
		known, ok := d.types.Load(name)
		if !ok {
			known, _ = d.types.LoadOrStore(name, d.typesOf(d.Get(name), refs+1))
		}
		types = intersect(types, known.(TypeSet))
	}
	for _, part := range s.Get("allOf").List() {
		types = intersect(types, d.typesOf(part, refs))
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if branches := s.Get(keyword); branches != nil {
			var union TypeSet
			for _, branch := range branches.Items {
				union |= d.typesOf(branch, refs)
			}
			types = intersect(types, union)
		}
	}
	return types
}

func intersect(a, b TypeSet) TypeSet {
	switch {
	case a == AnyType:
		return b
	case b == AnyType:
		return a
	case a.Has(Null) && b.Has(impliedNull) || b.Has(Null) && a.Has(impliedNull):
		return a&b | Null
	}
	return a & b
}

// OrNull returns a schema that allows null as well.
func OrNull(s *tree.Node) *tree.Node {
	null := OfType("null")
	switch {
	case OnlyAnnotates(s):
		return s
	case s.IsFalse():
		return null
	case OnlyAnnotates(s, "anyOf"):
		if branches := s.Get("anyOf").Items; !tree.Contains(branches, null) {
			return s.With("anyOf", tree.NewArray(append(branches[:len(branches):len(branches)], null)...))
		}
		return s
	case s.Has("$ref", "allOf", "anyOf", "oneOf", "not", "if", "const") || !s.Has("type", "enum"):
		outer, inner := tree.NewObject(), tree.NewObject()
		for _, m := range s.Members {
			if IsAnnotation(m.Key) {
				outer.Add(m.Key, m.Value)
			} else {
				inner.Add(m.Key, m.Value)
			}
		}
		return outer.Add("anyOf", tree.NewArray(inner, null))
	}
	s = s.Copy()
	if s.Has("type") {
		s.Set("type", (Declared(s.Get("type")) | Null).Keyword())
	}
	if values := s.Get("enum").List(); values != nil && !tree.Contains(values, tree.NewNull()) {
		s.Set("enum", tree.NewArray(append(values[:len(values):len(values)], tree.NewNull())...))
	}
	return s
}

// Coerce returns a scalar as one of the types, by adding or removing quotes, or nil.
func Coerce(value *tree.Node, types TypeSet) *tree.Node {
	switch {
	case !value.IsScalar():
	case types.Has(String):
		return tree.NewString(value.Text)
	case tree.IsNumber(value.Text) && tree.Reasonable(value.Text) && types.Has(TypeOf(tree.NewNumber(value.Text))):
		return tree.NewNumber(value.Text)
	case types.Has(Boolean) && (strings.EqualFold(value.Text, "true") || strings.EqualFold(value.Text, "false")):
		return tree.NewBool(strings.EqualFold(value.Text, "true"))
	}
	return nil
}

// Phrase returns the set as it reads in a sentence: "a string or null".
func (t TypeSet) Phrase() string {
	names := t.Names()
	for i, name := range names {
		switch name {
		case "null":
		case "integer", "array", "object":
			names[i] = "an " + name
		default:
			names[i] = "a " + name
		}
	}
	return strings.Join(names, " or ")
}

// Label returns the set as it reads in a table: "string or null", or "any".
func (t TypeSet) Label() string {
	if t == AnyType {
		return "any"
	}
	return strings.Join(t.Names(), " or ")
}

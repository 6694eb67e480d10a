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
	numeric := "integer"
	if t.Has(Fraction) {
		numeric = "number"
	}
	var names []string
	for _, name := range []string{"string", numeric, "boolean", "array", "object", "null"} {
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

// Declared returns what the value of a type keyword allows, which is a name or
// a list of names. A nil keyword allows anything.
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

// Coerce returns a scalar as one of the types, by adding or removing quotes, or nil.
func Coerce(value *tree.Node, types TypeSet) *tree.Node {
	if !value.IsScalar() {
		return nil
	}
	text := value.Text
	if types.Has(String) {
		return tree.NewString(text)
	}
	if tree.IsNumber(text) && tree.Reasonable(text) {
		if number := tree.NewNumber(text); types.Has(TypeOf(number)) {
			return number
		}
	}
	isTrue := strings.EqualFold(text, "true")
	isFalse := strings.EqualFold(text, "false")
	if types.Has(Boolean) && (isTrue || isFalse) {
		return tree.NewBool(isTrue)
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

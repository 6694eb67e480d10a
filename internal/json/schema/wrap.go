package schema

import "github.com/toolc/toolc/internal/json/tree"

// WrapValue is the rule for protocols that need an object: any other value becomes {"value": …}.
func WrapValue(value []byte) []byte {
	if len(value) > 0 && value[0] == '{' {
		return value
	}
	wrapped := append([]byte(`{"value":`), value...)
	return append(wrapped, '}')
}

// Wrap returns the schema of what WrapValue gives for the values of s.
func (d *Defs) Wrap(s *tree.Node) *tree.Node {
	types := d.Types(s)
	switch {
	case types == AnyType:
		return OfType("object")
	case types == Object:
		return s.With("type", tree.NewString("object"))
	case types.Has(Object):
		return OfType("object").Add("anyOf", tree.NewArray(s, wrapper(s)))
	}
	return wrapper(s)
}

// wrapper returns the schema of {"value": …} around a value of s.
func wrapper(s *tree.Node) *tree.Node {
	return OfType("object").
		Add("properties", tree.NewObject().Add("value", s)).
		Add("required", tree.NewStrings([]string{"value"}))
}

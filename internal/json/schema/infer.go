package schema

import "github.com/toolc/toolc/internal/json/tree"

// Types returns the types of the values that a schema is meant for. One that
// states no type but lists properties or items is taken to mean an object or array.
func (d *Defs) Types(s *tree.Node) TypeSet { return d.typesOf(s, 0) &^ impliedNull }

// impliedNull marks that null is valid, though only because no type is stated.
// {"properties": …} alone is taken as an object, but it must not take the null
// away from {"type": ["object", "null"]} when both apply to one value.
const impliedNull = Null << 1

// longestChain ends the search in a loop of $refs, which only a schema that is not in normal form has.
const longestChain = 1000

// typesOf does the work of Types. followed counts the $refs that led to s.
func (d *Defs) typesOf(s *tree.Node, followed int) TypeSet {
	types := ownTypes(s)
	if name := RefName(s); name != "" && followed < longestChain {
		types = intersect(types, d.typesOfDefinition(name, followed+1))
	}
	for _, part := range s.Get("allOf").List() {
		types = intersect(types, d.typesOf(part, followed))
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		branches := s.Get(keyword)
		if branches == nil {
			continue
		}
		var union TypeSet
		for _, branch := range branches.Items {
			union |= d.typesOf(branch, followed)
		}
		types = intersect(types, union)
	}
	return types
}

func (d *Defs) typesOfDefinition(name string, followed int) TypeSet {
	known, ok := d.types.Load(name)
	if !ok {
		known, _ = d.types.LoadOrStore(name, d.typesOf(d.Get(name), followed))
	}
	return known.(TypeSet)
}

// ownTypes returns what a schema says about types without its $ref, allOf and unions.
func ownTypes(s *tree.Node) TypeSet {
	types := AnyType
	switch {
	case s.IsFalse():
		return 0
	case s.Has("type"):
		types = Declared(s.Get("type"))
	case s.Has("properties", "additionalProperties", "patternProperties"):
		types = Object | impliedNull
	case s.Has("items", "prefixItems"):
		types = Array | impliedNull
	}
	values := Values(s)
	if values == nil {
		return types
	}
	var listed TypeSet
	for _, value := range values {
		listed |= TypeOf(value)
	}
	return intersect(types, listed)
}

func intersect(a, b TypeSet) TypeSet {
	switch {
	case a == AnyType:
		return b
	case b == AnyType:
		return a
	case a.Has(Null) && b.Has(impliedNull), b.Has(Null) && a.Has(impliedNull):
		return a&b | Null
	}
	return a & b
}

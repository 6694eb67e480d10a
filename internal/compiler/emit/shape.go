package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// hasShape reports whether a schema says something that shows in a Go type, beyond the JSON type of its values.
func hasShape(s *tree.Node) bool {
	return s.Has("$ref", "allOf", "anyOf", "oneOf", "properties", "items", "enum", "const") || schema.IsOpen(s)
}

// shapeGiver returns the one other schema that gives a schema its shape, where
// the rest only adds constraints or words. For example, this has the type of Pet:
//
//	allOf: [{$ref: Pet}, {description: The oldest., maxProperties: 5}]
//
// If that other schema is a definition, def is its name and inner refers to it.
// Both results are zero if there is no such schema.
func (t *typer) shapeGiver(s *tree.Node) (def string, inner *tree.Node) {
	var shapers, constraints []*tree.Node
	for _, part := range s.Get("allOf").List() {
		if hasShape(part) {
			shapers = append(shapers, part)
		} else {
			constraints = append(constraints, part)
		}
	}
	own := s.Without("$ref", "allOf")
	if sole := schema.Sole(s); sole != nil {
		shapers = append(shapers, sole)
		own = own.Without("anyOf", "oneOf")
	}

	def = schema.RefName(s)
	switch {
	case def != "" && len(shapers) == 0:
		inner = schema.Ref(def)
	case def == "" && len(shapers) == 1:
		inner = shapers[0]
	default:
		return "", nil
	}
	changesShape := hasShape(own.Without("properties")) || t.typesBesidesNull(inner) != t.typesBesidesNull(s)
	if changesShape || t.addsFields(inner, own, constraints) {
		return "", nil
	}
	return def, inner
}

// addsFields reports whether a schema's own keywords, or the constraints beside
// them, name a property for which the type of inner has no field.
func (t *typer) addsFields(inner, own *tree.Node, constraints []*tree.Node) bool {
	listed := own.Get("properties").Keys()
	required := own.Get("required").Strings()
	for _, constraint := range constraints {
		required = append(required, constraint.Get("required").Strings()...)
	}
	if len(listed) == 0 && len(required) == 0 {
		return false
	}

	flat := t.defs.Flatten(inner)
	inherited := schema.Properties(flat)
	if !hasAll(inherited, listed) {
		return true
	}
	// A name that is only required gets a field in a struct, but a map stays a map.
	if !flat.Has("properties") {
		return false
	}
	requiredAlready := schema.Required(flat)
	isNew := func(name string) bool { return !inherited.Has(name) && !requiredAlready.Has(name) }
	return slices.ContainsFunc(required, isNew)
}

func hasAll(properties schema.Index, names []string) bool {
	isMissing := func(name string) bool { return !properties.Has(name) }
	return !slices.ContainsFunc(names, isMissing)
}

// partsKey is the same for two allOfs that are made of the same nodes, in whatever order and nesting.
func partsKey(s *tree.Node) string {
	addresses := appendLeafAddresses(nil, s)
	slices.Sort(addresses)
	return strings.Join(slices.Compact(addresses), "")
}

func appendLeafAddresses(addresses []string, s *tree.Node) []string {
	isBareAllOf := len(s.Members) == 1 && s.Has("allOf")
	if !isBareAllOf {
		return append(addresses, fmt.Sprintf("%p", s))
	}
	for _, part := range s.Get("allOf").Items {
		addresses = appendLeafAddresses(addresses, part)
	}
	return addresses
}

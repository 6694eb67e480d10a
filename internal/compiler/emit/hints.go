package emit

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// Types follow the schemas as they stand, without their hints, so that programs
// keep compiling. This file has the two cases in which a typed call could
// then not say what a hint lets any other call say.

// restoration is a struct with the properties that some use of it has under [schema.RestoredHint].
type restoration struct {
	into       *decl
	properties []tree.Member
}

// noteRestored remembers that a schema of this type restores properties, if it does.
func (t *typer) noteRestored(typ *goType, s *tree.Node) {
	properties := s.Get(schema.RestoredHint).Entries()
	if len(properties) > 0 && typ.decl != nil && typ.decl.kind == structDecl {
		t.restorations = append(t.restorations, restoration{into: typ.decl, properties: properties})
	}
}

// addRestoredFields gives structs an optional field for each restored property.
// An heir that adds nothing else has its base's struct, and then that gains the field.
// This comes last, so that it changes no other type.
func (t *typer) addRestoredFields() {
	for ; len(t.restorations) > 0; t.restorations = t.restorations[1:] {
		d, properties := t.restorations[0].into, t.restorations[0].properties
		for _, p := range properties {
			if slices.ContainsFunc(d.fields, func(f *field) bool { return f.property == p.Key }) {
				continue
			}
			s := firstDeclaration(p.Value)
			typ := t.optionalType(s, d.property(p.Key), false)
			d.fields = append(d.fields, &field{property: p.Key, schema: s, typ: typ})
		}
	}
}

// firstDeclaration returns what the base says about a property, without what one of its heirs may add.
func firstDeclaration(property *tree.Node) *tree.Node {
	for len(property.Members) == 1 && property.Has("allOf") {
		property = property.Get("allOf").Items[0]
	}
	return property
}

// definition returns the schema that gives a definition its type.
//
// A parent with a single subtype has that subtype's type. But if the parent
// has values of its own, a struct with further required fields cannot hold them,
// so it is a union of the two. A lock from before that keeps the type that it has.
func (t *typer) definition(name string) *tree.Node {
	s := t.defs.Get(name)
	otherwise := s.Get(schema.OtherwiseHint)
	if otherwise == nil {
		return s
	}
	subtype := schema.Sole(s)
	if subtype == nil || t.holdsValuesOf(subtype, otherwise) {
		return s
	}
	isLockedAsSubtype := t.locked[defHome(name).key] == "" && t.locked[defHome(schema.RefName(subtype)).key] != ""
	if isLockedAsSubtype {
		return s
	}
	return s.Without("oneOf", schema.OtherwiseHint).Set("anyOf", tree.NewArray(subtype, otherwise))
}

// holdsValuesOf reports whether the struct for one schema has each field of another, and always writes no more.
func (t *typer) holdsValuesOf(s, other *tree.Node) bool {
	flat, otherFlat := t.defs.Flatten(s), t.defs.Flatten(other)
	alsoRequired := schema.Required(otherFlat)
	isExtra := func(name *tree.Node) bool {
		return !alsoRequired.Has(name.Text) && !tree.Contains(flat.Get(schema.OptionalHint).List(), name)
	}
	hasEveryField := hasAll(schema.Properties(flat), otherFlat.Get("properties").Keys())
	return hasEveryField && !slices.ContainsFunc(flat.Get("required").List(), isExtra)
}

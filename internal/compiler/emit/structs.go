package emit

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// structType returns the struct for an object, or nil if the object is no more than a map.
func (t *typer) structType(flat *tree.Node, at site) *goType {
	properties := t.properties(flat)
	if len(properties) == 0 && !schema.IsClosed(flat) {
		return nil
	}
	typ := t.declare(structDecl, at.home, flat)
	at.remember(typ)
	t.fillStruct(typ.decl, flat, properties)
	t.noteRestored(typ, flat)
	return typ
}

func (t *typer) fillStruct(d *decl, flat *tree.Node, properties []tree.Member) {
	required := schema.Required(flat)
	params := d.paramNames()
	body := d.bodyArguments(params)
	for _, p := range properties {
		if p.Value.IsFalse() {
			continue
		}
		f := &field{property: p.Key, schema: p.Value, role: body.role(p.Key)}
		f.required = required.Has(p.Key) || body.needs[p.Key]
		at := d.property(p.Key)
		if f.required {
			f.typ = t.presentType(body.typedSchema(p), at)
		} else {
			f.typ = t.optionalType(body.typedSchema(p), at, params[p.Key])
		}
		d.fields = append(d.fields, f)
	}
	if schema.IsOpen(flat) || len(d.fields) == 0 && !schema.IsClosed(flat) {
		d.rest = t.restType(flat, d.home)
	}
}

// paramNames returns the arguments of an Input that travel outside the body. Any other struct has none.
func (d *decl) paramNames() map[string]bool {
	if !d.isInput() {
		return nil
	}
	names := map[string]bool{}
	for _, p := range d.tool.Plan().Params {
		names[p.Arg] = true
	}
	return names
}

// optionalType returns the type of a property that may be absent.
func (t *typer) optionalType(s *tree.Node, at home, isParam bool) *goType {
	typ := t.typeOf(s, at)
	// For a parameter, null sends nothing, just as absence does.
	nullDiffersFromAbsent := t.defs.Types(s).Has(schema.Null) && !isParam
	switch {
	case nullDiffersFromAbsent:
		return wrap(nullable, typ)
	case typ.isCollection() || typ.builtin == anyType:
		return typ
	default:
		return wrap(pointerTo, typ)
	}
}

// properties returns what an object can hold: its own properties, those that
// its unions and conditions add, and those that it only requires.
func (t *typer) properties(flat *tree.Node) []tree.Member {
	all := &tree.Node{Kind: tree.Object, Members: slices.Clone(flat.Get("properties").Entries())}
	if cases := casesOf(flat); cases != nil {
		all = t.withPropertiesOfCases(all, cases)
	}
	// A map, or the rest of an open struct, can hold a name that is only required.
	if len(all.Members) == 0 || schema.IsOpen(flat) {
		return all.Members
	}
	listed := schema.IndexOf(all)
	var unlisted []tree.Member
	var seen schema.ValueSet
	for _, name := range flat.Get("required").List() {
		if !listed.Has(name.Text) && seen.Add(name) {
			unlisted = append(unlisted, tree.Member{Key: name.Text, Value: tree.NewObject()})
		}
	}
	return append(all.Members, unlisted...)
}

// casesOf returns a union of the schemas that may apply to an object besides
// its own, such as its branches and its "then". It returns nil if there are none.
func casesOf(flat *tree.Node) *tree.Node {
	var cases []*tree.Node
	schema.Each(flat, func(keyword, _ string, sub *tree.Node) {
		onlyTests := keyword == "not" || keyword == "if"
		if schema.InPlace(keyword) && !onlyTests {
			cases = append(cases, sub)
		}
	})
	if len(cases) == 0 {
		return nil
	}
	return schema.AnyOf(cases...)
}

// withPropertiesOfCases adds the properties that only the cases list, and lets
// the cases describe an own property that could be anything.
func (t *typer) withPropertiesOfCases(own, cases *tree.Node) *tree.Node {
	ownIndex := schema.IndexOf(own)
	var added []string
	inCases := map[string]bool{}
	for _, alternative := range t.defs.Alternatives(cases) {
		for _, p := range alternative.Get("properties").Entries() {
			if !inCases[p.Key] && !ownIndex.Has(p.Key) {
				added = append(added, p.Key)
			}
			inCases[p.Key] = true
		}
	}
	parts := t.defs.PartsOf(cases)
	all := own.Map(func(name string, s *tree.Node) *tree.Node {
		if inCases[name] && t.defs.Types(s) == schema.AnyType {
			return parts.Get(tree.Object, name)
		}
		return s
	})
	for _, name := range added {
		all.Add(name, parts.Get(tree.Object, name))
	}
	return all
}

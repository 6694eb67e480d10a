package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
)

// pagesFile holds the method that reads every page, for each tool that has a plan for that.
func (d *design) pagesFile(options Options) *file {
	f := d.newFile(pagesFile, options)
	for _, m := range d.methods {
		if m.all != nil {
			f.add(m.writeAll)
		}
	}
	return f
}

func (m *method) writeAll(g *jen.Group) {
	t := m.tool
	record := recordType(m.out, t.Paging().Records).standalone()
	summary := m.all.name + " gives the records of every page of [Client." + t.GoName + "], " +
		"and fetches a page only when the loop needs it. An error ends the loop."
	m.writeIterator(g, m.all, record, summary)
}

// recordType returns the type of the items of the array at a path in an Output.
// It declares nothing, so a record that the Output has no one type for stays JSON.
func recordType(out *goType, records model.Path) *goType {
	typ := underlying(out)
	for _, property := range records {
		typ = underlying(memberType(typ, property))
	}
	if typ.wrapper != sliceOf {
		return builtin(rawJSONType)
	}
	return typ.elem
}

// underlying returns a type without the pointer, the Nullable or the name that stands around it.
func underlying(typ *goType) *goType {
	switch {
	case typ.wrapper == pointerTo || typ.wrapper == nullable:
		return underlying(typ.elem)
	case typ.decl != nil && typ.decl.kind == namedDecl:
		return typ.decl.under
	}
	return typ
}

func memberType(typ *goType, property string) *goType {
	if typ.wrapper == mapOf {
		return typ.elem
	}
	if typ.decl == nil {
		return builtin(rawJSONType)
	}
	i := slices.IndexFunc(typ.decl.fields, func(f *field) bool { return f.property == property })
	if i < 0 {
		return builtin(rawJSONType)
	}
	return typ.decl.fields[i].typ
}

// withoutURLArgument returns the properties of an Input less the one that only carries a next URL for a model.
func withoutURLArgument(tool *Tool, properties []tree.Member) []tree.Member {
	plan := tool.Paging()
	if plan == nil || plan.URLArgument == "" {
		return properties
	}
	return slices.DeleteFunc(properties, func(p tree.Member) bool { return p.Key == plan.URLArgument })
}

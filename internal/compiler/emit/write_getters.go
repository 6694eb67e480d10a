package emit

import (
	"github.com/dave/jennifer/jen"
)

// getter is a method that reads a field, also of a nil struct.
type getter struct {
	name, field string
	typ         *goType
}

// addGetters gives each field of a type a getter. The fields must have their names.
func (n *namer) addGetters(d *decl) {
	// A program fills in the Input of an API's tool, and never has to read it.
	if d.isInput() && d.tool.IsUpstream() {
		return
	}
	members := newScope()
	add := func(field string, typ *goType) {
		members.take(field)
		d.getters = append(d.getters, &getter{field: field, typ: typ})
	}
	for _, f := range d.fields {
		add(f.name, f.typ)
	}
	if d.kind == unionDecl {
		for _, v := range d.variants {
			add(v.label, wrap(pointerTo, v.typ))
		}
	}
	wishes := make([]wish, len(d.getters))
	for i, g := range d.getters {
		wishes[i] = wish{key: "getter:" + d.key + "." + g.field, wanted: "Get" + g.field, name: &g.name}
	}
	n.grant(members, wishes)
}

// gettersFile keeps the getters apart, so that the types stay easy to read.
func (d *design) gettersFile(options Options) *file {
	f := d.newFile(gettersFile, options)
	for _, declared := range d.declsByName() {
		if len(declared.getters) > 0 {
			f.add(declared.writeGetters)
		}
	}
	return f
}

func (d *decl) writeGetters(g *jen.Group) {
	for _, get := range d.getters {
		result, body := get.code()
		g.Func().Params(jen.Id("v").Op("*").Id(d.name)).Id(get.name).Params().
			Params(jen.Id("value").Add(result.code())).
			Block(body, jen.Return(jen.Id("value")))
		g.Line()
	}
}

// code returns the getter's result, and the statement that sets it. A struct
// comes as a pointer, so that calls can be chained, and all else as a value.
func (get *getter) code() (result *goType, body jen.Code) {
	held := get.typ
	if held.wrapper == pointerTo || held.wrapper == nullable {
		held = held.elem
	}
	isStruct := held.decl != nil && (held.decl.kind == structDecl || held.decl.kind == unionDecl)
	result = held
	if isStruct {
		result = wrap(pointerTo, held)
	}

	field := jen.Id("v").Dot(get.field)
	condition := jen.Id("v").Op("!=").Nil()
	assign := func(from jen.Code) jen.Code { return jen.Id("value").Op("=").Add(from) }
	step := assign(field)
	switch {
	case get.typ.wrapper == nullable && isStruct:
		step = jen.If(jen.List(jen.Id("held"), jen.Id("ok")).Op(":=").Add(field).Dot("Get").Call(), jen.Id("ok")).
			Block(assign(jen.Op("&").Id("held")))
	case get.typ.wrapper == nullable:
		step = jen.List(jen.Id("value"), jen.Id("_")).Op("=").Add(field).Dot("Get").Call()
	case get.typ.wrapper == pointerTo && !isStruct:
		condition.Op("&&").Add(field).Op("!=").Nil()
		step = assign(jen.Op("*").Add(field))
	case get.typ.wrapper != pointerTo && isStruct:
		step = assign(jen.Op("&").Add(field))
	}
	return result, jen.If(condition).Block(step)
}

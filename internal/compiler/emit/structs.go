package emit

import (
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// properties returns what an object can hold: its own properties, those that
// its unions and conditions add, and those that it only requires.
func (t *typer) properties(flat *tree.Node) []tree.Member {
	all := tree.NewObject()
	all.Members = slices.Clone(flat.Get("properties").Entries())
	union := tree.NewArray()
	schema.Each(flat, func(keyword, _ string, sub *tree.Node) {
		if schema.InPlace(keyword) && keyword != "not" && keyword != "if" {
			union.Items = append(union.Items, sub)
		}
	})
	if len(union.Items) > 0 {
		union = tree.NewObject().Add("anyOf", union)
		for _, alternative := range t.defs.Alternatives(union) {
			for _, name := range alternative.Get("properties").Keys() {
				if own := all.Get(name); own == nil || t.defs.Types(own) == schema.AnyType {
					all.Set(name, t.defs.Part(union, tree.Object, name))
				}
			}
		}
	}
	for _, name := range flat.Get("required").Strings() {
		if len(all.Members) > 0 && !all.Has(name) && !schema.IsOpen(flat) {
			all.Add(name, tree.NewObject())
		}
	}
	return all.Members
}

func (t *typer) fillStruct(d *decl, flat *tree.Node) {
	for _, m := range t.properties(flat) {
		if m.Value.IsFalse() {
			continue
		}
		field := &member{key: m.Key, wanted: naming.Exported(m.Key), schema: m.Value, required: schema.Requires(flat, m.Key)}
		at := d.property(m.Key)
		// For a parameter, null sends nothing, just as absence does.
		isParam := d.tool != nil && d.tool.HTTP.HasParam(m.Key)
		if field.required {
			field.typ = t.present(m.Value, at)
		} else if field.typ = t.typeOf(m.Value, at); t.defs.Types(m.Value).Has(schema.Null) && !isParam {
			field.typ = wrap(nullable, field.typ)
		} else if !field.typ.hasNil() && field.typ.builtin != "any" {
			field.typ = wrap(pointerTo, field.typ)
		}
		d.members = append(d.members, field)
	}
	if schema.IsOpen(flat) || len(d.members) == 0 && !schema.IsClosed(flat) {
		d.under = wrap(mapOf, t.restType(flat, d.home))
	}
}

// signature returns a tool's Input and Output.
func (t *typer) signature(tool *Tool) (in, out *goType) {
	in = t.declare(structDecl, inputHome(tool), nil)
	in.decl.tool = tool
	t.fillStruct(in.decl, t.defs.Flatten(tool.Input))
	at := outputHome(tool)
	switch {
	case tool.Answer == model.AnswerText:
		return in, builtin("string")
	case tool.Answer == model.AnswerBinary:
		return in, builtin(fileType)
	case tool.Answer == model.AnswerEmpty:
		return in, builtin("struct{}")
	case tool.Output == nil && tool.HTTP != nil:
		return in, builtin(rawJSON)
	}
	return in, t.present(tool.Output, at)
}

// breakCycles makes a pointer of each required field by which a struct would contain itself.
func breakCycles(decls []*decl) {
	const active, done = 1, 2
	state := map[*decl]int{}
	var visit func(*decl)
	visit = func(d *decl) {
		state[d] = active
		for _, field := range d.members {
			if inner := field.typ.decl; inner != nil && inner.kind == structDecl {
				if state[inner] == active {
					field.typ = wrap(pointerTo, field.typ)
				} else if state[inner] != done {
					visit(inner)
				}
			}
		}
		state[d] = done
	}
	for _, d := range decls {
		if d.kind == structDecl && state[d] != done {
			visit(d)
		}
	}
}

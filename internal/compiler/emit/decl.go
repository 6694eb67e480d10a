package emit

import (
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"
)

// restField holds the properties that a struct has no field for.
const restField = "AdditionalProperties"

func (t *goType) code() *jen.Statement {
	switch {
	case t.decl != nil:
		return jen.Id(t.decl.name)
	case t.builtin == rawJSON:
		return jen.Qual("encoding/json", "RawMessage")
	case t.builtin == fileType:
		return jen.Qual(runtimePath, "File")
	case t.wrapper == pointerTo:
		return jen.Op("*").Add(t.elem.code())
	case t.wrapper == sliceOf:
		return jen.Index().Add(t.elem.code())
	case t.wrapper == mapOf:
		return jen.Map(jen.String()).Add(t.elem.code())
	case t.wrapper == nullable:
		return jen.Qual(runtimePath, "Nullable").Types(t.elem.code())
	}
	return jen.Id(t.builtin)
}

// holdsAny reports whether encoding/json would round the numbers somewhere in the type.
func (t *goType) holdsAny(seen map[*decl]bool) bool {
	switch {
	case t == nil || t.wrapper == nullable: // Nullable decodes its own value
		return false
	case t.decl == nil:
		return t.builtin == "any" || t.elem.holdsAny(seen)
	case seen[t.decl] || t.decl.kind != structDecl && t.decl.kind != namedDecl:
		return false
	}
	seen[t.decl] = true
	for _, field := range t.decl.members {
		if field.typ.holdsAny(seen) {
			return true
		}
	}
	return t.decl.under.holdsAny(seen)
}

func (d *decl) write(g *jen.Group) {
	switch d.kind {
	case structDecl:
		d.writeStruct(g)
	case enumDecl:
		d.writeEnum(g)
	case unionDecl:
		d.writeUnion(g)
	case rawDecl:
		d.writeRaw(g)
	case namedDecl:
		d.writeComment(g, "")
		g.Type().Id(d.name).Add(d.under.code())
	}
	g.Line()
}

func (d *decl) writeComment(g *jen.Group, more string) {
	first := d.name + " is " + d.about + ". " + more
	switch {
	case d.tool != nil:
		first = d.name + " holds the arguments of " + d.tool.GoName + "."
	case d.about == "":
		first = d.name + " is a union. " + more
	}
	// A type that is declared from one property would only repeat that field's comment.
	if strings.Contains(d.key, "/") && !strings.HasSuffix(d.key, "/output") {
		comment(g, first)
		return
	}
	comment(g, append([]string{first}, described(d.schema)...)...)
}

// fitsTag reports whether a json tag can hold the name.
func fitsTag(name string) bool {
	return name != "" && name != "-" && !strings.ContainsFunc(name, func(r rune) bool {
		return !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~", r) && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func (d *decl) writeStruct(g *jen.Group) {
	d.writeComment(g, "")
	special := d.under != nil
	g.Type().Id(d.name).StructFunc(func(g *jen.Group) {
		for _, field := range d.members {
			tags, presence := map[string]string{"json": field.key}, "required:"
			if !field.required {
				tags["json"], presence = field.key+",omitzero", "optional:"
			}
			if !fitsTag(field.key) {
				tags, special = map[string]string{"json": "-", "toolc": presence + field.key}, true
			}
			comment(g, described(field.schema)...)
			g.Id(field.name).Add(field.typ.code()).Tag(tags)
		}
		if d.under != nil {
			comment(g, restField+" holds the properties that have no field above.")
			g.Id(restField).Add(d.under.code()).Tag(map[string]string{"json": "-", "toolc": "rest"})
		}
	})
	if special {
		d.writeMarshal(g)
	}
	if special || d.tool != nil && (&goType{decl: d}).holdsAny(map[*decl]bool{}) {
		d.writeUnmarshal(g)
	}
}

func (d *decl) writeMarshal(g *jen.Group) {
	g.Line()
	comment(g, "MarshalJSON implements json.Marshaler.")
	g.Func().Params(jen.Id("v").Id(d.name)).Id("MarshalJSON").Params().Params(jen.Index().Byte(), jen.Error()).
		Block(jen.Return(jen.Qual(bindPath, "Marshal").Call(jen.Id("v"))))
}

func (d *decl) writeUnmarshal(g *jen.Group) {
	g.Line()
	comment(g, "UnmarshalJSON implements json.Unmarshaler.")
	g.Func().Params(jen.Id("v").Op("*").Id(d.name)).Id("UnmarshalJSON").Params(jen.Id("data").Index().Byte()).Error().
		Block(jen.Return(jen.Qual(bindPath, "Unmarshal").Call(jen.Id("data"), jen.Id("v"))))
}

func (d *decl) writeEnum(g *jen.Group) {
	d.writeComment(g, "")
	g.Type().Id(d.name).Add(d.under.code())
	g.Line()
	comment(g, "The values of "+d.name+".")
	g.Const().DefsFunc(func(g *jen.Group) {
		for _, constant := range d.members {
			value := jen.Id(constant.key)
			if d.under.builtin == "string" {
				value = jen.Lit(constant.key)
			}
			g.Id(constant.name).Id(d.name).Op("=").Add(value)
		}
	})
}

func (d *decl) writeUnion(g *jen.Group) {
	d.writeComment(g, "One field is set.")
	g.Type().Id(d.name).StructFunc(func(g *jen.Group) {
		for _, variant := range d.members {
			g.Id(variant.name).Op("*").Add(variant.typ.code()).Tag(map[string]string{"toolc": variant.chooser})
		}
		comment(g, "Unknown holds a value that is none of the above.")
		g.Id("Unknown").Qual("encoding/json", "RawMessage").Tag(map[string]string{"toolc": "unknown"})
	})
	for _, variant := range d.members {
		d.writeConstructor(g, variant, jen.Id(variant.name).Op(":").Op("&").Id("v"))
	}
	d.writeMarshal(g)
	d.writeUnmarshal(g)
}

func (d *decl) writeRaw(g *jen.Group) {
	d.writeComment(g, "Its variants overlap, so it keeps its JSON; read it with one of the As methods.")
	g.Type().Id(d.name).Struct(jen.Qual(bindPath, "Raw"))
	for _, variant := range d.members {
		d.writeConstructor(g, variant, jen.Id("Raw").Op(":").Qual(bindPath, "RawOf").Call(jen.Id("v")))
		g.Line()
		comment(g, "As"+variant.name+" reads the value as that variant.")
		g.Func().Params(jen.Id("v").Id(d.name)).Id("As"+variant.name).Params().Params(variant.typ.code(), jen.Error()).
			Block(jen.Return(jen.Qual(bindPath, "RawAs").Types(variant.typ.code()).Call(jen.Id("v").Dot("Raw"))))
	}
}

func (d *decl) writeConstructor(g *jen.Group, variant *member, field jen.Code) {
	g.Line()
	comment(g, variant.constructor+" returns the union that holds v.")
	g.Func().Id(variant.constructor).Params(jen.Id("v").Add(variant.typ.code())).Id(d.name).Block(jen.Return(jen.Id(d.name).Values(field)))
}

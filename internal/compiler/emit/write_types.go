package emit

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"
)

// The members that a type can have besides those that its schema gives it.
const (
	// restField holds the properties that a struct has no field for.
	restField = "AdditionalProperties"
	// unknownField holds a value that is none of a union's variants.
	unknownField    = "Unknown"
	marshalMethod   = "MarshalJSON"
	unmarshalMethod = "UnmarshalJSON"
)

func (t *goType) code() *jen.Statement {
	switch {
	case t.decl != nil:
		return jen.Id(t.decl.name)
	case t.format != nil && t.format.Path != "":
		return jen.Qual(t.format.Path, t.format.Name)
	case t.format != nil:
		return jen.Id(t.format.Name)
	case t.builtin == rawJSONType:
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
	default:
		return jen.Id(string(t.builtin))
	}
}

// write declares the type, with its constants, constructors and methods.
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
		d.writeNamed(g)
	}
	g.Line()
}

// writeComment writes the type's comment, unless there is nothing to say but
// its name. usage is a sentence on how to use a type of this kind, or "".
func (d *decl) writeComment(g *jen.Group, usage string) {
	var own string
	switch {
	case d.isInput():
		own = d.name + " holds the arguments of " + d.tool.GoName + "."
	case d.about != "":
		own = d.name + " is " + d.about + ". " + usage
	case d.definition != "" && d.formerName != "":
		own = d.name + " is the schema " + d.definition + ". " + usage
	case usage != "":
		own = d.name + " is a union. " + usage
	}
	var text []string
	if !d.isProperty {
		text = described(d.schema, d.name)
	}
	switch {
	case own != "":
		text = slices.Insert(text, 0, own)
	case len(text) > 0 && !strings.HasPrefix(text[0], d.name+" ") && !strings.HasPrefix(text[0], deprecatedStart):
		text[0] = d.name + ": " + text[0]
	}
	comment(g, text...)
}

func (d *decl) writeNamed(g *jen.Group) {
	d.writeComment(g, "")
	g.Type().Id(d.name).Add(d.under.code())
}

func (d *decl) writeStruct(g *jen.Group) {
	d.writeComment(g, "")
	g.Type().Id(d.name).StructFunc(func(g *jen.Group) {
		for _, f := range d.fields {
			comment(g, f.doc()...)
			g.Id(f.name).Add(f.typ.code()).Add(f.tags())
		}
		if d.rest != nil {
			comment(g, restField+" holds the properties that have no field above.")
			g.Id(restField).Add(d.rest.code()).Add(fieldTags("-", "rest", d.rest))
		}
	})
	switch {
	case d.needsCodec():
		d.writeMarshal(g)
		d.writeUnmarshal(g)
	case d.isInput() && d.holdsAny:
		// An Input must come back from JSON exactly, and encoding/json would round the numbers in an any.
		d.writeUnmarshal(g)
	}
}

// needsCodec reports whether a struct has a field that encoding/json cannot be told about.
func (d *decl) needsCodec() bool {
	for _, f := range d.fields {
		hasRoleInJSON := f.role != "" && !f.holdsAnswer()
		if !fitsJSONTag(f.property) || hasRoleInJSON || f.typ.wire() != "" {
			return true
		}
	}
	return d.rest != nil
}

// hasNewerTags reports whether a struct has tags that a runtime with only SupportsGeneratedCodeV1 would ignore.
func (d *decl) hasNewerTags() bool {
	hasNewerTag := func(f *field) bool { return f.holdsAnswer() || f.typ.wire() != "" }
	return slices.ContainsFunc(d.fields, hasNewerTag) || d.rest != nil && d.rest.wire() != ""
}

func (f *field) doc() []string {
	if f.note != "" {
		return []string{f.name + " " + f.note}
	}
	return described(f.schema, f.name)
}

func (f *field) tags() jen.Code {
	fits := fitsJSONTag(f.property)
	switch {
	case fits && f.required:
		return fieldTags(f.property, f.role, f.typ)
	case fits:
		return fieldTags(f.property+",omitzero", f.role, f.typ)
	case f.required:
		return fieldTags("-", "required:"+f.property, f.typ)
	default:
		return fieldTags("-", "optional:"+f.property, f.typ)
	}
}

func fieldTags(json, role string, typ *goType) jen.Code {
	if role == "" && typ.wire() == "" && strconv.CanBackquote(json) {
		// Nearly every field has only this tag, which is not worth a map.
		return jen.Id("`json:" + strconv.Quote(json) + "`")
	}
	tags := map[string]string{"json": json, "toolc": role, "wire": typ.wire()}
	maps.DeleteFunc(tags, func(_, value string) bool { return value == "" })
	return jen.Tag(tags)
}

// fitsJSONTag reports whether a json tag can hold a property's name. It cannot hold "a,b", for example.
func fitsJSONTag(name string) bool {
	isForbidden := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~", r)
	}
	return name != "" && name != "-" && !strings.ContainsFunc(name, isForbidden)
}

func (d *decl) writeMarshal(g *jen.Group) {
	g.Line()
	comment(g, marshalMethod+" implements json.Marshaler.")
	g.Func().Params(jen.Id("v").Id(d.name)).Id(marshalMethod).Params().Params(jen.Index().Byte(), jen.Error()).Block(
		jen.Return(jen.Qual(bindPath, "Marshal").Call(jen.Id("v"))),
	)
}

func (d *decl) writeUnmarshal(g *jen.Group) {
	receiver := jen.Id("v").Op("*").Id(d.name)
	g.Line()
	comment(g, unmarshalMethod+" implements json.Unmarshaler.")
	g.Func().Params(receiver).Id(unmarshalMethod).Params(jen.Id("data").Index().Byte()).Error().Block(
		jen.Return(jen.Qual(bindPath, "Unmarshal").Call(jen.Id("data"), jen.Id("v"))),
	)
}

func (d *decl) writeEnum(g *jen.Group) {
	d.writeNamed(g)
	g.Line()
	g.Const().DefsFunc(func(g *jen.Group) {
		for _, c := range d.constants {
			literal := jen.Id(c.value) // These are the digits of an integer.
			if d.under.builtin == stringType {
				literal = jen.Lit(c.value)
			}
			g.Id(c.name).Id(d.name).Op("=").Add(literal)
		}
	})
}

func (d *decl) writeUnion(g *jen.Group) {
	d.writeComment(g, "One field is set.")
	g.Type().Id(d.name).StructFunc(func(g *jen.Group) {
		for _, v := range d.variants {
			g.Id(v.label).Op("*").Add(v.typ.code()).Tag(map[string]string{"toolc": v.chooser})
		}
		comment(g, unknownField+" holds a value that is none of the above.")
		g.Id(unknownField).Add(builtin(rawJSONType).code()).Tag(map[string]string{"toolc": "unknown"})
	})
	for _, v := range d.variants {
		d.writeConstructor(g, v, jen.Id(v.label).Op(":").Op("&").Id("v"))
	}
	d.writeMarshal(g)
	d.writeUnmarshal(g)
}

func (d *decl) writeRaw(g *jen.Group) {
	d.writeComment(g, "Its variants overlap, so it keeps its JSON; read it with one of the As methods.")
	g.Type().Id(d.name).Struct(jen.Qual(bindPath, "Raw"))
	for _, v := range d.variants {
		d.writeConstructor(g, v, jen.Id("Raw").Op(":").Qual(bindPath, "RawOf").Call(jen.Id("v")))
		d.writeAccessor(g, v)
	}
}

// writeConstructor declares the function that makes a union from a variant. element sets the union's one field.
func (d *decl) writeConstructor(g *jen.Group, v *variant, element jen.Code) {
	g.Line()
	comment(g, v.constructor+" returns the union that holds v.")
	g.Func().Id(v.constructor).Params(jen.Id("v").Add(v.typ.code())).Id(d.name).Block(
		jen.Return(jen.Id(d.name).Values(element)),
	)
}

func (d *decl) writeAccessor(g *jen.Group, v *variant) {
	name := "As" + v.label
	g.Line()
	comment(g, name+" reads the value as that variant.")
	g.Func().Params(jen.Id("v").Id(d.name)).Id(name).Params().Params(v.typ.code(), jen.Error()).Block(
		jen.Return(jen.Qual(bindPath, "RawAs").Types(v.typ.code()).Call(jen.Id("v").Dot("Raw"))),
	)
}

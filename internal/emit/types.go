package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/model"
	"github.com/toolc/toolc/internal/naming"
	"github.com/toolc/toolc/internal/schema"
	"github.com/toolc/toolc/internal/tree"
	"github.com/toolc/toolc/internal/words"
)

// goType is a Go type as it is used: a builtin, a declaration, or a wrapper of elem.
type goType struct {
	builtin string
	decl    *decl
	wrapper wrapper
	elem    *goType
}

type wrapper uint8

const (
	pointerTo wrapper = iota + 1
	sliceOf
	mapOf
	nullable
)

// The builtins that are not spelt as they are named.
const (
	rawJSON  = "json.RawMessage"
	fileType = "toolc.File"
)

func builtin(name string) *goType       { return &goType{builtin: name} }
func wrap(w wrapper, t *goType) *goType { return &goType{wrapper: w, elem: t} }

// hasNil reports whether the type can stand for "absent" without a pointer.
func (t *goType) hasNil() bool {
	return t.wrapper == sliceOf || t.wrapper == mapOf || t.builtin == "[]byte" || t.builtin == rawJSON || t.decl != nil && t.decl.kind == namedDecl
}

type declKind uint8

const (
	structDecl declKind = iota
	enumDecl
	// unionDecl has a field for each variant; rawDecl keeps JSON whose variants cannot be told apart.
	unionDecl
	rawDecl
	// namedDecl is a slice or map with a name.
	namedDecl
)

// home is where a type is declared from: key is its place in the catalog, and stays while its name is locked.
type home struct {
	key, wanted string
	// about ends the sentence "NAME is …".
	about string
}

func (h home) property(name string) home {
	return home{h.key + "/" + name, h.stem() + naming.Go(name), fmt.Sprintf("the %s of %s", name, h.wanted)}
}

// stem keeps "Input" out of the names of a tool's argument types.
func (h home) stem() string {
	if strings.HasSuffix(h.key, inputKey) {
		return strings.TrimSuffix(h.wanted, "Input")
	}
	return h.wanted
}

func (h home) item() home {
	parts := words.Split(h.wanted)
	last, wanted := parts[len(parts)-1], h.wanted+"Item"
	if singular := words.Singular(last); singular != last && strings.HasSuffix(h.wanted, naming.Go(last)) {
		wanted = strings.TrimSuffix(h.wanted, naming.Go(last)) + naming.Go(singular)
	}
	return home{h.key + "/*", wanted, "an item of " + strings.TrimPrefix(h.about, "an item of ")}
}

func (h home) value() home { return home{h.key + "/*", h.wanted + "Value", "a value of " + h.about} }

type decl struct {
	home
	kind declKind
	name string
	// schema has the description.
	schema *tree.Node
	// members are a struct's fields, an enum's constants or a union's variants.
	members []*member
	// under is the type of a struct's further properties, or what an enum or a named type is made of.
	under *goType
	// tool is set for a tool's Input.
	tool *model.Tool
}

type member struct {
	// key is the property's name, the constant's value or the variant's label.
	key, wanted string
	name        string
	// constructor names the function that makes a union from this variant.
	constructor string
	typ         *goType
	schema      *tree.Node
	required    bool
	// chooser is the toolc tag that says when a variant applies.
	chooser string
}

const (
	inputKey = "/input"
	// deepestInline stops the types that merging recursive allOfs can keep making.
	deepestInline = 48
)

// typer decides the Go type of each schema.
type typer struct {
	defs    *schema.Defs
	doubles bool
	decls   map[string]*decl
	// homes names the properties of definitions after their definition, whoever inherits them.
	homes   map[*tree.Node]home
	byNode  map[*tree.Node]*goType
	byDef   map[string]*goType
	byParts map[string]*goType
	depth   int
}

func newTyper(c *model.Catalog) *typer {
	t := &typer{
		defs: c.Defs, doubles: c.Doubles, decls: map[string]*decl{},
		homes: map[*tree.Node]home{}, byNode: map[*tree.Node]*goType{}, byDef: map[string]*goType{}, byParts: map[string]*goType{},
	}
	for _, name := range slices.Sorted(slices.Values(c.DefNames)) {
		t.settle(c.Defs.Get(name), defHome(name))
	}
	return t
}

func defHome(name string) home { return home{"#" + name, naming.Exported(name), "the schema " + name} }

func (t *typer) settle(s *tree.Node, at home) {
	schema.Each(s, func(keyword, key string, sub *tree.Node) {
		switch {
		case keyword == "properties" && sub.Has("properties", "items", "enum", "const", "allOf", "anyOf", "oneOf", "additionalProperties"):
			if _, settled := t.homes[sub]; !settled {
				t.homes[sub] = at.property(key)
				t.settle(sub, t.homes[sub])
			}
		case keyword == "items":
			t.settle(sub, at.item())
		case keyword == "allOf" || sub == schema.Sole(s):
			t.settle(sub, at)
		}
	})
}

func (t *typer) declare(kind declKind, at home, s *tree.Node) *goType {
	for t.decls[at.key] != nil {
		at.key += "+"
	}
	t.decls[at.key] = &decl{home: at, kind: kind, schema: s}
	return &goType{decl: t.decls[at.key]}
}

// typeOf returns the type of a schema's values other than null.
func (t *typer) typeOf(s *tree.Node, at home) *goType {
	if known := t.byNode[s]; known != nil {
		return known
	}
	if own, settled := t.homes[s]; settled {
		at = own
	}
	return t.resolve(s, at, false, func(typ *goType) { t.byNode[s] = typ })
}

func (t *typer) defType(name string) *goType {
	if known := t.byDef[name]; known != nil {
		return known
	}
	outer := t.depth
	t.depth = 0
	defer func() { t.depth = outer }()
	return t.resolve(t.defs.Get(name), defHome(name), true, func(typ *goType) { t.byDef[name] = typ })
}

// resolve does the work of typeOf. It calls remember as soon as the type is
// known, before looking at the parts that may lead back to it.
func (t *typer) resolve(s *tree.Node, at home, named bool, remember func(*goType)) (typ *goType) {
	t.depth++
	defer func() {
		t.depth--
		remember(typ)
	}()
	if name, inner := t.decider(s); name != "" {
		return t.defType(name)
	} else if inner != nil && named {
		return t.resolve(inner, at, true, remember)
	} else if inner != nil {
		return t.typeOf(inner, at)
	}
	if key := partsKey(s); key != "" && !named {
		if known := t.byParts[key]; known != nil {
			return known
		}
		outer := remember
		remember = func(typ *goType) { t.byParts[key] = typ; outer(typ) }
	}
	flat, types := t.defs.Flatten(s), t.defs.Types(s)&^schema.Null
	switch {
	case types == schema.AnyType&^schema.Null || types == 0:
		return builtin("any")
	case t.depth > deepestInline:
		return builtin(rawJSON)
	case types == schema.String || types == schema.Boolean || types&^schema.Number == 0:
		return t.scalar(s, flat, types, at)
	}
	if union := t.union(flat, types, at, named, remember); union != nil {
		return union
	}
	if types == schema.Object && (len(t.properties(flat)) > 0 || schema.IsClosed(flat)) {
		typ = t.declare(structDecl, at, flat)
		remember(typ)
		t.fillStruct(typ.decl, flat)
		return typ
	}
	if named {
		typ = t.declare(namedDecl, at, flat)
		remember(typ)
		typ.decl.under = t.collection(flat, types, home{at.key, at.wanted, at.wanted})
		return typ
	}
	remember(builtin(rawJSON)) // for a list that holds itself without a name between
	return t.collection(flat, types, at)
}

// decider returns the one definition or subschema that gives a schema its
// shape, where the rest only adds constraints or words.
func (t *typer) decider(s *tree.Node) (def string, inner *tree.Node) {
	shapes := func(s *tree.Node) bool {
		return s.Has("$ref", "allOf", "anyOf", "oneOf", "properties", "items", "enum", "const") || schema.IsOpen(s)
	}
	parts := slices.DeleteFunc(slices.Clone(s.Get("allOf").List()), func(part *tree.Node) bool { return !shapes(part) })
	own := s.Without("$ref", "allOf")
	if sole := schema.Sole(s); sole != nil {
		parts, own = append(parts, sole), own.Without("anyOf", "oneOf")
	}
	def = schema.RefName(s)
	switch {
	case def != "" && len(parts) == 0:
		inner = t.defs.Get(def)
	case def == "" && len(parts) == 1:
		inner = parts[0]
	default:
		return "", nil
	}
	if properties := own.Get("properties"); properties != nil {
		inherited := t.defs.Flatten(inner).Get("properties")
		if slices.ContainsFunc(properties.Members, func(m tree.Member) bool { return !inherited.Has(m.Key) }) {
			return "", nil
		}
	}
	if shapes(own.Without("properties")) || t.defs.Types(inner)&^schema.Null != t.defs.Types(s)&^schema.Null {
		return "", nil
	}
	return def, inner
}

// partsKey identifies an allOf that flattening made by what it is made of, since each flattening makes it anew.
func partsKey(s *tree.Node) string {
	var leaves []string
	var collect func(*tree.Node)
	collect = func(s *tree.Node) {
		if len(s.Members) != 1 || !s.Has("allOf") {
			leaves = append(leaves, fmt.Sprintf("%p", s))
			return
		}
		for _, part := range s.Get("allOf").Items {
			collect(part)
		}
	}
	if s.Has("allOf") {
		collect(s)
	}
	slices.Sort(leaves)
	return strings.Join(slices.Compact(leaves), "")
}

func (t *typer) scalar(s, flat *tree.Node, types schema.TypeSet, at home) *goType {
	under := builtin("float64")
	switch {
	case types == schema.Boolean:
		return builtin("bool")
	case types == schema.String && flat.Get("contentEncoding").Str() == "base64" && flat.Has("contentMediaType"):
		return builtin("[]byte")
	case types == schema.String:
		under = builtin("string")
	case types != schema.Integer || t.doubles:
		return under
	case flat.Get("format").Str() == "uint64" || flat.Get("maximum").Str() == "18446744073709551615":
		return builtin("uint64")
	default:
		under = builtin("int64")
	}
	var members []*member
	seen := map[string]bool{}
	for _, alternative := range t.defs.Alternatives(s) {
		values := schema.Values(alternative)
		if values == nil {
			return under
		}
		for _, value := range values {
			text := value.Text
			if types == schema.Integer {
				if _, fits := value.Int(); !fits {
					continue
				}
				text = tree.Canonical(text)
			}
			if types.Has(schema.TypeOf(value)) && !seen[text] {
				seen[text], members = true, append(members, &member{key: text, wanted: naming.Go(text)})
			}
		}
	}
	if len(members) == 0 || len(members) == 1 && members[0].key == "" {
		return under
	}
	typ := t.declare(enumDecl, at, flat)
	typ.decl.under, typ.decl.members = under, members
	return typ
}

func (t *typer) collection(flat *tree.Node, types schema.TypeSet, at home) *goType {
	if types == schema.Object {
		return wrap(mapOf, t.restType(flat, at))
	}
	if flat.Has("prefixItems") {
		return wrap(sliceOf, builtin("any"))
	}
	items := flat.Get("items")
	if items == nil {
		items = t.defs.Part(flat, tree.Array, "")
	}
	return wrap(sliceOf, t.present(items, at.item()))
}

// restType returns the type of the properties that an object does not list.
func (t *typer) restType(flat *tree.Node, at home) *goType {
	rest, patterns := flat.Get("additionalProperties"), flat.Get("patternProperties").Entries()
	switch {
	case len(patterns) == 1 && rest.IsFalse():
		rest = patterns[0].Value
	case len(patterns) > 0:
		rest = nil
	}
	return t.present(rest, at.value())
}

// present returns the type of a value that is always there, though it may be null.
func (t *typer) present(s *tree.Node, at home) *goType {
	if !s.Is(tree.Object) {
		return builtin("any")
	}
	switch typ := t.typeOf(s, at); {
	case typ.builtin == "any" || !t.defs.Types(s).Has(schema.Null):
		return typ
	case typ.hasNil():
		return wrap(nullable, typ)
	default:
		return wrap(pointerTo, typ)
	}
}

// properties returns what an object can hold: its own properties, those of its
// union's branches, and those that it only requires.
func (t *typer) properties(flat *tree.Node) []tree.Member {
	all := tree.NewObject()
	all.Members = slices.Clone(flat.Get("properties").Entries())
	if schema.Branches(flat) != nil {
		union := tree.NewObject().Add("anyOf", tree.NewArray(schema.Branches(flat)...))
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
		isParam := d.tool != nil && d.tool.HTTP != nil && slices.ContainsFunc(d.tool.HTTP.Params, func(p model.Param) bool { return p.Arg == m.Key })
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
func (t *typer) signature(tool *model.Tool) (in, out *goType) {
	in = t.declare(structDecl, home{key: tool.GoName + inputKey, wanted: tool.GoName + "Input"}, nil)
	in.decl.tool = tool
	t.fillStruct(in.decl, t.defs.Flatten(tool.Input))
	at := home{tool.GoName + "/output", tool.GoName + "Output", "the result of " + tool.GoName}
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

package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// deepestInline stops the types that merging recursive allOfs can keep making.
const deepestInline = 48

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

func newTyper(c *Catalog) *typer {
	t := &typer{
		defs: c.Model.Defs, doubles: c.Model.Doubles, decls: map[string]*decl{},
		homes: map[*tree.Node]home{}, byNode: map[*tree.Node]*goType{}, byDef: map[string]*goType{}, byParts: map[string]*goType{},
	}
	for _, name := range slices.Sorted(slices.Values(c.DefNames)) {
		t.settle(c.Model.Defs.Get(name), defHome(name))
	}
	return t
}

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
		typ.decl.under = t.collection(flat, types, at.asOwner())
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
	if names := slices.Concat(own.Get("properties").Keys(), t.defs.Flatten(s).Get("required").Strings()); names != nil {
		inherited := t.defs.Flatten(inner)
		if slices.ContainsFunc(names, func(name string) bool {
			return inherited.At("properties", name) == nil && (own.At("properties", name) != nil || inherited.Has("properties") && !schema.Requires(inherited, name))
		}) {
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

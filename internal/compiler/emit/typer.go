package emit

import (
	"slices"
	"sync"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// typer decides the Go type of each schema.
type typer struct {
	defs *schema.Defs
	// doubles makes a float64 of every number.
	doubles bool
	// decls holds the declared types by the keys of their homes.
	decls map[string]*decl
	// homes names the properties of definitions after their definition, whoever inherits them.
	homes map[*tree.Node]home

	// A schema gets its type once. It is known by its node, by its name if it is
	// a definition, and by its parts if it is an allOf.
	byNode  map[*tree.Node]*goType
	byDef   map[string]*goType
	byParts map[string]*goType

	spent effort
	// stated gives the result of statedSchemas, which few catalogs ever need.
	stated func() map[*tree.Node]bool
	// locked is what the lock has from the last run.
	locked map[string]string
	// restorations lists the structs that are still to get their restored fields.
	restorations []restoration

	style config.Go
	// formatsMet is set for each format that a scalar has had.
	formatsMet map[string]bool
	// labels holds the lock's entries for variants that are named after their
	// traits. labelledByTraits has the keys of the unions that had any in the last run.
	labels           map[string]string
	labelledByTraits map[string]bool
}

func newTyper(catalog *Catalog, defNames []string, locked map[string]string) *typer {
	c := catalog.Model
	t := &typer{
		defs:    c.Defs,
		doubles: c.Doubles,
		locked:  locked,
		decls:   map[string]*decl{},
		homes:   map[*tree.Node]home{},
		byNode:  map[*tree.Node]*goType{},
		byDef:   map[string]*goType{},
		byParts: map[string]*goType{},
		stated:  sync.OnceValue(func() map[*tree.Node]bool { return statedSchemas(c) }),

		style:            catalog.Style,
		formatsMet:       map[string]bool{},
		labels:           map[string]string{},
		labelledByTraits: unionsLabelledByTraits(locked),
	}
	for _, name := range slices.Sorted(slices.Values(defNames)) {
		t.settle(c.Defs.Get(name), defHome(name))
	}
	return t
}

// settle gives a home to each property inside a schema that may need a type of its own.
func (t *typer) settle(s *tree.Node, at home) {
	sole := schema.Sole(s)
	schema.Each(s, func(keyword, property string, sub *tree.Node) {
		switch {
		case keyword == "properties" && mayNeedDecl(sub):
			if _, settled := t.homes[sub]; !settled {
				t.homes[sub] = at.property(property)
				t.settle(sub, t.homes[sub])
			}
		case keyword == "items":
			t.settle(sub, at.item())
		case keyword == "allOf" || sub == sole:
			t.settle(sub, at)
		}
	})
}

func mayNeedDecl(s *tree.Node) bool {
	return s.Has("properties", "items", "enum", "const", "allOf", "anyOf", "oneOf", "additionalProperties")
}

// declare returns a new type, whose members are still to be filled in. s has its description.
func (t *typer) declare(kind declKind, at home, s *tree.Node) *goType {
	// Two places can have one key, as the items and the values of a list-or-map do.
	for t.decls[at.key] != nil {
		at.key += "+"
	}
	d := &decl{home: at, kind: kind, schema: s}
	t.decls[at.key] = d
	return &goType{decl: d}
}

// inputType returns a tool's Input, which is a struct even if the tool takes no arguments.
func (t *typer) inputType(tool *Tool) *goType {
	t.spent = effort{}
	in := t.declare(structDecl, inputHome(tool), nil)
	in.decl.tool = tool
	flat := t.defs.Flatten(tool.Input)
	t.fillStruct(in.decl, flat, withoutURLArgument(tool, t.properties(flat)))
	return in
}

func (t *typer) outputType(tool *Tool) *goType {
	t.spent = effort{}
	switch {
	case tool.Answer == model.AnswerText:
		return builtin(stringType)
	case tool.Answer == model.AnswerBinary:
		return builtin(fileType)
	case tool.Answer == model.AnswerEmpty:
		return builtin(emptyType)
	case tool.Output == nil && tool.IsUpstream():
		return builtin(rawJSONType)
	default:
		return t.presentType(tool.Output, outputHome(tool)).standalone()
	}
}

// presentType returns the type of a value that is always there, though it may be null.
func (t *typer) presentType(s *tree.Node, at home) *goType {
	if !s.Is(tree.Object) {
		return builtin(anyType)
	}
	typ := t.typeOf(s, at)
	switch {
	case typ.builtin == anyType || !t.defs.Types(s).Has(schema.Null):
		return typ
	case typ.isCollection():
		return wrap(nullable, typ)
	default:
		return wrap(pointerTo, typ)
	}
}

// site is where a type is wanted.
type site struct {
	home
	// isDef is set at the root of a definition, whose type has a name even if it is a slice or a map.
	isDef bool
	// remember records the type. It must be called before looking at the parts
	// of the schema, which may lead back to it.
	remember func(*goType)
}

// typeOf returns the type of a schema's values other than null.
func (t *typer) typeOf(s *tree.Node, at home) *goType {
	if known := t.byNode[s]; known != nil {
		return known
	}
	if own, settled := t.homes[s]; settled {
		at = own
	}
	remember := func(typ *goType) { t.byNode[s] = typ }
	return t.resolve(s, site{home: at, remember: remember})
}

// defType is typeOf for a definition.
func (t *typer) defType(name string) *goType {
	if known := t.byDef[name]; known != nil {
		return known
	}
	outer := t.spent
	t.spent = effort{}
	remember := func(typ *goType) { t.byDef[name] = typ }
	typ := t.resolve(t.definition(name), site{home: defHome(name), isDef: true, remember: remember})
	t.spent = outer
	return typ
}

// resolve returns the type of a schema that has none yet. That may be the type of another schema.
func (t *typer) resolve(s *tree.Node, at site) *goType {
	t.spent.depth++
	var typ *goType
	def, inner := t.shapeGiver(s)
	switch {
	case def != "":
		typ = t.defType(def)
	case inner != nil && at.isDef:
		typ = t.resolve(inner, at)
	case inner != nil:
		typ = t.typeOf(inner, at.home)
	case s.Has("allOf") && !at.isDef:
		typ = t.mergedType(s, at)
	default:
		typ = t.newType(s, at)
	}
	t.spent.depth--
	at.remember(typ)
	t.noteRestored(typ, s)
	return typ
}

// mergedType returns the type of an allOf. Flattening makes such a schema anew
// each time, so it has to be recognised by its parts.
func (t *typer) mergedType(s *tree.Node, at site) *goType {
	key := partsKey(s)
	if known := t.byParts[key]; known != nil {
		return known
	}
	rememberNode := at.remember
	at.remember = func(typ *goType) {
		t.byParts[key] = typ
		rememberNode(typ)
	}
	typ := t.newType(s, at)
	at.remember(typ)
	return typ
}

// newType makes the type of a schema that has a shape of its own.
func (t *typer) newType(s *tree.Node, at site) *goType {
	flat := t.defs.Flatten(s)
	types := t.typesBesidesNull(s)
	switch {
	case types == 0 || types == schema.AnyType&^schema.Null:
		return builtin(anyType)
	case t.spent.depth > deepestInline:
		return builtin(rawJSONType)
	case isOneScalar(types):
		return t.scalarType(s, flat, types, at.home)
	case !t.canAfford(s):
		return builtin(rawJSONType)
	}
	if union := t.unionType(flat, types, at); union != nil {
		return union
	}
	if types == schema.Object {
		if object := t.structType(flat, at); object != nil {
			return object
		}
	}
	return t.collectionType(flat, types, at)
}

func (t *typer) typesBesidesNull(s *tree.Node) schema.TypeSet { return t.defs.Types(s) &^ schema.Null }

// collectionType returns a slice or a map.
func (t *typer) collectionType(flat *tree.Node, types schema.TypeSet, at site) *goType {
	if !at.isDef {
		// Go has no type for a list that holds itself with no name between, so the inner one stays JSON.
		at.remember(builtin(rawJSONType))
		return t.sliceOrMap(flat, types, at.home)
	}
	typ := t.declare(namedDecl, at.home, flat)
	at.remember(typ)
	typ.decl.under = t.sliceOrMap(flat, types, at.home).standalone()
	return typ
}

func (t *typer) sliceOrMap(flat *tree.Node, types schema.TypeSet, at home) *goType {
	if types == schema.Object {
		return t.restType(flat, at)
	}
	if flat.Has("prefixItems") {
		return wrap(sliceOf, builtin(anyType))
	}
	items := flat.Get("items")
	if items == nil {
		items = t.defs.Part(flat, tree.Array, "")
	}
	item := t.presentType(items, at.item())
	if item.format != nil && item.format.GoType == byteType {
		// A []uint8 would travel as base64.
		item = item.plain()
	}
	return wrap(sliceOf, item)
}

// restType returns the map of the properties that an object does not list. Its
// values have a type only if one schema applies to them all.
func (t *typer) restType(flat *tree.Node, at home) *goType {
	values := flat.Get("additionalProperties")
	patterns := flat.Get("patternProperties").Entries()
	switch {
	case len(patterns) == 1 && values.IsFalse():
		values = patterns[0].Value
	case len(patterns) > 0:
		values = nil
	}
	return wrap(mapOf, t.presentType(values, at.value()))
}

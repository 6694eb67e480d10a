package emit

import (
	"cmp"
	"strings"

	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// longestTitle is the length past which a title is taken for a sentence and not a name.
const longestTitle = 40

// label names a variant of a union.
type label struct {
	name string
	// identity says which type the variant has, if that type does not belong to
	// the union: "String", "#pet", or "#pet*" for a list. Otherwise it is empty.
	identity string
}

// assignLabels gives each branch a label that no other has.
func (t *typer) assignLabels(branches []*branch) {
	objects := 0
	for _, b := range branches {
		if t.defs.Types(b.schema).Has(schema.Object) {
			objects++
		}
	}
	members := newScope(unknownField, marshalMethod, unmarshalMethod)
	for _, b := range branches {
		b.isOnlyObject = objects == 1 && t.defs.Types(b.schema) == schema.Object
		b.label = t.labelOf(b.schema, b.types, b.tag)
		if b.isOnlyObject && b.label.identity == "" {
			b.label.name = "Object"
		}
		b.wantedLabel = b.label.name
		b.label.name = members.claim(b.label.name)
	}
}

// labelOf names a schema after its definition, its discriminator's tag, its title or its JSON types.
func (t *typer) labelOf(s *tree.Node, types schema.TypeSet, tag string) label {
	if def, _ := t.shapeGiver(s); def != "" {
		return label{name: naming.Exported(def), identity: "#" + def}
	}
	flat := t.defs.Flatten(s)
	typeNames := types.Names()
	kind := naming.Go(strings.Join(typeNames, " or "))
	switch {
	case types == schema.Object:
		word := cmp.Or(tag, shortTitle(flat))
		return label{name: naming.Exported(cmp.Or(naming.Go(word), kind))}
	case types == schema.Array:
		return t.listLabel(flat)
	case len(typeNames) == 1 && isPlainScalar(flat):
		return label{name: kind, identity: kind}
	default:
		return label{name: kind}
	}
}

func shortTitle(flat *tree.Node) string {
	if title := flat.Get("title").Str(); len(title) <= longestTitle {
		return title
	}
	return ""
}

// listLabel names a list after its items, as in "PetList", if their type has a name of its own.
func (t *typer) listLabel(flat *tree.Node) label {
	items := flat.Get("items")
	types := t.defs.Types(items)
	if items.Is(tree.Object) && !flat.Has("prefixItems") && !types.Has(schema.Null|schema.Array) {
		if item := t.labelOf(items, types, ""); item.identity != "" {
			return label{name: item.name + "List", identity: item.identity + "*"}
		}
	}
	return label{name: "List"}
}

// isPlainScalar reports whether a scalar gets the usual builtin for its JSON type.
func isPlainScalar(flat *tree.Node) bool {
	if flat.Has("contentEncoding", "anyOf", "oneOf") || flat.Get("format").Str() == "uint64" {
		return false
	}
	values := schema.Values(flat)
	return values == nil || len(values) == 1 && values[0].Text == ""
}

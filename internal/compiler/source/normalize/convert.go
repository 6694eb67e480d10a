package normalize

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// position says how a source schema is being used.
type position struct {
	// root is set for the whole of a definition.
	root bool
	// base is set for a schema that another extends through allOf. It is then
	// neither closed to the other's properties nor the union of its subtypes.
	base bool
}

func (n *Normalizer) convert(source *tree.Node, at position) *tree.Node {
	switch {
	case source.IsFalse():
		return source
	case source == nil || source.IsTrue():
		return tree.NewObject()
	case source.Is(tree.String) && schema.TypeNamed(source.Text) != 0:
		n.repaired(source, "a schema must be an object such as {type: %s}; it is read as that", source.Text)
		return schema.OfType(source.Text)
	case !source.Is(tree.Object):
		n.repaired(source, "a schema must be an object, not %s; any value is allowed here", source.Kind.Phrase())
		return tree.NewObject()
	}
	if source.Has("$defs", "definitions") || n.dialect == Strict && n.scope == nil {
		outer := n.scope
		n.scope = &scope{source, outer}
		defer func() { n.scope = outer }()
	}

	out := &tree.Node{Kind: tree.Object, File: source.File, Pos: source.Pos, Members: make([]tree.Member, 0, len(source.Members))}
	if subtypes := n.subtypes(source); subtypes != nil && !at.base && at.root {
		n.subtypeUnion(out, source, subtypes)
	} else {
		onlyAnnotations := n.dialect == Legacy && source.Get("$ref").Is(tree.String)
		for _, m := range source.Members {
			if !onlyAnnotations || m.Key == "$ref" || m.Key == "example" || schema.IsAnnotation(m.Key) {
				n.keyword(out, source, m, at)
			}
		}
		n.reconcile(out)
		if !onlyAnnotations {
			n.compose(out, source, at)
		}
	}
	if n.admitsNull(source) {
		return schema.OrNull(out)
	}
	return out
}

func isNullable(source *tree.Node) bool {
	return source.Get("nullable").IsTrue() || source.Get("x-nullable").IsTrue()
}

// admitsNull reports whether the author means null to be allowed where the other keywords would refuse it.
func (n *Normalizer) admitsNull(source *tree.Node) bool {
	nullBranches := 0
	for _, branch := range source.Get("oneOf").List() {
		if isNullable(branch) || isNullable(n.target(branch)) {
			nullBranches++
		}
	}
	return isNullable(source) || nullBranches > 1 || source.Has("type") && tree.Contains(source.Get("enum").List(), tree.NewNull()) ||
		slices.ContainsFunc(source.Get("allOf").List(), func(part *tree.Node) bool {
			return isNullable(part) && schema.OnlyAnnotates(part, "nullable", "x-nullable", "example")
		})
}

// subschemas converts the keywords that hold schemas, other than allOf.
func (n *Normalizer) subschemas(out, source *tree.Node, m tree.Member, at position) {
	value := m.Value
	switch shape := schema.ShapeOf(m.Key); {
	case m.Key == "$defs" || m.Key == "allOf":
	case m.Key == "items" && value.Is(tree.Array):
		n.tuple(out, source)
	case shape == schema.OneSchema && value.IsFalse() && at.base && (m.Key == "additionalProperties" || m.Key == "unevaluatedProperties"):
	case shape == schema.OneSchema && value.Is(tree.Bool) && m.Key != "items":
		out.Add(m.Key, value)
	case shape == schema.OneSchema:
		out.Set(m.Key, n.convert(value, position{}))
	case shape == schema.SchemaList && len(value.Items) == 0:
		n.repaired(value, "%s must list at least one schema; it is ignored", m.Key)
	case m.Key != "prefixItems" && shape == schema.SchemaList:
		if !at.base || !n.listsOwnSubtypes(source) {
			n.union(out, source, m.Key)
		}
	case shape == schema.SchemaList:
		out.Set(m.Key, n.convertAll(value.Items))
	case !value.Is(tree.Object):
		if !value.Is(tree.Null) || n.dialect == Strict {
			n.repaired(value, "%s must be an object, not %s; it is ignored", m.Key, value.Kind.Phrase())
		}
	default:
		converted := tree.NewObject()
		for _, member := range value.Members {
			if m.Key == "patternProperties" {
				if member.Key = n.pattern(member.Key, member.Value); member.Key == "" {
					member.Key, member.Value = "^", nil // the names it stood for must not be refused
				}
				if converted.Has(member.Key) {
					continue
				}
			}
			converted.Add(member.Key, n.convert(member.Value, position{}))
		}
		out.Set(m.Key, converted)
	}
}

func (n *Normalizer) convertAll(sources []*tree.Node) *tree.Node {
	list := tree.NewArray()
	for _, source := range sources {
		list.Items = append(list.Items, n.convert(source, position{}))
	}
	return list
}

// tuple reads the list form of items that drafts before 2020-12 have.
func (n *Normalizer) tuple(out, source *tree.Node) {
	items := source.Get("items")
	switch {
	case len(items.Items) == 0:
	case len(items.Items) == 1 && n.dialect == Legacy:
		n.repaired(items, "items must be a schema, not a list of one; it is read as that schema")
		out.Set("items", n.convert(items.Items[0], position{}))
	default:
		out.Set("prefixItems", n.convertAll(items.Items))
		if rest := source.Get("additionalItems"); rest != nil {
			out.Set("items", n.convert(rest, position{}))
		}
	}
}

// compose converts allOf. Parts that only annotate move into the schema, and a lone $ref becomes its own.
func (n *Normalizer) compose(out, source *tree.Node, at position) {
	all := source.Get("allOf")
	if all == nil {
		return
	}
	if len(all.Items) == 0 {
		n.repaired(all, "allOf must list at least one schema; it is ignored")
		return
	}
	shaped := 0
	for _, part := range append(slices.Clone(all.Items), source.Without("allOf", "$ref")) {
		if part.Has("$ref", "properties", "allOf") {
			shaped++
		}
	}
	// Taken literally, a closed part would refuse the properties of the others.
	// What its author means is that the whole is closed.
	extends := shaped > 1 || at.base
	var parts []*tree.Node
	for _, part := range all.Items {
		var converted *tree.Node
		if ref := part.Get("$ref"); ref.Is(tree.String) {
			converted = n.convert(part.Without("$ref", "nullable"), position{}).Copy()
			if n.dialect == Legacy {
				converted.Members = slices.DeleteFunc(converted.Members, func(m tree.Member) bool { return !schema.IsAnnotation(m.Key) })
			}
			converted.Set("$ref", tree.NewString(schema.RefPrefix+n.reference(ref, func(target *tree.Node) bool {
				return (extends || at.root) && n.isParent(target) || extends && n.isClosed(target)
			})))
		} else {
			converted = n.convert(part, position{base: extends})
		}
		if !schema.OnlyAnnotates(converted) {
			parts = append(parts, converted)
			continue
		}
		for _, m := range converted.Members {
			if !out.Has(m.Key) {
				out.Add(m.Key, m.Value)
			}
		}
	}
	switch {
	case len(parts) == 1 && len(parts[0].Members) == 1 && parts[0].Has("$ref") && !out.Has("$ref"):
		out.Add("$ref", parts[0].Get("$ref"))
	case len(parts) > 0:
		out.Add("allOf", tree.NewArray(parts...))
	}
	if shaped > 1 && !at.base && n.isClosed(source) {
		out.Set("additionalProperties", nil).Set("unevaluatedProperties", tree.NewBool(false))
	}
}

// isClosed reports whether a source schema, or one that it extends, refuses further properties.
func (n *Normalizer) isClosed(source *tree.Node) bool {
	closed, known := n.closed[source]
	if !known {
		n.ancestry(source, func(part *tree.Node) { closed = closed || schema.IsClosed(part) })
		n.closed[source] = closed
	}
	return closed
}

// ancestry visits a source schema and all that it extends through $ref and allOf.
func (n *Normalizer) ancestry(source *tree.Node, visit func(*tree.Node)) {
	seen := map[*tree.Node]bool{}
	var walk func(*tree.Node)
	walk = func(s *tree.Node) {
		if s == nil || seen[s] {
			return
		}
		seen[s] = true
		visit(s)
		walk(n.target(s))
		for _, part := range s.Get("allOf").List() {
			walk(part)
		}
	}
	walk(source)
}

// target returns the source schema that a schema's $ref names, or nil.
func (n *Normalizer) target(source *tree.Node) *tree.Node {
	if ref := source.Get("$ref"); ref.Is(tree.String) {
		if target, err := n.resolve(ref); err == nil {
			return target.Node
		}
	}
	return nil
}

package normalize

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// usage says how a source schema is being used.
type usage struct {
	// whole is set for the whole of a definition, as opposed to a subschema.
	whole bool
	// base is set for a schema that another extends through allOf. It is then
	// neither closed to the other's properties nor the union of its subtypes.
	base bool
}

// conversion is one source object on its way to normal form.
type conversion struct {
	*Normalizer
	source *tree.Node
	use    usage
	out    *tree.Node
}

// convert returns the normal form of a source schema, and queues the definitions that it refers to.
func (n *Normalizer) convert(source *tree.Node, use usage) *tree.Node {
	if !source.Is(tree.Object) {
		return n.convertNonObject(source)
	}
	if ref := n.asOwnDefinition(source, use); ref != nil {
		return ref
	}
	outside := n.enter(source)
	defer n.leave(outside)
	// In catalog YAML each schema is a document of its own, so "#" means that schema.
	isOwnDocument := n.dialect == Strict && n.scope == nil
	if isOwnDocument || source.Has("$defs", "definitions") {
		outer := n.scope
		n.scope = &scope{root: source, outer: outer}
		defer func() { n.scope = outer }()
	}

	out := &tree.Node{
		Kind:    tree.Object,
		File:    source.File,
		Pos:     source.Pos,
		Members: make([]tree.Member, 0, len(source.Members)),
	}
	c := conversion{Normalizer: n, source: source, use: use, out: out}
	switch {
	case use.whole && !use.base && n.hierarchy.hasSubtypes(source):
		c.subtypeUnion()
	case n.dialect == Legacy && source.Get("$ref").Is(tree.String):
		c.refAndAnnotations()
	default:
		c.allKeywords()
	}
	if n.admitsNull(source) {
		return schema.OrNull(out)
	}
	return out
}

func (n *Normalizer) convertNonObject(source *tree.Node) *tree.Node {
	switch {
	case source.IsFalse():
		return source
	case source == nil || source.IsTrue():
		return tree.NewObject()
	case source.Is(tree.String) && schema.TypeNamed(source.Text) != 0:
		n.repair(source, readAsThat, "a schema must be an object such as {type: %s}", source.Text)
		return schema.OfType(source.Text)
	}
	n.repair(source, "any value is allowed here", "a schema must be an object, not %s", source.Kind.Phrase())
	return tree.NewObject()
}

// convertAll converts a list of subschemas.
func (n *Normalizer) convertAll(sources []*tree.Node) []*tree.Node {
	converted := make([]*tree.Node, len(sources))
	for i, source := range sources {
		converted[i] = n.convert(source, usage{})
	}
	return converted
}

func (c *conversion) allKeywords() {
	for _, m := range c.source.Members {
		c.keyword(m)
	}
	c.fitEnumToType()
	c.fitDefaultToType()
	c.allOf()
	c.dynamicRefs()
}

// refAndAnnotations converts a $ref of a dialect in which the constraints beside it do not count.
func (c *conversion) refAndAnnotations() {
	for _, m := range c.source.Members {
		if m.Key == "$ref" || m.Key == "example" || schema.IsAnnotation(m.Key) {
			c.keyword(m)
		}
	}
}

// admitsNull reports whether the author means null to be allowed where the other keywords would refuse it.
func (n *Normalizer) admitsNull(source *tree.Node) bool {
	// Null fits two nullable branches, which is one too many for a oneOf.
	if n.countNullable(source.Get("oneOf").List()) > 1 {
		return true
	}
	// In {type: string, enum: [a, null]}, the type would refuse what the enum lists.
	if source.Has("type") && slices.ContainsFunc(source.Get("enum").List(), isNull) {
		return true
	}
	return isNullable(source) || slices.ContainsFunc(source.Get("allOf").List(), onlySaysNullable)
}

func (n *Normalizer) countNullable(sources []*tree.Node) int {
	count := 0
	for _, source := range sources {
		if isNullable(source) || isNullable(n.target(source)) {
			count++
		}
	}
	return count
}

func isNull(value *tree.Node) bool { return value.Is(tree.Null) }

func isNullable(source *tree.Node) bool {
	return source.Get("nullable").IsTrue() || source.Get("x-nullable").IsTrue()
}

// onlySaysNullable recognises the second part of {allOf: [{$ref: Pet}, {nullable: true}]}.
func onlySaysNullable(part *tree.Node) bool {
	return isNullable(part) && schema.OnlyAnnotates(part, "nullable", "x-nullable", "example")
}

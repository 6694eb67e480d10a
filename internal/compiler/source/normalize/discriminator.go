package normalize

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// discriminator is OpenAPI's way to say which subtype a value is of. JSON Schema
// has none, so each branch of a union is instead held to the values that name it.
type discriminator struct {
	// key is the property whose value names the subtype.
	key string
	// mapping holds the values that the spec gives for each subtype.
	mapping map[*tree.Node][]string
	// fallback is the defaultMapping: the schema of a value whose tag is absent or names no subtype.
	// Its Value is nil if there is none.
	fallback tree.Member
}

// discriminatorKey returns the property that names a source schema's subtype, or "".
func discriminatorKey(source *tree.Node) string {
	declared := source.Get("discriminator")
	if declared.Is(tree.String) { // Swagger 2.0 has only the name.
		return declared.Text
	}
	return declared.Get("propertyName").Str()
}

func (h *hierarchy) discriminatorOf(source *tree.Node) discriminator {
	d := discriminator{key: discriminatorKey(source), mapping: map[*tree.Node][]string{}}
	for _, m := range source.At("discriminator", "mapping").Entries() {
		if subtype := h.mapped(m.Value).Value; subtype != nil {
			d.mapping[subtype] = append(d.mapping[subtype], m.Key)
		}
	}
	if fallback := source.At("discriminator", "defaultMapping"); fallback.Is(tree.String) && h.n.Relaxed {
		d.fallback = h.mapped(fallback)
		if d.fallback.Value == nil {
			h.n.repair(fallback, ignored, "defaultMapping %q names no schema", fallback.Text)
		}
	}
	return d
}

// statedValues returns the values that the spec gives for a subtype, or nil.
func (d discriminator) statedValues(subtype tree.Member) []string {
	if mapped := d.mapping[subtype.Value]; mapped != nil {
		return mapped
	}
	for _, extension := range []string{"x-discriminator-value", "x-ms-discriminator-value"} {
		if stated := subtype.Value.Get(extension); stated.IsScalar() {
			return []string{stated.Text}
		}
	}
	return nil
}

// subtypeUnion makes a discriminator parent the union of its subtypes, and of itself if a value can name it.
func (c *conversion) subtypeUnion() {
	for _, m := range c.source.Members {
		if schema.IsAnnotation(m.Key) {
			c.keyword(m)
		}
	}
	d := c.hierarchy.discriminatorOf(c.source)
	members := c.hierarchy.subtypes(c.source)
	parent := tree.Member{Key: c.nameOf[variant{source: c.source}], Value: c.source}
	mappingOmitsParent := len(d.mapping) > 0 && d.mapping[c.source] == nil
	if !mappingOmitsParent && c.hierarchy.tagOf(parent, d).values != nil {
		members = append(slices.Clip(members), parent)
	}

	keyword := "oneOf"
	branches := tree.NewArray()
	tags := make([]tag, len(members))
	for i, member := range members {
		tags[i] = c.hierarchy.tagOf(member, d)
		if tags[i].values == nil {
			// Nothing keeps this branch from fitting the values of another.
			keyword = "anyOf"
		}
		branches.Items = append(branches.Items, c.pin(c.memberRef(member), tags[i], d))
	}
	c.out.Add(keyword, branches)
	if c.Relaxed {
		c.out.Add(schema.OtherwiseHint, c.otherwiseOfParent(d, parent, tags))
	}
}

// memberRef returns a $ref to a schema for its own values, even if it is also a parent.
func (n *Normalizer) memberRef(member tree.Member) *tree.Node {
	v := variant{source: member.Value, base: n.hierarchy.isParent(member.Value)}
	return schema.Ref(n.define(v, member.Key, ""))
}

// pinBranches holds each converted branch of a union with a discriminator to the values that name it.
// It returns the union's [schema.OtherwiseHint], or nil.
func (c *conversion) pinBranches(branches, sources []*tree.Node) (otherwise *tree.Node) {
	if discriminatorKey(c.source) == "" {
		return nil
	}
	d := c.hierarchy.discriminatorOf(c.source)
	tags := make([]tag, len(sources))
	unpinned := make([]*tree.Node, len(sources))
	for i, source := range sources {
		target, isNamed := c.follow(source)
		// A branch that is itself a union is named by the values of its own branches.
		if !isNamed || target.Node.Has("oneOf", "anyOf") || c.hierarchy.isParent(target.Node) {
			tags[i] = c.hierarchy.ownTagOf(source, d.key)
			continue
		}
		tags[i] = c.hierarchy.tagOf(tree.Member{Key: targetName(target), Value: target.Node}, d)
		if pinned := c.pin(branches[i], tags[i], d); pinned != branches[i] {
			unpinned[i] = branches[i]
			branches[i] = pinned
		}
	}
	if !c.Relaxed {
		return nil
	}
	return c.otherwiseOfBranches(d, tags, unpinned)
}

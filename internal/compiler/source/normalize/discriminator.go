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
	return d
}

// statedValues returns the values that the spec gives for a subtype, which by default is its name.
func (d discriminator) statedValues(subtype tree.Member) []string {
	if mapped := d.mapping[subtype.Value]; mapped != nil {
		return mapped
	}
	for _, extension := range []string{"x-discriminator-value", "x-ms-discriminator-value"} {
		if stated := subtype.Value.Get(extension); stated.IsScalar() {
			return []string{stated.Text}
		}
	}
	return []string{subtype.Key}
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
	for _, member := range members {
		tag := c.hierarchy.tagOf(member, d)
		if tag.values == nil {
			// Nothing keeps this branch from fitting the values of another.
			keyword = "anyOf"
		}
		v := variant{source: member.Value, base: c.hierarchy.isParent(member.Value)}
		branch := schema.Ref(c.define(v, member.Key, ""))
		branches.Items = append(branches.Items, tag.pin(branch))
	}
	c.out.Add(keyword, branches)
}

// pinBranches holds each converted branch of a union with a discriminator to the values that name it.
func (c *conversion) pinBranches(branches, sources []*tree.Node) {
	if discriminatorKey(c.source) == "" {
		return
	}
	d := c.hierarchy.discriminatorOf(c.source)
	for i, source := range sources {
		target, isNamed := c.follow(source)
		// A branch that is itself a union is named by the values of its own branches.
		if !isNamed || target.Node.Has("oneOf", "anyOf") || c.hierarchy.isParent(target.Node) {
			continue
		}
		subtype := tree.Member{Key: targetName(target), Value: target.Node}
		branches[i] = c.hierarchy.tagOf(subtype, d).pin(branches[i])
	}
}

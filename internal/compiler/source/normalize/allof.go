package normalize

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// allOf converts that keyword. Parts that only annotate move into the schema, and a lone $ref becomes its own.
func (c *conversion) allOf() {
	all := c.source.Get("allOf")
	if all == nil || !c.expectSchemas("allOf", all) {
		return
	}
	// Taken literally, a closed part would refuse the properties of the others.
	// What its author means is that the whole is closed.
	joinsShapes := c.countShapes(all.Items) > 1
	var parts []*tree.Node
	for _, source := range all.Items {
		part := c.part(source, joinsShapes || c.use.base)
		if schema.OnlyAnnotates(part) {
			c.inheritAnnotations(part)
		} else {
			parts = append(parts, part)
		}
	}
	switch {
	case len(parts) == 1 && isBareRef(parts[0]) && !c.out.Has("$ref"):
		c.out.Add("$ref", parts[0].Get("$ref"))
	case len(parts) > 0:
		c.addParts(parts...)
	}
	if joinsShapes && !c.use.base && c.hierarchy.isClosed(c.source) {
		c.out.Set("additionalProperties", nil)
		c.out.Set("unevaluatedProperties", tree.NewBool(false))
	}
}

// addParts appends to the allOf of the schema that is being converted.
func (c *conversion) addParts(parts ...*tree.Node) {
	all := slices.Concat(c.out.Get("allOf").List(), parts)
	c.out.Set("allOf", tree.NewArray(all...))
}

// countShapes counts the parts that may bring properties. The schema's own count as one.
func (c *conversion) countShapes(parts []*tree.Node) int {
	count := 0
	if c.source.Has("properties") {
		count++
	}
	for _, part := range parts {
		if part.Has("$ref", "properties", "allOf") {
			count++
		}
	}
	return count
}

// part converts one part of an allOf. extended says that something else adds properties to it.
func (c *conversion) part(source *tree.Node, extended bool) *tree.Node {
	ref := source.Get("$ref")
	if !ref.Is(tree.String) {
		return c.convert(source, usage{base: extended})
	}
	if own := c.asOwnDefinition(source, usage{base: extended}); own != nil {
		return own
	}
	outside := c.enter(source)
	defer c.leave(outside)
	part := c.convert(source.Without("$ref", "nullable"), usage{}).Copy()
	if c.dialect == Legacy {
		part.Members = slices.DeleteFunc(part.Members, func(m tree.Member) bool { return !schema.IsAnnotation(m.Key) })
	}
	// A definition Cat: {allOf: [{$ref: Pet}]} is a subtype though it adds nothing.
	// The same words under a property only wrap a Pet, which may be of any subtype.
	as := refUsage{dropsSubtypes: extended || c.use.whole, dropsClosure: extended}
	return part.Set("$ref", c.reference(ref, as))
}

func (c *conversion) inheritAnnotations(part *tree.Node) {
	for _, m := range part.Members {
		if !c.out.Has(m.Key) {
			c.out.Add(m.Key, m.Value)
		}
	}
}

func isBareRef(s *tree.Node) bool { return len(s.Members) == 1 && s.Has("$ref") }

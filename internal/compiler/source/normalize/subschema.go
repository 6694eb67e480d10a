package normalize

import (
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// oneSchema converts a keyword that holds one schema, such as not or items.
func (c *conversion) oneSchema(m tree.Member) {
	isAboutOtherProperties := m.Key == "additionalProperties" || m.Key == "unevaluatedProperties"
	switch {
	case m.Key == "items" && m.Value.Is(tree.Array):
		c.tuple(m.Value)
	case c.use.base && isAboutOtherProperties && m.Value.IsFalse():
		// A base must not refuse the properties of the schema that extends it.
	case m.Value.Is(tree.Bool) && m.Key != "items":
		c.out.Add(m.Key, m.Value)
	default:
		c.out.Set(m.Key, c.convert(m.Value, usage{}))
	}
}

// tuple reads the list form of items that drafts before 2020-12 have.
func (c *conversion) tuple(items *tree.Node) {
	if len(items.Items) == 0 {
		return
	}
	if len(items.Items) == 1 && c.dialect == Legacy {
		c.repair(items, "it is read as that schema", "items must be a schema, not a list of one")
		c.out.Set("items", c.convert(items.Items[0], usage{}))
		return
	}
	c.out.Set("prefixItems", tree.NewArray(c.convertAll(items.Items)...))
	if rest := c.source.Get("additionalItems"); rest != nil {
		c.out.Set("items", c.convert(rest, usage{}))
	}
}

// schemaList converts prefixItems, oneOf or anyOf.
func (c *conversion) schemaList(m tree.Member) {
	if !c.expectSchemas(m.Key, m.Value) {
		return
	}
	switch {
	case m.Key == "prefixItems":
		c.out.Set(m.Key, tree.NewArray(c.convertAll(m.Value.Items)...))
	case c.use.base && c.hierarchy.listsOwnSubtypes(c.source):
		// A subtype extends the parent's properties, not the union that it is itself a branch of.
	default:
		c.union(m)
	}
}

// expectSchemas reports whether a keyword lists at least one schema.
func (n *Normalizer) expectSchemas(keyword string, list *tree.Node) bool {
	if len(list.Items) == 0 {
		n.repair(list, ignored, "%s must list at least one schema", keyword)
		return false
	}
	return true
}

// mostComparedBranches is the size up to which a union is searched for repeated branches.
const mostComparedBranches = 64

// union converts a oneOf or anyOf.
func (c *conversion) union(m tree.Member) {
	branches := c.convertAll(m.Value.Items)
	otherwise := c.pinBranches(branches, m.Value.Items)
	// Generators write the same branch twice, and then no value could fit exactly one.
	if len(branches) <= mostComparedBranches {
		branches = withoutRepeats(branches)
	}
	c.out.Set(m.Key, tree.NewArray(branches...))
	// If a schema has both keywords, the hint is about its oneOf.
	if m.Key == "oneOf" || !c.source.Has("oneOf") {
		c.out.Add(schema.OtherwiseHint, otherwise)
	}
}

// withoutRepeats compares a few schemas in pairs, which is quicker than hashing since most differ at once.
func withoutRepeats(schemas []*tree.Node) []*tree.Node {
	distinct := schemas[:0]
	for _, s := range schemas {
		if !tree.Contains(distinct, s) {
			distinct = append(distinct, s)
		}
	}
	return distinct
}

// schemaMap converts a keyword that holds schemas by name, such as properties.
func (c *conversion) schemaMap(m tree.Member) {
	// YAML reads "properties:" with nothing under it as null.
	if m.Value.Is(tree.Null) && c.dialect != Strict {
		return
	}
	if !c.expect(m, tree.Object) {
		return
	}
	if isMapRef(m.Value) && c.dialect != Strict {
		outer := c.inSharedMap
		c.inSharedMap = true
		defer func() { c.inSharedMap = outer }()
		m.Value = c.sharedMap(m.Key)
	}
	if m.Key == "patternProperties" {
		c.out.Set(m.Key, c.patternProperties(m.Value))
		return
	}
	converted := &tree.Node{Kind: tree.Object, Members: make([]tree.Member, 0, len(m.Value.Members))}
	for _, member := range m.Value.Members {
		converted.Add(member.Key, c.convert(member.Value, usage{}))
	}
	c.out.Set(m.Key, converted)
}

func (n *Normalizer) patternProperties(sources *tree.Node) *tree.Node {
	const everyName = "^"
	converted := tree.NewObject()
	seen := map[string]bool{}
	for _, m := range sources.Members {
		pattern, source := n.pattern(m.Key, m.Value), m.Value
		if pattern == "" {
			// The names that a broken pattern stood for must not be refused, so any name may hold any value.
			pattern = everyName
			source = nil
		}
		if !seen[pattern] {
			seen[pattern] = true
			converted.Add(pattern, n.convert(source, usage{}))
		}
	}
	return converted
}

// dependencies converts dependentRequired, and the keyword of older drafts that holds both names and schemas.
func (c *conversion) dependencies(m tree.Member) {
	if !c.expect(m, tree.Object) {
		return
	}
	for _, dependency := range m.Value.Members {
		if dependency.Value.Is(tree.Array) {
			c.objectUnder("dependentRequired").Add(dependency.Key, uniqueNames(dependency.Value))
			continue
		}
		converted := c.convert(dependency.Value, usage{})
		c.objectUnder("dependentSchemas").Add(dependency.Key, converted)
	}
	// A schema may have the old keyword and the new ones, and name a property in both.
	for _, keyword := range []string{"dependentRequired", "dependentSchemas"} {
		if object := c.out.Get(keyword); object != nil {
			object.Members = tree.Deduplicate(object.Members, nil)
		}
	}
}

// objectUnder returns the converted value of a keyword, which starts as an empty object.
func (c *conversion) objectUnder(keyword string) *tree.Node {
	if !c.out.Has(keyword) {
		c.out.Add(keyword, tree.NewObject())
	}
	return c.out.Get(keyword)
}

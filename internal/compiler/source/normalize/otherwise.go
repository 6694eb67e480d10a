package normalize

import (
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
)

// Holding each branch to its tag would refuse values that a server takes: one
// whose tag is "cat" where we guessed "Cat" from the schema's name, or one of
// the parent's own kind. This file makes the branch that takes those, which
// goes under [schema.OtherwiseHint].

// namedValues holds the values of a discriminator's property that name a branch.
type namedValues struct {
	list []string
	has  map[string]bool
	// leftOver remembers the values of an enum that name none, since subtypes share their parent's.
	leftOver map[*tagEnum][]string
}

func namedBy(tags []tag) *namedValues {
	named := &namedValues{has: map[string]bool{}, leftOver: map[*tagEnum][]string{}}
	for _, t := range tags {
		for _, value := range t.values {
			if !named.has[value] {
				named.has[value] = true
				named.list = append(named.list, value)
			}
		}
	}
	return named
}

func (n *namedValues) leftOverFrom(enum *tagEnum) []string {
	values, known := n.leftOver[enum]
	if !known {
		values = slices.DeleteFunc(slices.Clone(enum.values), func(value string) bool { return n.has[value] })
		n.leftOver[enum] = values
	}
	return values
}

// mayHaveOther reports whether the spec lets a subtype have a tag that names no branch.
func (n *namedValues) mayHaveOther(t tag) bool {
	if t.rules.nullable {
		return true
	}
	if t.rules.allowed != nil {
		return len(n.leftOverFrom(t.rules.allowed)) > 0
	}
	return t.guessed
}

// refusedBy returns the schema s with its property key held to the values that name no branch.
func (n *namedValues) refusedBy(s *tree.Node, key string) *tree.Node {
	if len(n.list) == 0 {
		return s
	}
	return withProperty(s, key, tree.NewObject().Add("not", enumOf(n.list)))
}

// otherwiseOfBranches returns the further branch of a union that the spec lists, or nil.
// It lets a tag that names no branch go with any that may have it. unpinned
// has each branch as it was before its tag was required of it, and nil for one that was left alone.
func (c *conversion) otherwiseOfBranches(d discriminator, tags []tag, unpinned []*tree.Node) *tree.Node {
	named := namedBy(tags)
	if d.fallback.Value != nil {
		return named.refusedBy(c.memberRef(d.fallback), d.key)
	}
	var open []*tree.Node
	for i, t := range tags {
		if unpinned[i] != nil && named.mayHaveOther(t) {
			open = append(open, unpinned[i])
		}
	}
	if open == nil {
		return nil
	}
	otherwise := named.refusedBy(tree.NewObject(), d.key)
	return otherwise.
		Add("required", tree.NewStrings([]string{d.key})).
		Add("anyOf", tree.NewArray(open...))
}

// otherwiseOfParent returns the further branch of a parent that stands for its
// subtypes, or nil. It holds a value that names no subtype to the parent alone.
func (c *conversion) otherwiseOfParent(d discriminator, parent tree.Member, tags []tag) *tree.Node {
	named := namedBy(tags)
	if d.fallback.Value != nil {
		return named.refusedBy(c.memberRef(d.fallback), d.key)
	}
	own := c.hierarchy.tagOf(parent, d)
	// A mapping is taken to list every value, unless it forgets a subtype.
	own.guessed = len(d.mapping) == 0 || slices.ContainsFunc(tags, named.mayHaveOther)
	switch {
	case !named.mayHaveOther(own) && !own.rules.refusesStrings:
		return c.untaggedParent(parent, d.key, own)
	case own.rules.allowed != nil && !own.rules.nullable && len(named.list) > 0:
		return withProperty(c.memberRef(parent), d.key, enumOf(named.leftOverFrom(own.rules.allowed)))
	}
	return named.refusedBy(c.memberRef(parent), d.key)
}

// untaggedParent returns the branch for a value of a parent that has no tag, or nil if it must have one.
func (c *conversion) untaggedParent(parent tree.Member, key string, own tag) *tree.Node {
	if own.rules.required {
		return nil
	}
	return withProperty(c.memberRef(parent), key, tree.NewBool(false))
}

func withProperty(s *tree.Node, key string, property *tree.Node) *tree.Node {
	return s.With("properties", tree.NewObject().Add(key, property))
}

func enumOf(values []string) *tree.Node { return tree.NewObject().Add("enum", tree.NewStrings(values)) }

package normalize

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// hierarchy answers how source schemas extend one another. Every subtype asks
// the same questions about its parent, so the answers are remembered.
type hierarchy struct {
	n *Normalizer
	// componentsByName is made when a mapping first needs it.
	componentsByName *schema.Index
	// children maps a schema to the components that have it in their allOf. It is nil until first needed.
	children map[*tree.Node][]tree.Member

	knownSubtypes map[*tree.Node][]tree.Member
	knownParents  map[*tree.Node]bool
	closed        *inherited[bool]
	// tags holds, for each discriminator's property, what schemas say about that property.
	tags map[string]*inherited[tagRules]
}

func newHierarchy(n *Normalizer) hierarchy {
	return hierarchy{
		n:             n,
		knownSubtypes: map[*tree.Node][]tree.Member{},
		knownParents:  map[*tree.Node]bool{},
		closed:        newInherited(n, schema.IsClosed, either),
		tags:          map[string]*inherited[tagRules]{},
	}
}

func either(a, b bool) bool { return a || b }

// isClosed reports whether a source schema, or one that it extends, refuses further properties.
func (h *hierarchy) isClosed(source *tree.Node) bool { return h.closed.of(source) }

// isParent reports whether a source schema stands for a union of schemas that extend it.
func (h *hierarchy) isParent(source *tree.Node) bool {
	return h.hasSubtypes(source) || h.listsOwnSubtypes(source)
}

// listsOwnSubtypes reports whether a branch of a source schema's union extends that schema.
func (h *hierarchy) listsOwnSubtypes(source *tree.Node) bool {
	if !source.Has("oneOf", "anyOf") {
		return false
	}
	lists, known := h.knownParents[source]
	if !known {
		isSource := func(ancestor *tree.Node) bool { return ancestor == source }
		extendsSource := newInherited(h.n, isSource, either)
		lists = slices.ContainsFunc(schema.Branches(source), extendsSource.of)
		h.knownParents[source] = lists
	}
	return lists
}

func (h *hierarchy) hasSubtypes(source *tree.Node) bool { return len(h.subtypes(source)) > 0 }

// subtypes returns the named schemas that a discriminator parent without a union stands for.
func (h *hierarchy) subtypes(source *tree.Node) []tree.Member {
	if discriminatorKey(source) == "" || source.Has("oneOf", "anyOf") {
		return nil
	}
	subtypes, known := h.knownSubtypes[source]
	if !known {
		subtypes = h.findSubtypes(source)
		h.knownSubtypes[source] = subtypes
	}
	return subtypes
}

// findSubtypes gathers a parent's children, the schemas in its mapping, and the descendants of both.
func (h *hierarchy) findSubtypes(parent *tree.Node) []tree.Member {
	var found []tree.Member
	seen := map[*tree.Node]bool{parent: true}
	add := func(subtypes ...tree.Member) {
		for _, subtype := range subtypes {
			if subtype.Value != nil && !seen[subtype.Value] {
				seen[subtype.Value] = true
				found = append(found, subtype)
			}
		}
	}
	add(h.childrenOf(parent)...)
	for _, m := range parent.At("discriminator", "mapping").Entries() {
		add(h.mapped(m.Value))
	}
	for i := 0; i < len(found); i++ {
		add(h.childrenOf(found[i].Value)...)
	}
	// Sorting means that a vendor's reordering of its schemas changes nothing.
	slices.SortStableFunc(found, func(a, b tree.Member) int { return strings.Compare(a.Key, b.Key) })
	return found
}

func (h *hierarchy) childrenOf(parent *tree.Node) []tree.Member {
	if h.children == nil {
		h.children = map[*tree.Node][]tree.Member{}
		for _, component := range h.n.components.Members {
			for _, part := range component.Value.Get("allOf").List() {
				extended := h.n.target(part)
				h.children[extended] = append(h.children[extended], component)
			}
		}
	}
	return h.children[parent]
}

// mapped returns the schema that a value of a discriminator's mapping names, by
// name or by $ref. Its Value is nil if there is none.
func (h *hierarchy) mapped(value *tree.Node) tree.Member {
	if !strings.ContainsAny(value.Text, "#/") {
		if h.componentsByName == nil {
			h.componentsByName = new(schema.IndexOf(h.n.components))
		}
		if component := h.componentsByName.Get(value.Text); component != nil {
			return tree.Member{Key: value.Text, Value: component}
		}
	}
	target, err := h.n.resolve(value)
	if err != nil {
		return tree.Member{}
	}
	return tree.Member{Key: targetName(target), Value: target.Node}
}

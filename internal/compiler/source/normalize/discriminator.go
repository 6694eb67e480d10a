package normalize

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// discriminatorKey returns the property that names a source schema's subtype, or "".
func discriminatorKey(source *tree.Node) string {
	d := source.Get("discriminator")
	if d.Is(tree.String) { // Swagger 2.0
		return d.Text
	}
	return d.Get("propertyName").Str()
}

// isParent reports whether a source schema stands for a union of schemas that extend it.
func (n *Normalizer) isParent(source *tree.Node) bool {
	return n.subtypes(source) != nil || n.listsOwnSubtypes(source)
}

// listsOwnSubtypes reports whether a branch of a source schema's union extends that schema.
func (n *Normalizer) listsOwnSubtypes(source *tree.Node) bool {
	found := false
	for _, branch := range schema.Branches(source) {
		n.ancestry(branch, func(ancestor *tree.Node) { found = found || ancestor == source })
	}
	return found
}

// subtypes returns the named schemas that a discriminator parent without a union stands for.
func (n *Normalizer) subtypes(source *tree.Node) []tree.Member {
	if discriminatorKey(source) == "" || source.Has("oneOf", "anyOf") {
		return nil
	}
	if n.children == nil {
		n.children = map[*tree.Node][]tree.Member{}
		for _, m := range n.components {
			for _, part := range m.Value.Get("allOf").List() {
				parent := n.target(part)
				n.children[parent] = append(n.children[parent], m)
			}
		}
	}
	var found []tree.Member
	seen := map[*tree.Node]bool{source: true}
	add := func(members ...tree.Member) {
		for _, m := range members {
			if m.Value != nil && !seen[m.Value] {
				seen[m.Value], found = true, append(found, m)
			}
		}
	}
	add(n.children[source]...)
	for _, m := range source.At("discriminator", "mapping").Entries() {
		add(n.mapped(m.Value))
	}
	for i := 0; i < len(found); i++ {
		add(n.children[found[i].Value]...)
	}
	// Sorted, so that a vendor's reordering of its schemas changes nothing.
	slices.SortStableFunc(found, func(a, b tree.Member) int { return strings.Compare(a.Key, b.Key) })
	return found
}

// mapped returns the schema that a mapping's value names, by $ref or by name.
func (n *Normalizer) mapped(value *tree.Node) tree.Member {
	if !strings.ContainsAny(value.Text, "#/") {
		if i := slices.IndexFunc(n.components, func(m tree.Member) bool { return m.Key == value.Text }); i >= 0 {
			return n.components[i]
		}
	}
	target, err := n.resolve(value)
	if err != nil {
		return tree.Member{}
	}
	return tree.Member{Key: targetName(target), Value: target.Node}
}

// mapping returns the values that a source schema's discriminator maps to each schema.
func (n *Normalizer) mapping(source *tree.Node) map[*tree.Node][]string {
	values := map[*tree.Node][]string{}
	for _, m := range source.At("discriminator", "mapping").Entries() {
		if target := n.mapped(m.Value).Value; target != nil {
			values[target] = append(values[target], m.Key)
		}
	}
	return values
}

// subtypeUnion makes a discriminator parent the union of its subtypes, and of itself if it can be named.
func (n *Normalizer) subtypeUnion(out, source *tree.Node, subtypes []tree.Member) {
	for _, m := range source.Members {
		if schema.IsAnnotation(m.Key) {
			n.keyword(out, source, m, position{})
		}
	}
	key, mapping := discriminatorKey(source), n.mapping(source)
	keyword, branches := "oneOf", tree.NewArray()
	self := tree.Member{Key: n.named[variant{source: source}], Value: source}
	for _, m := range append(subtypes, self) {
		values, exact := n.tagValues(m, key, mapping)
		if m.Value == source && (values == nil || len(mapping) > 0 && mapping[source] == nil) {
			continue
		}
		if values == nil {
			keyword = "anyOf"
		}
		branch := schema.Ref(n.define(variant{m.Value, n.isParent(m.Value)}, m.Key, ""))
		branches.Items = append(branches.Items, pin(branch, key, values, exact))
	}
	out.Add(keyword, branches)
}

// union converts a oneOf or anyOf. With a discriminator, each branch is held to the values that name it.
func (n *Normalizer) union(out, source *tree.Node, keyword string) {
	sources := source.Get(keyword).Items
	branches := n.convertAll(sources)
	if key := discriminatorKey(source); key != "" {
		mapping := n.mapping(source)
		for i, branch := range sources {
			if ref := branch.Get("$ref"); ref.Is(tree.String) {
				if target, err := n.resolve(ref); err == nil && !target.Node.Has("oneOf", "anyOf") && !n.isParent(target.Node) {
					values, exact := n.tagValues(tree.Member{Key: targetName(target), Value: target.Node}, key, mapping)
					branches.Items[i] = pin(branches.Items[i], key, values, exact)
				}
			}
		}
	}
	// Generators write the same branch twice, and then no value could fit exactly one.
	var distinct []*tree.Node
	for _, branch := range branches.Items {
		if len(branches.Items) > 64 || !tree.Contains(distinct, branch) {
			distinct = append(distinct, branch)
		}
	}
	out.Set(keyword, tree.NewArray(distinct...))
}

// tagValues returns the values of the discriminator that name a subtype, or nil
// if none can. exact means that the subtype already requires just these.
func (n *Normalizer) tagValues(subtype tree.Member, key string, mapping map[*tree.Node][]string) (values []string, exact bool) {
	var allowed []string
	required, textual := false, true
	n.ancestry(subtype.Value, func(part *tree.Node) {
		required = required || schema.Requires(part, key)
		n.ancestry(part.At("properties", key), func(property *tree.Node) {
			textual = textual && schema.Declared(property.Get("type")).Has(schema.String)
			if listed := tree.NewArray(schema.Values(property)...).Strings(); listed != nil && (allowed == nil || len(listed) < len(allowed)) {
				allowed = listed
			}
		})
	})
	if values = mapping[subtype.Value]; values == nil {
		values = []string{subtype.Key}
		for _, extension := range []string{"x-ms-discriminator-value", "x-discriminator-value"} {
			if stated := subtype.Value.Get(extension); stated.IsScalar() {
				values = []string{stated.Text}
			}
		}
	}
	if !textual {
		return nil, false
	}
	if allowed == nil {
		return values, false
	}
	fitting := slices.DeleteFunc(slices.Clone(allowed), func(a string) bool {
		return !slices.ContainsFunc(values, func(v string) bool { return strings.EqualFold(a, v) })
	})
	if len(fitting) == 0 && len(allowed) > 1 {
		return nil, false
	}
	if len(fitting) == 0 {
		fitting = allowed
	}
	return fitting, required && len(fitting) == len(allowed)
}

func pin(branch *tree.Node, key string, values []string, exact bool) *tree.Node {
	if values == nil || exact || branch.Has("properties", "required") {
		return branch
	}
	return branch.With("properties", tree.NewObject().Add(key, tree.NewObject().Add("enum", tree.NewStrings(values)))).
		Add("required", tree.NewStrings([]string{key}))
}

package normalize

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/json/tree"
)

// A $dynamicRef means the outermost schema with its anchor on the way to it,
// which is how JSON Schema writes a generic type. The normal form has only
// plain $refs, so a List of T becomes one definition for each T that it is used with.

// mostInstances bounds those definitions, as each further anchor can double their number.
const mostInstances = 10_000

// bindings says which schema each dynamic anchor stands for. Equal bindings are
// one value, so that they can be part of a [variant]. Nil binds nothing.
type bindings struct {
	// anchors is sorted by name.
	anchors []tree.Member
}

func (b *bindings) list() []tree.Member {
	if b == nil {
		return nil
	}
	return b.anchors
}

func (b *bindings) get(name string) *tree.Node {
	byName := func(m tree.Member, name string) int { return strings.Compare(m.Key, name) }
	if i, found := slices.BinarySearchFunc(b.list(), name, byName); found {
		return b.anchors[i].Value
	}
	return nil
}

// generics is what a Normalizer knows about dynamic references.
type generics struct {
	// bound holds for the schema that is being converted.
	bound *bindings
	known map[string]*bindings
	// isGeneric says whether a source schema leads to a dynamic reference.
	isGeneric map[*tree.Node]bool
	instances int
}

// entering returns the bindings inside a source schema, given those outside it.
func (n *Normalizer) entering(source *tree.Node, outside *bindings) *bindings {
	isBound := func(m tree.Member) bool { return outside.get(m.Key) != nil }
	fresh := slices.DeleteFunc(n.doc.DynamicAnchors(source), isBound)
	if len(fresh) == 0 {
		return outside
	}
	anchors := slices.Concat(outside.list(), fresh)
	slices.SortStableFunc(anchors, func(a, b tree.Member) int { return strings.Compare(a.Key, b.Key) })
	anchors = slices.CompactFunc(anchors, func(a, b tree.Member) bool { return a.Key == b.Key })

	var key strings.Builder
	for _, m := range anchors {
		fmt.Fprintf(&key, "%q%p", m.Key, m.Value)
	}
	if n.generics.known[key.String()] == nil {
		n.generics.known[key.String()] = &bindings{anchors: anchors}
	}
	return n.generics.known[key.String()]
}

// enter brings a source schema's dynamic anchors into scope, and returns the bindings to leave it with.
func (n *Normalizer) enter(source *tree.Node) (outside *bindings) {
	outside = n.generics.bound
	n.generics.bound = n.entering(source, outside)
	return outside
}

func (n *Normalizer) leave(outside *bindings) { n.generics.bound = outside }

// resolveDynamic is resolveSchema for the value of a $dynamicRef or $recursiveRef.
func (n *Normalizer) resolveDynamic(ref *tree.Node) (document.Target, error) {
	target, err := n.resolveSchema(ref)
	_, name, _ := strings.Cut(ref.Text, "#")
	bound := n.generics.bound.get(name)
	// It is a plain $ref unless what it names in that way has the anchor too.
	if bound == nil || bound == target.Node || err == nil && !document.HasDynamicAnchor(target.Node, name) {
		return target, err
	}
	return document.Target{Node: bound, Stem: labelOf(bound, name)}, nil
}

// instance returns the bindings that a target must be converted with, and what
// to add to its name. They are nil if it means here what it means on its own.
func (n *Normalizer) instance(target *tree.Node) (inside *bindings, suffix string) {
	if n.generics.bound == nil || !n.isGeneric(target) {
		return nil, ""
	}
	inside, alone := n.entering(target, n.generics.bound), n.entering(target, nil)
	if inside == alone {
		return nil, ""
	}
	for _, m := range inside.anchors {
		if alone.get(m.Key) != m.Value {
			suffix += "-" + labelOf(m.Value, m.Key)
		}
	}
	return inside, suffix
}

// countInstance returns an error if a variant would be one instance too many.
func (n *Normalizer) countInstance(v variant, ref *tree.Node) error {
	if v.bindings == nil || n.nameOf[v] != "" {
		return nil
	}
	n.generics.instances++
	if n.generics.instances <= mostInstances {
		return nil
	}
	return diag.Errorf(n.doc.Place(ref),
		"dynamic anchors give the schemas more than %d meanings; use $ref in place of $dynamicRef", mostInstances)
}

// labelOf names an anchored schema by what it is, so that a List of Pets is List-Pet.
func labelOf(anchored *tree.Node, anchor string) string {
	if uri := cmp.Or(anchored.Get("$ref").Str(), anchored.Get("$id").Str()); uri != "" {
		return path.Base(uri)
	}
	return cmp.Or(anchored.Get("title").Str(), anchored.Get("type").Str(), anchor, "root")
}

// isGeneric reports whether a source schema leads to a dynamic reference.
func (n *Normalizer) isGeneric(source *tree.Node) bool {
	if generic, known := n.generics.isGeneric[source]; known {
		return generic
	}
	seen := map[*tree.Node]bool{source: true}
	queue := []*tree.Node{source}
	isDynamic := func(part *tree.Node) bool {
		if target := n.target(part); target != nil && !seen[target] {
			seen[target] = true
			queue = append(queue, target)
		}
		return part.Get("$dynamicRef").Is(tree.String) || part.Get("$recursiveRef").Is(tree.String)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		generic, known := n.generics.isGeneric[queue[0]]
		if generic || !known && queue[0].Holds(isDynamic) {
			n.generics.isGeneric[source] = true
			return true
		}
	}
	for reached := range seen {
		n.generics.isGeneric[reached] = false
	}
	return false
}

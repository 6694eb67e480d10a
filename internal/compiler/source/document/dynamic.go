package document

import (
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
)

// RecursiveAnchor is the name under which the $recursiveAnchor of draft 2019-09 counts as a dynamic anchor.
const RecursiveAnchor = ""

// dynamicAnchorOf returns the name of a schema's own dynamic anchor, and whether it has one.
func dynamicAnchorOf(s *tree.Node) (name string, ok bool) {
	if anchor := s.Get("$dynamicAnchor"); anchor.Is(tree.String) {
		return anchor.Text, true
	}
	return RecursiveAnchor, s.Get("$recursiveAnchor").IsTrue()
}

// HasDynamicAnchor reports whether a schema itself has the dynamic anchor of this name.
func HasDynamicAnchor(s *tree.Node, name string) bool {
	own, ok := dynamicAnchorOf(s)
	return ok && own == name
}

// DynamicAnchors returns the schemas that come into dynamic scope with s, by
// the names of their anchors. Where a name repeats, the first counts.
//
// They are those of s, of its $defs, and of the resource that it is in. The
// components of a spec have nothing to do with one another, so a whole spec is no such resource.
func (d *Document) DynamicAnchors(s *tree.Node) []tree.Member {
	if !s.Is(tree.Object) {
		return nil
	}
	in := d.resourceOf(s)
	if !d.ids.hasDynamicAnchors {
		return nil
	}
	var anchors []tree.Member
	add := func(candidate *tree.Node) {
		if name, ok := dynamicAnchorOf(candidate); ok && d.resourceOf(candidate) == in {
			anchors = append(anchors, tree.Member{Key: name, Value: candidate})
		}
	}
	add(s)
	for _, definition := range s.Get("$defs").Entries() {
		add(definition.Value)
	}
	if in.root.Has("openapi", "swagger", "catalog") {
		return anchors
	}
	return slices.Concat(anchors, in.dynamicAnchors)
}

package tree

import (
	"slices"
	"strings"
)

// Equal is JSON equality: 1 equals 1.0, and the order of members does not count.
func Equal(a, b *Node) bool {
	if a == b {
		return true
	}
	if a == nil || b == nil || a.Kind != b.Kind {
		return false
	}
	switch a.Kind {
	case Number:
		return a.Text == b.Text || Canonical(a.Text) == Canonical(b.Text)
	case Array:
		return slices.EqualFunc(a.Items, b.Items, Equal)
	case Object:
		return equalMembers(a.Members, b.Members)
	default:
		return a.Text == b.Text
	}
}

// equalMembers walks both lists in step for as long as their keys agree, which is usually to the end.
func equalMembers(a, b []Member) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if a[i].Key != b[i].Key {
			return equalInAnyOrder(a[i:], b[i:])
		}
		if !Equal(a[i].Value, b[i].Value) {
			return false
		}
	}
	return true
}

func equalInAnyOrder(a, b []Member) bool {
	var places map[string]int
	if len(b) > longestScan {
		places = make(map[string]int, len(b))
		for i, m := range b {
			places[m.Key] = i
		}
	}
	for _, m := range a {
		i := findMember(b, places, m.Key)
		if i < 0 || !Equal(m.Value, b[i].Value) {
			return false
		}
	}
	return true
}

// Contains reports whether one of the values equals v.
func Contains(values []*Node, v *Node) bool {
	return slices.ContainsFunc(values, func(other *Node) bool { return Equal(other, v) })
}

// Sorted returns the value with members in order of key and numbers in
// canonical form, so that equal values have the same JSON.
func (n *Node) Sorted() *Node {
	if n.Is(Number) {
		return NewNumber(Canonical(n.Text))
	}
	sorted := n.Map(func(_ string, child *Node) *Node { return child.Sorted() })
	if n.Is(Object) {
		sorted = sorted.Copy()
		slices.SortFunc(sorted.Members, func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
	}
	return sorted
}

package tree

import (
	"slices"
	"strconv"
)

// Add appends a member whose key is known to be new, and returns n. A nil value adds nothing.
func (n *Node) Add(key string, value *Node) *Node {
	if value != nil {
		n.Members = append(n.Members, Member{Key: key, Value: value})
	}
	return n
}

// AddText appends a string member unless text is empty, and returns n.
func (n *Node) AddText(key, text string) *Node {
	if text == "" {
		return n
	}
	return n.Add(key, NewString(text))
}

// Set replaces or appends a member in place, and returns n. A nil value removes it.
func (n *Node) Set(key string, value *Node) *Node {
	i := slices.IndexFunc(n.Members, func(m Member) bool { return m.Key == key })
	switch {
	case i < 0:
		n.Add(key, value)
	case value == nil:
		n.Members = slices.Delete(n.Members, i, i+1)
	default:
		n.Members[i].Value = value
	}
	return n
}

// Copy returns a node that shares n's children but can be changed on its own.
func (n *Node) Copy() *Node {
	c := *n
	c.Items = slices.Clone(n.Items)
	c.Members = slices.Clone(n.Members)
	return &c
}

// With returns a copy of the object with key set to value.
func (n *Node) With(key string, value *Node) *Node { return n.Copy().Set(key, value) }

// Without returns the object less the keys; it is n itself if it has none of them.
func (n *Node) Without(keys ...string) *Node {
	if !n.Has(keys...) {
		return n
	}
	c := n.Copy()
	c.Members = slices.DeleteFunc(c.Members, func(m Member) bool { return slices.Contains(keys, m.Key) })
	return c
}

// Map returns the array or object with each child replaced by what change
// gives for it; nil removes the child. The key of an item is its index. If
// nothing changes, the result is n itself.
func (n *Node) Map(change func(key string, child *Node) *Node) *Node {
	out := n
	for i, item := range n.List() {
		changed := change(strconv.Itoa(i), item)
		if changed == item {
			continue
		}
		if out == n {
			out = n.Copy()
		}
		out.Items[i] = changed
	}
	for i, m := range n.Entries() {
		changed := change(m.Key, m.Value)
		if changed == m.Value {
			continue
		}
		if out == n {
			out = n.Copy()
		}
		out.Members[i].Value = changed
	}
	if out != n {
		out.Items = slices.DeleteFunc(out.Items, func(item *Node) bool { return item == nil })
		out.Members = slices.DeleteFunc(out.Members, func(m Member) bool { return m.Value == nil })
	}
	return out
}

// Deduplicate gives a repeated key its first place and its last value, in
// place, and tells onDuplicate, if there is one.
func Deduplicate(members []Member, onDuplicate func(key string, at Pos)) []Member {
	if surelyDistinct(members) {
		return members
	}
	// places is nil for an object that is small enough to scan.
	var places map[string]int
	if len(members) > longestScan {
		places = make(map[string]int, len(members))
	}
	kept := members[:0]
	for _, m := range members {
		first := findMember(kept, places, m.Key)
		if first >= 0 {
			kept[first].Value = m.Value
			if onDuplicate != nil {
				onDuplicate(m.Key, m.Pos)
			}
			continue
		}
		if places != nil {
			places[m.Key] = len(kept)
		}
		kept = append(kept, m)
	}
	return kept
}

// surelyDistinct is a quick test that nearly every object passes. It looks
// for an earlier copy of a key only if it has seen that key's sign, made of its first byte and its length.
func surelyDistinct(members []Member) bool {
	const mostMembers = 128
	if len(members) > mostMembers {
		return false
	}
	var seen [256]bool
	for i, m := range members {
		if m.Key == "" {
			return false
		}
		sign := m.Key[0] + byte(len(m.Key))*27
		if seen[sign] && findMember(members[:i], nil, m.Key) >= 0 {
			return false
		}
		seen[sign] = true
	}
	return true
}

// longestScan is the number of members up to which scanning them is cheaper than making a map.
const longestScan = 24

// findMember returns the index of the member called key, or -1. If places is
// not nil, it holds every index and spares the scan.
func findMember(members []Member, places map[string]int, key string) int {
	if places == nil {
		return slices.IndexFunc(members, func(m Member) bool { return m.Key == key })
	}
	if i, found := places[key]; found {
		return i
	}
	return -1
}

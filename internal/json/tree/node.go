// Package tree holds JSON values the way their author wrote them: members in
// order, numbers with every digit, and the place each came from.
//
// Nodes are shared freely, so code that did not make a node must not change
// it; With and Without give changed copies. Every reader accepts a nil node,
// which stands for an absent value.
package tree

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is the JSON type of a node.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota + 1
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"nothing", "null", "boolean", "number", "string", "array", "object"}[k]
}

// Phrase names the kind as it reads in a sentence: "an array".
func (k Kind) Phrase() string {
	return [...]string{"nothing", "null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// Pos is a place in a file. Lines and columns count from 1; the zero Pos is nowhere.
type Pos struct {
	Line, Column int32
}

// Node is one JSON value.
type Node struct {
	Kind Kind
	// File tells the files of one document apart; the first is 0.
	File uint16
	Pos  Pos
	// Text is a string's value, a number's digits, or "true" or "false".
	Text    string
	Items   []*Node
	Members []Member
}

// Member is one entry of an object.
type Member struct {
	Key   string
	Value *Node
	Pos   Pos
}

// NewNull returns a null.
func NewNull() *Node { return &Node{Kind: Null} }

// NewBool returns a boolean.
func NewBool(b bool) *Node { return &Node{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewNumber returns the number that digits, which must be valid JSON, spell.
func NewNumber(digits string) *Node { return &Node{Kind: Number, Text: digits} }

// NewInt returns an integer.
func NewInt(i int) *Node { return NewNumber(strconv.Itoa(i)) }

// NewString returns a string.
func NewString(s string) *Node { return &Node{Kind: String, Text: s} }

// NewArray returns an array of the items.
func NewArray(items ...*Node) *Node { return &Node{Kind: Array, Items: items} }

// NewStrings returns an array of strings.
func NewStrings(values []string) *Node {
	items := make([]*Node, len(values))
	for i, s := range values {
		items[i] = NewString(s)
	}
	return NewArray(items...)
}

// NewObject returns an empty object, to be filled with Set or Add.
func NewObject() *Node { return &Node{Kind: Object} }

// Is reports whether the node is present and of kind k.
func (n *Node) Is(k Kind) bool { return n != nil && n.Kind == k }

// IsTrue reports whether the node is the boolean true.
func (n *Node) IsTrue() bool { return n.Is(Bool) && n.Text == "true" }

// IsFalse reports whether the node is the boolean false.
func (n *Node) IsFalse() bool { return n.Is(Bool) && n.Text == "false" }

// IsScalar reports whether the node is a string, a number or a boolean.
func (n *Node) IsScalar() bool { return n.Is(String) || n.Is(Number) || n.Is(Bool) }

// Str returns the text of a scalar, and "" for anything else.
func (n *Node) Str() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// List returns an array's items.
func (n *Node) List() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Entries returns an object's members.
func (n *Node) Entries() []Member {
	if n == nil {
		return nil
	}
	return n.Members
}

// Strings returns the text of an array's scalar items.
func (n *Node) Strings() []string {
	var out []string
	for _, item := range n.List() {
		if item.IsScalar() {
			out = append(out, item.Text)
		}
	}
	return out
}

// Keys returns the names of an object's members.
func (n *Node) Keys() []string {
	var keys []string
	for _, m := range n.Entries() {
		keys = append(keys, m.Key)
	}
	return keys
}

// Get returns the member called key, or nil.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for i := range n.Members {
		if n.Members[i].Key == key {
			return n.Members[i].Value
		}
	}
	return nil
}

// Has reports whether the object has a member with any of the keys.
func (n *Node) Has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return n.Get(key) != nil })
}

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
	c.Items, c.Members = slices.Clone(n.Items), slices.Clone(n.Members)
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
		if next := change(strconv.Itoa(i), item); next != item {
			if out == n {
				out = n.Copy()
			}
			out.Items[i] = next
		}
	}
	for i, m := range n.Entries() {
		if next := change(m.Key, m.Value); next != m.Value {
			if out == n {
				out = n.Copy()
			}
			out.Members[i].Value = next
		}
	}
	if out != n {
		out.Items = slices.DeleteFunc(out.Items, func(item *Node) bool { return item == nil })
		out.Members = slices.DeleteFunc(out.Members, func(m Member) bool { return m.Value == nil })
	}
	return out
}

// Equal is JSON equality: 1 equals 1.0, and the order of members does not count.
func Equal(a, b *Node) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.Kind != b.Kind:
		return false
	case a.Kind == Number:
		return a.Text == b.Text || Canonical(a.Text) == Canonical(b.Text)
	case a.Kind == Array:
		return slices.EqualFunc(a.Items, b.Items, Equal)
	case a.Kind == Object:
		if len(a.Members) != len(b.Members) {
			return false
		}
		for i, m := range a.Members {
			other := b.Members[i].Value
			if b.Members[i].Key != m.Key {
				other = b.Get(m.Key)
			}
			if !Equal(m.Value, other) {
				return false
			}
		}
		return true
	}
	return a.Text == b.Text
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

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

// kindWords holds the words for each kind. The zero Kind is that of no value.
var kindWords = [...]struct{ name, phrase string }{
	0:      {name: "nothing", phrase: "nothing"},
	Null:   {name: "null", phrase: "null"},
	Bool:   {name: "boolean", phrase: "a boolean"},
	Number: {name: "number", phrase: "a number"},
	String: {name: "string", phrase: "a string"},
	Array:  {name: "array", phrase: "an array"},
	Object: {name: "object", phrase: "an object"},
}

// String returns the kind's name in JSON Schema.
func (k Kind) String() string { return kindWords[k].name }

// Phrase names the kind as it reads in a sentence: "an array".
func (k Kind) Phrase() string { return kindWords[k].phrase }

// Pos is a place in a file. Lines and columns count from 1; the zero Pos is nowhere.
type Pos struct {
	Line, Column int32
}

func (p Pos) before(other Pos) bool {
	if p.Line != other.Line {
		return p.Line < other.Line
	}
	return p.Column < other.Column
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

// NewInt64 returns an integer that an int may be too small for.
func NewInt64(i int64) *Node { return NewNumber(strconv.FormatInt(i, 10)) }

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

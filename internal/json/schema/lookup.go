package schema

import (
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
)

// A tree.Node finds a member or an item by scanning, which is quadratic when
// it is done once for each property of a wide schema. The types in this file
// are made once, before such a loop.

// longestScan is the length up to which scanning a list is cheaper than building a map of it.
const longestScan = 16

// NameSet is a set of property names. The zero NameSet is empty.
type NameSet struct {
	list []*tree.Node
	// indexed is nil for a list that is short enough to scan.
	indexed map[string]bool
}

// Required returns the names of the properties that a flat schema requires.
// It allocates nothing for a short list.
func Required(flat *tree.Node) NameSet {
	set := NameSet{list: flat.Get("required").List()}
	if len(set.list) > longestScan {
		set.indexed = make(map[string]bool, len(set.list))
		for _, name := range set.list {
			set.indexed[name.Text] = true
		}
	}
	return set
}

// Has reports whether the name is in the set.
func (s NameSet) Has(name string) bool {
	if s.indexed != nil {
		return s.indexed[name]
	}
	return slices.ContainsFunc(s.list, func(item *tree.Node) bool { return item.Text == name })
}

// Requires reports whether a flat schema requires one property. To ask about many, use [Required].
func Requires(flat *tree.Node, name string) bool {
	return NameSet{list: flat.Get("required").List()}.Has(name)
}

// Index finds the members of an object by key. The zero Index is empty.
type Index struct {
	object *tree.Node
	// indexed is nil for an object that is small enough to scan.
	indexed map[string]*tree.Node
}

// IndexOf returns an index of an object, which may be nil and must not change
// while the index is used. It allocates nothing for a small object.
func IndexOf(object *tree.Node) Index {
	index := Index{object: object}
	if members := object.Entries(); len(members) > longestScan {
		index.indexed = make(map[string]*tree.Node, len(members))
		// Going backwards lets the first of a repeated key win, as it does in a scan.
		for _, m := range slices.Backward(members) {
			index.indexed[m.Key] = m.Value
		}
	}
	return index
}

// Properties returns an index of the properties that a flat schema lists.
func Properties(flat *tree.Node) Index { return IndexOf(flat.Get("properties")) }

// Get returns the member called key, or nil.
func (x Index) Get(key string) *tree.Node {
	if x.indexed != nil {
		return x.indexed[key]
	}
	return x.object.Get(key)
}

// Has reports whether there is a member called key.
func (x Index) Has(key string) bool { return x.Get(key) != nil }

// ValueSet is a set of JSON values, such as an enum, under the equality of
// [tree.Equal]. The zero ValueSet is empty.
type ValueSet struct {
	list []*tree.Node
	// indexed is nil while the list is short enough to scan.
	indexed map[valueKey]bool
}

// valueKey is the same for two values exactly if they are equal.
type valueKey struct {
	kind tree.Kind
	text string
}

func keyOf(value *tree.Node) valueKey {
	switch value.Kind {
	case tree.Null:
		return valueKey{kind: tree.Null}
	case tree.Number:
		return valueKey{kind: tree.Number, text: tree.Canonical(value.Text)}
	case tree.Array, tree.Object:
		return valueKey{kind: value.Kind, text: value.Sorted().String()}
	default:
		return valueKey{kind: value.Kind, text: value.Text}
	}
}

// SetOf returns the set of the values. It allocates nothing for a short list.
func SetOf(values []*tree.Node) ValueSet {
	set := ValueSet{list: slices.Clip(values)}
	set.indexIfLong()
	return set
}

func (s *ValueSet) indexIfLong() {
	if len(s.list) <= longestScan {
		return
	}
	s.indexed = make(map[valueKey]bool, len(s.list))
	for _, value := range s.list {
		s.indexed[keyOf(value)] = true
	}
}

// Has reports whether the set holds a value equal to this one.
func (s ValueSet) Has(value *tree.Node) bool {
	if s.indexed != nil {
		return value != nil && s.indexed[keyOf(value)]
	}
	return tree.Contains(s.list, value)
}

// Add puts a value in the set, and reports whether it is new.
func (s *ValueSet) Add(value *tree.Node) bool {
	if s.Has(value) {
		return false
	}
	s.list = append(s.list, value)
	if s.indexed != nil {
		s.indexed[keyOf(value)] = true
	} else {
		s.indexIfLong()
	}
	return true
}

// Distinct returns the values without repeats, each in its first place.
func Distinct(values []*tree.Node) []*tree.Node {
	set := ValueSet{list: make([]*tree.Node, 0, len(values))}
	for _, value := range values {
		set.Add(value)
	}
	return set.list
}

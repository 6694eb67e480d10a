package wire

import (
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
)

// longestScan is the length up to which scanning a list is cheaper than building a map of it.
const longestScan = 16

// index finds a plan's parameters or fields by name. Without it, a request
// with thousands of them would scan the list once for each.
type index[T any] struct {
	items []T
	// nameOf returns an item's name, and false for an item that is not to be found.
	nameOf func(T) (string, bool)
	// places is nil for a list that is short enough to scan.
	places map[string]int
}

func indexOf[T any](items []T, nameOf func(T) (string, bool)) index[T] {
	x := index[T]{items: items, nameOf: nameOf}
	if len(items) <= longestScan {
		return x
	}
	x.places = map[string]int{}
	// Going backwards lets the first item of a name win, as it does in a scan.
	for i, item := range slices.Backward(items) {
		if name, ok := nameOf(item); ok {
			x.places[name] = i
		}
	}
	return x
}

func (x index[T]) find(name string) (item T, found bool) {
	if x.places != nil {
		if i, ok := x.places[name]; ok {
			return x.items[i], true
		}
		return item, false
	}
	for _, candidate := range x.items {
		if own, ok := x.nameOf(candidate); ok && own == name {
			return candidate, true
		}
	}
	return item, false
}

// These are the names that parameters and fields are found by.

func itself(name string) (string, bool)        { return name, true }
func paramArg(p model.Param) (string, bool)    { return p.Arg, true }
func nameInPath(p model.Param) (string, bool)  { return p.WireName(), p.In == model.InPath }
func nameInQuery(p model.Param) (string, bool) { return p.WireName(), p.In == model.InQuery }
func fieldArg(f model.Field) (string, bool)    { return f.Arg, true }
func filenameArg(f model.Field) (string, bool) { return f.FilenameArg, f.FilenameArg != "" }

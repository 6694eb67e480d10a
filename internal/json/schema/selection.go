package schema

import (
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// Selection is the part of a value to keep: for each member, the part of that.
// An empty Selection keeps everything, and arrays are looked through.
type Selection map[string]Selection

// Select returns the selection made of paths such as "customer.name".
func Select(paths []string) Selection {
	root := Selection{}
	for _, path := range paths {
		at, steps := root, SelectSteps(path)
		for i, step := range steps {
			next, known := at[step]
			if known && len(next) == 0 {
				break // the whole member is kept already
			}
			if !known || i == len(steps)-1 {
				next = Selection{}
				at[step] = next
			}
			at = next
		}
	}
	return root
}

// SelectSteps splits a path at its dots. One that starts with "/" is a JSON
// pointer, for names that hold dots.
func SelectSteps(path string) []string {
	if strings.HasPrefix(path, "/") {
		return tree.Steps(path)
	}
	return strings.Split(strings.TrimPrefix(strings.ReplaceAll(path, "[]", ""), "."), ".")
}

// Apply returns the selected part of a value.
func (sel Selection) Apply(value *tree.Node) *tree.Node {
	if len(sel) == 0 {
		return value
	}
	return value.Map(func(key string, child *tree.Node) *tree.Node {
		if value.Is(tree.Array) {
			return sel.Apply(child)
		}
		if inner, kept := sel[key]; kept {
			return inner.Apply(child)
		}
		return nil
	})
}

// deepestArrays stops at an array that is its own item.
const deepestArrays = 8

// Narrow returns the schema of what sel.Apply gives for the values of s.
func (d *Defs) Narrow(s *tree.Node, sel Selection) *tree.Node { return d.narrow(s, sel, 0) }

func (d *Defs) narrow(s *tree.Node, sel Selection, arrays int) *tree.Node {
	if len(sel) == 0 || s == nil {
		return s
	}
	out := d.Outline(s).Add("description", d.Flatten(s).Get("description"))
	if items := d.Part(s, tree.Array, ""); items != nil && arrays < deepestArrays {
		out.Add("items", d.narrow(items, sel, arrays+1))
	}
	properties := tree.NewObject()
	for _, flat := range d.Alternatives(s) {
		for _, name := range flat.Get("properties").Keys() {
			if inner, kept := sel[name]; kept && !properties.Has(name) {
				properties.Add(name, d.narrow(d.Part(s, tree.Object, name), inner, 0))
			}
		}
	}
	if len(properties.Members) > 0 {
		out.Add("properties", properties)
	}
	return out
}

// ThroughArrays returns a schema for what a selection meets in a value of s: the value, or the items of its arrays.
func (d *Defs) ThroughArrays(s *tree.Node) *tree.Node {
	var met []*tree.Node
	for depth := 0; s != nil && depth < deepestArrays; depth++ {
		met, s = append(met, s), d.Part(s, tree.Array, "")
	}
	if len(met) == 0 {
		return nil
	}
	return tree.NewObject().Add("anyOf", tree.NewArray(met...))
}

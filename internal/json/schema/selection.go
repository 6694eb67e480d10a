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
		root.add(SelectSteps(path))
	}
	return root
}

// add selects one more path. Of "customer" and "customer.name", the shorter wins in either order.
func (sel Selection) add(steps []string) {
	for i, step := range steps {
		inner, known := sel[step]
		keptWhole := known && len(inner) == 0
		if keptWhole {
			return
		}
		isLast := i == len(steps)-1
		if !known || isLast {
			inner = Selection{}
			sel[step] = inner
		}
		sel = inner
	}
}

// SelectSteps splits a path such as ".items[].id" at its dots. One that starts
// with "/" is a JSON pointer, for names that hold dots.
func SelectSteps(path string) []string {
	if strings.HasPrefix(path, "/") {
		return tree.Steps(path)
	}
	path = strings.ReplaceAll(path, "[]", "")
	return strings.Split(strings.TrimPrefix(path, "."), ".")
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

// deepestArrays is how many nested arrays are looked through, since an array's schema may be its own item's.
const deepestArrays = 8

// Narrow returns the schema of what sel.Apply gives for the values of s.
func (d *Defs) Narrow(s *tree.Node, sel Selection) *tree.Node { return d.narrow(s, sel, 0) }

// narrow does the work of Narrow. arrays counts those that s is nested in.
func (d *Defs) narrow(s *tree.Node, sel Selection, arrays int) *tree.Node {
	if len(sel) == 0 || s == nil {
		return s
	}
	narrowed := d.Outline(s).Add("description", d.Flatten(s).Get("description"))
	parts := d.PartsOf(s)
	if items := parts.Get(tree.Array, ""); items != nil && arrays < deepestArrays {
		narrowed.Add("items", d.narrow(items, sel, arrays+1))
	}
	if properties := d.narrowProperties(parts, sel); len(properties.Members) > 0 {
		narrowed.Add("properties", properties)
	}
	return narrowed
}

// narrowProperties returns the selected properties of every alternative, in the order of the schema.
func (d *Defs) narrowProperties(parts Parts, sel Selection) *tree.Node {
	properties := tree.NewObject()
	done := map[string]bool{}
	for _, flat := range parts.alternatives {
		for _, m := range flat.Get("properties").Entries() {
			inner, selected := sel[m.Key]
			if !selected || done[m.Key] {
				continue
			}
			done[m.Key] = true
			properties.Add(m.Key, d.narrow(parts.Get(tree.Object, m.Key), inner, 0))
		}
	}
	return properties
}

// ThroughArrays returns a schema for what a selection meets in a value of s:
// the value, or the items of its arrays.
func (d *Defs) ThroughArrays(s *tree.Node) *tree.Node {
	if s == nil {
		return nil
	}
	var met []*tree.Node
	for s != nil && len(met) < deepestArrays {
		met = append(met, s)
		s = d.Part(s, tree.Array, "")
	}
	return AnyOf(met...)
}

package normalize

import (
	"slices"

	"github.com/toolc/toolc/internal/schema"
	"github.com/toolc/toolc/internal/tree"
)

// ForInput returns a normal schema without its readOnly properties, at every
// depth. A definition that has some gets a twin called NAME.input; the others are shared.
func (n *Normalizer) ForInput(s *tree.Node) *tree.Node {
	var queue []string
	s = n.writable(s, nil, &queue)
	for ; len(queue) > 0; queue = queue[1:] {
		twin := n.writable(n.defs[queue[0]], nil, &queue)
		n.defs[n.inputNames[queue[0]]] = twin
	}
	return s
}

func (n *Normalizer) isReadOnly(property *tree.Node) bool {
	return property.Get("readOnly").IsTrue() || property.Has("$ref", "allOf") && n.Defs.Flatten(property).Get("readOnly").IsTrue()
}

func (n *Normalizer) declaresReadOnly(s *tree.Node) bool {
	found := false
	schema.Walk(s, func(sub *tree.Node) {
		found = found || slices.ContainsFunc(sub.Get("properties").Entries(), func(m tree.Member) bool { return n.isReadOnly(m.Value) })
	})
	return found
}

// readOnlyNames returns the properties that a schema, or one it extends, marks readOnly.
func (n *Normalizer) readOnlyNames(s *tree.Node) []string {
	var names []string
	if s.Has("allOf", "properties", "required") {
		s = n.Defs.Flatten(s)
	}
	for _, m := range s.Get("properties").Entries() {
		if n.isReadOnly(m.Value) {
			names = append(names, m.Key)
		}
	}
	return names
}

// writable does the work of ForInput. dropped names the properties that a
// schema around s, for the same value, marks readOnly.
func (n *Normalizer) writable(s *tree.Node, dropped []string, queue *[]string) *tree.Node {
	dropped = slices.Concat(dropped, n.readOnlyNames(s))
	if name := schema.RefName(s); name != "" && n.stillRequires(name, dropped) {
		// The definition cannot know what its neighbour marks readOnly, so it is written out.
		s = s.Without("$ref").Set("allOf", tree.NewArray(append([]*tree.Node{n.defs[name]}, s.Get("allOf").List()...)...))
	} else if n.hasReadOnly[name] {
		if n.inputNames[name] == "" {
			n.inputNames[name] = n.claim(name+".input", "")
			n.Names, *queue = append(n.Names, n.inputNames[name]), append(*queue, name)
		}
		s = s.With("$ref", tree.NewString(schema.RefPrefix+n.inputNames[name]))
	}
	s = s.Map(func(keyword string, value *tree.Node) *tree.Node {
		switch keyword {
		case "properties":
			return value.Without(dropped...)
		case "required":
			kept := value.Map(func(_ string, name *tree.Node) *tree.Node {
				if slices.Contains(dropped, name.Text) {
					return nil
				}
				return name
			})
			if len(kept.Items) == 0 {
				return nil
			}
			return kept
		}
		return value
	})
	return schema.Map(s, func(keyword string, sub *tree.Node) *tree.Node {
		if keyword == "allOf" || keyword == "anyOf" || keyword == "oneOf" {
			return n.writable(sub, dropped, queue)
		}
		return n.writable(sub, nil, queue)
	})
}

// stillRequires reports whether a definition requires a dropped property that it does not mark readOnly itself.
func (n *Normalizer) stillRequires(name string, dropped []string) bool {
	if len(dropped) == 0 {
		return false
	}
	flat := n.Defs.Flatten(n.defs[name])
	return slices.ContainsFunc(dropped, func(property string) bool {
		return schema.Requires(flat, property) && !n.isReadOnly(flat.At("properties", property))
	})
}

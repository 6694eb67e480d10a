package normalize

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// ForInput returns a normal schema without its readOnly properties, at every
// depth. A definition that has some gets a twin called NAME.input; the others are shared.
func (n *Normalizer) ForInput(s *tree.Node) *tree.Node {
	w := writer{Normalizer: n}
	s = w.writable(s, nil)
	for i := 0; i < len(w.queue); i++ {
		w.inlined = 0
		n.defs[n.inputNames[w.queue[i]]] = w.writable(n.defs[w.queue[i]], nil)
	}
	return s
}

// mostInlined bounds how many definitions one schema has written out, as each may bring more.
const mostInlined = 32

// writer does the work of one ForInput.
type writer struct {
	*Normalizer
	// queue holds the definitions whose twins are wanted.
	queue   []string
	inlined int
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

// writable returns s for input. dropped names the properties that a
// schema around s, for the same value, marks readOnly.
func (w *writer) writable(s *tree.Node, dropped []string) *tree.Node {
	n := w.Normalizer
	// Without its discriminator, a value may fit several branches.
	if key, _ := n.Defs.Discriminator(s.Get("oneOf").List()); key != "" && !s.Has("anyOf") && slices.Contains(n.readOnlyNames(s.At("oneOf", "0")), key) {
		s = s.Without("oneOf").Add("anyOf", s.Get("oneOf"))
	}
	dropped = slices.Concat(dropped, n.readOnlyNames(s))
	if name := schema.RefName(s); name != "" && w.inlined < mostInlined && n.stillHas(name, dropped) {
		w.inlined++
		// The definition cannot know what its neighbour marks readOnly, so it is written out.
		s = s.Without("$ref").Set("allOf", tree.NewArray(append([]*tree.Node{n.defs[name]}, s.Get("allOf").List()...)...))
	} else if n.hasReadOnly[name] {
		if n.inputNames[name] == "" {
			n.inputNames[name] = n.claim(name+".input", "")
			n.Names, w.queue = append(n.Names, n.inputNames[name]), append(w.queue, name)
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
			return w.writable(sub, dropped)
		}
		return w.writable(sub, nil)
	})
}

// stillHas reports whether a definition lists or requires a dropped property that it does not mark readOnly itself.
func (n *Normalizer) stillHas(name string, dropped []string) bool {
	if len(dropped) == 0 {
		return false
	}
	flat := n.Defs.Flatten(n.defs[name])
	return slices.ContainsFunc(dropped, func(property string) bool {
		return (schema.Requires(flat, property) || flat.At("properties", property) != nil) && !n.isReadOnly(flat.At("properties", property))
	})
}

package normalize

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// ForInput returns a normal schema without its readOnly properties, at every
// depth. A definition that has some gets a twin called NAME.input; the others are shared.
// See [schema.RestoredHint] and [schema.ToleratedHint] for those that a call may send after all.
func (n *Normalizer) ForInput(s *tree.Node) *tree.Node {
	w := inputWriter{Normalizer: n, restores: n.Relaxed}
	s = w.writable(s, nil)
	for i := 0; i < len(w.wanted); i++ {
		name := w.wanted[i]
		w.inlined = 0
		n.defs[n.inputNames[name]] = w.writable(n.defs[name], nil)
	}
	return s
}

// mostInlined bounds how many definitions one schema has written out, as each may bring more.
const mostInlined = 32

// inputWriter does the work of one ForInput.
type inputWriter struct {
	*Normalizer
	// wanted holds the definitions whose twins have been named. It grows while they are written.
	wanted []string
	// inlined counts the definitions that have been written out in the present schema.
	inlined int
	// restores is set where a readOnly property that an heir requires is to be restored.
	restores bool
}

// dropSet holds the readOnly properties of one value. Each schema that applies
// to the value adds a layer to those around it. A nil dropSet is empty.
type dropSet struct {
	names map[string]bool
	outer *dropSet
}

func (d *dropSet) with(names map[string]bool) *dropSet {
	if len(names) == 0 {
		return d
	}
	return &dropSet{names: names, outer: d}
}

func (d *dropSet) has(name string) bool {
	return d != nil && (d.names[name] || d.outer.has(name))
}

// writable returns s for input. dropped holds the properties that a
// schema around s, for the same value, marks readOnly.
func (w *inputWriter) writable(s *tree.Node, dropped *dropSet) *tree.Node {
	// Without its discriminator, a value may fit several branches.
	if !s.Has("anyOf") && w.hasReadOnlyDiscriminator(s.Get("oneOf").List()) {
		s = s.Without("oneOf").Add("anyOf", s.Get("oneOf"))
	}
	readOnly := w.readOnlyNames(s)
	restored := w.restored(s, readOnly, dropped)
	dropped = dropped.with(readOnly)
	tolerated := w.tolerated(s, dropped)

	s = w.withWritableRef(s, dropped)
	s = withoutProperties(s, dropped)
	s = schema.Map(s, func(keyword string, sub *tree.Node) *tree.Node {
		switch keyword {
		case "allOf", "anyOf", "oneOf", schema.OtherwiseHint:
			return w.writable(sub, dropped)
		}
		return w.writable(sub, nil)
	})
	if restored == nil && tolerated == nil {
		return s
	}
	return s.Copy().Add(schema.RestoredHint, restored).Add(schema.ToleratedHint, tolerated)
}

func (n *Normalizer) hasReadOnlyDiscriminator(branches []*tree.Node) bool {
	key, _ := n.Defs.Discriminator(branches)
	return key != "" && n.readOnlyNames(branches[0])[key]
}

// withWritableRef returns s with its $ref, if it has one, leading to no dropped or readOnly property.
func (w *inputWriter) withWritableRef(s *tree.Node, dropped *dropSet) *tree.Node {
	name := schema.RefName(s)
	if name == "" {
		return s
	}
	// A twin cannot know what its neighbour in an allOf marks readOnly, so the definition is written out.
	if w.inlined < mostInlined && w.twinWouldKeep(name, dropped) {
		w.inlined++
		return schema.RefAsPart(s, w.defs[name])
	}
	if !w.hasReadOnly[name] {
		return s
	}
	return s.With("$ref", refTo(w.twinOf(name)))
}

// twinOf returns the name of a definition's twin, and asks for the twin the first time.
func (w *inputWriter) twinOf(name string) string {
	twin := w.inputNames[name]
	if twin == "" {
		twin = w.names.claim(name+".input", "")
		w.inputNames[name] = twin
		w.Names = append(w.Names, twin)
		w.wanted = append(w.wanted, name)
	}
	return twin
}

// twinWouldKeep reports whether a definition lists or requires a dropped
// property that it does not itself mark readOnly.
func (n *Normalizer) twinWouldKeep(name string, dropped *dropSet) bool {
	if dropped == nil {
		return false
	}
	flat := n.Defs.Flatten(n.defs[name])
	for _, m := range flat.Get("properties").Entries() {
		if dropped.has(m.Key) && !n.isReadOnly(m.Value) {
			return true
		}
	}
	properties := schema.Properties(flat)
	return slices.ContainsFunc(flat.Get("required").List(), func(required *tree.Node) bool {
		return dropped.has(required.Text) && !properties.Has(required.Text)
	})
}

// withoutProperties returns s neither listing nor requiring the dropped properties.
func withoutProperties(s *tree.Node, dropped *dropSet) *tree.Node {
	return s.Map(func(keyword string, value *tree.Node) *tree.Node {
		switch keyword {
		case "properties":
			return value.Map(func(name string, property *tree.Node) *tree.Node {
				return dropped.filter(name, property)
			})
		case "required":
			kept := value.Map(func(_ string, name *tree.Node) *tree.Node { return dropped.filter(name.Text, name) })
			if len(kept.Items) == 0 {
				return nil
			}
			return kept
		}
		return value
	})
}

// filter returns the node that stands for a property, or nil if the property is dropped.
func (d *dropSet) filter(name string, node *tree.Node) *tree.Node {
	if d.has(name) {
		return nil
	}
	return node
}

func (n *Normalizer) isReadOnly(property *tree.Node) bool {
	if property.Get("readOnly").IsTrue() {
		return true
	}
	return property.Has("$ref", "allOf") && n.Defs.Flatten(property).Get("readOnly").IsTrue()
}

// declaresReadOnly reports whether a schema or any of its subschemas lists a readOnly property.
func (n *Normalizer) declaresReadOnly(s *tree.Node) bool {
	found := false
	schema.Walk(s, func(sub *tree.Node) {
		for _, m := range sub.Get("properties").Entries() {
			found = found || n.isReadOnly(m.Value)
		}
	})
	return found
}

// readOnlyNames returns the properties that a schema, or one that it extends, marks readOnly.
// A schema that is only a $ref extends nothing, since its twin does the work.
func (n *Normalizer) readOnlyNames(s *tree.Node) map[string]bool {
	if !s.Has("allOf", "properties", "required") {
		return nil
	}
	var names map[string]bool
	for _, m := range n.Defs.Flatten(s).Get("properties").Entries() {
		if !n.isReadOnly(m.Value) {
			continue
		}
		if names == nil {
			names = map[string]bool{}
		}
		names[m.Key] = true
	}
	return names
}

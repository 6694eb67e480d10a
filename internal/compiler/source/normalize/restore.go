package normalize

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// A reference to a resource often extends the resource's base, and requires
// the id that is readOnly there:
//
//	SiteRef: {allOf: [{$ref: Base}, {required: [id]}]}
//
// No call could do without that id, so it stays an argument. It stays as an
// optional one, because the same words may only mean that answers always have it.

// restored returns the readOnly properties that s restores, or nil. dropped
// holds those that a schema around s has decided on already.
func (w *inputWriter) restored(s *tree.Node, readOnly map[string]bool, dropped *dropSet) *tree.Node {
	if !w.restores || len(readOnly) == 0 || !s.Has("$ref", "allOf") {
		return nil
	}
	flat := w.Defs.Flatten(s)
	isReadOnly := func(name *tree.Node) bool { return readOnly[name.Text] }
	if !slices.ContainsFunc(flat.Get("required").List(), isReadOnly) {
		return nil
	}
	line := lineage{Normalizer: w.Normalizer, seen: map[string]bool{}, states: map[string]propertyState{}}
	line.read(s)
	// What only an ancestor speaks of is restored by that ancestor's twin.
	spokenOf := map[string]bool{}
	addOwnNames(spokenOf, s)

	restored := tree.NewObject()
	for _, m := range flat.Get("properties").Entries() {
		if line.states[m.Key] == requiredByHeir && spokenOf[m.Key] && !dropped.has(m.Key) {
			restored.Add(m.Key, w.writableRestored(m.Value))
		}
	}
	if len(restored.Members) == 0 {
		return nil
	}
	return restored
}

// writableRestored restores nothing further in place, since a property may hold the schema that restores it.
func (w *inputWriter) writableRestored(property *tree.Node) *tree.Node {
	w.restores = false
	defer func() { w.restores = true }()
	return w.writable(property, nil)
}

// addOwnNames adds the properties that a schema or its allOf lists or requires, without following a $ref.
func addOwnNames(names map[string]bool, s *tree.Node) {
	for _, name := range slices.Concat(s.Get("properties").Keys(), s.Get("required").Strings()) {
		names[name] = true
	}
	for _, part := range s.Get("allOf").List() {
		addOwnNames(names, part)
	}
}

type propertyState uint8

const (
	markedReadOnly propertyState = iota + 1
	requiredByHeir
)

// lineage reads a schema from its furthest ancestor on, so that an heir has the last word on a property.
type lineage struct {
	*Normalizer
	seen   map[string]bool
	states map[string]propertyState
}

func (l lineage) read(s *tree.Node) {
	if name := schema.RefName(s); name != "" && !l.seen[name] {
		l.seen[name] = true
		l.read(l.defs[name])
	}
	if sole := schema.Sole(s); sole != nil {
		l.read(sole)
	}
	// A part with a $ref is a base, wherever it stands in the list.
	for _, isBase := range []bool{true, false} {
		for _, part := range s.Get("allOf").List() {
			if part.Has("$ref") == isBase {
				l.read(part)
			}
		}
	}
	for _, name := range s.Get("required").List() {
		isOnlyForATag := tree.Contains(s.Get(schema.OptionalHint).List(), name)
		if l.states[name.Text] == markedReadOnly && !isOnlyForATag {
			l.states[name.Text] = requiredByHeir
		}
	}
	for _, m := range s.Get("properties").Entries() {
		if l.isReadOnly(m.Value) {
			l.states[m.Key] = markedReadOnly
		}
	}
}

// tolerated returns the dropped properties that a closed schema would come to refuse, or nil.
func (w *inputWriter) tolerated(s *tree.Node, dropped *dropSet) *tree.Node {
	if !w.Relaxed || dropped == nil || !schema.IsClosed(s) {
		return nil
	}
	listed := w.Defs.Flatten(s).Get("properties").Keys()
	names := slices.DeleteFunc(listed, func(name string) bool { return !dropped.has(name) })
	if len(names) == 0 {
		return nil
	}
	return tree.NewStrings(names)
}

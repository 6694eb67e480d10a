package diff

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// object is a flat schema of objects, indexed for questions about each of its properties.
type object struct {
	flat       *tree.Node
	properties schema.Index
	required   schema.NameSet
}

func objectOf(flat *tree.Node) object {
	return object{flat: flat, properties: schema.Properties(flat), required: schema.Required(flat)}
}

func (w *walker) compareObjects(path string, oldFlat, nowFlat *tree.Node) {
	old, now := objectOf(oldFlat), objectOf(nowFlat)
	names := slices.Concat(
		oldFlat.Get("properties").Keys(), nowFlat.Get("properties").Keys(),
		oldFlat.Get("required").Strings(), nowFlat.Get("required").Strings(),
	)
	done := map[string]bool{}
	for _, name := range names {
		if !done[name] {
			done[name] = true
			w.compareProperty(path+tree.Pointer(name), name, old, now)
		}
	}
	w.compareFurtherProperties(path, oldFlat, nowFlat)
	w.comparePatterns(path, oldFlat, nowFlat)
	w.compareDependencies(path, old, now)
}

// propertyNoun is what messages call a property.
func (d direction) propertyNoun() string {
	if d == input {
		return "argument"
	}
	return "field"
}

func (w *walker) compareProperty(path, name string, old, now object) {
	was, is := old.properties.Get(name), now.properties.Get(name)
	wasRequired, isRequired := old.required.Has(name), now.required.Has(name)
	isNew := was == nil && !wasRequired && is != nil
	switch {
	case was != nil && is == nil:
		w.add(Breaking, path, "the %s was removed", w.direction.propertyNoun())
	case isNew && isRequired && w.direction == input:
		w.add(Breaking, path, "a required argument was added")
	case isNew:
		w.add(Safe, path, "the %s was added", w.direction.propertyNoun())
		// A caller may have been sending it already, as a further property.
		if w.direction == input && schema.IsOpen(old.flat) {
			w.enqueue(path, old.flat.Get("additionalProperties"), is)
		}
	default:
		w.compareRequired(path, wasRequired, isRequired)
		w.enqueue(path, was, is)
	}
}

func (w *walker) compareRequired(path string, wasRequired, isRequired bool) {
	switch {
	case !wasRequired && isRequired:
		w.narrowed(path, "is now required")
	case wasRequired && !isRequired:
		w.add(breakingIf(w.direction == output), path, "is no longer required")
	}
}

func (w *walker) compareFurtherProperties(path string, old, now *tree.Node) {
	wasClosed, isClosed := schema.IsClosed(old), schema.IsClosed(now)
	switch {
	case !wasClosed && isClosed:
		w.narrowed(path, "no longer allows further properties")
	case wasClosed && !isClosed:
		w.widened(path, "now allows further properties")
	case !wasClosed:
		w.enqueue(path+"/*", old.Get("additionalProperties"), now.Get("additionalProperties"))
	}
}

func (w *walker) comparePatterns(path string, old, now *tree.Node) {
	was, is := old.Get("patternProperties"), now.Get("patternProperties")
	wasIndex, isIndex := schema.IndexOf(was), schema.IndexOf(is)
	for _, m := range is.Entries() {
		w.enqueue(path+"/*", wasIndex.Get(m.Key), m.Value)
	}
	for _, m := range was.Entries() {
		if !isIndex.Has(m.Key) {
			w.add(Breaking, path, "the properties that match %s were removed", m.Key)
		}
	}
}

// compareDependencies reports each property that a known one newly brings along.
func (w *walker) compareDependencies(path string, old, now object) {
	oldDependencies := schema.IndexOf(old.flat.Get("dependentRequired"))
	for _, m := range now.flat.Get("dependentRequired").Entries() {
		if !old.properties.Has(m.Key) {
			continue
		}
		wasNeeded := schema.SetOf(oldDependencies.Get(m.Key).List())
		for _, needed := range m.Value.List() {
			if !old.required.Has(needed.Text) && !wasNeeded.Has(needed) {
				w.narrowed(path+tree.Pointer(needed.Text), "is now required once other arguments are given")
			}
		}
	}
}

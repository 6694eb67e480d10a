package diff

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// mostPairs bounds the comparing of one schema, which merged recursive allOfs could make endless.
const mostPairs = 100_000

// direction says which way the values of a schema flow.
type direction uint8

const (
	// input is sent by the caller, so its schema breaks by taking less.
	input direction = iota
	// output is read by the caller, so its schema breaks by promising less.
	output
)

// walker compares two schemas breadth first, so that a change in a shared
// definition is reported once, at its shortest path.
type walker struct {
	*comparer
	direction direction
	queue     []pair
	visited   map[visit]bool
}

// pair is the old and the new schema of one place. Either may be nil, which allows anything.
type pair struct {
	path     string
	old, now *tree.Node
}

// visit is the same for two pairs that need only one comparison.
type visit struct{ old, now identity }

// identity knows a definition by its name, wherever it is used, and any other schema by its node.
type identity struct {
	def  string
	node *tree.Node
}

func identityOf(s *tree.Node) identity {
	if sole := schema.Sole(s); sole != nil && schema.OnlyAnnotates(s, "anyOf", "oneOf") {
		s = sole
	}
	if name := schema.RefName(s); name != "" && schema.OnlyAnnotates(s, "$ref") {
		return identity{def: name}
	}
	return identity{node: s}
}

func (c *comparer) compareSchemas(d direction, path string, old, now *tree.Node) {
	earlier := len(c.changes)
	w := walker{comparer: c, direction: d, visited: map[visit]bool{}}
	w.enqueue(path, old, now)
	for i := 0; i < min(len(w.queue), mostPairs); i++ {
		w.compare(w.queue[i])
	}
	// The branches of a union can each report the same thing.
	c.changes = append(c.changes[:earlier], withoutRepeats(c.changes[earlier:])...)
}

func (w *walker) enqueue(path string, old, now *tree.Node) {
	w.queue = append(w.queue, pair{path: path, old: old, now: now})
}

// narrowed records that a schema refuses values which it allowed.
func (w *walker) narrowed(path, format string, args ...any) {
	w.add(breakingIf(w.direction == input), path, format, args...)
}

// widened records that a schema allows more values of the same types. A caller
// must expect that of an output too, such as a new member of an enum.
func (w *walker) widened(path, format string, args ...any) { w.add(Safe, path, format, args...) }

func (w *walker) compare(p pair) {
	if w.isUnchanged(p) {
		return
	}
	was, is := w.before.Types(p.old), w.after.Types(p.now)
	w.compareTypes(p.path, was, is)
	old, now := w.before.Flatten(p.old), w.after.Flatten(p.now)
	// Each use of a definition can have annotations of its own, so these are compared at every visit.
	w.compareAnnotations(p.path, old, now)

	v := visit{old: identityOf(p.old), now: identityOf(p.now)}
	if w.visited[v] {
		return
	}
	w.visited[v] = true

	becameExclusive := old.Has("anyOf") && !old.Has("oneOf") && now.Has("oneOf")
	if becameExclusive && !w.relaxed && mayOverlap(w.after, schema.Branches(now)) {
		w.narrowed(p.path, "must now fit exactly one alternative")
	}
	for _, kind := range []schema.TypeSet{schema.String, schema.Number, schema.Boolean, schema.Array, schema.Object} {
		if (was & is).Has(kind) {
			olds, nows := alternatives(w.before, p.old, kind), alternatives(w.after, p.now, kind)
			w.compareAlternatives(p.path, kind, olds, nows)
		}
	}
}

func (w *walker) isUnchanged(p pair) bool {
	isAltered := func(name string) bool { return w.altered[name] }
	return tree.Equal(p.old, p.now) && !slices.ContainsFunc(schema.Refs(p.old), isAltered)
}

func (w *walker) compareTypes(path string, was, is schema.TypeSet) {
	if was == is {
		return
	}
	lost, gained := was&^is, is&^was
	breaks := w.direction == input && lost != 0 || w.direction == output && gained != 0
	label := func(types schema.TypeSet) string { return cmp.Or(types.Label(), "nothing") }
	w.add(breakingIf(breaks), path, "the type changed from %s to %s", label(was), label(is))
}

func (w *walker) compareAnnotations(path string, old, now *tree.Node) {
	w.compareText(Reworded, path, "the description", descriptionOf(old), descriptionOf(now))
	if w.direction == input {
		w.compareText(Safe, path, "the default", old.Get("default").String(), now.Get("default").String())
	}
	if !old.Has("deprecated") && now.Has("deprecated") {
		w.add(Safe, path, "is now deprecated")
	}
}

func descriptionOf(flat *tree.Node) string { return flat.Get("description").Str() }

// compareOfKind compares two flat schemas that are not unions, for the values of one JSON type.
func (w *walker) compareOfKind(path string, kind schema.TypeSet, old, now *tree.Node) {
	w.compareConstraints(path, kind, old, now)
	switch kind {
	case schema.Object:
		w.compareObjects(path, old, now)
	case schema.Array:
		w.compareItems(path, old, now)
	}
}

func (w *walker) compareItems(path string, old, now *tree.Node) {
	w.enqueue(path+"/*", old.Get("items"), now.Get("items"))
	positions := max(len(old.Get("prefixItems").List()), len(now.Get("prefixItems").List()))
	for i := range positions {
		index := strconv.Itoa(i)
		w.enqueue(path+"/"+index, w.before.Part(old, tree.Array, index), w.after.Part(now, tree.Array, index))
	}
}

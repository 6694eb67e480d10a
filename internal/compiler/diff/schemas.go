package diff

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

// mostPairs bounds the comparing of one schema, which merged recursive allOfs could make endless.
const mostPairs = 100_000

// walker compares two schemas breadth first, so that a change in a shared
// definition is reported once, at its shortest path.
type walker struct {
	*comparer
	// input says which way values flow: an input breaks by taking less, an output by promising less.
	input bool
	queue []pair
	seen  map[[2]any]bool
}

type pair struct {
	path     string
	old, now *tree.Node
}

func (c *comparer) compareSchemas(input bool, path string, old, now *tree.Node) {
	w := walker{comparer: c, input: input, queue: []pair{{path, old, now}}, seen: map[[2]any]bool{}}
	first := len(c.changes)
	for i := 0; i < len(w.queue) && i < mostPairs; i++ {
		w.compare(w.queue[i])
	}
	// The branches of a union can each report the same thing.
	reported := map[Change]bool{}
	c.changes = append(c.changes[:first], slices.DeleteFunc(c.changes[first:], func(change Change) bool {
		repeated := reported[change]
		reported[change] = true
		return repeated
	})...)
}

// firstVisit reports whether this pair is new. Definitions are known by name, wherever they are used.
func (w *walker) firstVisit(old, now *tree.Node) bool {
	identity := func(s *tree.Node) any {
		if sole := schema.Sole(s); sole != nil && schema.OnlyAnnotates(s, "anyOf", "oneOf") {
			s = sole
		}
		if name := schema.RefName(s); name != "" && schema.OnlyAnnotates(s, "$ref") {
			return name
		}
		return s
	}
	key := [2]any{identity(old), identity(now)}
	seen := w.seen[key]
	w.seen[key] = true
	return !seen
}

// narrowed and widened record a change in which values the schema allows.
func (w *walker) narrowed(path, format string, args ...any) {
	w.add(map[bool]Kind{true: Breaking, false: Safe}[w.input], path, format, args...)
}

func (w *walker) widened(path, format string, args ...any) { w.add(Safe, path, format, args...) }

func (w *walker) compare(p pair) {
	if tree.Equal(p.old, p.now) && !slices.ContainsFunc(schema.Refs(p.old), func(name string) bool { return w.altered[name] }) {
		return
	}
	was, is := w.before.Types(p.old), w.after.Types(p.now)
	if lost, gained := was&^is, is&^was; was != is {
		kind := Safe
		if w.input && lost != 0 || !w.input && gained != 0 {
			kind = Breaking
		}
		w.add(kind, p.path, "the type changed from %s to %s", cmp.Or(was.Label(), "nothing"), cmp.Or(is.Label(), "nothing"))
	}
	old, now := w.before.Flatten(p.old), w.after.Flatten(p.now)
	w.changed(Reworded, p.path, "the description", old.Get("description").Str(), now.Get("description").Str())
	if w.input {
		w.changed(Safe, p.path, "the default", old.Get("default").String(), now.Get("default").String())
	}
	if !old.Has("deprecated") && now.Has("deprecated") {
		w.add(Safe, p.path, "is now deprecated")
	}
	if !w.firstVisit(p.old, p.now) {
		return
	}
	if old.Has("anyOf") && !old.Has("oneOf") && now.Has("oneOf") && mayOverlap(w.after, schema.Branches(now)) {
		w.narrowed(p.path, "must now fit exactly one alternative")
	}
	for _, kind := range []schema.TypeSet{schema.String, schema.Number, schema.Boolean, schema.Array, schema.Object} {
		if (was & is).Has(kind) {
			w.compareAlternatives(p.path, kind, alternatives(w.before, p.old, kind), alternatives(w.after, p.now, kind))
		}
	}
}

// alternatives returns the ways in which a value of one type can fit, with those that only list values joined.
func alternatives(defs *schema.Defs, s *tree.Node, kind schema.TypeSet) []*tree.Node {
	var out, listed []*tree.Node
	all := slices.DeleteFunc(defs.Alternatives(s), func(flat *tree.Node) bool { return !defs.Types(flat).Has(kind) })
	for _, flat := range all {
		values := slices.DeleteFunc(slices.Clone(schema.Values(flat)), func(v *tree.Node) bool { return !kind.Has(schema.TypeOf(v)) })
		if len(values) == 0 {
			out = append(out, flat)
		}
		listed = append(listed, admitted(defs, flat.Without("enum", "const"), values)...)
	}
	if listed != nil {
		out = append(out, tree.NewObject().Add("enum", tree.NewArray(listed...)))
	}
	return out
}

// admitted returns the values that fit a schema.
func admitted(defs *schema.Defs, s *tree.Node, values []*tree.Node) []*tree.Node {
	if len(values) == 0 || schema.OnlyAnnotates(s, "type", "format") && !slices.ContainsFunc(values, func(v *tree.Node) bool { return !defs.Types(s).Has(schema.TypeOf(v)) }) {
		return values
	}
	v, err := validate.Compile(defs, s, 0)
	return slices.DeleteFunc(slices.Clone(values), func(value *tree.Node) bool { return err == nil && v.Check(value) != nil })
}

func (w *walker) compareAlternatives(path string, kind schema.TypeSet, olds, nows []*tree.Node) {
	if len(olds) == 0 || len(nows) == 0 {
		return
	}
	matched := map[*tree.Node]bool{}
	for _, old := range olds {
		now := slices.MaxFunc(nows, func(a, b *tree.Node) int { return w.likeness(old, a) - w.likeness(old, b) })
		if w.likeness(old, now) < 0 && len(olds) > 1 {
			w.add(Breaking, path, "the variant %s was removed", variantName(w.before, old))
			continue
		}
		if matched[now] = true; len(olds) > 1 {
			w.changed(Reworded, path, "a variant's description", old.Get("description").Str(), now.Get("description").Str())
		}
		switch w.compareConstraints(path, kind, old, now); kind {
		case schema.Object:
			w.compareObjects(path, old, now)
		case schema.Array:
			w.queue = append(w.queue, pair{path + "/*", old.Get("items"), now.Get("items")})
			for i := range max(len(old.Get("prefixItems").List()), len(now.Get("prefixItems").List())) {
				index := strconv.Itoa(i)
				w.queue = append(w.queue, pair{path + "/" + index, w.before.Part(old, tree.Array, index), w.after.Part(now, tree.Array, index)})
			}
		default:
		}
	}
	for _, now := range nows {
		if matched[now] {
			continue
		}
		w.widened(path, "the variant %s was added", variantName(w.after, now))
		for _, name := range olds[0].Get("required").Strings() {
			if !w.input && !schema.Requires(now, name) && !slices.ContainsFunc(olds, func(old *tree.Node) bool { return !schema.Requires(old, name) }) {
				w.add(Breaking, path+tree.Pointer(name), "is absent from a new variant")
			}
		}
	}
}

// mayOverlap reports whether a value could fit two of the branches, for all that their types and tags say.
func mayOverlap(defs *schema.Defs, branches []*tree.Node) bool {
	if key, _ := defs.Discriminator(branches); key != "" {
		return false
	}
	var seen schema.TypeSet
	return slices.ContainsFunc(branches, func(branch *tree.Node) bool {
		types := defs.Types(branch)
		overlaps := seen.Has(types) && schema.Values(defs.Flatten(branch)) == nil
		seen |= types
		return overlaps
	})
}

// likeness says how well a new alternative stands for an old one. It is negative if a tag rules that out.
func (w *walker) likeness(old, now *tree.Node) int {
	score := 1000
	for _, m := range old.Entries() {
		if tree.Equal(m.Value, now.Get(m.Key)) {
			score += 2
		}
	}
	for _, m := range old.Get("properties").Entries() {
		counterpart := now.At("properties", m.Key)
		was, is := schema.Values(w.before.Flatten(m.Value)), schema.Values(w.after.Flatten(counterpart))
		if len(was) > 0 && len(is) > 0 && !slices.ContainsFunc(was, func(v *tree.Node) bool { return tree.Contains(is, v) }) {
			return -1
		}
		if counterpart != nil {
			score += 4
		}
		if counterpart != nil && w.before.Types(m.Value).Has(w.after.Types(counterpart)) {
			score += 4
		}
		if tree.Equal(m.Value, counterpart) {
			score += 2
		}
	}
	return max(0, score-len(now.Entries())-len(now.Get("properties").Entries()))
}

func variantName(defs *schema.Defs, flat *tree.Node) string {
	for _, m := range flat.Get("properties").Entries() {
		if values := schema.Values(defs.Flatten(m.Value)); len(values) == 1 {
			return "with " + m.Key + " " + values[0].String()
		}
	}
	return cmp.Or(flat.Get("title").Str(), "of type "+defs.Types(flat).Label())
}

func (w *walker) compareObjects(path string, old, now *tree.Node) {
	noun := map[bool]string{true: "argument", false: "field"}[w.input]
	names := slices.Concat(old.Get("properties").Keys(), now.Get("properties").Keys(), old.Get("required").Strings(), now.Get("required").Strings())
	done := map[string]bool{}
	for _, name := range names {
		if done[name] {
			continue
		}
		done[name] = true
		at, was, is := path+tree.Pointer(name), old.At("properties", name), now.At("properties", name)
		wasRequired, isRequired := schema.Requires(old, name), schema.Requires(now, name)
		switch {
		case was != nil && is == nil:
			w.add(Breaking, at, "the %s was removed", noun)
		case was == nil && is != nil && !wasRequired && isRequired && w.input:
			w.add(Breaking, at, "a required argument was added")
		case was == nil && is != nil && !wasRequired:
			if w.add(Safe, at, "the %s was added", noun); w.input && schema.IsOpen(old) {
				w.queue = append(w.queue, pair{at, old.Get("additionalProperties"), is})
			}
		default:
			if !wasRequired && isRequired {
				w.narrowed(at, "is now required")
			} else if wasRequired && !isRequired {
				w.add(map[bool]Kind{true: Safe, false: Breaking}[w.input], at, "is no longer required")
			}
			w.queue = append(w.queue, pair{at, was, is})
		}
	}
	switch {
	case !schema.IsClosed(old) && schema.IsClosed(now):
		w.narrowed(path, "no longer allows further properties")
	case schema.IsClosed(old) && !schema.IsClosed(now):
		w.widened(path, "now allows further properties")
	case !schema.IsClosed(old):
		w.queue = append(w.queue, pair{path + "/*", old.Get("additionalProperties"), now.Get("additionalProperties")})
	}
	for _, m := range now.Get("patternProperties").Entries() {
		w.queue = append(w.queue, pair{path + "/*", old.At("patternProperties", m.Key), m.Value})
	}
	for _, pattern := range old.Get("patternProperties").Keys() {
		if now.At("patternProperties", pattern) == nil {
			w.add(Breaking, path, "the properties that match %s were removed", pattern)
		}
	}
	for _, m := range now.Get("dependentRequired").Entries() {
		for _, needed := range m.Value.Strings() {
			if old.At("properties", m.Key) != nil && !schema.Requires(old, needed) && !slices.Contains(old.At("dependentRequired", m.Key).Strings(), needed) {
				w.narrowed(path+tree.Pointer(needed), "is now required once other arguments are given")
			}
		}
	}
}

package diff

import (
	"cmp"
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// branchesAtOnce is well within the number of alternatives at which [schema.Defs.Alternatives] stops.
const branchesAtOnce = 64

// allAlternatives is [schema.Defs.Alternatives] for a union of any width. A
// list that stopped short would hide the changes past its end.
func allAlternatives(defs *schema.Defs, s *tree.Node) []*tree.Node {
	// What flattening leaves under allOf is no part of an alternative, and must not be merged a second time.
	flat := defs.Flatten(s).Without("allOf")
	branches := schema.Branches(flat)
	if len(branches) <= branchesAtOnce {
		return defs.Alternatives(s)
	}
	keyword := "anyOf"
	if flat.Has("oneOf") {
		keyword = "oneOf"
	}
	middle := len(branches) / 2
	first := flat.With(keyword, tree.NewArray(branches[:middle]...))
	second := flat.With(keyword, tree.NewArray(branches[middle:]...))
	return append(allAlternatives(defs, first), allAlternatives(defs, second)...)
}

// alternatives returns the ways in which a value of one type can fit. Those that
// only list values are joined, so a oneOf of constants equals the same enum.
func alternatives(defs *schema.Defs, s *tree.Node, kind schema.TypeSet) []*tree.Node {
	var ways, listed []*tree.Node
	for _, alternative := range allAlternatives(defs, s) {
		if !defs.Types(alternative).Has(kind) {
			continue
		}
		values := valuesOfKind(schema.Values(alternative), kind)
		if len(values) == 0 {
			ways = append(ways, alternative)
		} else {
			listed = append(listed, admitted(defs, alternative.Without("enum", "const"), values)...)
		}
	}
	if len(listed) > 0 {
		ways = append(ways, tree.NewObject().Add("enum", tree.NewArray(listed...)))
	}
	return ways
}

// compareAlternatives compares each old alternative with the new one that is most like it.
func (w *walker) compareAlternatives(path string, kind schema.TypeSet, olds, nows []*tree.Node) {
	if len(olds) == 0 || len(nows) == 0 {
		return
	}
	if len(olds) == 1 && len(nows) == 1 {
		w.compareOfKind(path, kind, olds[0], nows[0])
		return
	}
	wasUnion := len(olds) > 1
	successors := newMatcher(w.after, nows)
	matched := map[*tree.Node]bool{}
	for _, old := range olds {
		now, isPlausible := successors.match(profileOf(w.before, old))
		if wasUnion && !isPlausible {
			w.add(Breaking, path, "the variant %s was removed", variantName(w.before, old))
			continue
		}
		matched[now] = true
		if wasUnion {
			w.compareText(Reworded, path, "a variant's description", descriptionOf(old), descriptionOf(now))
		}
		w.compareOfKind(path, kind, old, now)
	}

	promised := requiredByAll(olds)
	for _, now := range nows {
		if !matched[now] {
			w.announceVariant(path, now, promised)
		}
	}
}

// announceVariant reports a new variant. promised lists the properties that every old one had.
func (w *walker) announceVariant(path string, now *tree.Node, promised []string) {
	w.widened(path, "the variant %s was added", variantName(w.after, now))
	if w.direction == input {
		return
	}
	required := schema.Required(now)
	for _, name := range promised {
		if !required.Has(name) {
			w.add(Breaking, path+tree.Pointer(name), "is absent from a new variant")
		}
	}
}

func requiredByAll(flats []*tree.Node) []string {
	names := flats[0].Get("required").Strings()
	for _, flat := range flats[1:] {
		required := schema.Required(flat)
		names = slices.DeleteFunc(names, func(name string) bool { return !required.Has(name) })
	}
	return names
}

// variantName ends the words "the variant …": `with kind "cat"`, a title, or "of type string".
func variantName(defs *schema.Defs, flat *tree.Node) string {
	for _, m := range flat.Get("properties").Entries() {
		if values := schema.Values(defs.Flatten(m.Value)); len(values) == 1 {
			return "with " + m.Key + " " + values[0].String()
		}
	}
	return cmp.Or(flat.Get("title").Str(), "of type "+defs.Types(flat).Label())
}

// mayOverlap reports whether a value could fit two of the branches, for all that their types and tags say.
func mayOverlap(defs *schema.Defs, branches []*tree.Node) bool {
	if discriminator, _ := defs.Discriminator(branches); discriminator != "" {
		return false
	}
	var seen schema.TypeSet
	for _, branch := range branches {
		types := defs.Types(branch)
		listsValues := schema.Values(defs.Flatten(branch)) != nil
		if seen.Has(types) && !listsValues {
			return true
		}
		seen |= types
	}
	return false
}

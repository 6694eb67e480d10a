package diff

import (
	"math/big"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
)

// compareConstraints compares what two flat schemas demand of a value itself, as opposed to its parts.
func (w *walker) compareConstraints(path string, kind schema.TypeSet, old, now *tree.Node) {
	// A list of values says all that the other keywords could.
	if schema.Values(old) != nil || schema.Values(now) != nil {
		w.compareValues(path, old, now)
		return
	}
	opaque := []string{"not", "if", "then", "else", "allOf"}
	switch kind {
	case schema.String:
		w.compareCounts(path, old, now, "minLength", "maxLength")
		opaque = append(opaque, "pattern", "format")
	case schema.Number:
		w.compareLimit(path, old, now, limit{keyword: "minimum", exclusiveKeyword: "exclusiveMinimum", side: lower})
		w.compareLimit(path, old, now, limit{keyword: "maximum", exclusiveKeyword: "exclusiveMaximum", side: upper})
		if step := now.Get("multipleOf"); isProperDivisor(step, old.Get("multipleOf")) {
			w.widened(path, "multipleOf was loosened to %s", step)
		} else {
			opaque = append(opaque, "multipleOf")
		}
	case schema.Array:
		w.compareCounts(path, old, now, "minItems", "maxItems")
		opaque = append(opaque, "uniqueItems", "contains", "minContains", "maxContains", "unevaluatedItems")
	case schema.Object:
		w.compareCounts(path, old, now, "minProperties", "maxProperties")
		opaque = append(opaque, "propertyNames", "dependentSchemas")
	}
	for _, keyword := range opaque {
		w.compareOpaque(path, keyword, old.Get(keyword), now.Get(keyword))
	}
}

// isProperDivisor reports whether a multiple of n is always a multiple of divisor, and the two differ.
func isProperDivisor(divisor, n *tree.Node) bool {
	part, whole := divisor.Rat(), n.Rat()
	if part == nil || whole == nil || part.Sign() == 0 {
		return false
	}
	return part.Cmp(whole) != 0 && new(big.Rat).Quo(whole, part).IsInt()
}

// compareOpaque compares the values of a keyword such as pattern. Whether one of
// those admits all that another does cannot be decided, so any change counts as narrowing.
func (w *walker) compareOpaque(path, keyword string, was, is *tree.Node) {
	const longestShown = 100
	switch {
	case was == nil && is == nil:
	case is == nil:
		w.widened(path, "%s was removed", keyword)
	case !tree.Equal(meaning(w.before, keyword, was), meaning(w.after, keyword, is)):
		w.narrowed(path, "%s is now %s", keyword, phrase.Clip(is.String(), longestShown))
	}
}

// meaning returns a keyword with the definitions that it uses in place, and without words.
func meaning(defs *schema.Defs, keyword string, value *tree.Node) *tree.Node {
	bundled := defs.Bundle(tree.NewObject().Add(keyword, value), schema.DefaultMaxBytes)
	withoutWords := func(s *tree.Node) *tree.Node { return s.Without("description", "title", "examples") }
	return schema.Rewrite(bundled, withoutWords)
}

// side says which end of a range a limit is at. Its value is the direction in which the limit tightens.
type side int

const (
	lower side = 1
	upper side = -1
)

// limit is a keyword that bounds a number or a count.
type limit struct {
	keyword string
	// exclusiveKeyword is the twin that leaves out the bound itself. The limit of a count has none.
	exclusiveKeyword string
	side             side
}

// bound is the value that a schema gives a limit.
type bound struct {
	// value is nil if the schema sets no such limit.
	value       *big.Rat
	isExclusive bool
	// text is how a message puts it: "minimum 5" or "no minimum".
	text string
}

func (w *walker) compareCounts(path string, old, now *tree.Node, least, most string) {
	w.compareLimit(path, old, now, limit{keyword: least, side: lower})
	w.compareLimit(path, old, now, limit{keyword: most, side: upper})
}

func (w *walker) compareLimit(path string, old, now *tree.Node, l limit) {
	was, is := l.boundOf(old), l.boundOf(now)
	switch {
	case l.isTighter(is, was):
		w.narrowed(path, "tightened from %s to %s", was.text, is.text)
	case l.isTighter(was, is):
		w.widened(path, "loosened from %s to %s", was.text, is.text)
	}
}

func (l limit) isTighter(b, than bound) bool {
	if b.value == nil || than.value == nil {
		return b.value != nil
	}
	order := b.value.Cmp(than.value) * int(l.side)
	return order > 0 || order == 0 && b.isExclusive && !than.isExclusive
}

// boundOf returns the tighter of what a schema says with the keyword and with its twin.
func (l limit) boundOf(flat *tree.Node) bound {
	plain := statedBound(flat, l.keyword)
	if l.exclusiveKeyword == "" {
		// No count is below 0, so to say so says nothing.
		if l.side == lower && plain.value != nil && plain.value.Sign() == 0 {
			return statedBound(nil, l.keyword)
		}
		return plain
	}
	exclusive := statedBound(flat, l.exclusiveKeyword)
	exclusive.isExclusive = true
	// For integers, "more than 0" is "at least 1".
	isOfIntegers := schema.Declared(flat.Get("type"))&^schema.Null == schema.Integer
	if isOfIntegers && exclusive.value != nil && exclusive.value.IsInt() {
		exclusive.value.Add(exclusive.value, big.NewRat(int64(l.side), 1))
		exclusive.isExclusive = false
	}
	if l.isTighter(exclusive, plain) {
		return exclusive
	}
	return plain
}

func statedBound(flat *tree.Node, keyword string) bound {
	stated := flat.Get(keyword)
	value := stated.Rat()
	if value == nil {
		return bound{text: "no " + keyword}
	}
	return bound{value: value, text: keyword + " " + stated.String()}
}

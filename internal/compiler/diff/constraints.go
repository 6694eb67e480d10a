package diff

import (
	"math/big"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
)

// compareConstraints compares what two flat schemas demand of a value itself, as opposed to its parts.
func (w *walker) compareConstraints(path string, kind schema.TypeSet, old, now *tree.Node) {
	if w.compareValues(path, old, now) {
		return
	}
	opaque := []string{"not", "if", "then", "else", "allOf"}
	switch kind {
	case schema.String:
		w.compareBounds(path, old, now, "minLength", "maxLength")
		opaque = append(opaque, "pattern", "format")
	case schema.Number:
		w.compareBounds(path, old, now, "minimum", "maximum")
		if was, is := old.Get("multipleOf").Rat(), now.Get("multipleOf").Rat(); was != nil && is != nil && was.Cmp(is) != 0 && was.Quo(was, is).IsInt() {
			w.widened(path, "multipleOf was loosened to %s", now.Get("multipleOf"))
		} else {
			opaque = append(opaque, "multipleOf")
		}
	case schema.Array:
		w.compareBounds(path, old, now, "minItems", "maxItems")
		opaque = append(opaque, "uniqueItems", "contains", "minContains", "maxContains", "unevaluatedItems")
	case schema.Object:
		w.compareBounds(path, old, now, "minProperties", "maxProperties")
		opaque = append(opaque, "propertyNames", "dependentSchemas")
	default:
	}
	// Whether one pattern or condition admits all that another does cannot be decided, so any change counts as narrowing.
	for _, keyword := range opaque {
		switch was, is := old.Get(keyword), now.Get(keyword); {
		case tree.Equal(meaning(w.before, keyword, was), meaning(w.after, keyword, is)):
		case is == nil:
			w.widened(path, "%s was removed", keyword)
		default:
			w.narrowed(path, "%s is now %s", keyword, phrase.Clip(is.String(), 100))
		}
	}
}

// meaning returns a keyword with the definitions it uses in place, and without words.
func meaning(defs *schema.Defs, keyword string, value *tree.Node) *tree.Node {
	return schema.Rewrite(defs.Bundle(tree.NewObject().Add(keyword, value), schema.DefaultMaxBytes), func(s *tree.Node) *tree.Node {
		return s.Without("description", "title", "examples")
	})
}

// compareValues compares enums, and reports whether that settles the matter.
func (w *walker) compareValues(path string, old, now *tree.Node) (settled bool) {
	was, is := schema.Values(old), schema.Values(now)
	missing := func(from, in []*tree.Node) string {
		var texts []string
		for _, value := range from {
			if !tree.Contains(in, value) && !slices.Contains(texts, value.String()) {
				texts = append(texts, value.String())
			}
		}
		return phrase.List(texts, 10)
	}
	switch {
	case was == nil && is == nil:
		return false
	case was == nil:
		w.narrowed(path, "now allows only %s", missing(is, nil))
	case is == nil:
		if lost := missing(was, admitted(w.after, now, was)); lost != "" {
			w.narrowed(path, "no longer allows %s", lost)
		}
		w.widened(path, "is no longer limited to a list of values")
	default:
		if lost := missing(was, is); lost != "" {
			w.narrowed(path, "no longer allows %s", lost)
		}
		if gained := missing(is, was); gained != "" {
			w.widened(path, "now also allows %s", gained)
		}
	}
	return true
}

// bound is the tighter of a limit and its exclusive twin.
type bound struct {
	value     *big.Rat
	exclusive bool
	text      string
}

// tighter compares two bounds; sign is 1 for lower ones and -1 for upper ones.
func (b bound) tighter(other bound, sign int) bool {
	if b.value == nil || other.value == nil {
		return b.value != nil
	}
	order := b.value.Cmp(other.value) * sign
	return order > 0 || order == 0 && b.exclusive && !other.exclusive
}

func boundOf(flat *tree.Node, keyword string, sign int) bound {
	twin := "exclusiveM" + keyword[1:]
	plain := bound{flat.Get(keyword).Rat(), false, keyword + " " + flat.Get(keyword).String()}
	exclusive := bound{flat.Get(twin).Rat(), true, twin + " " + flat.Get(twin).String()}
	if schema.Declared(flat.Get("type"))&^schema.Null == schema.Integer && exclusive.value != nil && exclusive.value.IsInt() {
		exclusive.value, exclusive.exclusive = exclusive.value.Add(exclusive.value, big.NewRat(int64(sign), 1)), false
	}
	switch {
	case exclusive.tighter(plain, sign):
		return exclusive
	case plain.value == nil || sign > 0 && plain.value.Sign() == 0 && !strings.HasSuffix(keyword, "mum"): // no count is below 0
		return bound{text: "no " + keyword}
	}
	return plain
}

func (w *walker) compareBounds(path string, old, now *tree.Node, lower, upper string) {
	for i, keyword := range []string{lower, upper} {
		sign := 1 - 2*i
		was, is := boundOf(old, keyword, sign), boundOf(now, keyword, sign)
		if is.tighter(was, sign) {
			w.narrowed(path, "tightened from %s to %s", was.text, is.text)
		} else if was.tighter(is, sign) {
			w.widened(path, "loosened from %s to %s", was.text, is.text)
		}
	}
}

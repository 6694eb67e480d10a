package normalize

import (
	"slices"
	"strings"
	"unicode"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// tag is how a value says that it is of one subtype.
type tag struct {
	key string
	// values is nil if no string can name the subtype.
	values []string
	// enforced is set if the subtype's own schema already requires just these values.
	enforced bool
}

// pin returns a branch of a union with the tag required of it.
func (t tag) pin(branch *tree.Node) *tree.Node {
	if t.values == nil || t.enforced || branch.Has("properties", "required") {
		return branch
	}
	property := tree.NewObject().Add("enum", tree.NewStrings(t.values))
	return branch.
		With("properties", tree.NewObject().Add(t.key, property)).
		Add("required", tree.NewStrings([]string{t.key}))
}

// tagOf returns a subtype's tag. Specs often name a subtype in a way that its
// own schema refuses, such as "Cat" beside enum: [cat], and then the schema wins.
func (h *hierarchy) tagOf(subtype tree.Member, d discriminator) tag {
	rules := h.tagRulesFor(d.key).of(subtype.Value)
	if rules.refusesStrings {
		return tag{}
	}
	stated := d.statedValues(subtype)
	if rules.allowed == nil {
		return tag{key: d.key, values: stated}
	}
	allowed := rules.allowed.values
	if len(allowed) == 1 {
		return tag{key: d.key, values: allowed, enforced: rules.required}
	}
	fitting := rules.allowed.matching(stated)
	return tag{key: d.key, values: fitting, enforced: rules.required && len(fitting) == len(allowed)}
}

// tagRules is what a schema and its ancestors say about a discriminator's property.
type tagRules struct {
	required       bool
	refusesStrings bool
	// allowed is the shortest enum that any of them gives it, or nil.
	allowed *tagEnum
}

func (r tagRules) join(further tagRules) tagRules {
	joined := tagRules{
		required:       r.required || further.required,
		refusesStrings: r.refusesStrings || further.refusesStrings,
		allowed:        r.allowed,
	}
	if further.allowed.isShorterThan(r.allowed) {
		joined.allowed = further.allowed
	}
	return joined
}

// tagRulesFor returns the means to ask any schema about the property called key.
func (h *hierarchy) tagRulesFor(key string) *inherited[tagRules] {
	if h.tags[key] == nil {
		ofProperty := newInherited(h.n, ownTagRules, tagRules.join)
		ofObject := func(object *tree.Node) tagRules {
			rules := ofProperty.of(object.At("properties", key))
			rules.required = schema.Requires(object, key)
			return rules
		}
		h.tags[key] = newInherited(h.n, ofObject, tagRules.join)
	}
	return h.tags[key]
}

func ownTagRules(property *tree.Node) tagRules {
	rules := tagRules{refusesStrings: !schema.Declared(property.Get("type")).Has(schema.String)}
	if values := tree.NewArray(schema.Values(property)...).Strings(); values != nil {
		rules.allowed = &tagEnum{values: values}
	}
	return rules
}

// tagEnum is the values that a discriminator's property may have. A parent
// often lists one for each subtype, so they are indexed.
type tagEnum struct {
	values []string
	// places maps a folded value to where it stands. It is nil until first needed.
	places map[string][]int
}

// isShorterThan treats a nil enum as endless.
func (e *tagEnum) isShorterThan(other *tagEnum) bool {
	return e != nil && (other == nil || len(e.values) < len(other.values))
}

// matching returns the values that equal a stated one but for case, in the order of the enum.
func (e *tagEnum) matching(stated []string) []string {
	if e.places == nil {
		e.places = make(map[string][]int, len(e.values))
		for i, value := range e.values {
			folded := foldCase(value)
			e.places[folded] = append(e.places[folded], i)
		}
	}
	var places []int
	for _, value := range stated {
		places = append(places, e.places[foldCase(value)]...)
	}
	slices.Sort(places)
	var matching []string
	for _, i := range slices.Compact(places) {
		matching = append(matching, e.values[i])
	}
	return matching
}

// foldCase gives two texts the same result exactly if strings.EqualFold holds for them.
func foldCase(text string) string {
	return strings.Map(func(r rune) rune {
		lowest := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			lowest = min(lowest, other)
		}
		return lowest
	}, text)
}

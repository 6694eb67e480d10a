package normalize

import (
	"cmp"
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
	// guessed is set if nothing but the subtype's name speaks for its value.
	guessed bool
	rules   tagRules
}

// pin returns a branch of a union with the tag required of it.
func (n *Normalizer) pin(branch *tree.Node, t tag, d discriminator) *tree.Node {
	if t.values == nil || t.enforced || branch.Has("properties", "required") {
		return branch
	}
	key := tree.NewStrings([]string{t.key})
	pinned := withProperty(branch, t.key, enumOf(t.values)).Add("required", key)
	// With a defaultMapping, the spec itself says that a value without a tag is of no other subtype.
	if n.Relaxed && !t.rules.required && d.fallback.Value == nil {
		pinned.Add(schema.OptionalHint, key)
	}
	return pinned
}

// tagOf returns a subtype's tag. Specs often name a subtype in a way that its
// own schema refuses, such as "Cat" beside enum: [cat], and then the schema wins.
func (h *hierarchy) tagOf(subtype tree.Member, d discriminator) tag {
	rules := h.tagRulesFor(d.key).of(subtype.Value)
	t := tag{key: d.key, rules: rules}
	if rules.refusesStrings {
		return t
	}
	t.values = d.statedValues(subtype)
	isStated := t.values != nil
	if !isStated {
		t.values = []string{subtype.Key}
	}
	switch {
	case rules.allowed == nil:
		t.guessed = !isStated
		return t
	case len(rules.allowed.values) == 1:
		t.values = rules.allowed.values
	default:
		t.values = rules.allowed.matching(t.values)
	}
	t.enforced = rules.required && len(t.values) == len(rules.allowed.values)
	return t
}

// ownTagOf returns the tag of a branch that no value of the discriminator can name, such as an inline one.
func (h *hierarchy) ownTagOf(branch *tree.Node, key string) tag {
	t := tag{key: key, rules: h.tagRulesFor(key).of(branch)}
	if allowed := t.rules.allowed; allowed != nil && len(allowed.values) == 1 {
		t.values = allowed.values
	}
	return t
}

// tagRules is what a schema and its ancestors say about a discriminator's property.
type tagRules struct {
	required       bool
	refusesStrings bool
	nullable       bool
	// allowed is the shortest enum that any of them gives it, or nil.
	allowed *tagEnum
}

func (r tagRules) join(further tagRules) tagRules {
	joined := tagRules{
		required:       r.required || further.required,
		refusesStrings: r.refusesStrings || further.refusesStrings,
		nullable:       r.nullable || further.nullable,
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
		ofProperty.throughNull = true
		ofObject := func(object *tree.Node) tagRules {
			// A $ref that cannot be followed is reported where the object is converted.
			properties, _ := h.n.schemasOf(object, "properties")
			rules := ofProperty.of(properties.Get(key))
			rules.required = schema.Requires(object, key)
			return rules
		}
		h.tags[key] = newInherited(h.n, ofObject, tagRules.join)
	}
	return h.tags[key]
}

func ownTagRules(property *tree.Node) tagRules {
	types := schema.Declared(property.Get("type"))
	values := schema.Values(property)
	listsNull := property.Has("type") && types.Has(schema.Null) || slices.ContainsFunc(values, isNull)
	branches := cmp.Or(property.Get("oneOf"), property.Get("anyOf")).List()
	isUnionWithNull := len(schema.Branches(property)) < len(branches)
	// Where the type is string, a member such as 1 is read as the string that was meant.
	listsNoString := values != nil && !property.Has("type") && !slices.ContainsFunc(values, isString)
	rules := tagRules{
		refusesStrings: !types.Has(schema.String) || listsNoString,
		nullable:       isNullable(property) || listsNull || isUnionWithNull,
	}
	if texts := tree.NewArray(values...).Strings(); texts != nil {
		rules.allowed = &tagEnum{values: texts}
	}
	return rules
}

func isString(value *tree.Node) bool { return value.Is(tree.String) }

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

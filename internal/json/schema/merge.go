package schema

import (
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
)

// Both returns a schema for the values that fit a and b.
func Both(a, b *tree.Node) *tree.Node {
	switch {
	case a.IsFalse() || addsNothing(b) || tree.Equal(a, b):
		return a
	case b.IsFalse() || addsNothing(a):
		return b
	}
	return tree.NewObject().Add("allOf", tree.NewArray(a, b))
}

// addsNothing reports whether a schema can be left out beside another. readOnly
// is an annotation, but it decides whether a property is an argument.
func addsNothing(s *tree.Node) bool { return OnlyAnnotates(s) && !s.Has("readOnly") }

// mergeRule says what becomes of a keyword that several parts of a schema have.
type mergeRule uint8

const (
	// keepEach is for values that cannot be merged, such as two patterns.
	keepEach mergeRule = iota
	keepLast
	keepHighest
	keepLowest
	intersectTypes
	intersectValues
	joinNames
	joinMembers
	joinSchemas
)

func mergeRuleOf(keyword string) mergeRule {
	switch keyword {
	case "format", OtherwiseHint:
		return keepLast
	case "minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties":
		return keepHighest
	case "maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties":
		return keepLowest
	case "type":
		return intersectTypes
	case "enum":
		return intersectValues
	case "required", OptionalHint, ToleratedHint:
		return joinNames
	case "properties", "patternProperties", RestoredHint:
		return joinMembers
	case "items", "additionalProperties", "propertyNames":
		return joinSchemas
	}
	if IsAnnotation(keyword) {
		return keepLast
	}
	return keepEach
}

// grows reports whether the merged value can become larger with each part.
func (r mergeRule) grows() bool {
	return r == keepEach || r == joinNames || r == joinMembers || r == joinSchemas
}

// merge returns one schema that says what all the parts say. None of them has a $ref.
//
// The result is not reusable if merging made a subschema, as it does for a
// property that two parts define. Callers tell subschemas apart by address, so
// sharing such a node between calls would change the Go types that are generated.
func merge(parts []*tree.Node) (flat *tree.Node, reusable bool) {
	if len(parts) == 1 {
		return parts[0], true
	}
	m := merger{flat: tree.NewObject()}
	for _, part := range parts {
		if part.IsFalse() {
			return part, true
		}
		for _, member := range part.Members {
			m.add(member.Key, member.Value)
		}
	}
	m.removeRepeats()
	return m.flat, !m.madeSubschema
}

// merger builds a flat schema. It only appends to lists such as required and
// properties, and removes their repeats once at the end, to stay linear in the
// number of parts.
type merger struct {
	flat *tree.Node
	// extended lists the keywords whose values are the merger's own copies.
	extended      []string
	madeSubschema bool
}

func (m *merger) add(keyword string, next *tree.Node) {
	old := m.flat.Get(keyword)
	if old == nil {
		m.flat.Add(keyword, next)
		return
	}
	rule := mergeRuleOf(keyword)
	switch rule {
	case joinNames, joinMembers:
		joined := m.extend(keyword)
		joined.Items = append(joined.Items, next.Items...)
		joined.Members = append(joined.Members, next.Members...)
	case joinSchemas:
		m.flat.Set(keyword, m.both(old, next))
	case keepEach:
		if !tree.Equal(old, next) {
			m.keepApart(keyword, next)
		}
	default:
		m.flat.Set(keyword, rule.combine(old, next))
	}
}

// extend returns the keyword's value in a form that may be appended to.
func (m *merger) extend(keyword string) *tree.Node {
	if !slices.Contains(m.extended, keyword) {
		m.extended = append(m.extended, keyword)
		m.flat.Set(keyword, m.flat.Get(keyword).Copy())
	}
	return m.flat.Get(keyword)
}

// keepApart puts a constraint that cannot be merged under allOf.
func (m *merger) keepApart(keyword string, value *tree.Node) {
	if !m.flat.Has("allOf") {
		m.flat.Add("allOf", tree.NewArray())
	}
	apart := m.extend("allOf")
	apart.Items = append(apart.Items, tree.NewObject().Add(keyword, value))
	m.madeSubschema = true
}

func (m *merger) both(a, b *tree.Node) *tree.Node {
	joined := Both(a, b)
	if joined != a && joined != b {
		m.madeSubschema = true
	}
	return joined
}

func (m *merger) removeRepeats() {
	for _, keyword := range m.extended {
		value := m.flat.Get(keyword)
		switch mergeRuleOf(keyword) {
		case joinNames:
			value.Items = Distinct(value.Items)
		case joinMembers:
			value.Members = m.joinRepeated(value.Members)
		}
	}
}

// combine merges two values of a keyword. Where two types or enums have nothing
// in common, the first stands, since an empty one is not a valid schema.
func (r mergeRule) combine(old, next *tree.Node) *tree.Node {
	switch r {
	case keepLast:
		return next
	case keepHighest:
		if next.Rat().Cmp(old.Rat()) > 0 {
			return next
		}
	case keepLowest:
		if next.Rat().Cmp(old.Rat()) < 0 {
			return next
		}
	case intersectTypes:
		if shared := Declared(old) & Declared(next); shared != 0 {
			return shared.Keyword()
		}
	case intersectValues:
		if shared := sharedValues(old.Items, next.Items); len(shared) > 0 {
			return tree.NewArray(shared...)
		}
	}
	return old
}

// sharedValues returns the values of a that b has too, in the order of a.
func sharedValues(a, b []*tree.Node) []*tree.Node {
	inB := SetOf(b)
	var shared []*tree.Node
	for _, value := range a {
		if inB.Has(value) {
			shared = append(shared, value)
		}
	}
	return shared
}

// joinRepeated gives a property that is listed several times its first place
// and all of its schemas. It reuses the slice.
func (m *merger) joinRepeated(properties []tree.Member) []tree.Member {
	places := make(map[string]int, len(properties))
	joined := properties[:0]
	for _, property := range properties {
		if first, repeated := places[property.Key]; repeated {
			joined[first].Value = m.both(joined[first].Value, property.Value)
			continue
		}
		places[property.Key] = len(joined)
		joined = append(joined, property)
	}
	return joined
}

package diff

import (
	"cmp"
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// The variants of a union have no names, and vendors reorder and edit them. So
// the new variant that stands for an old one has to be found by their likeness.

// profile is what likeness needs of a variant, worked out once.
type profile struct {
	flat       *tree.Node
	properties map[string]*propertyProfile
}

type propertyProfile struct {
	schema *tree.Node
	types  schema.TypeSet
	// values lists the only values that the property allows, if it is limited so.
	values   []*tree.Node
	valueSet schema.ValueSet
}

func profileOf(defs *schema.Defs, flat *tree.Node) profile {
	members := flat.Get("properties").Entries()
	p := profile{flat: flat, properties: make(map[string]*propertyProfile, len(members))}
	for _, m := range members {
		values := schema.Values(defs.Flatten(m.Value))
		p.properties[m.Key] = &propertyProfile{
			schema:   m.Value,
			types:    defs.Types(m.Value),
			values:   values,
			valueSet: schema.SetOf(values),
		}
	}
	return p
}

// contradicts reports whether two properties list values and have none in common, as two tags do.
func (p *propertyProfile) contradicts(other *propertyProfile) bool {
	return len(p.values) > 0 && len(other.values) > 0 && !slices.ContainsFunc(p.values, other.valueSet.Has)
}

// The points that make up a likeness.
const (
	ruledOut = -1
	// startingPoints keeps the score of two unlike variants above ruledOut.
	startingPoints = 1000
	// Each keyword and property of the new variant costs a point, so that of two equal matches the smaller wins.
	pointsForEqual = 2
	pointsForName  = 4
	pointsForType  = 4
)

// likeness says how well a new variant stands for an old one.
func likeness(old, now profile) int {
	score := startingPoints - len(now.flat.Entries()) - len(now.properties)
	for name, was := range old.properties {
		is := now.properties[name]
		if is == nil {
			continue
		}
		if was.contradicts(is) {
			return ruledOut
		}
		score += pointsForName
		if was.types.Has(is.types) {
			score += pointsForType
		}
		if tree.Equal(was.schema, is.schema) {
			score += pointsForEqual
		}
	}
	for _, m := range old.flat.Entries() {
		if tree.Equal(m.Value, now.flat.Get(m.Key)) {
			score += pointsForEqual
		}
	}
	return max(0, score)
}

// mostCandidates is how many new variants are scored for each old one. To score
// them all would take quadratic time for a schema with thousands of subtypes.
const mostCandidates = 64

// matcher finds the variant of a new union that is most like a given old one.
type matcher struct {
	variants []profile
	// byTrait lists the variants that have each trait. It is nil if they are few enough to score them all.
	byTrait map[trait][]int
}

// trait is something that a variant has, and that the variant which stands for it is likely to have too.
type trait struct {
	// A trait is a keyword with its value, a property, or a property with one of its values.
	keyword, property string
	// value is JSON.
	value string
}

func (p profile) traits() []trait {
	var traits []trait
	for _, m := range p.flat.Entries() {
		traits = append(traits, trait{keyword: m.Key, value: m.Value.String()})
	}
	for _, name := range p.flat.Get("properties").Keys() {
		traits = append(traits, trait{property: name})
		for _, value := range p.properties[name].values {
			traits = append(traits, trait{property: name, value: value.Sorted().String()})
		}
	}
	return traits
}

func newMatcher(defs *schema.Defs, flats []*tree.Node) *matcher {
	m := &matcher{}
	for _, flat := range flats {
		m.variants = append(m.variants, profileOf(defs, flat))
	}
	if len(flats) <= mostCandidates {
		return m
	}
	m.byTrait = map[trait][]int{}
	for i, variant := range m.variants {
		for _, t := range variant.traits() {
			m.byTrait[t] = append(m.byTrait[t], i)
		}
	}
	return m
}

// match returns the first of the variants that are most like old, and false if a tag rules out even that one.
func (m *matcher) match(old profile) (flat *tree.Node, isPlausible bool) {
	best, bestScore := 0, ruledOut
	for _, i := range m.candidates(old) {
		if score := likeness(old, m.variants[i]); score > bestScore {
			best, bestScore = i, score
		}
	}
	return m.variants[best].flat, bestScore != ruledOut
}

// candidates returns the indexes of the variants to score, in order. In a wide
// union, they are those that share the rarest traits with old, such as its tag.
func (m *matcher) candidates(old profile) []int {
	var chosen []int
	if m.byTrait != nil {
		chosen = m.sharingRareTraits(old)
	}
	if len(chosen) == 0 {
		for i := range min(len(m.variants), mostCandidates) {
			chosen = append(chosen, i)
		}
	}
	return chosen
}

func (m *matcher) sharingRareTraits(old profile) []int {
	var holdersOfTraits [][]int
	for _, t := range old.traits() {
		holdersOfTraits = append(holdersOfTraits, m.byTrait[t])
	}
	slices.SortStableFunc(holdersOfTraits, func(a, b []int) int { return cmp.Compare(len(a), len(b)) })

	var chosen []int
	for _, holders := range holdersOfTraits {
		for _, i := range holders {
			if len(chosen) == mostCandidates {
				return chosen
			}
			if at, isChosen := slices.BinarySearch(chosen, i); !isChosen {
				chosen = slices.Insert(chosen, at, i)
			}
		}
	}
	return chosen
}

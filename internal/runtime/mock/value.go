package mock

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

const (
	// Past unionDepth, a union takes a branch that is no object if it has one, which ends a recursion.
	unionDepth = 6
	// Past roomyDepth or roomyNodes, only what a schema requires is made.
	roomyDepth = 12
	roomyNodes = 2000
	// Past mostDepth or mostNodes, every value is null.
	mostDepth = 24
	mostNodes = 20_000
	// longest bounds the size that a schema can demand of a string, an array or an object.
	longest = 4096
)

// Style says what kind of value to make.
type Style struct {
	// Examples lets a schema's own examples and defaults stand for it.
	Examples bool
	// OptionalDepth is how many levels of objects get their optional properties.
	OptionalDepth int
	// Seed 0 takes the first choice everywhere; any other chooses at random.
	Seed uint64
	// Texts, if there are any, are what unconstrained strings are drawn from.
	Texts []string
}

// Value makes a value for a schema. It fits in all but contrived cases, so check it where that matters.
func Value(defs *schema.Defs, s *tree.Node, style Style) *tree.Node {
	g := generator{
		Style:        style,
		defs:         defs,
		random:       rand.New(rand.NewPCG(style.Seed, 0)),
		alternatives: map[string][]*tree.Node{},
	}
	return g.value(s, place{name: "value"})
}

// generator makes one value. Users' tests rely on mocks staying the same, and
// the order of the calls of choose is part of that.
type generator struct {
	Style
	defs   *schema.Defs
	random *rand.Rand
	// nodes counts the values made so far.
	nodes int
	// alternatives holds those of each definition that has been referred to, by name.
	alternatives map[string][]*tree.Node
}

// place is where in the whole a value stands.
type place struct {
	// name is that of the nearest property, and serves as the text of a string.
	name string
	// depth counts containers, and objects only the objects among them.
	depth, objects int
	// nth makes the items of one list differ.
	nth int
}

func (p place) member(name string) place {
	return place{name: name, depth: p.depth + 1, objects: p.objects + 1, nth: p.nth}
}

func (p place) item(index int) place {
	return place{name: p.name, depth: p.depth + 1, objects: p.objects, nth: index}
}

// choose returns a number below n.
func (g *generator) choose(n int) int {
	if g.Seed == 0 || n <= 1 {
		return 0
	}
	return g.random.IntN(n)
}

// cramped reports whether there is room only for what a schema requires.
func (g *generator) cramped(at place) bool {
	return at.depth > roomyDepth || g.nodes > roomyNodes || at.objects > g.OptionalDepth
}

func (g *generator) value(s *tree.Node, at place) *tree.Node {
	g.nodes++
	types := g.defs.Types(s)
	if g.choosesNull(types, at) {
		return tree.NewNull()
	}
	flat := g.chooseCondition(g.chooseAlternative(s, at))
	if narrower := g.defs.Types(flat) & types &^ schema.Null; narrower != 0 {
		types = narrower
	}
	if stated := g.statedValue(flat, types, at); stated != nil {
		return stated
	}
	switch {
	case isMeantAsObject(flat, types):
		return g.object(flat, at)
	case types.Has(schema.String):
		return tree.NewString(g.text(flat, at))
	case types.Has(schema.Number):
		return number(flat, types, at.nth+g.choose(100))
	case types.Has(schema.Array):
		return g.array(flat, at)
	case types.Has(schema.Boolean):
		return tree.NewBool((at.nth+g.choose(2))%2 == 0)
	}
	return tree.NewNull()
}

func (g *generator) choosesNull(types schema.TypeSet, at place) bool {
	if at.depth > mostDepth || g.nodes > mostNodes || types == schema.Null {
		return true
	}
	isNullable := types.Has(schema.Null) && types != schema.AnyType
	if !isNullable {
		return false
	}
	if types.Has(schema.Object) && g.cramped(at) {
		return true
	}
	// The first choice is a real value, so that seed 0 never takes null.
	return g.choose(8) == 1
}

func (g *generator) chooseAlternative(s *tree.Node, at place) *tree.Node {
	alternatives := g.alternativesOf(s)
	chosen := alternatives[g.choose(len(alternatives))]
	if at.depth <= unionDepth {
		return chosen
	}
	for _, alternative := range alternatives {
		if !g.defs.Types(alternative).Has(schema.Object) {
			return alternative
		}
	}
	return chosen
}

// alternativesOf works through the unions of a definition only once, however many values refer to it.
func (g *generator) alternativesOf(s *tree.Node) []*tree.Node {
	name := schema.RefName(s)
	if name == "" || len(s.Members) > 1 {
		return g.defs.Alternatives(s)
	}
	if g.alternatives[name] == nil {
		g.alternatives[name] = g.defs.Alternatives(s)
	}
	return g.alternatives[name]
}

// chooseCondition merges in one of then and else, in the hope that the condition turns out to agree.
func (g *generator) chooseCondition(flat *tree.Node) *tree.Node {
	if g.Seed == 0 || !flat.Has("then", "else") {
		return flat
	}
	keyword := "then"
	if g.choose(2) == 1 {
		keyword = "else"
	}
	consequence := cmp.Or(flat.Get(keyword), tree.NewObject())
	unconditional := flat.Without("if", "then", "else")
	return g.defs.Flatten(schema.Both(unconditional, consequence))
}

// statedValue returns a value that the schema spells out, in an enum or as an example, or nil.
func (g *generator) statedValue(flat *tree.Node, types schema.TypeSet, at place) *tree.Node {
	hasOtherType := func(value *tree.Node) bool { return !types.Has(schema.TypeOf(value)) }
	listed := slices.DeleteFunc(slices.Clone(schema.Values(flat)), hasOtherType)
	if len(listed) > 0 {
		return listed[(g.choose(len(listed))+at.nth)%len(listed)]
	}
	// Only a list's first item takes the example, since the items may have to differ.
	if !g.Examples || at.nth > 0 {
		return nil
	}
	example := cmp.Or(flat.At("examples", "0"), flat.Get("default"))
	if example == nil || hasOtherType(example) {
		return nil
	}
	return example
}

// isMeantAsObject prefers any simpler type that is allowed, unless the schema describes properties.
func isMeantAsObject(flat *tree.Node, types schema.TypeSet) bool {
	const simpler = schema.String | schema.Number | schema.Array | schema.Boolean
	return types.Has(schema.Object) && (flat.Has("properties", "required") || !types.Has(simpler))
}

// sizeKeywords names the bounds on one kind of size. A bound that is "" does not apply.
type sizeKeywords struct{ least, most string }

var (
	stringLength  = sizeKeywords{least: "minLength", most: "maxLength"}
	itemCount     = sizeKeywords{least: "minItems", most: "maxItems"}
	containsCount = sizeKeywords{least: "minContains"}
	propertyCount = sizeKeywords{least: "minProperties", most: "maxProperties"}
	propertyRoom  = sizeKeywords{most: "maxProperties"}
)

// nearest returns the size that is closest to want within a schema's bounds.
func (k sizeKeywords) nearest(flat *tree.Node, want int) int {
	if most, ok := flat.Get(k.most).Int(); ok {
		want = min(want, most)
	}
	least, _ := flat.Get(k.least).Int()
	return min(max(want, least), longest)
}

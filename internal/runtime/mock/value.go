package mock

import (
	"cmp"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

const (
	// Past these, only what a schema requires is made, and past twice the depth, nothing.
	roomyDepth = 12
	roomyNodes = 2000
	mostNodes  = 20_000
	longest    = 4096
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
	g := generator{defs: defs, Style: style, random: rand.New(rand.NewPCG(style.Seed, 0))}
	return g.value(s, place{name: "value"})
}

type generator struct {
	Style
	defs   *schema.Defs
	random *rand.Rand
	nodes  int
}

// place is where in the whole a value stands.
type place struct {
	name string
	// depth counts containers, and objects only the objects among them.
	depth, objects int
	// nth makes the items of one list differ.
	nth int
}

func (g *generator) choose(n int) int {
	if g.Seed == 0 || n <= 1 {
		return 0
	}
	return g.random.IntN(n)
}

func (g *generator) cramped(at place) bool {
	return at.depth > roomyDepth || g.nodes > roomyNodes || at.objects > g.OptionalDepth
}

func (g *generator) value(s *tree.Node, at place) *tree.Node {
	g.nodes++
	types := g.defs.Types(s)
	if at.depth > 2*roomyDepth || g.nodes > mostNodes || types == schema.Null ||
		types.Has(schema.Null) && types != schema.AnyType && (g.cramped(at) && types.Has(schema.Object) || g.choose(8) == 1) {
		return tree.NewNull()
	}
	alternatives := g.defs.Alternatives(s)
	flat := alternatives[g.choose(len(alternatives))]
	if i := slices.IndexFunc(alternatives, func(a *tree.Node) bool { return !g.defs.Types(a).Has(schema.Object) }); i >= 0 && at.depth > roomyDepth/2 {
		flat = alternatives[i] // the way out of a recursive union
	}
	if flat.Has("then", "else") && g.Seed != 0 {
		flat = g.defs.Flatten(schema.Both(flat.Without("if", "then", "else"), cmp.Or(flat.Get([]string{"then", "else"}[g.choose(2)]), tree.NewObject())))
	}
	if own := g.defs.Types(flat) & types &^ schema.Null; own != 0 {
		types = own
	}
	if values := slices.DeleteFunc(slices.Clone(schema.Values(flat)), func(v *tree.Node) bool { return !types.Has(schema.TypeOf(v)) }); len(values) > 0 {
		return values[(g.choose(len(values))+at.nth)%len(values)]
	}
	if example := cmp.Or(flat.At("examples", "0"), flat.Get("default")); g.Examples && at.nth == 0 && example != nil && types.Has(schema.TypeOf(example)) {
		return example
	}
	switch {
	case types.Has(schema.Object) && (flat.Has("properties", "required") || !types.Has(schema.String|schema.Number|schema.Array|schema.Boolean)):
		return g.object(flat, at)
	case types.Has(schema.String):
		return tree.NewString(g.text(flat, at))
	case types.Has(schema.Number):
		return g.number(flat, types, at.nth+g.choose(100))
	case types.Has(schema.Array):
		return g.array(flat, at)
	case types.Has(schema.Boolean):
		return tree.NewBool((at.nth+g.choose(2))%2 == 0)
	}
	return tree.NewNull()
}

// count returns want, moved within the schema's bounds.
func count(flat *tree.Node, lower, upper string, want int) int {
	if most, ok := flat.Get(upper).Int(); ok {
		want = min(want, most)
	}
	least, _ := flat.Get(lower).Int()
	return min(max(want, least), longest)
}

func (g *generator) object(flat *tree.Node, at place) *tree.Node {
	out := tree.NewObject()
	var add func(name string)
	add = func(name string) {
		if s := cmp.Or(flat.At("properties", name), flat.Get("additionalProperties")); !out.Has(name) && !s.IsFalse() {
			out.Add(name, g.value(s, place{name, at.depth + 1, at.objects + 1, at.nth}))
			for _, needed := range flat.At("dependentRequired", name).Strings() {
				add(needed)
			}
		}
	}
	properties := flat.Get("properties").Entries()
	most := count(flat, "", "maxProperties", len(properties)) - len(flat.Get("required").List())
	for _, m := range properties {
		wanted := at.objects < g.OptionalDepth && !g.cramped(at) && most > 0 && !m.Value.Has("writeOnly") && g.choose(3) < 2
		if schema.Requires(flat, m.Key) {
			add(m.Key)
		} else if wanted {
			add(m.Key)
			most--
		}
	}
	for _, name := range flat.Get("required").Strings() {
		add(name)
	}
	least := count(flat, "minProperties", "maxProperties", 0)
	if len(properties) == 0 && flat.Get("additionalProperties").Is(tree.Object) && !g.cramped(at) && !flat.Has("propertyNames", "patternProperties") {
		least = count(flat, "minProperties", "maxProperties", 1)
	}
	for i := 0; len(out.Members) < least && i < len(properties)+least; i++ {
		if i < len(properties) {
			add(properties[i].Key)
		} else if patterns := flat.Get("patternProperties").Entries(); patterns != nil {
			name, _ := g.matching(patterns[0].Key, nil, i)
			out.Set(name, g.value(patterns[0].Value, place{name, at.depth + 1, at.objects + 1, i}))
		} else {
			add(g.value(schema.Both(schema.OfType("string"), cmp.Or(flat.Get("propertyNames"), tree.NewObject())), place{name: "key", nth: i}).Text)
		}
	}
	return out
}

func (g *generator) array(flat *tree.Node, at place) *tree.Node {
	want := max(1+g.choose(2), len(flat.Get("prefixItems").List()))
	if g.cramped(at) && !flat.Has("contains") || flat.Get("items").IsFalse() && !flat.Has("prefixItems") {
		want = 0
	}
	out := tree.NewArray()
	for i := range count(flat, "minItems", "maxItems", want) {
		s := cmp.Or(flat.At("prefixItems", strconv.Itoa(i)), flat.Get("items"), flat.Get("contains"))
		if contains := flat.Get("contains"); contains != nil && i < count(flat, "minContains", "", 1) {
			s = schema.Both(s, contains)
		}
		out.Items = append(out.Items, g.value(s, place{at.name, at.depth + 1, at.objects, i}))
	}
	return out
}

// number returns the nth allowed number, counting from 1 or from the nearest bound.
func (g *generator) number(flat *tree.Node, types schema.TypeSet, nth int) *tree.Node {
	low, high := cmp.Or(flat.Get("exclusiveMinimum"), flat.Get("minimum")).Rat(), cmp.Or(flat.Get("exclusiveMaximum"), flat.Get("maximum")).Rat()
	within := func(v *big.Rat) bool {
		return (low == nil || v.Cmp(low) > 0 || v.Cmp(low) == 0 && !flat.Has("exclusiveMinimum")) &&
			(high == nil || v.Cmp(high) < 0 || v.Cmp(high) == 0 && !flat.Has("exclusiveMaximum")) &&
			(v.IsInt() || types.Has(schema.Fraction))
	}
	step := cmp.Or(flat.Get("multipleOf").Rat(), big.NewRat(1, 1))
	for _, anchor := range []*big.Rat{big.NewRat(1, 1), low, high} {
		if anchor == nil {
			continue
		}
		steps := new(big.Rat).Quo(anchor, step)
		base := new(big.Int).Div(steps.Num(), steps.Denom())
		for _, offset := range []int{nth, nth + 1, 0, 1, -1 - nth, -1} {
			v := new(big.Rat).SetInt(new(big.Int).Add(base, big.NewInt(int64(offset))))
			if within(v.Mul(v, step)) {
				return decimal(v)
			}
		}
	}
	if low != nil && high != nil {
		return decimal(low.Quo(low.Add(low, high), big.NewRat(2, 1)))
	}
	return tree.NewInt(0)
}

func decimal(v *big.Rat) *tree.Node {
	digits, _ := v.FloatPrec()
	return tree.NewNumber(v.FloatString(digits))
}

package mock

import (
	"cmp"
	"strconv"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

func (g *generator) array(flat *tree.Node, at place) *tree.Node {
	want := max(1+g.choose(2), len(flat.Get("prefixItems").List()))
	contains := flat.Get("contains")
	takesNoItems := flat.Get("items").IsFalse() && !flat.Has("prefixItems")
	if takesNoItems || g.cramped(at) && contains == nil {
		want = 0
	}
	out := tree.NewArray()
	for i := range itemCount.nearest(flat, want) {
		s := cmp.Or(flat.At("prefixItems", strconv.Itoa(i)), flat.Get("items"), contains)
		if contains != nil && i < containsCount.nearest(flat, 1) {
			s = schema.Both(s, contains)
		}
		out.Items = append(out.Items, g.value(s, at.item(i)))
	}
	return out
}

func (g *generator) object(flat *tree.Node, at place) *tree.Node {
	b := objectBuilder{
		generator:  g,
		flat:       flat,
		at:         at,
		properties: schema.Properties(flat),
		dependents: schema.IndexOf(flat.Get("dependentRequired")),
		out:        tree.NewObject(),
		added:      map[string]bool{},
	}
	b.addListed()
	// A schema may require a name that it does not list.
	for _, name := range flat.Get("required").Strings() {
		b.add(name)
	}
	b.fillToMinimum()
	return b.out
}

// objectBuilder makes the members of one object.
type objectBuilder struct {
	*generator
	flat                   *tree.Node
	at                     place
	properties, dependents schema.Index

	out   *tree.Node
	added map[string]bool
}

// add makes a member and those that it depends on, unless it is there already or is not allowed.
func (b *objectBuilder) add(name string) {
	s := cmp.Or(b.properties.Get(name), b.flat.Get("additionalProperties"))
	if b.added[name] || s.IsFalse() {
		return
	}
	b.added[name] = true
	b.out.Add(name, b.value(s, b.at.member(name)))
	for _, needed := range b.dependents.Get(name).Strings() {
		b.add(needed)
	}
}

// addListed makes the required properties and some optional ones, in the schema's order.
func (b *objectBuilder) addListed() {
	listed := b.flat.Get("properties").Entries()
	required := schema.Required(b.flat)
	optionalRoom := propertyRoom.nearest(b.flat, len(listed)) - len(b.flat.Get("required").List())
	for _, property := range listed {
		wanted := optionalRoom > 0 && b.wantsOptional(property.Value)
		switch {
		case required.Has(property.Key):
			b.add(property.Key)
		case wanted:
			b.add(property.Key)
			optionalRoom--
		}
	}
}

// wantsOptional takes two in three of the properties that an answer could show, and all with seed 0.
func (b *objectBuilder) wantsOptional(property *tree.Node) bool {
	if b.at.objects >= b.OptionalDepth || b.cramped(b.at) || property.Has("writeOnly") {
		return false
	}
	return b.choose(3) < 2
}

// fillToMinimum meets minProperties, with listed properties first. It also gives a map one entry to show its shape.
func (b *objectBuilder) fillToMinimum() {
	want := 0
	if isPlainMap(b.flat) && !b.cramped(b.at) {
		want = 1
	}
	least := propertyCount.nearest(b.flat, want)
	listed := b.flat.Get("properties").Entries()
	// A made-up name can repeat or be refused, so the tries are counted too.
	for try := 0; len(b.out.Members) < least && try < len(listed)+least; try++ {
		if try < len(listed) {
			b.add(listed[try].Key)
		} else {
			b.addUnlisted(try)
		}
	}
}

func isPlainMap(flat *tree.Node) bool {
	listsProperties := len(flat.Get("properties").Entries()) > 0
	restrictsNames := flat.Has("propertyNames", "patternProperties")
	return flat.Get("additionalProperties").Is(tree.Object) && !listsProperties && !restrictsNames
}

// addUnlisted makes a member under the nth name that the schema allows.
func (b *objectBuilder) addUnlisted(nth int) {
	patterns := b.flat.Get("patternProperties").Entries()
	if len(patterns) == 0 {
		rule := cmp.Or(b.flat.Get("propertyNames"), tree.NewObject())
		name := b.value(schema.Both(schema.OfType("string"), rule), place{name: "key", nth: nth})
		b.add(name.Text)
		return
	}
	name, _ := b.matching(patterns[0].Key, 1, nth)
	at := b.at.member(name)
	at.nth = nth
	b.added[name] = true
	b.out.Set(name, b.value(patterns[0].Value, at))
}

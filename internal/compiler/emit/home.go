package emit

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/text/words"
)

const (
	// longName is the length past which a nested type's name skips the outer properties.
	longName = 64
	// shortestTrail is how many parts such a name keeps: its owner and the two innermost properties.
	shortestTrail = 3
)

// home is the place that a type is declared from. For the items of the
// property "lines" of the definition "order", it is:
//
//	key     #order/lines/*
//	wanted  OrderLine
//	trail   Order, Line
type home struct {
	// key is how the lock knows the type, so the keys of released locks must keep their meaning.
	key string
	// wanted is the type's name if no other has it.
	wanted string
	// trail is what the names of the types inside it start with: an owner, then properties.
	trail []string
	// tellingProperty is the property that a variant is named after, or "". Its type's name need not say it twice.
	tellingProperty string

	// definition is the name of the schema, if the type is that of a whole definition.
	definition string
	// about ends the sentence "NAME is …". It is empty where that would only repeat the name.
	about string
	// isProperty is set for the type of a property, whose field has its description.
	isProperty bool
}

func newHome(key, wanted string) home { return home{key: key, wanted: wanted, trail: []string{wanted}} }

func defHome(name string) home {
	at := newHome("#"+name, naming.Exported(name))
	at.definition = name
	return at
}

// inputHome keeps "Input" out of the names of a tool's argument types.
func inputHome(t *Tool) home {
	return home{key: t.GoName + "/input", wanted: t.GoName + "Input", trail: []string{t.GoName}}
}

func outputHome(t *Tool) home {
	at := newHome(t.GoName+"/output", t.GoName+"Output")
	at.about = "the result of " + t.GoName
	return at
}

// depth is 0 for a definition, 1 for a tool's Input or Output, and one more for each step inside those.
func (h home) depth() int { return strings.Count(h.key, "/") }

func (h home) property(name string) home {
	if h.tellingProperty != "" && name == h.tellingProperty {
		h.trail = h.trail[:len(h.trail)-1]
	}
	at := h.inner(name, h.trailWith(naming.Go(name)))
	at.isProperty = true
	return at
}

// value is the home of a map's values.
func (h home) value() home { return h.inner("*", h.trailWith("Value")) }

// item is the home of a list's items.
func (h home) item() home {
	trail := slices.Clone(h.trail)
	last := len(trail) - 1
	trail[last] = itemName(trail[last])
	return h.inner("*", trail)
}

// variant is the home of a union's branch. The label of a union's only object adds nothing to the names inside it.
func (h home) variant(b *branch) home {
	part := b.label.name
	if b.trait.property != "" {
		part = "With" + part
	}
	at := h.inner(b.label.name, h.trailWith(part))
	if b.isOnlyObject {
		at.trail = h.trail
	} else {
		at.tellingProperty = b.trait.property
	}
	return at
}

func (h home) trailWith(part string) []string { return append(slices.Clone(h.trail), part) }

// inner returns the home one step further in. It may change trail.
func (h home) inner(step string, trail []string) home {
	wanted := strings.Join(trail, "")
	for len(trail) > shortestTrail && len(wanted) > longName {
		trail = slices.Delete(trail, 1, 2)
		wanted = strings.Join(trail, "")
	}
	return home{key: h.key + "/" + step, wanted: wanted, trail: trail}
}

// itemName names one item of a list: "OrderLines" gives "OrderLine", and "Stock" gives "StockItem".
func itemName(list string) string {
	noun := ""
	if parts := words.Split(list); len(parts) > 0 {
		noun = parts[len(parts)-1]
	}
	singular := words.Singular(noun)
	stem, endsWithNoun := strings.CutSuffix(list, naming.Go(noun))
	if !endsWithNoun || singular == noun {
		return list + "Item"
	}
	return stem + naming.Go(singular)
}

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
//	about   an item of the lines of Order
//	trail   Order, Line
type home struct {
	// key is how the lock knows the type, so the keys of released locks must keep their meaning.
	key string
	// wanted is the type's name if no other has it.
	wanted string
	// about ends the sentence "NAME is …".
	about string
	// trail is what the names of the types inside it start with: an owner, then properties.
	trail []string
}

const outputSuffix = "/output"

func newHome(key, wanted, about string) home {
	return home{key: key, wanted: wanted, about: about, trail: []string{wanted}}
}

func defHome(name string) home { return newHome("#"+name, naming.Exported(name), "the schema "+name) }

// inputHome keeps "Input" out of the names of a tool's argument types.
func inputHome(t *Tool) home {
	return home{key: t.GoName + "/input", wanted: t.GoName + "Input", trail: []string{t.GoName}}
}

func outputHome(t *Tool) home {
	return newHome(t.GoName+outputSuffix, t.GoName+"Output", "the result of "+t.GoName)
}

// depth is 0 for a definition, 1 for a tool's Input or Output, and one more for each step inside those.
func (h home) depth() int { return strings.Count(h.key, "/") }

// isNested reports whether the type is declared from a part of another.
func (h home) isNested() bool { return h.depth() > 0 && !strings.HasSuffix(h.key, outputSuffix) }

// asOwner makes the comments of a named slice's or map's parts refer to it by name.
func (h home) asOwner() home {
	h.about = h.wanted
	return h
}

func (h home) property(name string) home {
	return h.inner(name, "the "+name+" of "+h.wanted, h.trailWith(naming.Go(name)))
}

// value is the home of a map's values.
func (h home) value() home { return h.inner("*", "a value of "+h.about, h.trailWith("Value")) }

// item is the home of a list's items.
func (h home) item() home {
	trail := slices.Clone(h.trail)
	last := len(trail) - 1
	trail[last] = itemName(trail[last])
	return h.inner("*", "an item of "+strings.TrimPrefix(h.about, "an item of "), trail)
}

// variant is the home of a union's branch. The label of a union's only object adds nothing to the names inside it.
func (h home) variant(label string, isOnlyObject bool) home {
	at := h.inner(label, "a variant of "+h.wanted, h.trailWith(label))
	if isOnlyObject {
		at.trail = h.trail
	}
	return at
}

func (h home) trailWith(part string) []string { return append(slices.Clone(h.trail), part) }

// inner returns the home one step further in. It may change trail.
func (h home) inner(step, about string, trail []string) home {
	wanted := strings.Join(trail, "")
	for len(trail) > shortestTrail && len(wanted) > longName {
		trail = slices.Delete(trail, 1, 2)
		wanted = strings.Join(trail, "")
	}
	return home{key: h.key + "/" + step, wanted: wanted, about: about, trail: trail}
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

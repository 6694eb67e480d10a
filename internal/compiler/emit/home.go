package emit

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/text/words"
)

// longName is the length past which a nested type's name skips the outer properties.
const longName = 64

// home is where a type is declared from.
type home struct {
	// key is its place in the catalog, by which the lock knows it.
	key    string
	wanted string
	// about ends the sentence "NAME is …".
	about string
	// trail is what the names of the types inside it start with: an owner, then properties.
	trail []string
}

func newHome(key, wanted, about string) home { return home{key, wanted, about, []string{wanted}} }

func defHome(name string) home { return newHome("#"+name, naming.Exported(name), "the schema "+name) }

// inputHome keeps "Input" out of the names of a tool's argument types.
func inputHome(t *Tool) home {
	return home{key: t.GoName + "/input", wanted: t.GoName + "Input", trail: []string{t.GoName}}
}

func outputHome(t *Tool) home {
	return newHome(t.GoName+"/output", t.GoName+"Output", "the result of "+t.GoName)
}

// asOwner makes the comments of a named slice's or map's parts refer to it by name.
func (h home) asOwner() home {
	h.about = h.wanted
	return h
}

func (h home) inner(step, about string, trail []string) home {
	for len(trail) > 3 && len(strings.Join(trail, "")) > longName {
		trail = slices.Delete(trail, 1, 2)
	}
	return home{h.key + "/" + step, strings.Join(trail, ""), about, trail}
}

func (h home) extended(part string) []string { return append(slices.Clone(h.trail), part) }

func (h home) property(name string) home {
	return h.inner(name, "the "+name+" of "+h.wanted, h.extended(naming.Go(name)))
}

func (h home) value() home { return h.inner("*", "a value of "+h.about, h.extended("Value")) }

func (h home) item() home {
	trail := slices.Clone(h.trail)
	last := &trail[len(trail)-1]
	noun := ""
	if parts := words.Split(*last); parts != nil {
		noun = parts[len(parts)-1]
	}
	if stem, found := strings.CutSuffix(*last, naming.Go(noun)); found && words.Singular(noun) != noun {
		*last = stem + naming.Go(words.Singular(noun))
	} else {
		*last += "Item"
	}
	return h.inner("*", "an item of "+strings.TrimPrefix(h.about, "an item of "), trail)
}

// variant names a branch of a union. The label of its only object adds nothing to the names inside.
func (h home) variant(label string, onlyObject bool) home {
	at := h.inner(label, "a variant of "+h.wanted, h.extended(label))
	if onlyObject {
		at.trail = h.trail
	}
	return at
}

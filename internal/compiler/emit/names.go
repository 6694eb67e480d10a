package emit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/naming"
)

// assignNames gives out every identifier of the design, and returns what the lock should keep.
//
// The lock has each type's name. A name that follows from another, such as a
// constant's, is in the lock only if it lost a clash.
func assignNames(d *design, locked map[string]string, faults *diag.List) map[string]string {
	// Definitions have first claim, as their names are the source's own. Then come the shallower types.
	byDepth := func(a, b *decl) int { return cmp.Compare(a.depth(), b.depth()) }
	decls := slices.SortedStableFunc(slices.Values(d.decls), byDepth)
	var known, newcomers []*decl
	for _, declared := range decls {
		if locked[declared.key] != "" {
			known = append(known, declared)
		} else if !declared.isInput() {
			newcomers = append(newcomers, declared)
		}
	}

	n := namer{locked: locked, chosen: maps.Clone(d.labels)}
	topLevel := newScope("Client", "New", "Handler", "CatalogName")
	// What a program may already use goes before anything new.
	n.grant(topLevel, typeWishes(known))
	n.grant(topLevel, slices.Concat(n.toolWishes(d.methodsByName()), memberWishes(known)))
	held := slices.DeleteFunc(renamedLastTime(locked), func(name string) bool { return !topLevel.take(name) })
	n.grant(topLevel, n.jobWishes(&d.jobs))
	n.grant(topLevel, typeWishes(newcomers))
	n.grant(topLevel, memberWishes(newcomers))
	for _, name := range held {
		topLevel.release(name)
	}
	n.rename(topLevel, decls, d.style, faults)
	for _, declared := range decls {
		n.nameFields(declared)
		if d.style.Getters {
			n.addGetters(declared)
		}
	}
	n.nameCompanions(d)
	return n.chosen
}

type namer struct {
	// locked is what the lock has, and chosen what it will have. Both map a wish's key to its name.
	locked, chosen map[string]string
}

// wish is one identifier to be given.
type wish struct {
	key, wanted string
	// name is where the identifier goes.
	name *string
	// alwaysLocked puts the name in the lock even if it is the wanted one.
	alwaysLocked bool
}

// grant names the wishes within one scope. Those that the lock knows go first,
// then those whose wanted name is free, and the rest get a number.
func (n *namer) grant(s *scope, wishes []wish) {
	for _, w := range wishes {
		if name := n.locked[w.key]; name != "" && s.take(name) {
			*w.name = name
		}
	}
	for _, w := range wishes {
		if *w.name == "" && s.take(w.wanted) {
			*w.name = w.wanted
		}
	}
	for _, w := range wishes {
		if *w.name == "" {
			*w.name = s.claim(w.wanted)
		}
		if w.alwaysLocked || *w.name != w.wanted {
			n.chosen[w.key] = *w.name
		}
	}
}

func typeWishes(decls []*decl) []wish {
	wishes := make([]wish, len(decls))
	for i, d := range decls {
		wishes[i] = wish{key: d.key, wanted: d.wanted, name: &d.name, alwaysLocked: !d.isInput()}
	}
	return wishes
}

// toolWishes returns the names that follow from each tool's: its constant's, and its Input's unless the lock has that.
func (n *namer) toolWishes(methods []*method) []wish {
	var wishes []wish
	for _, m := range methods {
		goName := m.tool.GoName
		wishes = append(wishes, wish{key: goName + "/name", wanted: "Tool" + goName, name: &m.constant})
		if in := m.in.decl; n.locked[in.key] == "" {
			wishes = append(wishes, wish{key: in.key, wanted: in.wanted, name: &in.name})
		}
	}
	return wishes
}

// memberWishes returns the top-level names that types bring: constants and constructors. The types must have theirs.
func memberWishes(decls []*decl) []wish {
	var wishes []wish
	for _, d := range decls {
		for _, c := range d.constants {
			wanted := d.name + cmp.Or(naming.Go(c.value), "Empty")
			wishes = append(wishes, wish{key: d.key + "=" + c.value, wanted: wanted, name: &c.name})
		}
		for _, v := range d.variants {
			wanted := d.name + "From" + v.label
			wishes = append(wishes, wish{key: d.key + "<" + v.label, wanted: wanted, name: &v.constructor})
		}
	}
	return wishes
}

func (n *namer) nameFields(d *decl) {
	if len(d.fields) == 0 {
		return
	}
	members := newScope(marshalMethod, unmarshalMethod)
	if d.rest != nil {
		members.take(restField)
	}
	wishes := make([]wish, len(d.fields))
	for i, f := range d.fields {
		wanted := cmp.Or(f.wanted, naming.Exported(f.property))
		wishes[i] = n.apartFromTypes(wish{key: d.key + "." + f.property, wanted: wanted, name: &f.name})
	}
	n.grant(members, wishes)
}

// apartFromTypes gives a field a key of its own if a type has the usual one: "#Pet.tag"
// is both the field tag of Pet, and the definition that a $ref to that property makes.
func (n *namer) apartFromTypes(w wish) wish {
	own := "field:" + w.key
	if n.chosen[w.key] == "" && n.locked[own] == "" {
		return w
	}
	// A lock from before such keys gave the field the name of that type.
	w.wanted = cmp.Or(n.locked[w.key], w.wanted)
	w.key = own
	w.alwaysLocked = true
	return w
}

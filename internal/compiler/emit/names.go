package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/naming"
)

// namer gives out every name in the package, so that none can clash.
//
// The lock has each type's name. A name that follows from another, such as a
// constant's, is in the lock only if it lost a clash.
type namer struct {
	locked, chosen map[string]string
}

// wish is one name to be given.
type wish struct {
	key, wanted string
	name        *string
	// always puts the name in the lock even if it is the wanted one.
	always bool
}

// grant names the wishes within one scope: first those that the lock knows, then the rest in order.
func (n *namer) grant(wishes []wish, taken map[string]bool) {
	for _, w := range wishes {
		if name := n.locked[w.key]; name != "" && !taken[name] {
			*w.name, taken[name] = name, true
		}
	}
	for _, w := range wishes {
		if *w.name == "" && !taken[w.wanted] {
			*w.name, taken[w.wanted] = w.wanted, true
		}
	}
	for _, w := range wishes {
		if *w.name == "" {
			*w.name = naming.Claim(w.wanted, taken)
		}
		if w.always || *w.name != w.wanted {
			n.chosen[w.key] = *w.name
		}
	}
}

// assignNames names everything and returns what the lock should keep.
func assignNames(methods []*method, decls []*decl, locked map[string]string) map[string]string {
	n := namer{locked: locked, chosen: map[string]string{}}
	taken := map[string]bool{"Client": true, "New": true, "Handler": true, "CatalogName": true}
	// Definitions have first claim, as their names are the spec's own; then the shallower types.
	decls = slices.SortedStableFunc(slices.Values(decls), func(a, b *decl) int {
		return cmp.Compare(strings.Count(a.key, "/"), strings.Count(b.key, "/"))
	})
	var old, fresh []*decl
	for _, d := range decls {
		if locked[d.key] != "" {
			old = append(old, d)
		} else if d.tool == nil {
			fresh = append(fresh, d)
		}
	}
	var ofTools []wish
	for _, m := range methods {
		ofTools = append(ofTools, wish{key: m.tool.GoName + "/name", wanted: "Tool" + m.tool.GoName, name: &m.constant})
		if in := m.in.decl; locked[in.key] == "" {
			ofTools = append(ofTools, wish{key: in.key, wanted: in.wanted, name: &in.name})
		}
	}
	// What a program may already use goes before anything new.
	n.grant(typeWishes(old), taken)
	n.grant(slices.Concat(ofTools, memberWishes(old)), taken)
	n.grant(typeWishes(fresh), taken)
	n.grant(memberWishes(fresh), taken)

	for _, d := range decls {
		if d.kind != structDecl {
			continue
		}
		var fields []wish
		for _, m := range d.members {
			fields = append(fields, wish{key: d.key + "." + m.key, wanted: m.wanted, name: &m.name})
		}
		n.grant(fields, map[string]bool{"MarshalJSON": true, "UnmarshalJSON": true, restField: d.under != nil})
	}
	return n.chosen
}

func typeWishes(decls []*decl) []wish {
	wishes := make([]wish, len(decls))
	for i, d := range decls {
		wishes[i] = wish{key: d.key, wanted: d.wanted, name: &d.name, always: d.tool == nil}
	}
	return wishes
}

// memberWishes returns the package-level names that types bring: constants and constructors.
func memberWishes(decls []*decl) []wish {
	var wishes []wish
	for _, d := range decls {
		for _, m := range d.members {
			switch d.kind {
			case enumDecl:
				wishes = append(wishes, wish{key: d.key + "=" + m.key, wanted: d.name + cmp.Or(m.wanted, "Empty"), name: &m.name})
			case unionDecl, rawDecl:
				wishes = append(wishes, wish{key: d.key + "<" + m.key, wanted: d.name + "From" + m.name, name: &m.constructor})
			case structDecl, namedDecl:
			}
		}
	}
	return wishes
}

package emit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/toolc/toolc/internal/catalog/model"
)

// keepOnlyFor gives each symbol the first of a catalog's tools that leads to it, and drops those that none does.
func (a *API) keepOnlyFor(c *model.Catalog) {
	r := reach{api: a, members: map[string][]*Symbol{}, reached: map[*Symbol]bool{}}
	declaredWith := map[string][]*Symbol{}
	for _, s := range a.Symbols {
		r.members[s.Owner] = append(r.members[s.Owner], s)
		declaredWith[s.Tool] = append(declaredWith[s.Tool], s)
	}
	for _, t := range c.Tools {
		for _, s := range declaredWith[t.Name] {
			r.visit(s, t.Name)
			if method, isOfClient := strings.CutPrefix(s.Name, "Client."); isOfClient {
				r.visit(a.Lookup("Handler."+method), t.Name)
			}
		}
	}

	for _, s := range a.Symbols {
		if s.servesAll && len(c.Tools) > 0 {
			s.Tool = c.Tools[0].Name
		}
		if !s.servesAll && !r.reached[s] {
			delete(a.byName, s.Name)
		}
	}
	a.Symbols = slices.DeleteFunc(a.Symbols, func(s *Symbol) bool { return a.Lookup(s.Name) != s })
}

// reach follows symbols to their members and to the types that they use.
type reach struct {
	api *API
	// members lists the symbols of each owner.
	members map[string][]*Symbol
	reached map[*Symbol]bool
}

func (r reach) visit(s *Symbol, tool string) {
	if s == nil || r.reached[s] {
		return
	}
	r.reached[s] = true
	s.Tool = tool
	for _, member := range r.members[s.Name] {
		r.visit(member, tool)
	}
	for name := range strings.FieldsFuncSeq(s.Type+" "+s.bodies, endsTypeName) {
		r.visit(r.api.Lookup(name), tool)
	}
}

// endsTypeName keeps a dot within a name, so that toolc.File is not taken for a type called File.
func endsTypeName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.'
}

package emit

import (
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/text/suggest"
)

// renamedPrefix starts the lock's keys for the names that come of the config.
const renamedPrefix = "renamed:"

// renamer lays the config's renames and prefixes over the names that the types
// have without them. The lock keeps both, so that taking a rule away brings the old name back.
type renamer struct {
	*namer
	style  config.Go
	decls  []*decl
	faults *diag.List
	// stated holds the types that a rename names.
	stated map[*decl]config.Rename
	// trimmed is set for each of the config's prefixes that some name has.
	trimmed map[string]bool
}

// renamedLastTime returns the names that the config gave, which a type that is new to the source must leave alone.
func renamedLastTime(locked map[string]string) []string {
	var names []string
	for key, name := range locked {
		if strings.HasPrefix(key, renamedPrefix) {
			names = append(names, name)
		}
	}
	return names
}

// rename changes the names of types, and of their constants and constructors. All must have names in the scope.
func (n *namer) rename(s *scope, decls []*decl, style config.Go, faults *diag.List) {
	if len(style.Renames) == 0 && len(style.TrimPrefixes) == 0 {
		return
	}
	r := renamer{namer: n, style: style, decls: decls, faults: faults, trimmed: map[string]bool{}}
	r.matchRenames()
	wanted := r.wantedNames()
	changing := slices.DeleteFunc(slices.Clone(decls), func(d *decl) bool { return wanted[d] == "" })
	for _, d := range changing {
		d.formerName = d.name
		s.release(d.name)
		d.releaseMembers(s)
	}
	r.grantTypes(s, changing, wanted)
	for _, d := range decls {
		if d.relabelVariants() && wanted[d] == "" {
			d.releaseMembers(s)
			changing = append(changing, d)
		}
	}

	var members []wish
	for _, d := range changing {
		for _, member := range memberWishes([]*decl{d}) {
			member.key = renamedPrefix + member.key + ">" + member.wanted
			members = append(members, member)
		}
	}
	n.grant(s, members)
}

// matchRenames finds the type that each rename is for.
func (r *renamer) matchRenames() {
	byName := map[string]*decl{}
	for _, d := range r.decls {
		byName[d.name] = d
	}
	// The name of a schema wins over a Go name that is spelled the same.
	for _, d := range r.decls {
		if d.definition != "" {
			byName[d.definition] = d
		}
	}
	r.stated = map[*decl]config.Rename{}
	for _, rename := range r.style.Renames {
		from := rename.From
		d := byName[from.Text]
		earlier, isRepeated := r.stated[d]
		switch {
		case d == nil:
			r.faults.Add(diag.Error, from.Place, "these tools have no type called %q; "+
				"give its schema's name, or its Go name without the go block%s",
				from.Text, suggest.Perhaps(from.Text, slices.Sorted(maps.Keys(byName))))
		case isRepeated:
			r.faults.Add(diag.Error, from.Place, "%s is already renamed at %s; keep one of the two",
				d.name, earlier.From.Place)
		default:
			r.stated[d] = rename
		}
	}
}

// wantedNames returns the new name of each type that is to have one.
func (r *renamer) wantedNames() map[*decl]string {
	statedByKey := map[string]*decl{}
	for d := range r.stated {
		statedByKey[d.key] = d
	}
	wanted := map[*decl]string{}
	for _, d := range r.decls {
		name := r.trim(d)
		if owner := d.nearestOwner(statedByKey); owner != nil {
			name = r.stated[owner].To.Text + strings.TrimPrefix(d.name, owner.name)
		}
		if name != d.name {
			wanted[d] = name
		}
	}
	for _, prefix := range r.style.TrimPrefixes {
		if !r.trimmed[prefix.Text] {
			r.faults.WarnOfConfig(prefix.Place, "no schema of these tools has a name that starts with %q and goes on",
				prefix.Text)
		}
	}
	return wanted
}

// nearestOwner returns the one of these types that d is, or is named after, or nil.
// OrderLine is named after Order, and so is OrderInput, its twin without read-only fields.
func (d *decl) nearestOwner(byKey map[string]*decl) *decl {
	for key := d.key; ; {
		for _, owner := range []*decl{byKey[key], byKey[strings.TrimSuffix(key, ".input")]} {
			if owner != nil && strings.HasPrefix(d.name, owner.name) {
				return owner
			}
		}
		slash := strings.LastIndexByte(key, '/')
		if slash < 0 {
			return nil
		}
		key = key[:slash]
	}
}

// trim returns a type's name without the longest of the prefixes. Only names that come from a schema's have any.
func (r *renamer) trim(d *decl) string {
	shortest := d.name
	if !strings.HasPrefix(d.key, "#") && !strings.HasPrefix(d.key, "|") {
		return shortest
	}
	for _, prefix := range r.style.TrimPrefixes {
		start := naming.Go(prefix.Text)
		if len(start) >= len(d.name) || !strings.EqualFold(d.name[:len(start)], start) {
			continue
		}
		if rest := d.name[len(start):]; token.IsExported(rest) {
			r.trimmed[prefix.Text] = true
			if len(rest) < len(shortest) {
				shortest = rest
			}
		}
	}
	return shortest
}

// grantTypes gives out the new names: first those that the config states, then those
// that the lock knows, then the rest. A type whose new name is taken keeps its former one.
func (r *renamer) grantTypes(s *scope, changing []*decl, wanted map[*decl]string) {
	keyOf := func(d *decl) string { return renamedPrefix + d.key + ">" + wanted[d] }
	for _, d := range changing {
		d.name = ""
		rename, isStated := r.stated[d]
		if isStated && !s.take(rename.To.Text) {
			r.faults.Add(diag.Error, rename.To.Place,
				"the bindings already declare %s; choose another name, or rename that too", rename.To.Text)
		} else if isStated {
			d.name = rename.To.Text
		}
	}
	offer := func(nameFor func(*decl) string) {
		for _, d := range changing {
			if name := nameFor(d); d.name == "" && name != "" && s.take(name) {
				d.name = name
			}
		}
	}
	offer(func(d *decl) string { return r.locked[keyOf(d)] })
	offer(func(d *decl) string { return wanted[d] })
	for _, d := range changing {
		if d.name == "" {
			d.name = s.claim(d.formerName)
		}
		r.chosen[keyOf(d)] = d.name
	}
}

// releaseMembers takes away the names of a type's constants and constructors.
func (d *decl) releaseMembers(s *scope) {
	for _, member := range memberWishes([]*decl{d}) {
		s.release(*member.name)
		*member.name = ""
	}
}

// relabelVariants lets the field or the As method for a variant follow the name of its type.
func (d *decl) relabelVariants() (changed bool) {
	if len(d.variants) == 0 {
		return false
	}
	members := newScope(unknownField, marshalMethod, unmarshalMethod)
	for _, v := range d.variants {
		members.take(v.label)
	}
	for _, v := range d.variants {
		if own := v.typ.decl; own != nil && own.formerName == v.label && members.take(own.name) {
			v.label = own.name
			changed = true
		}
	}
	return changed
}

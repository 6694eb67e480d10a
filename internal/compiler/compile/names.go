package compile

import (
	"cmp"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/draft"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/naming"
)

func routeOf(t *model.Tool) string {
	if t.HTTP == nil {
		return ""
	}
	return t.HTTP.Method + " " + t.HTTP.Path
}

func (o *candidate) request(wanted string) naming.Request {
	method, path := o.Route()
	return naming.Request{Wanted: wanted, Method: method, Path: path}
}

// candidates ties each operation to its entries in the lock, and gives it its base name.
func (c *compiler) candidates(outlines []*draft.Tool, section *lock.Section) []*candidate {
	all := make([]*candidate, len(outlines))
	for i, outline := range outlines {
		all[i] = &candidate{Tool: outline, base: outline.Name}
	}
	if !c.namesAreOurs {
		return all
	}
	recognise(all, section)
	taken := map[string]bool{}
	for _, e := range section.Tools {
		taken[cmp.Or(e.Base, e.Name)] = true
	}
	var fresh []*candidate
	var requests []naming.Request
	for _, o := range all {
		if o.locked != nil {
			o.base = cmp.Or(o.locked[0].Base, o.locked[0].Name)
		} else {
			fresh, requests = append(fresh, o), append(requests, o.request(o.Name))
		}
	}
	for i, name := range naming.SnakeCase.Assign(requests, taken) {
		fresh[i].base = name
	}
	return all
}

// recognise finds the operations that the lock knows: by operationId and route
// together, since vendors repeat ids; then by operationId, for one that has
// moved; then by route, for one that has gained or lost its operationId.
func recognise(all []*candidate, section *lock.Section) {
	type identity struct{ operation, route string }
	unclaimed := map[identity][]*lock.Entry{}
	byOperation, byRoute := map[string][]identity{}, map[string][]identity{}
	for _, e := range section.Tools {
		id := identity{e.Operation, e.Route}
		unclaimed[id] = append(unclaimed[id], e)
		byOperation[e.Operation], byRoute[e.Route] = append(byOperation[e.Operation], id), append(byRoute[e.Route], id)
	}
	for _, matches := range []func(*candidate) []identity{
		func(o *candidate) []identity { return []identity{{o.Key, routeOf(o.model())}} },
		func(o *candidate) []identity {
			if o.Key == "" {
				return byRoute[routeOf(o.model())]
			}
			return byOperation[o.Key]
		},
		func(o *candidate) []identity { return []identity{{"", routeOf(o.model())}} },
	} {
		for _, o := range all {
			for _, id := range matches(o) {
				if o.locked == nil && unclaimed[id] != nil {
					o.locked, unclaimed[id] = unclaimed[id], nil
				}
			}
		}
	}
}

// asked returns the name that the config asks for, and where if it renames the tool.
func (c *compiler) asked(o *candidate) (name string, renamedAt *diag.Place) {
	if o.changes != nil && o.changes.Name.Text != "" {
		return c.spec.Prefix + o.changes.Name.Text, &o.changes.Name.Place
	}
	return c.spec.Prefix + o.base, nil
}

// name gives each tool its name, id and Go name.
func (c *compiler) name(selected []*candidate, section *lock.Section) {
	names, ids, goNames := map[string]bool{}, map[string]bool{}, naming.ReservedMethods()
	if c.namesAreOurs {
		for _, e := range section.Tools {
			names[e.Name], ids[e.ID], goNames[e.GoName] = true, true, true
		}
	}
	askers := map[string]int{}
	var fresh []*candidate
	var requests []naming.Request
	for _, o := range selected {
		asked, _ := c.asked(o)
		askers[asked]++
		if i := slices.IndexFunc(o.locked, func(e *lock.Entry) bool { return cmp.Or(e.Asked, e.Name) == asked }); i >= 0 {
			o.entry = o.locked[i]
		} else {
			fresh, requests = append(fresh, o), append(requests, o.request(asked))
		}
	}
	for _, o := range fresh {
		switch asked, at := c.asked(o); {
		case at == nil:
		case askers[asked] > 1:
			c.faults.Add(diag.Error, *at, "another tool is called %q too; choose another name", asked)
		case names[asked]:
			c.faults.Add(diag.Error, *at, "%s keeps the name %q for another operation; choose another, or delete that line of the lock to hand the name over", lock.FileName, asked)
		case len(asked) > 64:
			c.faults.Add(diag.Error, *at, "with its prefix the name has %d characters, and providers take 64; shorten it", len(asked))
		}
	}

	// A source that states its ids keeps them, unless the config renames the tool.
	var needID []*candidate
	var idRequests []naming.Request
	for i, name := range naming.SnakeCase.Assign(requests, names) {
		o := fresh[i]
		for _, own := range o.locked { // a renamed tool may keep what its old name gave it
			goNames[own.GoName], ids[own.ID] = goNames[own.GoName] && own.GoName != naming.Exported(name), ids[own.ID] && own.ID != naming.ID(name)
		}
		o.entry = &lock.Entry{Name: name, GoName: naming.Claim(naming.Exported(name), goNames)}
		if name != requests[i].Wanted {
			o.entry.Asked = requests[i].Wanted
		}
		if !c.namesAreOurs && name == o.base {
			o.entry.ID, ids[o.ID] = o.ID, true
		} else {
			needID, idRequests = append(needID, o), append(idRequests, o.request(name))
		}
	}
	for i, id := range naming.Kebab.Assign(idRequests, ids) {
		needID[i].entry.ID = id
	}
	for _, o := range selected {
		for mirror, original := range o.Catalog.Mirrors {
			if original == o.ID {
				o.Catalog.Mirrors[mirror] = o.entry.ID
			}
		}
		o.Name, o.ID = o.entry.Name, o.entry.ID
	}
}

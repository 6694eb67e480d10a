package compile

import (
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/naming"
)

// heldEntries returns the entries of the lock whose names no other operation
// may take. A source that states its own names is not held to any.
func (c *compiler) heldEntries() []*lock.Entry {
	if c.section == nil || !c.namesAreOurs {
		return nil
	}
	return c.section.Tools
}

// identity is how the lock knows an operation.
type identity struct {
	// operation is the operationId, and may be empty.
	operation string
	// route is the method and the path: "GET /orders".
	route string
}

// identity is only for operations from OpenAPI.
func (o *candidate) identity() identity {
	method, path := o.Route()
	return identity{operation: o.Key, route: method + " " + path}
}

// recognise gives each operation that the lock knows its entries. The surest
// matches are all made first, so that a doubtful one cannot take their entries.
func recognise(all []*candidate, entries []*lock.Entry) {
	if len(entries) == 0 {
		return
	}
	unclaimed := map[identity][]*lock.Entry{}
	byOperation := map[string][]identity{}
	byRoute := map[string][]identity{}
	for _, e := range entries {
		id := identity{operation: e.Operation, route: e.Route}
		unclaimed[id] = append(unclaimed[id], e)
		byOperation[e.Operation] = append(byOperation[e.Operation], id)
		byRoute[e.Route] = append(byRoute[e.Route], id)
	}
	// claimFirst returns the identities that it did not try, so that no later operation tries the others again.
	claimFirst := func(o *candidate, ids ...identity) []identity {
		for ; o.locked == nil && len(ids) > 0; ids = ids[1:] {
			o.locked = unclaimed[ids[0]]
			delete(unclaimed, ids[0])
		}
		return ids
	}

	// Vendors repeat operationIds, so only the id and the route together are sure.
	for _, o := range all {
		claimFirst(o, o.identity())
	}
	// An operation may have moved, or have lost its operationId.
	for _, o := range all {
		if o.Key != "" {
			byOperation[o.Key] = claimFirst(o, byOperation[o.Key]...)
		} else {
			claimFirst(o, byRoute[o.identity().route]...)
		}
	}
	// Or it may have gained one.
	for _, o := range all {
		claimFirst(o, identity{route: o.identity().route})
	}
}

// assignBaseNames gives each operation the base name that the lock has for it, or else one that is free.
func assignBaseNames(all []*candidate, entries []*lock.Entry) {
	taken := map[string]bool{}
	for _, e := range entries {
		taken[e.BaseName()] = true
	}
	var newcomers []*candidate
	for _, o := range all {
		if o.locked == nil {
			newcomers = append(newcomers, o)
		} else {
			o.base = o.locked[0].BaseName()
		}
	}
	names := assign(naming.SnakeCase, newcomers, taken, func(o *candidate) string { return o.Name })
	for i, o := range newcomers {
		o.base = names[i]
	}
}

package emit

import (
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/naming"
)

// companion is a further method of a tool, such as ListOrdersAll beside ListOrders.
type companion struct {
	suffix string
	// name is the tool's Go name and the suffix, with a number if that is taken.
	name string
}

// addCompanion gives the tool a further method, which the namer then names.
func (m *method) addCompanion(suffix string) *companion {
	c := &companion{suffix: suffix}
	m.companions = append(m.companions, c)
	return c
}

// nameCompanions gives out the names that the tools' own methods leave. The lock
// keeps each, so that a tool called list_orders_all that comes later cannot take it.
func (n *namer) nameCompanions(d *design) {
	var wishes []wish
	for _, m := range d.methodsByName() {
		for _, c := range m.companions {
			key := lock.MethodKey(m.tool.GoName, c.suffix)
			wishes = append(wishes, wish{key: key, wanted: m.tool.GoName + c.suffix, name: &c.name, alwaysLocked: true})
		}
	}
	if wishes == nil {
		return
	}
	methods := newScope(d.heldMethods...)
	for name := range naming.ReservedMethods() {
		methods.take(name)
	}
	for _, m := range d.methods {
		methods.take(m.tool.GoName)
	}
	n.grant(methods, wishes)
}

// hasCompanions reports whether the bindings need what the runtime gained for them.
func hasCompanions(m *method) bool { return len(m.companions) > 0 }

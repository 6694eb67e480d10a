package emit

import (
	"github.com/dave/jennifer/jen"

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

// writeIterator writes a companion that yields items. Its suffix also names the function of bind that it calls.
func (m *method) writeIterator(g *jen.Group, c *companion, item *goType, summary string) {
	items := jen.Qual("iter", "Seq2").Types(item.code(), jen.Error())
	params := append(m.params(), optionsParam("CallOption"))
	call := jen.Qual(bindPath, c.suffix).Types(item.code()).
		Call(jen.Id("ctx"), jen.Id("c").Dot("tools"), jen.Id(m.constant), jen.Id("in"), jen.Id("options"))

	text := []string{summary}
	if m.tool.Deprecated {
		text = append(text, deprecatedNote)
	}
	comment(g, text...)
	g.Func().Params(clientReceiver()).Id(c.name).Params(params...).Add(items).Block(jen.Return(call))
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

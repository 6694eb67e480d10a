package compile

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/nested"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// checkWaysRound looks for other ways in which a model could set what the rules
// have taken from it. It reads the finished input, so a way that another rule has closed does not count.
func (u *curator) checkWaysRound() {
	for _, t := range u.targets {
		if t.action.takes() && !t.isGlob() {
			u.checkBodyOfOwn(t)
			u.refuseInSpreads(t)
		}
		if t.action.takes() && !t.isNested() {
			u.refuseLookalikes(t.path)
		}
	}
	for _, r := range u.rules {
		if r.action.takes() && r.isGlob() {
			u.guard(r)
		}
	}
}

// checkBodyOfOwn checks a rule of the tool's own entry. When a vendor adds a
// parameter "id", the body's "id" moves to "body.id", and hiding "id" would no longer keep it from a model.
func (u *curator) checkBodyOfOwn(t *target) {
	body := u.bodyArgument()
	if body == "" || body == t.path[0] {
		return
	}
	// The properties of a list's items never were arguments, so they have not moved.
	hasProperty := func(flat *tree.Node) bool { return flat.At("properties", t.path[0]) != nil }
	alternatives := u.input.Defs.Alternatives(u.input.Root.At("properties", body))
	if slices.ContainsFunc(alternatives, hasProperty) && u.bodyLists(t.path) {
		u.refuseForTwin(t.rule, within(body, t.path))
	}
}

// refuseInSpreads keeps an object that is spread over the query, or over cookies, from sending a taken parameter again.
func (u *curator) refuseInSpreads(t *target) {
	params := u.tool.Plan().Params
	at := slices.IndexFunc(params, func(p model.Param) bool { return p.Arg == t.path[0] })
	if at < 0 || t.isNested() {
		return
	}
	taken := params[at]
	for _, p := range params {
		isBeside := p.In == taken.In || p.In == model.InQueryString && taken.In == model.InQuery
		inside := []string{p.Arg, taken.WireName()}
		switch {
		case !isBeside || !u.isSpread(p) || u.hidden[p.Arg] || u.tool.Refuses(inside):
		case u.input.Lists(inside):
			// An error would stop a config that the first release took, and the object may require the property.
			u.faults.WarnOfConfig(t.Place, "%s also has %s, by which a model can still send %s; hide that too",
				u.key, spell(inside), t.Text)
		default:
			u.tool.Nested = append(u.tool.Nested, u.input.Refusal(inside))
		}
	}
}

// refuseLookalikes keeps an input that takes any property from taking "Owner" in place of "owner".
func (u *curator) refuseLookalikes(path []string) {
	if schema.IsOpen(u.input.Root) && !u.tool.Refuses(path) {
		u.tool.Nested = append(u.tool.Nested, u.input.Refusal(path))
	}
}

func (u *curator) refuseForTwin(r *rule, twin []string) {
	u.refuse(r, "%s also has %s, which a model could still set; hide, fix or bind that too, or exclude the tool",
		u.key, spell(twin))
}

// guard makes a glob's rule hold for the tool, whether that has the argument or not, or else leaves the tool out.
func (u *curator) guard(r *rule) {
	path := u.stepsOf(r.Text)
	winner := u.bySubject[takingOf(path)]
	// Whoever names the argument in the tool's own entry has looked at the tool.
	if winner == nil || winner.isGlob() {
		if twin := u.twin(r, path); twin != nil {
			r.tally.isKnown = true
			u.refuseForTwin(r, twin)
			return
		}
	}
	u.refuseUnlisted(path)
	mustReachServer := winner != nil && winner.isGlob() && r.action.supplies()
	for _, carrier := range u.carriers(path) {
		inside := within(carrier, path)
		if mustReachServer && u.input.IsOpen(carrier) && !u.tool.Refuses(inside) {
			u.refuse(r, "the %s of %s takes any property, so a model could set %s there; "+
				"list %s under hide to have that refused, or exclude the tool", carrier, u.key, r.Text, spell(inside))
		}
		u.refuseUnlisted(inside)
	}
}

// twin returns a path that the input still lists, and that the API may take for the rule's, or nil.
func (u *curator) twin(r *rule, path []string) []string {
	if argument := u.sentAs(path[0]); argument != "" && u.input.Lists(within(argument, path[1:])) {
		return within(argument, path[1:])
	}
	for _, carrier := range u.carriers(path) {
		// Inside a body, too, a name with a dot may be one property.
		for _, inside := range [][]string{within(carrier, path), {carrier, r.Text}} {
			if u.input.Lists(inside) {
				return inside
			}
		}
	}
	if len(path) > 1 {
		return nil
	}
	if r.action == hide {
		return u.listedAtRoot(path)
	}
	// A value that is pinned, such as an owner, is as well given in an envelope or in a list of changes.
	if r.search == nil {
		r.search = nested.NewSearch(path[0])
	}
	return r.search.In(u.input)
}

// listedAtRoot returns the path if a branch of a union at the input's root lists it.
func (u *curator) listedAtRoot(path []string) []string {
	if u.input.Root.Has("anyOf", "oneOf", "allOf") && u.input.Lists(path) {
		return path
	}
	return nil
}

// sentAs returns another argument that a model may give and that has this name on the wire, as owner_query has, or "".
func (u *curator) sentAs(name string) string {
	plan := u.tool.Plan()
	var slots []model.Slot
	for _, p := range plan.Params {
		slots = append(slots, p.Slot)
	}
	if plan.Body != nil && plan.Body.Arg == "" {
		for _, f := range plan.Body.Fields {
			slots = append(slots, f.Slot)
		}
	}
	for _, slot := range slots {
		if slot.Arg != name && strings.EqualFold(slot.WireName(), name) && !u.hidden[slot.Arg] {
			return slot.Arg
		}
	}
	return ""
}

// carriers returns the arguments whose properties are sent under their own
// names: the body, and objects that are spread. One that the path starts in is not among them.
func (u *curator) carriers(path []string) []string {
	var names []string
	for _, p := range u.tool.Plan().Params {
		if u.isSpread(p) {
			names = append(names, p.Arg)
		}
	}
	names = append(names, u.bodyArgument())
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == path[0] || u.hidden[name] })
}

// isSpread reports whether a parameter's properties are sent as if they were parameters or cookies themselves.
func (u *curator) isSpread(p model.Param) bool {
	isForm := p.Style == "" || p.Style == model.StyleForm
	hasPairs := p.In == model.InQuery && isForm || p.In == model.InCookie
	return hasPairs && p.Explode && u.isObject(p.Arg) || p.In == model.InQueryString
}

// isObject is false for a parameter of no stated type, which is nearly always a scalar.
func (u *curator) isObject(argument string) bool {
	types := u.input.Defs.Types(u.arguments.Get(argument))
	return types.Has(schema.Object) && types != schema.AnyType
}

// refuseUnlisted has the runtime refuse a path that the input does not list, but would let through.
func (u *curator) refuseUnlisted(path []string) {
	if !u.hidden[path[0]] && !u.tool.Refuses(path) && u.input.TakesUnlisted(path) {
		u.tool.Nested = append(u.tool.Nested, u.input.Refusal(path))
	}
}

// closesOpenBody reports whether a rule hides, in an open body, what another
// rule takes from the tool. Only that shows that a name which the body does not list is no slip.
func (u *curator) closesOpenBody(r *rule, path []string) bool {
	inner := path[1:]
	takesInner := func(other *rule) bool { return other.action.takes() && slices.Equal(u.stepsOf(other.Text), inner) }
	isCarrier := slices.Contains(u.carriers(inner), path[0])
	return r.action == hide && isCarrier && u.input.IsOpen(path[0]) && slices.ContainsFunc(u.rules, takesInner)
}

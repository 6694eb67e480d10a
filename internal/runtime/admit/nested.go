package admit

import (
	"context"
	"slices"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// trespasses returns a fault for each nested place that the arguments set though a caller may not.
func (a *Admitter) trespasses(args *tree.Node) []validate.Fault {
	var faults []validate.Fault
	for _, nested := range a.tool.Nested {
		w := watcher{nested: nested}
		w.look(args, nested.Path, nil)
		faults = append(faults, w.faults...)
	}
	return faults
}

// watcher looks for values at one nested place.
type watcher struct {
	nested model.Nested
	faults []validate.Fault
}

// look follows the rest of the path from a value. trail leads to that value.
func (w *watcher) look(value *tree.Node, rest []model.Step, trail []string) {
	value.Map(func(key string, child *tree.Node) *tree.Node {
		switch {
		case len(w.faults) >= problem.FaultsToFind:
		case value.Is(tree.Array):
			w.look(child, rest, append(trail, key))
		case key == rest[0].Name || !w.nested.ExactNames && model.Resembles(key, rest[0].Name):
			w.lookAtMember(child, rest, append(trail, key))
		}
		return child
	})
}

// lookAtMember is given a member that the first step of the rest names.
func (w *watcher) lookAtMember(member *tree.Node, rest []model.Step, trail []string) {
	key, name := trail[len(trail)-1], rest[0].Name
	// In a form, the key "owner[id]" may spell out the rest of the path itself.
	mayGoFurther := len(key) != len(name)
	// A server that ignores case could let "Labels": null wipe out the value that is supplied in "labels".
	mayOverwrite := key != name && w.nested.Supplied != ""
	switch {
	case len(rest) == 1 || mayGoFurther || mayOverwrite:
		w.fail(trail, "is not for a caller to set; leave it out")
	// Inside a free-form object, the schema does not see to this.
	case rest[0].Always && !member.Is(tree.Object) && !w.nested.HasBranches():
		w.fail(trail, "must be an object, got "+member.Kind.Phrase())
	default:
		w.look(member, rest[1:], trail)
	}
}

func (w *watcher) fail(trail []string, message string) {
	w.faults = append(w.faults, validate.Fault{Path: tree.Pointer(trail...), Message: message})
}

// hop is a step on the way to a supplied value.
type hop struct {
	model.Step
	// branch is the compiled When, or nil.
	branch *validate.Validator
}

// compileRoutes returns the way to each nested place that gets a value, by the key of that value.
func compileRoutes(tool *model.Tool, matchTimeout time.Duration) (map[string][]hop, error) {
	if tool.Nested == nil {
		return nil, nil
	}
	routes := map[string][]hop{}
	for _, nested := range tool.Nested {
		if nested.Supplied == "" {
			continue
		}
		for _, step := range nested.Path {
			next, err := compileHop(tool, step, matchTimeout)
			if err != nil {
				return nil, err
			}
			routes[nested.Supplied] = append(routes[nested.Supplied], next)
		}
	}
	return routes, nil
}

func compileHop(tool *model.Tool, step model.Step, matchTimeout time.Duration) (hop, error) {
	if step.When == nil {
		return hop{Step: step}, nil
	}
	defs, when := tool.Catalog.ForArguments(step.When)
	branch, err := validate.Compile(defs, when, matchTimeout)
	return hop{Step: step, branch: branch}, err
}

// deliver returns built with a value at the end of a route. given is the same
// part as the caller wrote it, which alone tells the branch of a union that it is of.
func deliver(ctx context.Context, given, built *tree.Node, route []hop, value *tree.Node) *tree.Node {
	if built.Is(tree.Array) {
		return built.Map(func(index string, item *tree.Node) *tree.Node {
			return deliver(ctx, given.At(index), item, route, value)
		})
	}
	next := route[0]
	if !built.Is(tree.Object) || next.rulesOut(ctx, given) {
		return built
	}
	if len(route) == 1 {
		return built.With(next.Name, value)
	}
	member := built.Get(next.Name)
	if member == nil && !next.Always {
		return built
	}
	member = deliver(ctx, orEmpty(given.Get(next.Name)), orEmpty(member), route[1:], value)
	return built.With(next.Name, member)
}

// rulesOut reports whether an object is of a branch that does not have the step's member.
func (h hop) rulesOut(ctx context.Context, object *tree.Node) bool {
	if h.branch == nil {
		return false
	}
	// A check that cannot finish finds no fault, and then the value is sent rather than lost.
	faults, _ := h.branch.CheckUpTo(ctx, object, 1)
	return len(faults) > 0
}

func orEmpty(object *tree.Node) *tree.Node {
	if object == nil {
		return tree.NewObject()
	}
	return object
}

// withoutSupplied returns admitted arguments as a caller could have given them.
func (a *Admitter) withoutSupplied(args *tree.Node) *tree.Node {
	isNested := func(name string) bool { return a.routes[name] != nil }
	args = args.Without(slices.DeleteFunc(a.tool.SuppliedNames(), isNested)...)
	for _, nested := range a.tool.Nested {
		if nested.Supplied != "" {
			args = nested.RemoveFrom(args)
		}
	}
	return args
}

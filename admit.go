package toolc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/coerce"
	"github.com/toolc/toolc/internal/runtime/wire"
)

// admission is the outcome of everything that happens before a tool runs.
type admission struct {
	refusal error
	args    *tree.Node
	request *wire.Request
}

// final returns the arguments as middleware sees them.
func (a admission) final(given []byte) []byte {
	if a.refusal != nil {
		return given
	}
	return a.args.JSON()
}

// admit decides whether a call may run, and with what. again is set for
// arguments that were admitted once, and so already hold the hidden ones.
func (r *runner) admit(ctx context.Context, arguments []byte, again bool) admission {
	checks, err := r.checks()
	if err != nil {
		return admission{refusal: errorf(CodeUnavailable, "%v", err)}
	}
	t := r.entry.Tool()
	if refusal := r.listedAsUnrunnable(t); refusal != nil {
		return admission{refusal: refusal}
	}
	args, refusal := r.parse(t, arguments)
	if refusal != nil {
		return admission{refusal: refusal}
	}
	if again {
		args = args.Without(slices.Concat(t.Fixed.Keys(), t.Bound.Get("properties").Keys())...)
	}
	if r.Lenient {
		args = coerce.Arguments(t.Catalog.Defs, t.Input, args, r.Ignored, r.MaxDepth)
	}
	if faults := checks.input.Check(args); faults != nil {
		return admission{refusal: invalid(t.Name, faults)}
	}
	if args, refusal = r.addHidden(ctx, t, checks, args); refusal != nil {
		return admission{refusal: refusal}
	}
	ready := admission{args: coerce.Integers(t.Catalog.Defs, t.Input, args)}
	if t.HTTP != nil {
		var faults []validate.Fault
		ready.request, faults = wire.Build(t.HTTP, ready.args)
		if checks.body != nil && ready.request.Body != nil {
			faults = append(faults, checks.body.Check(wire.BodyValue(t.HTTP, ready.args))...)
		}
		if faults != nil {
			return admission{refusal: invalid(t.Name, validate.Sort(faults))}
		}
	}
	if t.HTTP == nil && r.Handlers[t.Name] == nil && !r.Mock && !r.DryRun && r.forward == nil {
		ready.refusal = errorf(CodeUnavailable, "%s has no handler in this program; generate its package and pass one to New, or use a mock", t.Name)
	}
	return ready
}

func (r *runner) listedAsUnrunnable(t *model.Tool) *Error {
	switch {
	case t.Listing.NoAPI:
		return errorf(CodeNotRunnable, "%s is listed, but has no API to call", t.Name)
	case contract.TermsOf(t).Status == "unavailable":
		return errorf(CodeToolUnavailable, "%s is unavailable: %s", t.Name, t.Listing.StatusReason)
	case !t.Runnable() && !r.Mock:
		return errorf(CodeUnavailable, "%s runs as a job or takes files, and toolc has no job queue and takes no uploads", t.Name)
	}
	return nil
}

func (r *runner) parse(t *model.Tool, arguments []byte) (*tree.Node, *Error) {
	if limit := min(r.MaxArgumentBytes, cmp.Or(t.Listing.Limits.MaxInputBytes, r.MaxArgumentBytes)); len(arguments) > limit {
		return nil, errorf(CodeInputTooLarge, "the arguments are %d bytes, and %s takes at most %d; send less", len(arguments), t.Name, limit)
	}
	if trimmed := bytes.TrimSpace(arguments); len(trimmed) == 0 || string(trimmed) == "null" {
		return tree.NewObject(), nil
	}
	var repeats []tree.Pos
	args, err := tree.Parse(string(arguments), tree.ParseOptions{MaxDepth: r.MaxDepth, OnDuplicate: func(_ string, at tree.Pos) {
		if len(repeats) < 8 {
			repeats = append(repeats, at)
		}
	}})
	var faults []validate.Fault
	if syntax, ok := errors.AsType[*tree.SyntaxError](err); ok && syntax.TooDeep {
		faults = append(faults, validate.Fault{Message: syntax.Message + "; send a flatter value"})
	} else if ok {
		faults = append(faults, validate.Fault{Message: "is not valid JSON: " + syntax.Error()})
	}
	// A key given twice would be read one way here and perhaps the other way upstream.
	for i := 0; i < len(repeats) && err == nil; i++ {
		faults = append(faults, validate.Fault{Path: args.PointerAfter(repeats[i]), Message: "is given more than once; give it once"})
	}
	if faults != nil {
		return nil, invalid(t.Name, validate.Sort(faults))
	}
	return args, nil
}

// addHidden adds the arguments that a model never sets.
func (r *runner) addHidden(ctx context.Context, t *model.Tool, checks *checks, args *tree.Node) (*tree.Node, *Error) {
	if t.Fixed == nil && t.Bound == nil {
		return args, nil
	}
	bound := tree.NewObject()
	for _, name := range t.Bound.Get("properties").Keys() {
		value := ctx.Value(boundKey(name))
		if value == nil {
			value = r.Bound[name]
		}
		node, err := tree.From(value)
		if value == nil || err != nil || node.Is(tree.Null) {
			return nil, errorf(CodeUnavailable, "the program must supply the bound argument %q of %s, with toolc.ContextWithBound, toolc.WithBound or --bind", name, t.Name)
		}
		bound.Add(name, node)
	}
	if checks.bound != nil {
		// A flag or a header is text, whatever type the argument has.
		bound = coerce.Arguments(t.Catalog.Defs, t.Bound, bound, nil, r.MaxDepth)
		if faults := checks.bound.Check(bound); faults != nil {
			return nil, errorf(CodeUnavailable, "the program supplied a bound argument of %s that does not fit its schema: %s", t.Name, faults[0].Path)
		}
	}
	args = args.Copy()
	for _, m := range slices.Concat(t.Fixed.Entries(), bound.Members) {
		args.Set(m.Key, m.Value)
	}
	return args, nil
}

package admit

import (
	"context"
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/problem"
)

type boundKey struct{ argument string }

// WithBound returns a context whose calls get this value for a bound argument.
func WithBound(ctx context.Context, argument string, value any) context.Context {
	return context.WithValue(ctx, boundKey{argument: argument}, value)
}

type maskingKey struct{}

// mask stands for a value as it does for a credential in a preview.
const mask = "***"

// MaskingShared returns the context for a call that is only shown to its caller. The bound
// values that are not in the context are the operator's and may be secrets, so they are masked.
func MaskingShared(ctx context.Context) context.Context {
	return context.WithValue(ctx, maskingKey{}, true)
}

// withHidden returns the arguments with the fixed and bound ones added.
func (a *Admitter) withHidden(ctx context.Context, args *tree.Node) (*tree.Node, error) {
	if a.tool.Fixed == nil && a.tool.Bound == nil {
		return args, nil
	}
	bound, err := a.boundValues(ctx)
	if err != nil {
		return nil, err
	}
	built := args.Copy()
	for _, hidden := range slices.Concat(a.tool.Fixed.Entries(), bound.Entries()) {
		if route := a.routes[hidden.Key]; route != nil {
			built = deliver(ctx, args, built, route, hidden.Value)
		} else {
			built.Set(hidden.Key, hidden.Value)
		}
	}
	return built, nil
}

// boundValues returns the bound arguments that the program supplies, or nil if the tool has none.
// A fault in them is the program's, so no error tells the caller their values.
func (a *Admitter) boundValues(ctx context.Context) (*tree.Node, error) {
	if a.bound == nil {
		return nil, nil
	}
	values := tree.NewObject()
	for _, name := range a.tool.BoundNames() {
		value := a.boundValue(ctx, name)
		if value == nil {
			return nil, problem.Errorf(problem.Unavailable, "the program must supply the bound argument %q of %s, "+
				"with toolc.ContextWithBound, toolc.WithBound or --bind", name, a.tool.Name)
		}
		values.Add(name, value)
	}
	// A flag or a header is text, whatever type the argument has.
	values = a.lenient(nil).Arguments(context.WithoutCancel(ctx), a.tool.Bound, values)
	if faults := a.bound.Check(values); faults != nil {
		const format = "the program supplied a bound argument of %s that does not fit its schema: %s"
		return nil, problem.Errorf(problem.Unavailable, format, a.tool.Name, faults[0].Path)
	}
	if ctx.Value(maskingKey{}) != nil {
		return maskShared(ctx, values), nil
	}
	return values, nil
}

func maskShared(ctx context.Context, values *tree.Node) *tree.Node {
	return values.Map(func(name string, value *tree.Node) *tree.Node {
		if ctx.Value(boundKey{argument: name}) == nil {
			return tree.NewString(mask)
		}
		return value
	})
}

// boundValue returns one bound argument as JSON, or nil if the program gives no usable value.
func (a *Admitter) boundValue(ctx context.Context, name string) *tree.Node {
	given := ctx.Value(boundKey{argument: name})
	if given == nil {
		given = a.config.Bound[name]
	}
	value, err := tree.From(given)
	if err != nil || value.Is(tree.Null) {
		return nil
	}
	return value
}

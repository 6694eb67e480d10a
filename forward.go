package toolc

import (
	"context"
	"slices"
	"sync"

	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/shape"
)

// A forwarder is the executor of call_tool. It passes {name, arguments, select} on to another set.
type forwarder struct{ target *Set }

// forwardTo makes a new runner pass its calls on to a set.
func (r *runner) forwardTo(target *Set) {
	// The arguments are read by the tool that they are for, after its guards have let the call in.
	config := r.settings.Admit
	config.Payload = "arguments"
	r.forwards = true
	r.stages = sync.OnceValues(func() (stages, error) {
		admitter, err := admit.New(r.model(), &config)
		return stages{admitter: admitter, executor: forwarder{target: target}}, err
	})
}

func (f forwarder) Prepare(_ context.Context, args admit.Arguments) (execute.Run, error) {
	name := args.Object.Get("name").Str()
	paths := args.Object.Get("select").Strings()
	arguments := args.Payload
	if arguments == nil {
		// They were left out, which this spells as null.
		arguments = args.Object.Get("arguments").JSON()
	}
	return func(ctx context.Context, call execute.Call) (execute.Outcome, error) {
		// Only this package runs a forwarder, and the inner call takes over the layers and options of the outer.
		outer := call.(*invocation)
		inner := &invocation{member: f.target.find(name).within(outer.layers), options: outer.options}
		result, err := inner.call(ctx, arguments)
		if err != nil {
			return execute.Outcome{}, err
		}
		outcome := result.outcome()
		if len(paths) > 0 {
			var warning string
			outcome.Value, warning = shape.SelectForCaller(outcome.Value, paths)
			if warning != "" {
				outcome.Warnings = append(slices.Clip(outcome.Warnings), warning)
			}
		}
		return outcome, nil
	}, nil
}

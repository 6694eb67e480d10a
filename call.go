package toolc

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/effect"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/runtime/shape"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/suggest"
)

// Call validates the arguments, a JSON object, and runs the tool. Empty
// arguments stand for {}. Every error is an [*Error].
func (s *Set) Call(ctx context.Context, name string, arguments []byte, options ...CallOption) (*Result, error) {
	c := &invocation{member: s.find(name)}
	for _, option := range options {
		option(&c.options)
	}
	return c.call(ctx, arguments)
}

// An invocation is one call on the one path that every call takes:
//
//	find → authorise → validate → middleware → execute → shape
type invocation struct {
	member
	options settings.Call
	effect  effect.Record
	// ran is set once the call has reached its executor.
	ran atomic.Bool
}

// call takes an invocation through the stages after find.
func (c *invocation) call(ctx context.Context, arguments []byte) (*Result, error) {
	release, denied := c.authorise(ctx)
	defer release()
	if denied != nil {
		return c.deny(ctx, arguments, denied)
	}
	admitted := c.validate(ctx, arguments, false)
	return c.throughMiddleware(ctx, arguments, admitted)
}

// find returns the member of a name. For a name that the set does not have, it
// is one that refuses every call, so that middleware sees such calls too.
func (s *Set) find(name string) member {
	if m, found := s.byName[name]; found {
		return m
	}
	unknown := &runner{
		tool:     newTool(model.EntryOf(model.Placeholder(name, &model.Catalog{}))),
		settings: &settings.Catalog{},
		stages:   func() (stages, error) { return stages{}, s.notFound(name) },
		unknown:  true,
	}
	return member{runner: unknown, layers: s.layers}
}

func (s *Set) notFound(name string) error {
	perhaps := suggest.Perhaps(name, slices.Collect(maps.Keys(s.byName)))
	return problem.Errorf(problem.NotFound, "there is no tool called %q%s", phrase.Clip(name, 100), perhaps)
}

// A denial is a guard's refusal.
type denial struct {
	err error
	// outside holds the layers around that guard, which are all that may see the call.
	outside []*layer
}

// authorise asks each guard, outermost first. Call release when the call has ended, also after a denial.
func (c *invocation) authorise(ctx context.Context) (release func(), denied *denial) {
	release = func() {}
	// A name that is no tool has nothing to guard, and a forwarded call is guarded as the tool that it names.
	if c.unknown || c.forwards {
		return release, nil
	}
	for i, l := range c.layers {
		if l.guard == nil {
			continue
		}
		done, err := c.ask(ctx, l)
		if err != nil {
			return release, &denial{err: err, outside: c.layers[:i]}
		}
		if done != nil {
			release = inTurn(done, release)
		}
	}
	return release, nil
}

func (c *invocation) ask(ctx context.Context, l *layer) (done func(), err error) {
	defer c.recoverPanic("a guard", &err)
	return l.guard(ctx, c.tool)
}

func inTurn(first, second func()) func() {
	return func() {
		defer second()
		first()
	}
}

// deny shows a denied call to the middleware outside the guard, which cannot overrule it.
func (c *invocation) deny(ctx context.Context, arguments []byte, denied *denial) (*Result, error) {
	refusal := c.failure(denied.err)
	call := Call{Tool: c.tool, Arguments: arguments, Refusal: refusal}
	return c.through(ctx, denied.outside, call, func(context.Context, Call) (*Result, error) { return nil, refusal })
}

// An admission is the verdict of validation: a call that is ready to run, or a refusal.
type admission struct {
	refusal error
	args    *tree.Node
	run     execute.Run
	// timeLeft is what validation has left of the tool's time limit. Middleware is not charged to it.
	timeLeft time.Duration
}

// validate decides whether a call may run, and with what. again is set for
// arguments that were admitted once, and have since been changed by middleware.
func (c *invocation) validate(ctx context.Context, arguments []byte, again bool) admission {
	stages, err := c.stages()
	if err != nil {
		return admission{refusal: c.failure(err)}
	}
	deadline := time.Now().Add(c.model().Timeout())
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()

	admit := stages.admitter.Admit
	if again {
		admit = stages.admitter.Readmit
	}
	args, err := admit(ctx, arguments)
	if err != nil {
		return admission{refusal: c.failure(err)}
	}
	run, err := stages.executor.Prepare(ctx, args)
	if err != nil {
		return admission{refusal: c.failure(err)}
	}
	return admission{args: args.Object, run: run, timeLeft: time.Until(deadline)}
}

// throughMiddleware passes a call to its middleware, whose last step executes it.
func (c *invocation) throughMiddleware(ctx context.Context, given []byte, admitted admission) (*Result, error) {
	// Middleware sees a forwarded call once, as a call of the tool that it names.
	if len(c.layers) == 0 || c.forwards && admitted.refusal == nil {
		return c.execute(ctx, admitted)
	}
	shown := given
	if admitted.refusal == nil {
		shown = admitted.args.JSON()
	}
	// Middleware gets a copy, so that a change which it makes in place is noticed too.
	call := Call{Tool: c.tool, Arguments: bytes.Clone(shown), Refusal: admitted.refusal}
	result, err := c.through(ctx, c.layers, call, func(ctx context.Context, call Call) (*Result, error) {
		if bytes.Equal(call.Arguments, shown) {
			return c.execute(ctx, admitted)
		}
		return c.execute(ctx, c.validate(ctx, call.Arguments, admitted.refusal == nil))
	})
	if err != nil {
		return nil, err
	}
	return result.limitedTo(c.settings.MaxTextBytes), nil
}

// through calls the first middleware among the layers, with the rest and then last as its next.
func (c *invocation) through(ctx context.Context, layers []*layer, call Call, last Next) (result *Result, err error) {
	if len(layers) == 0 {
		return last(ctx, call)
	}
	if layers[0].middleware == nil {
		return c.through(ctx, layers[1:], call, last)
	}
	defer c.recoverPanic("a middleware", &err)
	result, err = layers[0].middleware(ctx, call, func(ctx context.Context, call Call) (*Result, error) {
		return c.through(ctx, layers[1:], call, last)
	})
	if err == nil && (result == nil || len(result.Value) == 0) {
		err = problem.Errorf(problem.RunFailed, "a middleware returned neither a value nor an error")
	}
	if err != nil {
		return nil, c.failure(err)
	}
	if !c.ran.Load() {
		// The middleware has answered for the tool, perhaps by making the change in some other way.
		c.Report(execute.Affected{Level: effect.Possible})
	}
	return result, nil
}

// execute runs an admitted call within its time, and shapes the result.
func (c *invocation) execute(ctx context.Context, admitted admission) (*Result, error) {
	if admitted.refusal != nil {
		return nil, c.failure(admitted.refusal)
	}
	// A forwarded call has the time limit of the tool that it names.
	if !c.forwards {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, admitted.timeLeft)
		defer cancel()
		if ctx.Err() != nil {
			return nil, c.failure(problem.Interrupted(ctx, c.model()))
		}
	}
	outcome, err := c.run(ctx, admitted.run)
	if err != nil {
		return nil, c.failure(err)
	}
	return c.shape(outcome), nil
}

// run calls the executor. While a tool with side effects runs, its effect counts as possible.
func (c *invocation) run(ctx context.Context, run execute.Run) (outcome execute.Outcome, err error) {
	c.ran.Store(true)
	if !c.model().ReadOnly() {
		c.effect.Begin()
		defer c.effect.End()
	}
	defer func() {
		// Code of the user's own runs in here too, such as an http.RoundTripper.
		if value := recover(); value != nil {
			c.Report(execute.Affected{Level: effect.Possible})
			err = problem.Panicked(c.tool.Name(), value)
		}
	}()
	return run(ctx, c)
}

// Form is part of execute.Call.
func (c *invocation) Form() model.Answer { return c.options.Form }

// Report is part of execute.Call.
func (c *invocation) Report(event execute.Event) {
	if affected, ok := event.(execute.Affected); ok && !c.model().ReadOnly() {
		c.effect.Raise(affected.Level)
	}
	for _, observe := range c.options.Observers {
		observe(event)
	}
}

// shape makes a result of an outcome, with only the parts that the config selects.
func (c *invocation) shape(outcome execute.Outcome) *Result {
	result := &Result{
		Value:      outcome.Value,
		NextPage:   outcome.NextPage,
		RetryAfter: outcome.RetryAfter,
		Cut:        outcome.Cut,
		textLimit:  cmp.Or(outcome.TextLimit, c.settings.MaxTextBytes),
	}
	paths := c.model().Select
	if len(paths) > 0 && !c.options.Typed && !outcome.StandIn {
		result.Value = shape.Select(result.Value, schema.Select(paths))
	}
	return result
}

// failure returns an error as the call's, with the effect that the call has had by now.
func (c *invocation) failure(err error) error {
	failure := asError(err)
	// An error may come from another call that a handler or middleware made, whose effect is then this call's too.
	c.effect.Raise(effect.Level(failure.Effect))
	return failure.withEffect(Effect(c.effect.Level()))
}

// recoverPanic, when deferred, makes the call's error of a panic in the user's code.
func (c *invocation) recoverPanic(who string, err *error) {
	if value := recover(); value != nil {
		*err = c.failure(problem.Panicked(who, value))
	}
}

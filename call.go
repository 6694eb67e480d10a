package toolc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/effect"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/pipe"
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
	// A write that has been made must never look as if it had failed.
	c.options.Strict = c.settings.StrictReads && c.model().ReadOnly()
	for _, option := range options {
		option(&c.options)
	}
	wasCarriedOut := false
	defer func() { c.options.Pipes.Close(wasCarriedOut) }()
	result, err := c.complete(ctx, arguments)
	wasCarriedOut = err == nil && c.succeeded.Load()
	return result, err
}

// An invocation is one call on the one path that every call takes:
//
//	find → authorise → validate → middleware → execute → shape
type invocation struct {
	member
	options settings.Call
	effect  effect.Record
	// succeeded is set once the executor has given an outcome.
	succeeded atomic.Bool
	// forbidden is a server's refusal of the caller, or nil. No middleware may answer in its place, as a cache would.
	forbidden error

	// reporting guards ended, and lets the observers hear one event at a time.
	reporting sync.Mutex
	ended     bool
}

// complete makes the call, and gives its result to the caller's pipes and to a typed call's Output.
func (c *invocation) complete(ctx context.Context, arguments []byte) (*Result, error) {
	result, err := c.call(ctx, arguments)
	if err == nil && c.options.Pipes.AwaitsAnswer() {
		result, err = c.pour(result)
	}
	if err != nil {
		return nil, err
	}
	if c.options.Read == nil {
		return result, nil
	}
	if err := c.options.Read(result.Value); err != nil {
		return nil, c.failure(err)
	}
	return result, nil
}

// call takes an invocation through the stages after find.
func (c *invocation) call(ctx context.Context, arguments []byte) (result *Result, err error) {
	defer func() {
		// The user's code runs in more places than the stages know of, such as the MarshalJSON of a bound value.
		if value := recover(); value != nil {
			result = nil
			err = c.failure(problem.Panicked("the call to "+c.tool.Name(), value))
		}
	}()
	defer c.end()
	if c.options.Job.Attempt != nil {
		return c.resume(ctx, arguments)
	}
	c.options.Job.Given = arguments

	release, denied := c.authorise(ctx)
	defer release()
	if denied != nil {
		return c.deny(ctx, arguments, denied)
	}
	return c.proceed(ctx, arguments)
}

// proceed takes a call that its guards have let in through the stages from validate on.
func (c *invocation) proceed(ctx context.Context, arguments []byte) (*Result, error) {
	// The first call compiles the tool's schemas, which is not charged to its time.
	if _, err := c.stages(); err != nil {
		return c.throughMiddleware(ctx, arguments, admission{refusal: c.failure(err)}, 0)
	}
	deadline := time.Now().Add(c.timeLimit())
	limited, cancel := c.until(ctx, deadline)
	defer cancel()

	admitted := c.validate(limited, arguments, false)
	switch {
	case c.forwards && admitted.refusal == nil:
		// The call gets its middleware and its time limit as a call of the tool that it names.
		return c.execute(ctx, admitted)
	case len(c.layers) == 0:
		return c.execute(limited, admitted)
	}
	return c.throughMiddleware(ctx, arguments, admitted, time.Until(deadline))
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

func (c *invocation) timeLimit() time.Duration {
	if c.options.Timeout > 0 {
		return c.options.Timeout
	}
	return c.model().Timeout()
}

// until returns a context that ends at the deadline, and knows the limit that it is for.
func (c *invocation) until(ctx context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	if c.isLimitedBySilence() {
		return pipe.Watch(ctx, c.timeLimit())
	}
	if c.options.Timeout > 0 {
		return context.WithDeadlineCause(ctx, deadline, problem.CallLimit(c.options.Timeout))
	}
	return context.WithDeadline(ctx, deadline)
}

// An admission is the verdict of validation: a call that is ready to run, or a refusal.
type admission struct {
	refusal error
	args    *tree.Node
	run     execute.Run
}

// validate decides whether a call may run, and with what. again is set for
// arguments that were admitted once, and have since been changed by middleware.
func (c *invocation) validate(ctx context.Context, arguments []byte, again bool) admission {
	stages, err := c.stages()
	if err != nil {
		return admission{refusal: c.failure(err)}
	}
	admitter := c.admitterFor(stages.admitter)
	check := admitter.Admit
	if again {
		check = admitter.Readmit
	}
	args, err := check(ctx, arguments)
	if err == nil {
		err = c.attachJob(&args)
	}
	if err != nil {
		return admission{refusal: c.failure(err)}
	}
	run, err := execute.Prepare(ctx, stages.executor, args, c.pipes())
	if err != nil {
		return admission{refusal: c.failure(err)}
	}
	return admission{args: args.Object, run: run}
}

// throughMiddleware passes a call to its middleware, whose last step executes it.
// timeLeft is what validation has left of the tool's limit, to which middleware is not charged.
func (c *invocation) throughMiddleware(
	ctx context.Context, given []byte, admitted admission, timeLeft time.Duration,
) (*Result, error) {
	shown := given
	if admitted.refusal == nil {
		shown = admitted.args.JSON()
	}
	// Middleware gets a copy, so that a change which it makes in place is noticed too.
	call := c.showPipes(Call{Tool: c.tool, Arguments: bytes.Clone(shown), Refusal: admitted.refusal})
	return c.through(ctx, c.layers, call, func(ctx context.Context, call Call) (*Result, error) {
		ctx, cancel := c.until(ctx, time.Now().Add(timeLeft))
		defer cancel()
		c.routeEvents(call)
		if bytes.Equal(call.Arguments, shown) {
			return c.execute(ctx, admitted)
		}
		wasValid := admitted.refusal == nil
		changed := c.validate(ctx, call.Arguments, wasValid)
		if !wasValid && changed.refusal == nil {
			changed.refusal = admit.CheckRepair(ctx, changed.args.JSON())
		}
		return c.execute(ctx, changed)
	})
}

// through calls the first middleware among the layers, with the rest and then last as its next.
func (c *invocation) through(ctx context.Context, layers []*layer, call Call, last Next) (*Result, error) {
	if len(layers) == 0 {
		return last(ctx, call)
	}
	if layers[0].middleware == nil {
		return c.through(ctx, layers[1:], call, last)
	}
	var running atomic.Int32
	result, err := layers[0].wrap(ctx, call, func(ctx context.Context, call Call) (*Result, error) {
		running.Add(1)
		defer running.Add(-1)
		return c.through(ctx, layers[1:], call, last)
	})
	if c.forbidden != nil {
		return nil, c.forbidden
	}

	// A next that was left running in a goroutine may yet make the change, and
	// a middleware that answers in the tool's place may have made it in some other way.
	leftRunning := running.Load() > 0
	answeredForTool := err == nil && !c.succeeded.Load()
	if leftRunning || answeredForTool {
		c.affect(effect.Possible)
	}
	if err != nil {
		return nil, c.failure(err)
	}
	return result.limitedTo(c.settings.MaxTextBytes), nil
}

// execute runs an admitted call, and shapes the result.
func (c *invocation) execute(ctx context.Context, admitted admission) (*Result, error) {
	if admitted.refusal != nil {
		return nil, c.failure(admitted.refusal)
	}
	if ctx.Err() != nil {
		return nil, c.failure(problem.Interrupted(ctx, c.model()))
	}
	outcome, err := c.run(ctx, admitted.run)
	if err != nil {
		return nil, c.failure(err)
	}
	c.succeeded.Store(true)
	return c.shape(outcome), nil
}

// run calls the executor, in which code of the user's own may run too, such as an http.RoundTripper.
func (c *invocation) run(ctx context.Context, run execute.Run) (outcome execute.Outcome, err error) {
	defer func() {
		if value := recover(); value != nil {
			c.affect(effect.Possible)
			err = problem.Panicked(c.tool.Name(), value)
		}
	}()
	return run(ctx, c)
}

// Form is part of execute.Call.
func (c *invocation) Form() model.Answer { return c.options.Form }

// Header is part of execute.Call.
func (c *invocation) Header() http.Header { return c.options.Header }

// ValueOnly is part of execute.Call. A typed call reads the value, and drops the result unless middleware sees it.
func (c *invocation) ValueOnly() bool { return c.options.Read != nil && len(c.layers) == 0 }

// Report is part of execute.Call.
func (c *invocation) Report(event execute.Event) {
	if affected, ok := event.(execute.Affected); ok {
		c.affect(affected.Level)
	}
	c.reporting.Lock()
	defer c.reporting.Unlock()
	if c.ended {
		return
	}
	if answered, ok := event.(execute.Answered); ok && c.options.LastAnswer != nil {
		c.options.LastAnswer.Store(answered.Response)
	}
	for _, observe := range c.options.Observers {
		observe(event)
	}
}

// end keeps a run that middleware has left behind from writing to what the
// caller is now free to read, such as the Response of a [Capture].
func (c *invocation) end() {
	c.reporting.Lock()
	defer c.reporting.Unlock()
	c.ended = true
}

// affect records that the call has had at least this effect, unless its tool only reads.
func (c *invocation) affect(level effect.Level) {
	if !c.model().ReadOnly() {
		c.effect.Raise(level)
	}
}

// shape makes a result of an outcome, with only the parts that the config selects.
func (c *invocation) shape(outcome execute.Outcome) *Result {
	result := &Result{
		Value:      outcome.Value,
		NextPage:   outcome.NextPage,
		RetryAfter: outcome.RetryAfter,
		Cut:        outcome.Cut,
		Header:     outcome.Header,
		Warnings:   outcome.Warnings,
		Files:      convertFiles[ResultFile](outcome.Files),
		page:       outcome.Page,
		textLimit:  cmp.Or(outcome.TextLimit, c.settings.MaxTextBytes),
	}
	paths := c.model().Select
	if len(paths) == 0 || c.options.Typed || outcome.StandIn {
		return result
	}
	selected, matched := shape.Select(outcome.Value, schema.Select(paths))
	result.Value = selected
	if !matched {
		result.Warnings = append(result.Warnings, shape.NoMatch(outcome.Value, paths))
	}
	return result
}

// failure returns an error as the call's, with the effect that the call has had by now.
func (c *invocation) failure(err error) error {
	given, ok := errors.AsType[*Error](err)
	if !ok || given == nil {
		return newError(err, Effect(c.effect.Level()))
	}
	// It may come from another call that a handler or middleware made, whose effect is then this call's too.
	c.effect.Raise(given.Effect.level())
	return given.withEffect(Effect(c.effect.Level()))
}

// recoverPanic, when deferred, makes an error of a panic in the user's code.
func recoverPanic(who string, err *error) {
	if value := recover(); value != nil {
		*err = problem.Panicked(who, value)
	}
}

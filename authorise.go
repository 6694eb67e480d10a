package toolc

import (
	"context"
	"errors"

	"github.com/toolc/toolc/internal/runtime/origin"
)

// A denial is a guard's refusal.
type denial struct {
	err error
	// outside holds the layers around that guard, which are all that may see the call.
	outside []*layer
}

// authorise asks each guard, outermost first. Call release when the call has ended, also after a denial.
func (c *invocation) authorise(ctx context.Context) (release func(), denied *denial) {
	release = func() {}
	if c.options.Denied != nil {
		return release, &denial{err: c.options.Denied, outside: outsideGuards(c.layers)}
	}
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

func outsideGuards(layers []*layer) []*layer {
	for i, l := range layers {
		if l.guard != nil {
			return layers[:i]
		}
	}
	return layers
}

func (c *invocation) ask(ctx context.Context, l *layer) (done func(), err error) {
	defer recoverPanic("a guard", &err)
	return l.guard(ctx, c.tool)
}

func inTurn(first, second func()) func() {
	return func() {
		defer second()
		first()
	}
}

// deny shows a denied call to the middleware outside the guard, which cannot make it run.
func (c *invocation) deny(ctx context.Context, arguments []byte, denied *denial) (*Result, error) {
	refusal := c.failure(denied.err)
	if c.options.Denied != nil || errors.As(refusal, new(origin.Denial)) {
		c.forbidden = refusal
	}
	call := Call{Tool: c.tool, Arguments: arguments, Refusal: refusal}
	return c.through(ctx, denied.outside, call, func(context.Context, Call) (*Result, error) { return nil, refusal })
}

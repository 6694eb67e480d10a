package toolc

import (
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/pipe"
)

// pipes returns the ends of the call's pipes, or nil. Those of a forwarded call belong to the tool that it names.
func (c *invocation) pipes() *pipe.Ends {
	if c.forwards {
		return nil
	}
	return c.options.Pipes
}

// isLimitedBySilence reports whether the call may take any time as long as something moves.
func (c *invocation) isLimitedBySilence() bool { return c.pipes().Any() && c.model().IsUpstream() }

// admitterFor returns the admitter with what this call adds to the caller's arguments.
func (c *invocation) admitterFor(admitter *admit.Admitter) *admit.Admitter {
	ends := c.pipes()
	if !ends.Any() && c.options.FileBytes == 0 {
		return admitter
	}
	extra := admit.Extra{FileBytes: c.options.FileBytes}
	if ends.Any() {
		extra.Amend = func(args *tree.Node) (*tree.Node, []validate.Fault) { return ends.Amend(c.model(), args) }
	}
	return admitter.With(extra)
}

// showPipes returns a call with what middleware is to know of its pipes.
func (c *invocation) showPipes(call Call) Call {
	ends := c.pipes()
	call.Piped = ends.Any()
	if ends.Listens() {
		call.Emit = func(event Event) error { return ends.Deliver(pipe.Event(event)) }
	}
	return call
}

// routeEvents makes the call's events pass through what middleware has put in their way.
func (c *invocation) routeEvents(call Call) {
	if ends := c.pipes(); ends.Listens() && call.Emit != nil {
		ends.SetFilter(func(event pipe.Event) error { return call.Emit(Event(event)) })
	}
}

// pour gives a result to a caller who has asked for events or a download, and has had neither.
func (c *invocation) pour(result *Result) (*Result, error) {
	summary, err := execute.Pour(c.options.Pipes, result.Value)
	if err != nil {
		return nil, c.failure(err)
	}
	// Middleware may share a result, so it is not changed.
	poured := *result
	poured.Value = summary
	return &poured, nil
}

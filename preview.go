package toolc

import (
	"context"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// A previewer tells toolc's own packages what the calls of a set would do. It is a handle.Previewer.
type previewer struct{ set *Set }

// Preview takes a call through its guards and validation, and then describes it. It passes no
// middleware, which would count it, record it or ask for its approval as if it were to run.
func (p previewer) Preview(ctx context.Context, name string, arguments []byte) (description []byte, err error) {
	c := &invocation{member: p.set.find(name)}
	defer func() {
		if value := recover(); value != nil {
			err = c.failure(problem.Panicked("the preview of "+c.tool.Name(), value))
		}
	}()
	release, denied := c.authorise(ctx)
	defer release()
	if denied != nil {
		return nil, c.failure(denied.err)
	}
	description, err = c.describe(ctx, arguments)
	if err != nil {
		return nil, c.failure(err)
	}
	return description, nil
}

// Mocks reports whether a tool answers from its examples and runs nothing.
func (p previewer) Mocks(name string) bool { return p.set.find(name).settings.Execute.Mock }

// Unavailable says why no call to a tool can run, or returns "".
func (p previewer) Unavailable(name string) string {
	m := p.set.find(name)
	listing := m.model().Listing
	// A request needs no handler, and to compile the schemas of a thousand tools would only be slow.
	if m.model().IsUpstream() && !listing.NoAPI && listing.Status != model.StatusUnavailable {
		return ""
	}
	stages, err := m.stages()
	if err == nil {
		err = execute.CheckHandler(stages.executor)
	}
	if err != nil {
		return newError(err, EffectNone).Detail
	}
	return ""
}

func (c *invocation) describe(ctx context.Context, arguments []byte) ([]byte, error) {
	stages, err := c.stages()
	if err != nil {
		return nil, err
	}
	ctx, cancel := c.until(ctx, time.Now().Add(c.timeLimit()))
	defer cancel()
	args, err := stages.admitter.Admit(admit.MaskingShared(ctx), arguments)
	if err != nil {
		return nil, err
	}
	return c.previewBy(ctx, stages.executor, args)
}

// describeFinal is the tool's handle.Describer. Where no request can be made, as
// for a mock without a server, it describes the arguments.
func (r *runner) describeFinal(ctx context.Context, arguments []byte) ([]byte, error) {
	stages, err := r.stages()
	if err != nil {
		return nil, err
	}
	args, err := stages.admitter.Readmit(admit.MaskingShared(ctx), arguments)
	if err != nil {
		return nil, err
	}
	c := &invocation{member: member{runner: r}}
	if description, err := c.previewBy(ctx, stages.executor, args); err == nil {
		return description, nil
	}
	return c.previewBy(ctx, nil, args)
}

// previewBy describes what an executor would do. With none, that is to take the arguments.
func (c *invocation) previewBy(ctx context.Context, executor execute.Executor, args admit.Arguments) ([]byte, error) {
	run, err := execute.PreviewOf(c.model(), executor).Prepare(ctx, args)
	if err != nil {
		return nil, err
	}
	outcome, err := run(ctx, c)
	return outcome.Value, err
}

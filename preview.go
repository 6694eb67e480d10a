package toolc

import (
	"context"
	"time"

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
	run, err := execute.PreviewOf(c.model(), stages.executor).Prepare(ctx, args)
	if err != nil {
		return nil, err
	}
	outcome, err := run(ctx, c)
	return outcome.Value, err
}

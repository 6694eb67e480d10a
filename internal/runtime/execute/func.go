package execute

import (
	"context"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/admit"
)

// Func is the executor of one of toolc's own tools. Unlike a [Handler], it is
// trusted to end when its context does, and to report its effect.
type Func func(ctx context.Context, args *tree.Node, call Call) (Outcome, error)

// Prepare is part of Executor.
func (f Func) Prepare(_ context.Context, args admit.Arguments) (Run, error) {
	return func(ctx context.Context, call Call) (Outcome, error) { return f(ctx, args.Object, call) }, nil
}

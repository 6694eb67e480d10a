package execute

import (
	"context"
	"errors"
	"runtime"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/codec"
	"github.com/toolc/toolc/internal/runtime/effect"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// Handler runs a tool that is written in Go on valid arguments, and gives its result as JSON.
type Handler func(ctx context.Context, args *tree.Node) ([]byte, error)

// handler runs a tool by calling its Handler.
type handler struct {
	tool   *model.Tool
	config *Config
	// handle is nil if the program has no handler for the tool.
	handle Handler
	// output is nil unless results are to be checked.
	output *validate.Validator
}

func newHandler(tool *model.Tool, config *Config) (*handler, error) {
	e := &handler{tool: tool, config: config, handle: config.Handlers[tool.Name]}
	if !config.CheckResults || tool.Output == nil {
		return e, nil
	}
	var err error
	e.output, err = validate.Compile(tool.Catalog.Defs, tool.Output, config.MatchTimeout)
	if err != nil {
		return nil, problem.BrokenSchema(tool, err)
	}
	return e, nil
}

// CheckHandler returns an error if an executor is for a tool whose handler the program lacks.
func CheckHandler(executor Executor) error {
	e, isHandler := executor.(*handler)
	if !isHandler || e.handle != nil {
		return nil
	}
	const format = "%s has no handler in this program; generate its package and pass one to New, or use a mock"
	return problem.Errorf(problem.Unavailable, format, e.tool.Name)
}

func (e *handler) Prepare(_ context.Context, args admit.Arguments) (Run, error) {
	if err := CheckHandler(e); err != nil {
		return nil, err
	}
	return func(ctx context.Context, call Call) (Outcome, error) {
		ended := e.await(e.config.handlerContext(ctx, e.tool), args.Object)
		call.Report(Affected{Level: ended.level})
		if ended.err != nil {
			return Outcome{}, ended.err
		}
		return Outcome{Value: ended.value}, e.checkResult(ended.value)
	}, nil
}

type argumentsKey struct{}

// ArgumentsOf returns the arguments of the call whose handler has this context, or nil.
func ArgumentsOf(ctx context.Context) *tree.Node {
	args, _ := ctx.Value(argumentsKey{}).(*tree.Node)
	return args
}

// ending is how a handler ended, and what it may have done by then.
type ending struct {
	value []byte
	err   error
	level effect.Level
}

// await runs the handler in a goroutine of its own, so that the call ends on time even if the handler does not.
func (e *handler) await(ctx context.Context, args *tree.Node) ending {
	ctx = context.WithValue(ctx, argumentsKey{}, args)
	done := make(chan ending, 1)
	go func() {
		growStack()
		returned := false
		// This also covers runtime.Goexit, after which there is nothing to recover.
		defer func() {
			if !returned {
				done <- ending{err: problem.Panicked(e.tool.Name, recover()), level: effect.Possible}
			}
		}()
		value, err := e.handle(ctx, args)
		done <- e.judge(ctx, value, err)
		returned = true
	}()
	select {
	case ended := <-done:
		return ended
	case <-ctx.Done():
		return ending{err: problem.Interrupted(ctx, e.tool), level: effect.Possible}
	}
}

// growStack makes a new goroutine's stack large enough for a small handler while it is still
// nearly empty. To move it later, from deep inside the decoding, would take a fifth of such a call's time.
//
//go:noinline
func growStack() {
	var room [2 << 10]byte
	runtime.KeepAlive(&room)
}

// judge works out what a handler has done. One that fails may have written
// first, whatever its error looks like: that may be the refusal of another tool that it called.
func (e *handler) judge(ctx context.Context, value []byte, err error) ending {
	if err == nil {
		return ending{value: value, level: effect.Done}
	}
	level := effect.Possible
	// A statement counts only as the handler returns it. Wrapped, it was about some step inside.
	if stated, ok := err.(*effect.StatedError); ok { //nolint:errorlint // See above.
		err, level = stated.Err, stated.Level
	}
	if unfit, ok := errors.AsType[codec.UnfitArguments](err); ok {
		return ending{err: problem.Invalid(e.tool, unfit), level: effect.None}
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		err = problem.Interrupted(ctx, e.tool)
	}
	return ending{err: err, level: level}
}

func (e *handler) checkResult(value []byte) error {
	if e.output == nil {
		return nil
	}
	parsed, err := tree.ParseBytes(value)
	if err != nil {
		return err
	}
	faults := e.output.Check(parsed)
	if faults == nil {
		return nil
	}
	const format = "the result of %s does not fit its output schema; errors points into the result"
	return problem.Errorf(problem.RunFailed, format, e.tool.Name).WithFaults(faults)
}

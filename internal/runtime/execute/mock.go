package execute

import (
	"bytes"
	"context"
	"errors"
	"sync"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/mock"
	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/runtime/upstream"
)

// mocked answers from a tool's examples and schemas, and runs nothing.
type mocked struct {
	tool *model.Tool
	// requests is what would run a tool of an API, or nil. A mock refuses what it would refuse.
	requests *requests
	answer   func() []byte
}

func newMock(tool *model.Tool, requests *requests) *mocked {
	answer := sync.OnceValue(func() []byte { return mock.Answer(tool).JSON() })
	return &mocked{tool: tool, requests: requests, answer: answer}
}

func (e *mocked) Prepare(ctx context.Context, args admit.Arguments) (Run, error) {
	if e.requests != nil {
		if _, err := e.requests.build(ctx, args.Object); err != nil {
			return nil, err
		}
	}
	return e.answering(args.Object), nil
}

func (e *mocked) preparePiped(ctx context.Context, args admit.Arguments, ends *pipe.Ends) (Run, error) {
	if e.requests != nil {
		if _, err := e.requests.buildPiped(ctx, args.Object, ends); err != nil {
			return nil, err
		}
	}
	if !ends.OnlyEvents || e.tool.Plan().Stream == nil {
		return e.answering(args.Object), nil
	}
	return func(context.Context, Call) (Outcome, error) {
		err := ends.Emit(pipe.Event{Value: mock.Event(e.tool).JSON()})
		if err != nil && !errors.Is(err, pipe.ErrLeft) {
			return Outcome{}, err
		}
		ends.MarkServed()
		return Outcome{Value: streamSummary(1).JSON(), StandIn: true}, nil
	}, nil
}

func (e *mocked) answering(args *tree.Node) Run {
	return func(_ context.Context, call Call) (Outcome, error) {
		value := e.valueFor(args)
		if e.requests != nil && e.tool.Answer == model.AnswerJSON {
			call.Report(Answered{Response: upstream.JSONResponse(value)})
		}
		return Outcome{Value: value}, nil
	}
}

// valueFor returns the result of the example that has these arguments, or else the tool's one mock answer.
func (e *mocked) valueFor(args *tree.Node) []byte {
	given := e.tool.WithoutSupplied(args)
	for _, example := range e.tool.Examples {
		if example.Output != "" && tree.Equal(example.Input, given) {
			return []byte(example.Output)
		}
	}
	// The caller may change what it gets.
	return bytes.Clone(e.answer())
}

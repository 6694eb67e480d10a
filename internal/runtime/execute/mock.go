package execute

import (
	"bytes"
	"context"
	"sync"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/mock"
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
	return func(_ context.Context, call Call) (Outcome, error) {
		value := e.valueFor(args.Object)
		if e.requests != nil && e.tool.Answer == model.AnswerJSON {
			call.Report(Answered{Response: upstream.JSONResponse(value)})
		}
		return Outcome{Value: value}, nil
	}, nil
}

// valueFor returns the result of the example that has these arguments, or else the tool's one mock answer.
func (e *mocked) valueFor(args *tree.Node) []byte {
	for _, example := range e.tool.Examples {
		if example.Output != "" && tree.Equal(example.Input, args) {
			return []byte(example.Output)
		}
	}
	// The caller may change what it gets.
	return bytes.Clone(e.answer())
}

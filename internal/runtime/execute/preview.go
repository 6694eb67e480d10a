package execute

import (
	"context"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/wire"
)

// PreviewOf returns the executor that describes the calls which another would run.
func PreviewOf(tool *model.Tool, executor Executor) Executor {
	switch e := executor.(type) {
	case requestPreview:
		return e
	case *requests:
		return requestPreview{requests: e}
	case *mocked:
		if e.requests != nil {
			return requestPreview{requests: e.requests}
		}
	}
	return argumentsPreview{tool: tool}
}

// requestPreview describes the request that a tool of an API would send.
type requestPreview struct{ requests *requests }

func (e requestPreview) Prepare(ctx context.Context, args admit.Arguments) (Run, error) {
	request, err := e.requests.build(ctx, args.Object)
	if err != nil {
		return nil, err
	}
	return e.describing(request), nil
}

func (e requestPreview) preparePiped(ctx context.Context, args admit.Arguments, ends *pipe.Ends) (Run, error) {
	request, err := e.requests.buildPiped(ctx, args.Object, ends)
	if err != nil {
		return nil, err
	}
	return e.describing(request), nil
}

func (e requestPreview) describing(request *wire.Request) Run {
	return func(ctx context.Context, call Call) (Outcome, error) {
		client, err := e.requests.client.WithHeader(call.Header())
		if err != nil {
			return Outcome{}, problem.Errorf(problem.Unavailable, "%v", err)
		}
		preview, err := client.Preview(ctx, e.requests.tool, request)
		if err != nil {
			return Outcome{}, problem.Errorf(problem.Unavailable, "%v", err)
		}
		return Outcome{Value: preview.JSON(), StandIn: true}, nil
	}
}

// argumentsPreview describes the arguments that a tool's handler would get.
type argumentsPreview struct{ tool *model.Tool }

func (e argumentsPreview) Prepare(_ context.Context, args admit.Arguments) (Run, error) {
	return func(context.Context, Call) (Outcome, error) {
		preview := tree.NewObject().AddText("tool", e.tool.Name).Add("arguments", args.Object)
		return Outcome{Value: preview.JSON(), StandIn: true}, nil
	}, nil
}

package execute

import (
	"context"
	"errors"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/paging"
	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/upstream"
	"github.com/toolc/toolc/internal/runtime/wire"
)

// requests runs a tool by sending a request to its API.
type requests struct {
	tool    *model.Tool
	client  *upstream.Client
	encoder *wire.Encoder
	// bodyRules holds the constraints on the body that the arguments' schema cannot state, or is nil.
	bodyRules *validate.Validator
}

func newRequests(tool *model.Tool, client *upstream.Client, matchTimeout time.Duration) (*requests, error) {
	e := &requests{tool: tool, client: client, encoder: wire.NewEncoder(tool.HTTP)}
	if tool.BodyRules() == nil {
		return e, nil
	}
	var err error
	defs, rules := tool.Catalog.ForArguments(tool.BodyRules())
	e.bodyRules, err = validate.Compile(defs, rules, matchTimeout)
	if err != nil {
		return nil, problem.BrokenSchema(tool, err)
	}
	return e, nil
}

func (e *requests) Prepare(ctx context.Context, args admit.Arguments) (Run, error) {
	request, err := e.build(ctx, args.Object)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, call Call) (Outcome, error) {
		response, err := e.exchange(ctx, call, e.client, paging.Redirect(e.tool, request, call.NextURL()))
		if err != nil {
			return Outcome{}, err
		}
		if err := e.conclude(ctx, call, response, args.Object); err != nil {
			return Outcome{}, err
		}
		return e.outcome(response, call, args.Object), nil
	}, nil
}

// build encodes the arguments, and refuses those that fit the schema but cannot be sent.
func (e *requests) build(ctx context.Context, args *tree.Node, uploads ...*pipe.Upload) (*wire.Request, error) {
	request, faults := e.encoder.Build(args, uploads...)
	faults = append(faults, paging.Carry(e.tool, args, request)...)
	if e.bodyRules != nil && request.Body != nil {
		// The rules are those of the body's usual form, and there is no value for another.
		if body := wire.BodyValue(e.tool.HTTP, args); body != nil {
			return request, admit.Check(ctx, e.tool, e.bodyRules, body, faults...)
		}
	}
	if faults != nil {
		return nil, problem.Invalid(e.tool, validate.Sort(faults))
	}
	return request, nil
}

// exchange returns the answer to a request, whatever its status.
func (e *requests) exchange(
	ctx context.Context, call Call, client *upstream.Client, request *wire.Request,
) (*upstream.Response, error) {
	client, err := client.WithHeader(call.Header())
	if err != nil {
		return nil, e.unanswered(ctx, err)
	}
	response, level, err := client.Send(ctx, e.tool, request)
	call.Report(Affected{Level: level})
	if err != nil {
		return nil, e.unanswered(ctx, err)
	}
	return response, nil
}

// conclude reports an answer, and returns an error unless it is a success that could be read.
func (e *requests) conclude(ctx context.Context, call Call, response *upstream.Response, args *tree.Node) error {
	if response.Succeeded() && response.Unread != nil && e.isStream(response, args) {
		e.keepWholeEvents(ctx, response)
	}
	call.Report(Answered{Response: response})
	if response.Succeeded() && response.Unread == nil {
		return nil
	}

	var failure *problem.Error
	if response.Succeeded() {
		failure = e.unread(ctx, response)
	} else {
		const format = "the API answered %d: %s"
		failure = problem.Errorf(problem.UpstreamFailed, format, response.Status, response.Explanation())
		failure.Cause = response.Unread
	}
	failure.UpstreamStatus = response.Status
	failure.RetryAfter = response.RetryAfter()
	failure.Body.Text, failure.Body.IsCut = response.KeptBody()
	return failure
}

// unanswered words the failure of a request that got no answer.
func (e *requests) unanswered(ctx context.Context, cause error) error {
	if setup, ok := errors.AsType[upstream.SetupError](cause); ok {
		return problem.Errorf(problem.Unavailable, "%v", setup)
	}
	if ctx.Err() != nil {
		return problem.Interrupted(ctx, e.tool)
	}
	failure := problem.Errorf(problem.UpstreamFailed, "the request to the API failed: %v", cause)
	failure.Cause = cause
	return failure
}

// unread words the failure to read the answer to a request that succeeded.
func (e *requests) unread(ctx context.Context, response *upstream.Response) *problem.Error {
	if ctx.Err() != nil {
		return problem.Interrupted(ctx, e.tool)
	}
	const format = "the API answered %d, but its answer could not be read: %v"
	failure := problem.Errorf(problem.UpstreamFailed, format, response.Status, response.Unread)
	failure.Cause = response.Unread
	// To ask for less is to call again, which is no advice for a write.
	if errors.As(response.Unread, new(upstream.TooLargeError)) && e.tool.ReadOnly() {
		failure.Detail += "; ask for less, or raise the limit"
	}
	return failure
}

func (e *requests) outcome(response *upstream.Response, call Call, args *tree.Node) Outcome {
	outcome := Outcome{Value: response.ValueAs(call.Form(), e.tool.Answer)}
	if call.ValueOnly() {
		return outcome
	}
	outcome.RetryAfter = response.RetryAfter()
	outcome.StandIn = response.IsEmpty()
	if response.Ended != nil {
		outcome.Warnings = []string{response.Ended.Note}
	}
	if e.mayBePage(response, args) {
		outcome.Page = paging.Read(paging.Exchange{
			Tool: e.tool, Args: args, Response: response, Value: outcome.Value, Followed: call.NextURL() != nil,
		})
		outcome.NextPage = outcome.Page.Next()
		outcome.Warnings = append(outcome.Warnings, outcome.Page.Warnings()...)
	}
	// The value that stands for an empty answer has its headers already.
	if !outcome.StandIn {
		outcome.Header = response.ShownHeaders()
	}
	if outcome.NextPage != nil {
		delete(outcome.Header, "Link")
	}
	return outcome
}

// mayBePage reports whether an answer can be one page of a list. A stream is one only if it is whole and has a link.
func (e *requests) mayBePage(response *upstream.Response, args *tree.Node) bool {
	if !e.isStream(response, args) {
		return true
	}
	link, _ := response.NextLink()
	return link != "" && response.Ended == nil
}

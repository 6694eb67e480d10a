package toolc

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/codec"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/mock"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/runtime/upstream"
)

// runtime is what the tools of one loaded catalog share.
type runtime struct {
	settings.Set
	catalog    *model.Catalog
	client     *upstream.Client
	middleware []Middleware
}

func newRuntime(catalog *model.Catalog, options []Option) (*runtime, error) {
	r := &runtime{catalog: catalog, Set: settings.Set{
		MaxArgumentBytes: settings.DefaultMaxArgumentBytes, MaxDepth: settings.DefaultMaxDepth, MaxTextBytes: settings.DefaultMaxTextBytes,
		Upstream: upstream.Config{Retries: upstream.DefaultRetries},
	}}
	for _, option := range options {
		option(&r.Set)
	}
	for _, m := range r.Middleware {
		r.middleware = append(r.middleware, m.(Middleware))
	}
	var err error
	r.client, err = upstream.New(catalog, r.Upstream)
	return r, err
}

// runner is one tool, ready to be called. What is costly about it is made on first use.
type runner struct {
	*runtime
	entry  *model.Entry
	public *Tool
	checks func() (*checks, error)
	mock   func() []byte
	// forward is the set that call_tool calls into.
	forward *Set
}

// checks holds a tool's compiled schemas; those it has no need of are nil.
type checks struct {
	input, bound, body, output *validate.Validator
}

func (r *runtime) runnerFor(entry *model.Entry) *runner {
	if r.Timeout > 0 {
		// The tool itself takes the limit, so that its descriptor promises what is enforced.
		stored := entry
		entry = model.NewEntry(stored.Name(), func() (*model.Tool, error) {
			t, err := stored.Decode()
			t.Listing.Limits.TimeoutMs = int(max(1, r.Timeout.Milliseconds()))
			return t, err
		})
	}
	out := &runner{runtime: r, entry: entry, public: &Tool{handle.New(entry)}}
	out.checks = sync.OnceValues(out.compile)
	if r.Mock {
		out.mock = sync.OnceValue(func() []byte { return mock.Answer(entry.Tool()).JSON() })
	}
	return out
}

func (r *runner) tool() *Tool { return r.public }

func (r *runner) compile() (*checks, error) {
	t, err := r.entry.Decode()
	compile := func(s *tree.Node) *validate.Validator {
		if s == nil || err != nil {
			return nil
		}
		var v *validate.Validator
		if v, err = validate.Compile(t.Catalog.Defs, s, r.MatchTimeout); err != nil {
			err = fmt.Errorf("a schema of %s does not compile (%w); run toolc generate again", t.Name, err)
		}
		return v
	}
	c := &checks{input: compile(t.Input), bound: compile(t.Bound)}
	if t.HTTP != nil && t.HTTP.Body != nil {
		c.body = compile(t.HTTP.Body.Rules)
	}
	if t.HTTP == nil && r.CheckResults {
		c.output = compile(t.Output)
	}
	return c, err
}

// run runs an admitted call and shapes its result.
func (r *runner) run(ctx context.Context, ready admission, how *settings.Call) (*Result, error) {
	if ready.refusal != nil {
		return nil, ready.refusal
	}
	t := r.entry.Tool()
	if ctx.Err() != nil {
		return nil, interrupted(ctx, t)
	}
	ctx, cancel := context.WithTimeout(ctx, t.Timeout())
	defer cancel()

	result, selected := &Result{textLimit: r.MaxTextBytes}, len(t.Select) > 0 && !how.Typed
	var err error
	switch {
	case r.DryRun:
		result.Value, err = r.preview(ctx, t, ready)
		selected = false
	case r.Mock:
		result.Value = r.mocked(t, ready.args, how)
	case t.HTTP == nil:
		result.Value, err = r.handle(ctx, t, ready.args)
	default:
		var response *upstream.Response
		if response, err = r.send(ctx, t, ready, how); err == nil {
			result.Value, result.RetryAfter = response.Value(t.Answer), response.RetryAfter()
			if next := response.NextPage(t, ready.args); next != nil {
				result.NextPage = next.JSON()
			}
			selected = selected && !response.IsEmpty()
		}
	}
	if err != nil {
		return nil, asError(err)
	}
	if selected {
		if value, err := tree.ParseBytes(result.Value); err == nil {
			result.Value = schema.Select(t.Select).Apply(value).JSON()
		}
	}
	return result, nil
}

func interrupted(ctx context.Context, t *model.Tool) *Error {
	e := errorf(CodeRunFailed, "the call to %s was cancelled", t.Name)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		e = errorf(CodeTimeout, "%s did not finish in time (its limit is %v)", t.Name, t.Timeout().Round(time.Millisecond))
	}
	if e.cause = ctx.Err(); !t.ReadOnly() {
		e.Detail += "; it may still have had its effect"
	}
	return e
}

func (r *runner) preview(ctx context.Context, t *model.Tool, ready admission) ([]byte, error) {
	if t.HTTP == nil {
		return tree.NewObject().AddText("tool", t.Name).Add("arguments", ready.args).JSON(), nil
	}
	request, err := r.client.Preview(ctx, t, ready.request)
	if err != nil {
		return nil, errorf(CodeUnavailable, "%v", err)
	}
	return request.JSON(), nil
}

func (r *runner) mocked(t *model.Tool, args *tree.Node, how *settings.Call) []byte {
	for _, example := range t.Examples {
		if example.Output != "" && tree.Equal(example.Input, args) {
			return []byte(example.Output)
		}
	}
	value := append([]byte(nil), r.mock()...)
	if how.OnResponse != nil && t.HTTP != nil && t.Answer == "" {
		how.OnResponse(&upstream.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: value})
	}
	return value
}

func (r *runner) send(ctx context.Context, t *model.Tool, ready admission, how *settings.Call) (*upstream.Response, error) {
	response, err := r.client.Send(ctx, t, ready.request)
	if setup, ok := errors.AsType[upstream.SetupError](err); ok {
		return nil, errorf(CodeUnavailable, "%v", setup)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, interrupted(ctx, t)
	case err != nil:
		return nil, &Error{Code: CodeUpstreamFailed, Detail: "the request to the API failed: " + err.Error(), cause: err}
	case how.OnResponse != nil:
		how.OnResponse(response)
	}
	if response.Status/100 != 2 {
		e := errorf(CodeUpstreamFailed, "the API answered %d: %s", response.Status, response.Explanation())
		e.UpstreamStatus, e.RetryAfter = response.Status, response.RetryAfter()
		return nil, e
	}
	return response, nil
}

// handle runs a handler in a goroutine of its own, so that the call ends on time even if the handler does not.
func (r *runner) handle(ctx context.Context, t *model.Tool, args *tree.Node) ([]byte, error) {
	type outcome struct {
		value []byte
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var out outcome
		returned := false
		defer func() {
			if !returned {
				// What the panic says is for the program's log, not for the caller.
				cause := fmt.Errorf("panic: %v\n%s", recover(), debug.Stack())
				out.err = &Error{Code: CodeRunFailed, Detail: t.Name + " panicked", cause: cause}
			}
			done <- out
		}()
		out.value, out.err = r.Handlers[t.Name](ctx, args)
		returned = true
	}()
	var out outcome
	select {
	case out = <-done:
	case <-ctx.Done():
		return nil, interrupted(ctx, t)
	}
	if out.err == nil {
		return out.value, r.checkResult(t, out.value)
	}
	if unfit, ok := errors.AsType[codec.UnfitArguments](out.err); ok {
		return nil, invalid(t.Name, unfit)
	}
	if ctx.Err() != nil && errors.Is(out.err, ctx.Err()) {
		return nil, interrupted(ctx, t)
	}
	return nil, out.err
}

func (r *runner) checkResult(t *model.Tool, value []byte) error {
	checks, _ := r.checks()
	if checks.output == nil {
		return nil
	}
	parsed, err := tree.ParseBytes(value)
	if err != nil {
		return err
	}
	if faults := checks.output.Check(parsed); faults != nil {
		e := errorf(CodeRunFailed, "the result of %s does not fit its output schema; errors points into the result", t.Name)
		e.Faults = validate.Public[Fault](faults[:min(len(faults), mostFaults)])
		return e
	}
	return nil
}

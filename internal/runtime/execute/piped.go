package execute

import (
	"cmp"
	"context"
	"io"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/upstream"
	"github.com/toolc/toolc/internal/runtime/wire"
)

// A piper is an executor that can use a call's pipes.
type piper interface {
	preparePiped(ctx context.Context, args admit.Arguments, ends *pipe.Ends) (Run, error)
}

// Prepare prepares a call whose ends may be nil. An executor that knows nothing
// of pipes gives its result as usual, and [Pour] then passes that on.
func Prepare(ctx context.Context, executor Executor, args admit.Arguments, ends *pipe.Ends) (Run, error) {
	if ends == nil {
		return executor.Prepare(ctx, args)
	}
	if ends.OnlyEvents && ends.Download != nil {
		return nil, problem.Errorf(problem.InvalidInput, "an answer can be streamed or downloaded, but not both")
	}
	if piper, ok := executor.(piper); ok {
		return piper.preparePiped(ctx, args, ends)
	}
	if len(ends.Uploads) > 0 {
		const message = "only a request to an API can take an upload; give %q in the arguments"
		return nil, problem.Errorf(problem.InvalidInput, message, ends.Uploads[0].Argument)
	}
	return executor.Prepare(ctx, args)
}

// buildPiped is build for a call with pipes.
func (e *requests) buildPiped(ctx context.Context, args *tree.Node, ends *pipe.Ends) (*wire.Request, error) {
	for _, upload := range ends.Uploads {
		upload.Peek(ctx)
		if ctx.Err() != nil {
			return nil, problem.Interrupted(ctx, e.tool)
		}
	}
	if err := failureOfUploads(ends); err != nil {
		return nil, err
	}
	request, err := e.build(ctx, args, ends.Uploads...)
	stream := e.tool.HTTP.Stream
	if err != nil || !ends.OnlyEvents || stream == nil {
		return request, err
	}
	if len(stream.Switch) > 0 && !stream.IsAskedFor(args) {
		const format = "%s streams only if %s is true, and the config or a middleware keeps it from being so"
		return nil, problem.Errorf(problem.Unavailable, format, e.tool.Name, tree.Pointer(stream.Switch...))
	}
	if stream.Accept != "" {
		request.Accept = stream.Accept
	}
	return request, nil
}

func (e *requests) preparePiped(ctx context.Context, args admit.Arguments, ends *pipe.Ends) (Run, error) {
	request, err := e.buildPiped(ctx, args.Object, ends)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, call Call) (Outcome, error) {
		if err := checkUnspent(ends); err != nil {
			return Outcome{}, err
		}
		r := pipedRun{requests: e, call: call, args: args.Object, ends: ends}
		return r.run(ctx, request)
	}, nil
}

// checkUnspent refuses a middleware's second try if that would repeat half an answer, or send half a file.
func checkUnspent(ends *pipe.Ends) error {
	if ends.IsSpent() {
		const message = "the call cannot run again, since its caller has had some of the answer"
		return problem.Errorf(problem.RunFailed, message)
	}
	for _, upload := range ends.Uploads {
		if !upload.CanBeRead() {
			const format = "the call cannot run again, since the upload for %q can be read only once"
			return problem.Errorf(problem.RunFailed, format, upload.Argument)
		}
	}
	return nil
}

func failureOfUploads(ends *pipe.Ends) error {
	for _, upload := range ends.Uploads {
		if err := upload.Err(); err != nil {
			return localFailure(err, "%v", err)
		}
	}
	return nil
}

// localFailure is the error for a reader or a writer of the caller's own.
func localFailure(cause error, format string, args ...any) error {
	failure := problem.Errorf(problem.RunFailed, format, args...)
	failure.Cause = cause
	return failure
}

// A pipedRun is one run of a call with pipes.
type pipedRun struct {
	*requests
	call Call
	args *tree.Node
	ends *pipe.Ends
}

func (r pipedRun) run(ctx context.Context, request *wire.Request) (Outcome, error) {
	response, err := r.exchange(ctx, r.call, r.client.LeavingOpen(r.readsItself), request)
	if err != nil {
		return Outcome{}, cmp.Or(failureOfUploads(r.ends), err)
	}
	defer response.Close()
	if response.Content != nil && !r.ends.TakesAnswer() {
		if err := r.collect(ctx, response); err != nil {
			r.call.Report(Answered{Response: response})
			return Outcome{}, err
		}
	}
	if err := r.conclude(ctx, r.call, response, r.args); err != nil {
		return Outcome{}, err
	}
	if !r.ends.TakesAnswer() {
		return r.outcome(response, r.call, r.args), nil
	}
	if response.Content == nil {
		// A write was answered with a redirect, and what that points at could not be fetched.
		const format = "the API answered %d, but what it pointed to could not be fetched"
		return Outcome{}, problem.Errorf(problem.UpstreamFailed, format, response.Status)
	}

	pass := r.download
	if r.ends.OnlyEvents {
		pass = r.stream
	}
	summary, err := pass(ctx, response)
	if err != nil {
		return Outcome{}, err
	}
	r.ends.MarkServed()
	return Outcome{
		Value:      summary.JSON(),
		Header:     response.ShownHeaders(),
		RetryAfter: response.RetryAfter(),
		StandIn:    true,
	}, nil
}

// readsItself reports whether the run reads a successful answer as it comes.
func (r pipedRun) readsItself(response *upstream.Response) bool {
	return r.ends.TakesAnswer() || r.ends.Listens() && r.isStream(response, r.args)
}

// download copies an answer to the caller's writer, and returns {mime, size}.
func (r pipedRun) download(ctx context.Context, response *upstream.Response) (*tree.Node, error) {
	destination := &destination{ends: r.ends, watchdog: pipe.WatchdogOf(ctx)}
	size, err := io.CopyBuffer(destination, response.Content, make([]byte, 128<<10))
	switch {
	case destination.err != nil:
		return nil, unwritten(destination.err)
	case err != nil:
		return nil, r.brokeOff(ctx, response, err)
	}
	return fileSummary(response.Media(), size), nil
}

func fileSummary(media string, size int64) *tree.Node {
	return tree.NewObject().AddText("mime", cmp.Or(media, "application/octet-stream")).Add("size", tree.NewInt64(size))
}

func unwritten(cause error) error {
	return localFailure(cause, "the answer came, but could not be written: %v", cause)
}

// A destination tells the failures of the caller's writer from those of the answer.
type destination struct {
	ends     *pipe.Ends
	watchdog *pipe.Watchdog
	err      error
}

func (d *destination) Write(piece []byte) (n int, _ error) {
	d.watchdog.Pause()
	defer d.watchdog.Resume()
	n, d.err = d.ends.Write(piece)
	if d.err == nil && n < len(piece) {
		d.err = io.ErrShortWrite
	}
	return n, d.err
}

// brokeOff words the failure of an answer that was being passed on.
func (r pipedRun) brokeOff(ctx context.Context, response *upstream.Response, cause error) error {
	failure := problem.Errorf(problem.UpstreamFailed,
		"the API answered %d, but its answer could not be read to the end: %v", response.Status, cause)
	failure.Cause = cause
	if ctx.Err() != nil {
		failure = problem.Interrupted(ctx, r.tool)
	}
	failure.UpstreamStatus = response.Status
	return failure
}

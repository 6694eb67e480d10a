package execute

import (
	"context"
	"io"
	"math"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/effect"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/text/phrase"
)

// JobHandler is a [Handler] for a tool that runs as a job or takes files.
type JobHandler func(ctx context.Context, args *tree.Node, work *Work) ([]byte, error)

// Work is what a JobHandler has besides its arguments. Package bind makes a toolc.Job of it.
type Work struct {
	// JobID is empty for a call that was not queued.
	JobID  string
	Limits model.Limits
	Files  []job.File
	// Contents holds each of the files, opened.
	Contents []io.ReadSeekCloser
	Results  *job.Results

	call Call
}

// Progress reports how far the work is. A negative percentage says that this is not known.
func (w *Work) Progress(percent float64, message string) {
	// The contract allows no longer message.
	const longestMessage = 500
	progress := Progressed{Message: phrase.Clip(strings.ToValidUTF8(message, "\ufffd"), longestMessage)}
	if percent >= 0 {
		progress.Done, progress.Total = math.Min(percent, 100), 100
	}
	w.call.Report(progress)
}

// jobs runs a job or file tool. A job goes to the queue that the call's context
// has, whose worker comes back here to perform it. Anything else is performed at once.
type jobs struct {
	tool   *model.Tool
	handle JobHandler
	// plain has what this shares with the executor of other handlers, and no handler of its own.
	plain *handler
}

func newJobs(tool *model.Tool, config *Config) (Executor, error) {
	plain, err := newHandler(tool, config)
	return &jobs{tool: tool, handle: config.JobHandlers[tool.Name], plain: plain}, err
}

func (e *jobs) Prepare(ctx context.Context, args admit.Arguments) (Run, error) {
	request := *args.Job
	perform := func(ctx context.Context, call Call) (Outcome, error) {
		return e.perform(ctx, call, args.Object, request)
	}
	if request.Attempt != nil {
		return perform, nil
	}
	client := job.ClientOf(ctx)
	isQueued := e.tool.IsJob() && client.Queue != nil && client.Queue.Runs(e.tool)
	if e.tool.IsJob() && request.MustQueue && !isQueued {
		const format = "%s runs as a job, and this server has no engine for it; set Jobs in its serve.Config"
		return nil, problem.Errorf(problem.Unavailable, format, e.tool.Name)
	}
	var err error
	request.Files, err = job.Inspect(ctx, e.tool, request.Files)
	switch {
	case err != nil:
		return nil, err
	case !isQueued:
		return perform, nil
	}
	submission := job.Submission{
		Request:   request,
		Tool:      e.tool,
		Owner:     client.Owner,
		Caller:    client.Caller,
		Arguments: args.Object.JSON(),
	}
	return func(ctx context.Context, call Call) (Outcome, error) {
		return submit(ctx, call, client.Queue, submission)
	}, nil
}

// perform calls the handler.
func (e *jobs) perform(ctx context.Context, call Call, args *tree.Node, request job.Request) (Outcome, error) {
	work := &Work{Limits: e.tool.Listing.Limits, Files: request.Files, call: call}
	work.Results = job.NewResults(e.tool, request.Attempt)
	if request.Attempt != nil {
		work.JobID = request.Attempt.JobID
	}
	for _, file := range request.Files {
		content, err := file.Open(ctx)
		if err != nil {
			return Outcome{}, job.StorageFailed(err)
		}
		defer content.Close()
		work.Contents = append(work.Contents, content)
	}

	bound := *e.plain
	bound.handle = func(ctx context.Context, args *tree.Node) ([]byte, error) { return e.handle(ctx, args, work) }
	ended := bound.await(bound.config.handlerContext(ctx, e.tool), withPreset(e.tool, args))
	call.Report(Affected{Level: ended.level})
	// If the disk is full, that is the fault to report, whatever the handler made of it.
	files, err := work.Results.End()
	switch {
	case err != nil:
		return Outcome{}, err
	case ended.err != nil:
		return Outcome{}, ended.err
	}
	return Outcome{Value: ended.value, Files: files}, bound.checkResult(ended.value)
}

func withPreset(tool *model.Tool, args *tree.Node) *tree.Node {
	args = args.Copy()
	for _, preset := range tool.Preset().Entries() {
		args.Set(preset.Key, preset.Value)
	}
	return args
}

// submit queues a job, and waits for it unless the caller will follow it in some other way.
func submit(ctx context.Context, call Call, queue job.Queue, submission job.Submission) (Outcome, error) {
	accepted, replayed, err := queue.Submit(ctx, submission)
	if err != nil {
		return Outcome{}, err
	}
	if submission.OnAccept != nil {
		call.Report(Affected{Level: effect.Possible})
		submission.OnAccept(accepted, replayed)
		return Outcome{Value: accepted.Document(""), StandIn: true}, nil
	}

	ended, err := follow(ctx, call, queue, accepted)
	switch {
	case err != nil:
		// Nobody has been told the job's id, so nobody could collect its result. If it cannot be stopped, it expires.
		_, _ = queue.Cancel(context.WithoutCancel(ctx), submission.Owner, accepted.ID)
		call.Report(Affected{Level: effect.Possible})
		if ctx.Err() != nil {
			return Outcome{}, problem.Interrupted(ctx, submission.Tool)
		}
		return Outcome{}, err
	case ended.Failure != nil:
		return Outcome{}, ended.Failure
	}
	call.Report(Affected{Level: effect.Done})
	return Outcome{Value: ended.Value, Files: ended.Files}, nil
}

// follow reports a job's progress as the call's, and returns the job once it has ended.
func follow(ctx context.Context, call Call, queue job.Queue, seen *job.Job) (*job.Job, error) {
	for current, err := range queue.Watch(ctx, seen) {
		if err != nil {
			return nil, err
		}
		for _, event := range current.History[len(seen.History):] {
			switch {
			case event.Percent != nil:
				call.Report(Progressed{Done: *event.Percent, Total: 100, Message: event.Message})
			case event.Kind == job.Progress:
				call.Report(Progressed{Message: event.Message})
			}
		}
		seen = current
	}
	if !seen.HasEnded() {
		return nil, ctx.Err()
	}
	return seen, nil
}

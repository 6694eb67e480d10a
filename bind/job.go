package bind

import (
	"context"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/option"
)

// JobHandlers maps the names of job and file tools to what runs them.
type JobHandlers map[string]execute.JobHandler

// WithJobHandlers is the option that a generated WithJobHandler returns.
func WithJobHandlers(handlers JobHandlers) toolc.Option { return option.JobHandlers(handlers) }

// HandleJob adapts a method of a generated JobHandler interface.
func HandleJob[In, Out any](method func(context.Context, In, *toolc.Job) (Out, error)) execute.JobHandler {
	return func(ctx context.Context, args *tree.Node, work *execute.Work) ([]byte, error) {
		withJob := func(ctx context.Context, in In) (Out, error) { return method(ctx, in, jobOf(work)) }
		return Handle(withJob)(ctx, args)
	}
}

// HandleFileJob is [HandleJob] for a tool whose whole result is files.
func HandleFileJob[In any](method func(context.Context, In, *toolc.Job) error) execute.JobHandler {
	return HandleJob(func(ctx context.Context, in In, job *toolc.Job) (struct{}, error) {
		return struct{}{}, method(ctx, in, job)
	})
}

func jobOf(work *execute.Work) *toolc.Job {
	job := &toolc.Job{
		ID:          work.JobID,
		MaxPixels:   work.Limits.MaxPixels,
		MaxPages:    work.Limits.MaxPages,
		MaxDuration: time.Duration(work.Limits.MaxDurationSec) * time.Second,
		Progress:    work.Progress,
		Create:      work.Results.Create,
	}
	for i, f := range work.Files {
		upload := toolc.InputFile{Name: f.Name, MIME: f.MIME, Size: f.Size, ReadSeeker: work.Contents[i]}
		job.Files = append(job.Files, upload)
	}
	return job
}

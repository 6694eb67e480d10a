package toolc

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// A Job is what a method of a generated JobHandler has besides its input. It is
// plain data, so a test can fill in what the method uses and call it directly.
// Nothing in it may be used once the method has returned.
type Job struct {
	// ID is the same each time that a job is started. It is empty for a call that was not queued.
	ID string
	// Files holds the uploads. Their number, sizes and types fit what the catalog says.
	Files []InputFile

	// MaxPixels, MaxPages and MaxDuration are the catalog's limits on what the
	// files hold, or zero. Only the method can read the files, so it must enforce them.
	MaxPixels, MaxPages int
	MaxDuration         time.Duration

	// Progress tells the caller how far the job is, from 0 to 100, or -1 if that
	// is not known. It may be called often; reports that come too fast replace each other.
	Progress func(percent float64, message string)
	// Create adds a file of a media type to the result. The file is complete when the method returns.
	Create func(name, mime string) (io.Writer, error)
}

// An InputFile is a file that a tool written in Go is given.
type InputFile struct {
	// Name is what the caller calls the file, without any directory.
	Name string
	// MIME is the media type, as judged by the file's bytes.
	MIME string
	Size int64
	io.ReadSeeker
}

// JobFiles gives files to a tool written in Go, whose method finds them in [Job].Files. Each is read from
// its start. Size need not be set, and MIME only chooses among types that bytes cannot tell apart.
//
// To send a file to an API, use [Upload].
func JobFiles(files ...InputFile) CallOption {
	return func(c *settings.Call) {
		for _, f := range files {
			c.Job.Files = append(c.Job.Files, job.File{Name: f.Name, MIME: f.MIME, Open: job.OpenerOf(f.ReadSeeker)})
		}
	}
}

// A ResultFile is a file that a job has made.
type ResultFile struct {
	Name, MIME string
	Size       int64
	// SHA256 is the digest of the content, in hexadecimal.
	SHA256 string
	// URL is the path at which a registry serves the file. It is empty for a call that was not queued.
	URL string
	// Open gives the content. For a job that was queued, it fails once the job has expired.
	Open func(context.Context) (io.ReadSeekCloser, error)
}

func (f ResultFile) note() string {
	note := fmt.Sprintf("Made the file %q (%s, %d bytes)", f.Name, f.MIME, f.Size)
	if f.URL != "" {
		return note + " at " + f.URL
	}
	return note
}

// convertFiles converts between the public and the internal form of result files.
func convertFiles[To, From ResultFile | job.File](files []From) []To {
	var converted []To
	for _, f := range files {
		converted = append(converted, To(f))
	}
	return converted
}

// attachJob adds to valid arguments what the call has brought for a job or file tool.
func (c *invocation) attachJob(args *admit.Arguments) error {
	tool := c.model()
	if len(c.options.Job.Files) > 0 && tool.Listing.Files == nil && !c.forwards {
		return job.WrongCount(tool)
	}
	args.Job = &c.options.Job
	return nil
}

// resume is the second half of a call that was queued. The first half took it through
// its guards, validation and middleware, so the worker's call begins with execution.
func (c *invocation) resume(ctx context.Context, admitted []byte) (*Result, error) {
	stages, err := c.stages()
	if err != nil {
		return nil, c.failure(err)
	}
	object, err := tree.ParseBytes(admitted)
	if err != nil {
		return nil, c.failure(err)
	}
	ctx, cancel := c.until(ctx, time.Now().Add(c.timeLimit()))
	defer cancel()
	run, err := stages.executor.Prepare(ctx, admit.Arguments{Object: object, Job: &c.options.Job})
	return c.execute(ctx, admission{refusal: err, run: run})
}

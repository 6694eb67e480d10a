package job

import (
	"context"
	"errors"
	"io"
	"iter"
	"syscall"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/text/phrase"
)

// A Queue keeps jobs and has them run. Its errors are fit to show to a caller.
// To anyone but its owner, a job is not there.
type Queue interface {
	// Runs reports whether the queue's workers have this tool.
	Runs(tool *model.Tool) bool
	// SpoolDir returns the directory in which uploads wait until their job is accepted.
	SpoolDir() string

	// Submit returns once the job is stored for good. If its key has been used, it gives the earlier job instead.
	Submit(ctx context.Context, submission Submission) (_ *Job, replayed bool, _ error)
	// Earlier returns the job that was submitted under a key, or nil.
	Earlier(ctx context.Context, key Key) (*Job, error)
	Get(ctx context.Context, owner, id string) (*Job, error)
	// Watch gives the job each time that it has moved on from how it was seen. It ends with the job or the context.
	Watch(ctx context.Context, seen *Job) iter.Seq2[*Job, error]
	// Cancel ends a job that is queued, and asks one that is running to stop.
	Cancel(ctx context.Context, owner, id string) (*Job, error)
	// Input returns the arguments, as the caller wrote them, and the files of a job that has failed.
	Input(ctx context.Context, failed *Job) (given []byte, files []File, _ error)
}

// A Client is a queue as one caller uses it.
type Client struct {
	Queue Queue
	// Owner is who may see the jobs, and Caller is whose share of the queue they take.
	// They differ for anonymous callers, who are one owner.
	Owner, Caller string
}

// Anonymous is the owner of the jobs of every caller without credentials.
const Anonymous = "anonymous"

type clientKey struct{}

// WithClient returns a context whose calls to job tools are queued.
func WithClient(ctx context.Context, client Client) context.Context {
	return context.WithValue(ctx, clientKey{}, client)
}

// ClientOf returns the client of a context. Its Queue is nil if there is none.
func ClientOf(ctx context.Context) Client {
	client, _ := ctx.Value(clientKey{}).(Client)
	return client
}

// A Key lets a submission be repeated without a second job.
type Key struct {
	// Name is unique among all callers. It is empty for a submission that has no key.
	Name string
	// Content stands for what was asked. A name may not be used with two.
	Content string
}

// A Request is what a call brings for a job or file tool, besides its arguments.
type Request struct {
	Files []File
	// Given is the text of the arguments as the caller wrote it. The call path sets it.
	Given   []byte
	Key     Key
	RetryOf string
	// OnAccept, if set, is given the job as soon as it is queued, and the call then ends without waiting for it.
	OnAccept func(accepted *Job, replayed bool)
	// MustQueue refuses a job tool if there is no queue for it. Otherwise it would run within the call.
	MustQueue bool
	// Attempt is set for the call with which a worker runs a queued job.
	Attempt *Attempt
}

// An Attempt is one start of a queued job.
type Attempt struct {
	JobID string
	// Create makes the result file with this index. Closing it stores it for good.
	Create func(index int) (io.WriteCloser, error)
}

// A Submission is a call that has been admitted, and is to run as a job.
type Submission struct {
	Request
	Tool          *model.Tool
	Owner, Caller string
	Arguments     []byte
}

// NotFound returns the error for a job that does not exist, has expired or is another's.
func NotFound(id string) error {
	const format = "you have no job with the id %q; it may have expired"
	return problem.Errorf(problem.JobNotFound, format, phrase.Clip(id, 60))
}

// StorageFailed returns the error for a file that could not be written or read. It names no path of the server.
func StorageFailed(cause error) *problem.Error {
	reason := "it cannot use its storage for files"
	if errors.Is(cause, syscall.ENOSPC) {
		reason = "its disk is full"
	}
	return Unavailable(reason, cause)
}

// Unavailable returns the error for a fault of the server's that is expected to pass.
func Unavailable(reason string, cause error) *problem.Error {
	e := problem.Errorf(problem.Unavailable, "the server cannot do this now, because %s; try again later", reason)
	e.RetryAfter = 5 * time.Second
	e.Cause = cause
	return e
}

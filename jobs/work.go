package jobs

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/origin"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// Why an attempt is stopped, besides the closing of the engine.
var (
	errCancelled = errors.New("the job was cancelled")
	errGivenUp   = errors.New("the job was given up for lost")
)

// An attempt is one start of a job in this process.
type attempt struct {
	// job is as it stood when the attempt began.
	job       *job.Job
	arguments []byte
	files     []job.File
	origin    origin.Request

	stop     context.CancelCauseFunc
	progress progressLog
}

// work runs the job of a ticket. If it fails, the job is found to be lost, and recovered like any other.
func (q *queue) work(id string) error {
	a, err := q.begin(id)
	if a == nil {
		return err
	}
	ctx, stop := context.WithCancelCause(origin.NewContext(q.alive, a.origin))
	defer stop(nil)
	a.stop = stop
	q.running.Store(id, a)
	defer q.running.CompareAndDelete(id, a)

	stopTending := q.tend(a)
	result, err := q.set.Call(ctx, a.job.Tool.Name, a.arguments, q.asAttempt(ctx, a))
	stopTending()
	if err != nil {
		q.discard(resultFolder(id, a.job.Attempts()))
	}

	state, e := endingOf(a.job, result, err)
	cause := context.Cause(ctx)
	switch {
	case err == nil:
		// The work has been done, so a request to stop has come too late.
	case cause == nil:
		q.logFailure(a.job, e.Failure)
	case errors.Is(cause, errCancelled):
		state, e = job.Cancelled, cancellation(a.job)
	default:
		return q.rescue(context.Background(), a.job)
	}
	return q.record(a, state, e)
}

// begin claims a job. It returns nil if the job is not queued, as after a cancellation.
func (q *queue) begin(id string) (*attempt, error) {
	const statement = `UPDATE toolc_job
		SET state = 'running', attempts = attempts + 1, lease_ends = {now} + $2, history = history || $3
		WHERE id = $1 AND state = 'queued'
		RETURNING ` + jobColumns + `,
			(SELECT arguments FROM toolc_job_input WHERE id = $1),
			(SELECT files FROM toolc_job_input WHERE id = $1),
			(SELECT origin FROM toolc_job_input WHERE id = $1)`
	a := &attempt{}
	var files, from string
	var err error
	a.job, err = q.readJob(q.alive, q.db, []any{&a.arguments, &files, &from}, statement,
		id, q.pace.lease.Milliseconds(), encodeHistory(newEvent(job.Running)))
	if a.job == nil {
		return nil, err
	}
	a.files, err = q.decodeInputs(id, files)
	if err == nil {
		a.origin, err = decodeOrigin(from)
	}
	if err != nil {
		return nil, err
	}
	q.watchers.publish(a.job)
	return a, nil
}

// asAttempt returns the option that makes a call the second half of the one that queued the job.
func (q *queue) asAttempt(ctx context.Context, a *attempt) toolc.CallOption {
	create := func(index int) (io.WriteCloser, error) {
		return q.Files.Create(ctx, pathIn(resultFolder(a.job.ID, a.job.Attempts()), index))
	}
	return func(c *settings.Call) {
		c.Job = job.Request{Files: a.files, Attempt: &job.Attempt{JobID: a.job.ID, Create: create}}
		c.Observers = append(c.Observers, a.progress.observe)
	}
}

// record stores how an attempt ended. The work has been done, so it outwaits a database that is gone or full.
func (q *queue) record(a *attempt, state job.Kind, e ending) error {
	progress := a.progress.take()
	for wait := q.pace.beat / 10; ; wait = min(2*wait, q.pace.beat) {
		_, err := q.end(q.alive, a.job, state, e, progress...)
		if err == nil {
			return nil
		}
		q.report("cannot record the end of a job", err)
		if !q.pause(wait) {
			return err
		}
	}
}

// logFailure leaves out the detail, which may quote arguments. A panic is for the log alone, so it goes in whole.
func (q *queue) logFailure(failed *job.Job, failure *toolc.Error) {
	attributes := []any{"job", failed.ID, "tool", failed.Tool.Name, "code", failure.Code}
	if errors.As(failure, new(*problem.Panic)) || failure.Code == problem.Unavailable {
		attributes = append(attributes, "cause", failure.Unwrap())
	}
	q.Logger.Warn("job failed", attributes...)
}

// tend renews an attempt's lease and records its progress, until the returned function is called.
func (q *queue) tend(a *attempt) (stop func()) {
	const looksPerBeat = 10
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		look := time.NewTicker(q.pace.beat / looksPerBeat)
		defer look.Stop()
		for sinceRenewal := 1; ; sinceRenewal++ {
			select {
			case <-done:
				return
			case <-look.C:
			}
			if sinceRenewal == looksPerBeat || a.progress.isDue() {
				q.renew(a)
				sinceRenewal = 0
			}
		}
	}()
	return func() {
		close(done)
		<-stopped
	}
}

// renew shows that an attempt is alive, records its progress, and learns whether it is to stop.
func (q *queue) renew(a *attempt) {
	const statement = `UPDATE toolc_job SET lease_ends = {now} + $3, history = history || $4
		WHERE id = $1 AND state = 'running' AND attempts = $2 RETURNING ` + jobColumns
	current, err := q.readJob(q.alive, q.db, nil, statement,
		a.job.ID, a.job.Attempts(), q.pace.lease.Milliseconds(), encodeHistory(a.progress.takeDue()...))
	switch {
	case err != nil:
		q.report("cannot renew the lease of a job", err)
	case current == nil:
		a.stop(errGivenUp)
	case current.CancelRequested:
		a.stop(errCancelled)
	default:
		q.watchers.publish(current)
	}
}

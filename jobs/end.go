package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// end gives a job its last event, after any progress that is still to be recorded. It returns
// nil if the job has moved on from the state and the attempt that were seen, and so is no longer the caller's to end.
func (q *queue) end(
	ctx context.Context, seen *job.Job, state job.Kind, e ending, progress ...job.Event,
) (*job.Job, error) {
	encoded, err := tree.Marshal(e)
	if err != nil {
		return nil, err
	}
	last := newEvent(state)
	const statement = `UPDATE toolc_job
		SET state = $4, history = history || $5, ending = $6, expires_at = $7, lease_ends = NULL,
			cancel_requested = cancel_requested OR $4 = 'cancelled'
		WHERE id = $1 AND state = $2 AND attempts = $3 RETURNING ` + jobColumns + ", ticket"
	var issued int64
	ended, err := q.readJob(ctx, q.db, []any{&issued}, statement, seen.ID, string(seen.State()), seen.Attempts(),
		string(state), encodeHistory(append(progress, last)...), encoded, last.At.Add(q.Retention).UnixMilli())
	if ended == nil {
		return nil, err
	}
	q.watchers.publish(ended)
	if seen.State() == job.Queued {
		q.withdraw(ctx, issued)
	}
	// A job that has failed keeps its files for a retry.
	if state != job.Failed && q.takesFiles(seen) {
		q.discard(inputFolder(seen.ID))
	}
	return ended, nil
}

func (q *queue) takesFiles(j *job.Job) bool {
	tool := q.tools[j.Tool.Name]
	return tool == nil || tool.Listing.Files != nil
}

// withdraw takes back a ticket. If a worker has it already, that worker finds nothing to do.
func (q *queue) withdraw(ctx context.Context, issued int64) {
	ctx, cancel := step(ctx)
	defer cancel()
	_, _ = q.db.tickets().JobDelete(ctx, issued)
}

// Cancel is part of job.Queue.
func (q *queue) Cancel(ctx context.Context, owner, id string) (*job.Job, error) {
	// A job that changes its state between the reading and the writing is looked at again.
	for {
		seen, err := q.Get(ctx, owner, id)
		if err != nil {
			return nil, err
		}
		var changed *job.Job
		switch seen.State() {
		case job.Queued:
			changed, err = q.end(ctx, seen, job.Cancelled, cancellation(seen))
		case job.Running:
			changed, err = q.askToStop(ctx, id)
		default:
			return nil, problem.Errorf(problem.JobFinished, "the job has already ended; its state is %s", seen.State())
		}
		if changed != nil || err != nil {
			return changed, q.forCaller(err)
		}
	}
}

// askToStop reaches a worker in this process at once, and one in another with its next beat.
func (q *queue) askToStop(ctx context.Context, id string) (*job.Job, error) {
	const statement = "UPDATE toolc_job SET cancel_requested = TRUE WHERE id = $1 AND state = 'running' RETURNING "
	asked, err := q.readJob(ctx, q.db, nil, statement+jobColumns, id)
	if local, isLocal := q.running.Load(id); isLocal && asked != nil {
		local.(*attempt).stop(errCancelled)
	}
	return asked, err
}

// cancellation returns the ending of a job that is cancelled.
func cancellation(j *job.Job) ending {
	return ending{Failure: stopped(j, problem.JobCancelled, "the job was cancelled")}
}

// stopped returns the error for a job that the engine ends before its handler has.
func stopped(j *job.Job, code, detail string) *toolc.Error {
	if j.Attempts() > 0 && hasSideEffects(j) {
		detail += "; it may still have had its effect"
		return &toolc.Error{Code: code, Detail: detail, Effect: toolc.EffectPossible}
	}
	return &toolc.Error{Code: code, Detail: detail}
}

// hasSideEffects relies on only such a tool being held to one attempt.
func hasSideEffects(j *job.Job) bool { return j.MaxAttempts == 1 }

// endingOf returns the state and the ending of a job whose call has returned.
func endingOf(j *job.Job, result *toolc.Result, err error) (job.Kind, ending) {
	if failure, failed := errors.AsType[*toolc.Error](err); failed {
		return job.Failed, ending{Failure: failure, Retryable: mayPass(failure)}
	}
	// The value is read with every look at the job, so it must be one that can be stored and is not huge.
	const largestValue = 32 << 20
	if len(result.Value) > largestValue || !json.Valid(result.Value) {
		const detail = "the job has done its work, but its result is too large or too deep to keep; write it to a file"
		failure := &toolc.Error{Code: problem.RunFailed, Detail: detail}
		if hasSideEffects(j) {
			failure.Effect = toolc.EffectDone
		}
		return job.Failed, ending{Failure: failure}
	}
	e := ending{Value: result.Value}
	for _, file := range result.Files {
		e.Files = append(e.Files, job.File(file))
	}
	return job.Succeeded, e
}

// mayPass reports whether a failure lies in the moment and not in the input, so that a retry may succeed.
func mayPass(failure *toolc.Error) bool {
	passing := []string{problem.Unavailable, problem.Timeout, problem.Busy, problem.UpstreamFailed}
	return failure.Effect != toolc.EffectDone && (failure.RetryAfter > 0 || slices.Contains(passing, failure.Code))
}

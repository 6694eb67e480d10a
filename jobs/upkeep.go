package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// keepUp recovers lost jobs and removes expired ones, until the engine closes.
// Every replica does so: each step is written so that doing it twice is harmless.
func (q *queue) keepUp() {
	// After a loss of the database every lease may have run out, so the workers get some beats to renew theirs.
	const beatsOfGrace = 3
	grace := 0
	for q.pause(q.pace.beat) {
		err := q.doubtQueued(q.alive, q.pace.lease)
		switch {
		case err != nil:
			grace = beatsOfGrace
		case grace > 0:
			grace--
		default:
			err = q.recoverLost(q.alive)
		}
		q.report("cannot recover jobs", err)
		q.report("cannot remove expired jobs", q.expire(q.alive))
	}
}

// doubtQueued gives a lease to each queued job whose ticket has been handed out. Its worker is about
// to start it, unless that worker's process died, or lost the database, between the two.
func (q *queue) doubtQueued(ctx context.Context, lease time.Duration) error {
	const statement = `UPDATE toolc_job SET lease_ends = {now} + $1
		WHERE ` + isOpen + ` AND state = 'queued' AND lease_ends IS NULL AND NOT EXISTS
			(SELECT 1 FROM river_job WHERE river_job.id = toolc_job.ticket AND river_job.state = 'available')`
	_, err := q.db.exec(ctx, statement, lease.Milliseconds())
	return err
}

// inherit recovers the jobs of the process that had the database before. That is known to be gone, so no lease counts.
func (q *queue) inherit(ctx context.Context) error {
	if err := q.doubtQueued(ctx, 0); err != nil {
		return err
	}
	const statement = "UPDATE toolc_job SET lease_ends = 0 WHERE " + isOpen + " AND lease_ends IS NOT NULL"
	if _, err := q.db.exec(ctx, statement); err != nil {
		return err
	}
	return q.recoverLost(ctx)
}

func (q *queue) recoverLost(ctx context.Context) error {
	const lost = " FROM toolc_job WHERE " + isOpen + " AND lease_ends < {now}"
	ids, err := queryIDs(ctx, q.db, "SELECT id"+lost)
	if err != nil {
		return err
	}
	var failures []error
	for _, id := range ids {
		// A job of this process is alive, even if a full disk keeps it from saying so.
		if _, isLocal := q.running.Load(id); isLocal || ctx.Err() != nil {
			continue
		}
		// Another replica may have recovered the job by now.
		seen, err := q.readJob(ctx, q.db, nil, "SELECT "+jobColumns+lost+" AND id = $1", id)
		if seen != nil {
			err = q.rescue(ctx, seen)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// rescue queues a job again whose worker has gone, or ends it if it must not be started again.
func (q *queue) rescue(ctx context.Context, lost *job.Job) (err error) {
	switch {
	case lost.CancelRequested:
		_, err = q.end(ctx, lost, job.Cancelled, cancellation(lost))
	case lost.Attempts() >= lost.MaxAttempts:
		failure := stopped(lost, problem.JobInterrupted, "the server stopped while the job was running")
		_, err = q.end(ctx, lost, job.Failed, ending{Failure: failure, Retryable: true})
	default:
		err = q.requeue(ctx, lost)
	}
	return err
}

// errMovedOn rolls back the ticket of a job that needs none after all.
var errMovedOn = errors.New("the job has moved on")

func (q *queue) requeue(ctx context.Context, lost *job.Job) error {
	events := ""
	if lost.State() == job.Running {
		events = encodeHistory(newEvent(job.Queued))
	}
	const statement = `UPDATE toolc_job
		SET state = 'queued', ticket = $4, lease_ends = NULL, history = history || $5, expires_at = $6
		WHERE id = $1 AND state = $2 AND attempts = $3 AND NOT cancel_requested`
	err := q.db.transact(ctx, func(ctx context.Context, tx transaction) error {
		issued, err := tx.issue(ctx, ticket{JobID: lost.ID, tool: lost.Tool.Name})
		if err != nil {
			return err
		}
		changed, err := tx.exec(ctx, statement,
			lost.ID, string(lost.State()), lost.Attempts(), issued, events, time.Now().Add(q.Retention).UnixMilli())
		if err == nil && changed == 0 {
			return errMovedOn
		}
		return err
	})
	if errors.Is(err, errMovedOn) {
		return nil
	}
	return err
}

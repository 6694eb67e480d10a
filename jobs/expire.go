package jobs

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// someExpired bounds the work of one beat, so that a backlog cannot hold up the recovery of lost jobs.
const someExpired = " expires_at <= $1 ORDER BY expires_at LIMIT 1000"

// expire removes what has outlived its time, and fails the jobs that no worker has come for.
func (q *queue) expire(ctx context.Context) error {
	return errors.Join(
		q.remove(ctx, "SELECT id FROM toolc_job WHERE NOT "+isOpen+" AND"+someExpired, "toolc_job", "toolc_job_input"),
		q.remove(ctx, "SELECT id FROM toolc_job_draft WHERE"+someExpired, "toolc_job_draft"),
		q.giveUpWaiting(ctx),
	)
}

// remove deletes the files of the jobs that a statement finds, and then their rows in some tables.
// The files go first, because on a full disk the database can write again only once they have.
func (q *queue) remove(ctx context.Context, find string, tables ...string) error {
	ids, err := queryIDs(ctx, q.db, find, time.Now().UnixMilli())
	failures := []error{err}
	var emptied []string
	for _, id := range ids {
		// An engine that is closing does not wait for a backlog.
		if ctx.Err() != nil {
			break
		}
		err := q.Files.RemoveAll(ctx, id)
		if err == nil {
			emptied = append(emptied, id)
		}
		failures = append(failures, err)
	}
	if len(emptied) > 0 {
		deleteRows := func(ctx context.Context, tx transaction) error { return deleteIDs(ctx, tx, tables, emptied) }
		failures = append(failures, q.db.transact(ctx, deleteRows))
	}
	return errors.Join(failures...)
}

func deleteIDs(ctx context.Context, tx transaction, tables, ids []string) error {
	// Replicas that delete the same rows in different orders could deadlock.
	slices.Sort(ids)
	for _, table := range tables {
		for _, id := range ids {
			if _, err := tx.exec(ctx, "DELETE FROM "+table+" WHERE id = $1", id); err != nil {
				return err
			}
		}
	}
	return nil
}

func (q *queue) giveUpWaiting(ctx context.Context) error {
	const find = "SELECT id FROM toolc_job WHERE state = 'queued' AND" + someExpired
	ids, err := queryIDs(ctx, q.db, find, time.Now().UnixMilli())
	failures := []error{err}
	for _, id := range ids {
		waiting, err := q.load(ctx, id)
		if waiting != nil && waiting.State() == job.Queued {
			failure := stopped(waiting, problem.Unavailable, "no worker came for the job in "+q.Retention.String())
			_, err = q.end(ctx, waiting, job.Failed, ending{Failure: failure, Retryable: true})
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

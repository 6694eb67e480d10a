package jobs

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// errKeyTaken says that another job has a submission's key.
var errKeyTaken = errors.New("the key is taken")

// Submit is part of job.Queue.
func (q *queue) Submit(ctx context.Context, s job.Submission) (_ *job.Job, replayed bool, _ error) {
	if s.RetryOf != "" {
		// However often a retry is asked for, there is one.
		s.Key = job.Key{Name: "retry of " + s.RetryOf}
	}
	accepted := q.newJob(s)
	err := q.storeFiles(ctx, accepted.ID, s)
	if err == nil {
		insert := func(ctx context.Context, tx transaction) error { return q.insert(ctx, tx, accepted, s) }
		err = q.db.transact(ctx, insert)
	}
	switch {
	case err == nil:
		return accepted, false, nil
	case errors.Is(err, errUnsure):
		return nil, false, q.unsure(err)
	case len(s.Files) > 0:
		q.discard(accepted.ID)
	}

	// A repeated request gets its job even if the queue has since filled up.
	isRefusal := errors.Is(err, errKeyTaken) || errors.As(err, new(*problem.Error))
	if s.Key.Name != "" && isRefusal {
		earlier, conflict := q.Earlier(ctx, s.Key)
		if earlier != nil || conflict != nil {
			return earlier, earlier != nil, conflict
		}
	}
	return nil, false, q.forCaller(err)
}

func (q *queue) newJob(s job.Submission) *job.Job {
	queued := newEvent(job.Queued)
	return &job.Job{
		ID: job.NewID(),
		Tool: job.Tool{
			Name:      s.Tool.Name,
			ID:        s.Tool.ID,
			Family:    s.Tool.Family,
			Type:      s.Tool.Listing.Job.Get("type").Str(),
			GivesText: s.Tool.Answer == model.AnswerText,
		},
		History:     []job.Event{queued},
		MaxAttempts: attemptsFor(s.Tool),
		ExpiresAt:   queued.At.Add(q.Retention),
		RetryOf:     s.RetryOf,
	}
}

// attemptsFor returns how often a job may be started. Only an interruption leads to another
// start, and the bound is for the job that is itself what kills its process.
func attemptsFor(tool *model.Tool) int {
	if tool.ReadOnly() {
		return 3
	}
	return 1
}

func (q *queue) unsure(cause error) error {
	q.report("cannot use the database of jobs", cause)
	return &toolc.Error{
		Code: problem.Unavailable,
		Detail: "the server lost its database while accepting the job, which may run all the same; " +
			"repeating the request is safe only under the same idempotency key",
		Effect:     toolc.EffectPossible,
		RetryAfter: 5 * time.Second,
	}
}

// Earlier is part of job.Queue.
func (q *queue) Earlier(ctx context.Context, key job.Key) (*job.Job, error) {
	var content string
	const statement = "SELECT " + jobColumns + ", key_content FROM toolc_job WHERE key_name = $1"
	earlier, err := q.readJob(ctx, q.db, []any{&content}, statement, key.Name)
	switch {
	case earlier == nil || hasExpired(earlier):
		return nil, q.forCaller(err)
	case content != key.Content:
		return nil, problem.Errorf(problem.IdempotencyConflict, "this key was used for another request; use a new key")
	}
	return earlier, nil
}

// storeFiles gives a job its own copy of each file, which so outlasts the job that it may have come from.
func (q *queue) storeFiles(ctx context.Context, id string, s job.Submission) error {
	if len(s.Files) == 0 {
		return nil
	}
	// This check only spares the copying. The one that counts is made with the insert.
	if _, err := q.room(ctx, q.db, s); err != nil {
		return err
	}
	const longestCopy = time.Hour
	ctx, cancel := context.WithTimeout(ctx, longestCopy/2)
	defer cancel()
	abandoned := time.Now().Add(longestCopy).UnixMilli()
	if _, err := q.db.exec(ctx, "INSERT INTO toolc_job_draft VALUES ($1, $2)", id, abandoned); err != nil {
		return err
	}
	for i, file := range s.Files {
		if err := q.copyIn(ctx, file, pathIn(inputFolder(id), i)); err != nil {
			q.report("cannot store a file", err)
			return job.StorageFailed(err)
		}
	}
	return nil
}

func (q *queue) insert(ctx context.Context, tx transaction, j *job.Job, s job.Submission) error {
	if err := q.reserve(ctx, tx, s); err != nil {
		return err
	}
	key := sql.NullString{String: s.Key.Name, Valid: s.Key.Name != ""}
	if key.Valid {
		// A job that has expired may not have been removed yet.
		const free = "UPDATE toolc_job SET key_name = NULL WHERE key_name = $1 AND expires_at <= $2 AND NOT " + isOpen
		if _, err := tx.exec(ctx, free, key, time.Now().UnixMilli()); err != nil {
			return err
		}
	}
	issued, err := tx.issue(ctx, ticket{JobID: j.ID, tool: j.Tool.Name})
	if err != nil {
		return err
	}
	const statement = `INSERT INTO toolc_job
		(id, owner, caller, tool, state, max_attempts, ticket, expires_at, key_name, key_content, retry_of, history)
		VALUES ($1, $2, $3, $4, 'queued', $5, $6, $7, $8, $9, $10, $11) ON CONFLICT DO NOTHING`
	inserted, err := tx.exec(ctx, statement, j.ID, digest(s.Owner), digest(s.Caller), encode(j.Tool), j.MaxAttempts,
		issued, j.ExpiresAt.UnixMilli(), key, s.Key.Content, j.RetryOf, encodeHistory(j.History...))
	if err != nil {
		return err
	}
	if inserted == 0 {
		return errKeyTaken
	}
	if j.RetryOf != "" {
		if _, err := tx.exec(ctx, "UPDATE toolc_job SET retried_by = $1 WHERE id = $2", j.ID, j.RetryOf); err != nil {
			return err
		}
	}
	return insertInput(ctx, tx, j.ID, s)
}

func insertInput(ctx context.Context, tx transaction, id string, s job.Submission) error {
	var given any
	switch {
	case len(s.Given) == 0:
		given = []byte("{}")
	case !bytes.Equal(s.Given, s.Arguments):
		given = s.Given
	}
	from, err := encodeOrigin(ctx)
	if err != nil {
		return err
	}
	const statement = "INSERT INTO toolc_job_input VALUES ($1, $2, $3, $4, $5)"
	_, err = tx.exec(ctx, statement, id, s.Arguments, given, encode(s.Files), from)
	if err == nil && len(s.Files) > 0 {
		_, err = tx.exec(ctx, "DELETE FROM toolc_job_draft WHERE id = $1", id)
	}
	return err
}

// reserve refuses a submission for which there is no room. On PostgreSQL, others may be counting at the
// same time, so submissions take turns. They do so only near a limit, since each turn lasts a whole commit.
func (q *queue) reserve(ctx context.Context, tx transaction, s job.Submission) error {
	const near = 64
	room, err := q.room(ctx, tx, s)
	if err != nil || room > near || !q.db.isShared() {
		return err
	}
	if err := tx.lock(ctx); err != nil {
		return err
	}
	_, err = q.room(ctx, tx, s)
	return err
}

// room returns how many more jobs a submission's caller may have, or the refusal if that is none.
func (q *queue) room(ctx context.Context, db session, s job.Submission) (int, error) {
	var all, callers, owners int
	const statement = `SELECT count(*), count(*) FILTER (WHERE caller = $1), count(*) FILTER (WHERE owner = $2)
		FROM toolc_job WHERE ` + isOpen
	err := queryRow(ctx, db, []any{&all, &callers, &owners}, statement, digest(s.Caller), digest(s.Owner))
	if err != nil {
		return 0, err
	}
	inShare, inQueue := q.MaxJobsPerCaller-callers, q.MaxJobs-all
	// Anyone can pass for many anonymous callers, and could otherwise shut out the known ones.
	if s.Owner == job.Anonymous {
		inQueue = min(inQueue, (q.MaxJobs+1)/2-owners)
	}
	var refusal *problem.Error
	switch {
	case inShare <= 0:
		const format = "you may have %d jobs queued or running; wait for one to end, or cancel one"
		refusal = problem.Errorf(problem.QuotaExceeded, format, q.MaxJobsPerCaller)
	case inQueue <= 0:
		refusal = problem.Errorf(problem.Busy, "the queue of jobs is full; try again shortly")
	default:
		return min(inShare, inQueue), nil
	}
	refusal.RetryAfter = time.Second
	return 0, refusal
}

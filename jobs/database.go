package jobs

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/riverqueue/river/rivertype"

	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// stepTimeout bounds one statement or transaction, so that a database which has stopped answering is no hang.
const stepTimeout = 10 * time.Second

// A database is SQLite or PostgreSQL. Both take the same statements, in which
// $1 is an argument and {now} is the database's clock, in milliseconds since 1970.
type database interface {
	session
	// transact commits what work does, unless that fails. work must use no other session, since SQLite has only one.
	transact(ctx context.Context, work func(context.Context, transaction) error) error
	tickets() ticketClient
	// isShared reports whether other processes may be using the database too.
	isShared() bool
	close() error
}

// A session runs statements.
type session interface {
	exec(ctx context.Context, statement string, args ...any) (changed int64, _ error)
	// query calls read for each row.
	query(ctx context.Context, read func(scanner) error, statement string, args ...any) error
}

type scanner interface{ Scan(into ...any) error }

type transaction interface {
	session
	// issue gives River a ticket, and returns its id.
	issue(ctx context.Context, t ticket) (int64, error)
	// lock waits for every other transaction that has asked for the lock to end.
	lock(ctx context.Context) error
}

// ticketClient is the part of River's client that is the same for every database.
type ticketClient interface {
	Start(ctx context.Context) error
	Stop(ctx context.Context) error
	StopAndCancel(ctx context.Context) error
	JobDelete(ctx context.Context, id int64) (*rivertype.JobRow, error)
}

// errUnsure marks a commit that got no answer, and so may have been carried out.
var errUnsure = errors.New("the commit may have succeeded")

// step returns the context of one exchange with the database. A caller's leaving
// does not end it, because a statement that is cut off costs its connection.
func step(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), stepTimeout)
}

// queryRow reads a statement's one row, or returns sql.ErrNoRows.
func queryRow(ctx context.Context, s session, into []any, statement string, args ...any) error {
	found := false
	read := func(row scanner) error {
		found = true
		return row.Scan(into...)
	}
	if err := s.query(ctx, read, statement, args...); err != nil {
		return err
	}
	if !found {
		return sql.ErrNoRows
	}
	return nil
}

// queryIDs returns the one column of text that a statement gives.
func queryIDs(ctx context.Context, s session, statement string, args ...any) ([]string, error) {
	var ids []string
	read := func(row scanner) error {
		ids = append(ids, "")
		return row.Scan(&ids[len(ids)-1])
	}
	err := s.query(ctx, read, statement, args...)
	return ids, err
}

// forCaller returns an error as a caller may see it. One of the database's may name hosts and paths, so it is logged.
func (q *queue) forCaller(err error) error {
	if err == nil || errors.As(err, new(*problem.Error)) {
		return err
	}
	q.report("cannot use the database of jobs", err)
	if isFull(err) {
		return job.Unavailable("its disk is full", err)
	}
	return job.Unavailable("it cannot use its database of jobs", err)
}

func isFull(err error) bool { return isSQLiteFull(err) || isPostgresFull(err) }

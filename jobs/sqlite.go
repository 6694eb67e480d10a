package jobs

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// sqliteDatabase is a database in a directory that this process has to itself.
type sqliteDatabase struct {
	sqliteSession
	pool   *sql.DB
	river  *river.Client[*sql.Tx]
	issued chan struct{}
	// unlock lets another process have the directory.
	unlock func() error
}

func openSQLite(ctx context.Context, dir string, config *river.Config) (_ *sqliteDatabase, err error) {
	unlock, err := lockDirectory(ctx, dir)
	if err != nil {
		return nil, err
	}
	pool := connectSQLite(filepath.Join(dir, "jobs.db"), "journal_mode(WAL)", "synchronous(FULL)")
	issued := make(chan struct{}, 1)
	db := &sqliteDatabase{sqliteSession: sqliteSession{pool}, pool: pool, issued: issued, unlock: unlock}
	driver := loneDriver{Driver: riversqlite.New(pool), issued: issued}
	err = upgrade(ctx, db, driver, migrations)
	if err == nil {
		db.river, err = river.NewClient(driver, config)
	}
	if err != nil {
		return nil, errors.Join(err, db.close())
	}
	return db, nil
}

// connectSQLite returns a pool of one connection, which is as many as can write.
func connectSQLite(path string, pragmas ...string) *sql.DB {
	query := url.Values{"_pragma": append([]string{"busy_timeout(3000)"}, pragmas...), "_txlock": {"immediate"}}
	escaped := (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	// This fails only for a driver that is not linked.
	pool, _ := sql.Open("sqlite", "file:"+escaped+"?"+query.Encode())
	pool.SetMaxOpenConns(1)
	return pool
}

// lockDirectory keeps other processes out of a directory, so that any job found
// running there is known to be dead. The lock is a transaction on an empty database:
// that works on every system, and ends with the process however that ends.
func lockDirectory(ctx context.Context, dir string) (unlock func() error, err error) {
	pool := connectSQLite(filepath.Join(dir, "lock"), "journal_mode(OFF)")
	held, err := pool.BeginTx(context.WithoutCancel(ctx), nil)
	if hasSQLiteCode(err, sqlite3.SQLITE_BUSY) {
		err = errors.New("another process is using it; replicas need a PostgreSQL database")
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot lock %s: %w", dir, err), pool.Close())
	}
	return func() error { return errors.Join(held.Rollback(), pool.Close()) }, nil
}

func hasSQLiteCode(err error, code int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	// The higher bits tell the kinds of one error apart.
	return ok && failure.Code()&0xff == code
}

func isSQLiteFull(err error) bool { return hasSQLiteCode(err, sqlite3.SQLITE_FULL) }

func (db *sqliteDatabase) tickets() ticketClient { return db.river }
func (db *sqliteDatabase) isShared() bool        { return false }
func (db *sqliteDatabase) close() error          { return errors.Join(db.pool.Close(), db.unlock()) }

func (db *sqliteDatabase) transact(ctx context.Context, work func(context.Context, transaction) error) error {
	ctx, cancel := step(ctx)
	defer cancel()
	begun, err := db.pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	// After a commit there is nothing to roll back.
	defer func() { _ = begun.Rollback() }()
	tx := &sqliteTransaction{sqliteSession: sqliteSession{begun}, tx: begun, river: db.river}
	if err := work(ctx, tx); err != nil {
		return err
	}
	if err := begun.Commit(); err != nil {
		return err
	}
	if tx.hasIssued {
		signal(db.issued)
	}
	return nil
}

// signal fills a channel with room for one, unless it is full.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

type sqliteSession struct {
	on interface {
		ExecContext(ctx context.Context, statement string, args ...any) (sql.Result, error)
		QueryContext(ctx context.Context, statement string, args ...any) (*sql.Rows, error)
	}
}

var sqliteDialect = strings.NewReplacer("$", "?", "{now}", "CAST(unixepoch('subsec') * 1000 AS INTEGER)")

func (s sqliteSession) exec(ctx context.Context, statement string, args ...any) (int64, error) {
	ctx, cancel := step(ctx)
	defer cancel()
	result, err := s.on.ExecContext(ctx, sqliteDialect.Replace(statement), args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (s sqliteSession) query(ctx context.Context, read func(scanner) error, statement string, args ...any) error {
	ctx, cancel := step(ctx)
	defer cancel()
	rows, err := s.on.QueryContext(ctx, sqliteDialect.Replace(statement), args...)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		err = read(rows)
	}
	// A statement that writes commits as it ends, and may fail only then.
	return errors.Join(err, rows.Err(), rows.Close())
}

type sqliteTransaction struct {
	sqliteSession
	tx        *sql.Tx
	river     *river.Client[*sql.Tx]
	hasIssued bool
}

func (t *sqliteTransaction) issue(ctx context.Context, issued ticket) (int64, error) {
	result, err := t.river.InsertTx(ctx, t.tx, issued, nil)
	if err != nil {
		return 0, err
	}
	t.hasIssued = true
	return result.Job.ID, nil
}

// lock has nothing to do, since SQLite runs one transaction at a time.
func (*sqliteTransaction) lock(context.Context) error { return nil }

// loneDriver tells River of new tickets through a channel. River's own driver
// writes them to a table and reads that every 50 ms, for the sake of other processes, and here there are none.
type loneDriver struct {
	*riversqlite.Driver
	issued <-chan struct{}
}

func (loneDriver) SupportsListenNotify() bool { return false }

func (d loneDriver) GetListener(params *riverdriver.GetListenenerParams) riverdriver.Listener {
	return loneListener{Listener: d.Driver.GetListener(params), issued: d.issued}
}

type loneListener struct {
	riverdriver.Listener
	issued <-chan struct{}
}

func (l loneListener) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	select {
	case <-l.issued:
		return &riverdriver.Notification{Topic: "river_insert", Payload: `{"queue":"` + riverQueue + `"}`}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

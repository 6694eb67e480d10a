package jobs

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/toolc/toolc/internal/registry/postgres"
)

// postgresDatabase is a database that replicas share.
type postgresDatabase struct {
	postgresSession
	// pool is the engine's, and riverPool is for what River does by itself. They may be the same.
	pool, riverPool *pgxpool.Pool
	river           *river.Client[pgx.Tx]
}

func openPostgres(ctx context.Context, url string, config *river.Config) (*postgresDatabase, error) {
	pool, err := postgres.Connect(ctx, withPoolSize(url))
	if err != nil {
		return nil, err
	}
	db := &postgresDatabase{postgresSession: postgresSession{pool}, pool: pool, riverPool: unsyncedPool(ctx, pool)}
	err = db.migrateInTurn(ctx, migrations)
	if err == nil {
		db.river, err = river.NewClient(riverpgxv5.New(db.riverPool), config)
	}
	if err != nil {
		return nil, errors.Join(err, db.close())
	}
	return db, nil
}

// withPoolSize gives a URL room for the workers and the requests at once, unless it names a size.
// The driver's own default is four connections on a small machine.
func withPoolSize(url string) string {
	switch {
	case strings.Contains(url, "pool_max_conns="):
		return url
	case strings.Contains(url, "?"):
		return url + "&pool_max_conns=10"
	}
	return url + "?pool_max_conns=10"
}

// unsyncedPool returns connections whose commits do not wait for the disk. That suits River's handing out
// and completing of tickets: if a crash undoes either, a ticket comes twice, which does no harm.
// A proxy may refuse the setting, and then the given pool has to do.
func unsyncedPool(ctx context.Context, like *pgxpool.Pool) *pgxpool.Pool {
	config := like.Config()
	config.MinConns, config.MaxConns = 0, 3
	config.ConnConfig.RuntimeParams["synchronous_commit"] = "off"
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return like
	}
	if pool.Ping(ctx) != nil {
		pool.Close()
		return like
	}
	return pool
}

// migrateInTurn makes replicas that start together wait for each other. River's migrations
// cannot share one transaction, so the lock is held by a connection of its own.
func (db *postgresDatabase) migrateInTurn(ctx context.Context, steps []string) error {
	holder, err := pgx.ConnectConfig(ctx, db.pool.Config().ConnConfig)
	if err != nil {
		return fmt.Errorf("cannot reach the database: %w", err)
	}
	// The lock ends with the connection, however that ends.
	defer func() { _ = holder.Close(context.WithoutCancel(ctx)) }()
	const lock = "SET lock_timeout = '1min'; SELECT pg_advisory_lock(hashtext('toolc_job_migration'))"
	if _, err := holder.Exec(ctx, lock); err != nil {
		return fmt.Errorf("cannot lock the tables of jobs: %w", err)
	}
	return upgrade(ctx, db, riverpgxv5.New(db.pool), steps)
}

func isPostgresFull(err error) bool {
	const diskFull = "53100"
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == diskFull
}

func (db *postgresDatabase) tickets() ticketClient { return db.river }
func (db *postgresDatabase) isShared() bool        { return true }

func (db *postgresDatabase) close() error {
	db.riverPool.Close()
	db.pool.Close()
	return nil
}

func (db *postgresDatabase) transact(ctx context.Context, work func(context.Context, transaction) error) error {
	ctx, cancel := step(ctx)
	defer cancel()
	begun, err := db.pool.Begin(ctx)
	if err != nil {
		return err
	}
	// After a commit there is nothing to roll back.
	defer func() { _ = begun.Rollback(ctx) }()
	tx := postgresTransaction{postgresSession: postgresSession{begun}, tx: begun, river: db.river}
	if err := work(ctx, tx); err != nil {
		return err
	}
	if err := begun.Commit(ctx); err != nil {
		return errors.Join(errUnsure, err)
	}
	return nil
}

type postgresSession struct {
	on interface {
		Exec(ctx context.Context, statement string, args ...any) (pgconn.CommandTag, error)
		Query(ctx context.Context, statement string, args ...any) (pgx.Rows, error)
	}
}

var postgresDialect = strings.NewReplacer("{now}", "(extract(epoch FROM now()) * 1000)::bigint")

func (s postgresSession) exec(ctx context.Context, statement string, args ...any) (int64, error) {
	ctx, cancel := step(ctx)
	defer cancel()
	tag, err := s.on.Exec(ctx, postgresDialect.Replace(statement), args...)
	return tag.RowsAffected(), err
}

func (s postgresSession) query(ctx context.Context, read func(scanner) error, statement string, args ...any) error {
	ctx, cancel := step(ctx)
	defer cancel()
	rows, err := s.on.Query(ctx, postgresDialect.Replace(statement), args...)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		err = read(rows)
	}
	rows.Close()
	return errors.Join(err, rows.Err())
}

type postgresTransaction struct {
	postgresSession
	tx    pgx.Tx
	river *river.Client[pgx.Tx]
}

func (t postgresTransaction) issue(ctx context.Context, issued ticket) (int64, error) {
	result, err := t.river.InsertTx(ctx, t.tx, issued, nil)
	if err != nil {
		return 0, err
	}
	return result.Job.ID, nil
}

// lock also has the server end the transaction if its client goes silent, which would otherwise stall every replica.
func (t postgresTransaction) lock(ctx context.Context) error {
	const lock = `SELECT set_config('idle_in_transaction_session_timeout', '5s', true),
		pg_advisory_xact_lock(hashtext('toolc_job'))`
	_, err := t.exec(ctx, lock)
	return err
}

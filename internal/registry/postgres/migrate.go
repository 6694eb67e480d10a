package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/toolc/toolc/internal/registry/migrate"
)

// migrations holds the steps to the tables' present format; the first makes format 1.
// A step that has been released never changes. Add another.
var migrations = []string{`
	CREATE TABLE toolc_quota (
		pool       smallint,
		key        bytea,
		-- What was left of the allowance at counted_at. It has been refilling since.
		balance    double precision NOT NULL,
		counted_at timestamptz NOT NULL,
		PRIMARY KEY (pool, key)
	);
	CREATE TABLE toolc_replay (
		caller     bytea,
		key        bytea,
		anonymous  boolean NOT NULL,
		content    bytea NOT NULL,
		-- The run that holds the key. It is null once that run has finished.
		holder     text,
		-- When the holder last gave a sign of life, or finished.
		touched_at timestamptz NOT NULL,
		answer     bytea,
		PRIMARY KEY (caller, key)
	);
	CREATE INDEX toolc_replay_touched_at ON toolc_replay (touched_at);`,
}

// upgrade applies the steps that a database lacks, all or none.
func upgrade(ctx context.Context, pool *pgxpool.Pool, steps []string) error {
	const history = "toolc_registry_migration"
	// Replicas that start together wait here for each other.
	const lock = "SET LOCAL lock_timeout = '1min'; SELECT pg_advisory_xact_lock(hashtext('" + history + "'))"
	err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, lock); err != nil {
			return err
		}
		return migrate.Apply(ctx, migrating{tx}, history, steps)
	})
	if err != nil {
		return fmt.Errorf("cannot prepare the registry's tables: %w", err)
	}
	return nil
}

// migrating is a transaction as package migrate wants it.
type migrating struct{ tx pgx.Tx }

func (m migrating) Exec(ctx context.Context, statement string, args ...any) error {
	_, err := m.tx.Exec(ctx, statement, args...)
	return err
}

func (m migrating) Number(ctx context.Context, query string) (number int, err error) {
	err = m.tx.QueryRow(ctx, query).Scan(&number)
	return number, err
}

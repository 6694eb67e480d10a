package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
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

// migrate applies the steps that a database lacks, all or none.
func migrate(ctx context.Context, pool *pgxpool.Pool, steps []string) error {
	err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		format, err := lockFormat(ctx, tx)
		if err != nil {
			return err
		}
		if format > len(steps) {
			return fmt.Errorf("they have format %d, and this toolc knows only %d; upgrade toolc", format, len(steps))
		}
		for ; format < len(steps); format++ {
			if _, err := tx.Exec(ctx, steps[format]); err != nil {
				return err
			}
			if _, err := tx.Exec(ctx, "INSERT INTO toolc_registry_migration VALUES ($1)", format+1); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("cannot prepare the registry's tables: %w", err)
	}
	return nil
}

// lockFormat returns the format of the tables, or 0 if there are none.
// It makes replicas that start together wait for each other until the transaction ends.
func lockFormat(ctx context.Context, tx pgx.Tx) (format int, err error) {
	const prepare = `
		SET LOCAL lock_timeout = '1min';
		SELECT pg_advisory_xact_lock(hashtext('toolc_registry_migration'));
		CREATE TABLE IF NOT EXISTS toolc_registry_migration (format integer PRIMARY KEY)`
	if _, err := tx.Exec(ctx, prepare); err != nil {
		return 0, err
	}
	err = tx.QueryRow(ctx, "SELECT coalesce(max(format), 0) FROM toolc_registry_migration").Scan(&format)
	return format, err
}

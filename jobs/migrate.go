package jobs

import (
	"context"
	_ "embed"
	"fmt"
	"log/slog"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed migrations/001_jobs.sql
var migration1 string

// migrations holds the steps to the tables' present format; the first makes format 1. Each
// serves both databases. A step that has been released never changes. Add another.
var migrations = []string{migration1}

// migrate applies the steps that a database lacks, all or none, and then River's.
func migrate[Tx any](ctx context.Context, db database, driver riverdriver.Driver[Tx], steps []string) error {
	err := db.transact(ctx, func(ctx context.Context, tx transaction) error { return applySteps(ctx, tx, steps) })
	if err != nil {
		return fmt.Errorf("cannot prepare the tables of jobs: %w", err)
	}
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return fmt.Errorf("cannot prepare River's tables: %w", err)
	}
	return nil
}

func applySteps(ctx context.Context, tx transaction, steps []string) error {
	const create = "CREATE TABLE IF NOT EXISTS toolc_job_migration (format INTEGER PRIMARY KEY)"
	if _, err := tx.exec(ctx, create); err != nil {
		return err
	}
	var format int
	const latest = "SELECT coalesce(max(format), 0) FROM toolc_job_migration"
	if err := queryRow(ctx, tx, []any{&format}, latest); err != nil {
		return err
	}
	if format > len(steps) {
		return fmt.Errorf("they have format %d, and this toolc knows only %d; upgrade toolc", format, len(steps))
	}
	for ; format < len(steps); format++ {
		if _, err := tx.exec(ctx, steps[format]); err != nil {
			return fmt.Errorf("step %d: %w", format+1, err)
		}
		if _, err := tx.exec(ctx, "INSERT INTO toolc_job_migration VALUES ($1)", format+1); err != nil {
			return err
		}
	}
	return nil
}

package jobs

import (
	"context"
	_ "embed"
	"fmt"
	"log/slog"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/toolc/toolc/internal/registry/migrate"
)

//go:embed migrations/001_jobs.sql
var migration1 string

// migrations holds the steps to the tables' present format; the first makes format 1. Each
// serves both databases. A step that has been released never changes. Add another.
var migrations = []string{migration1}

// upgrade applies the steps that a database lacks, all or none, and then River's.
func upgrade[Tx any](ctx context.Context, db database, driver riverdriver.Driver[Tx], steps []string) error {
	err := db.transact(ctx, func(ctx context.Context, tx transaction) error {
		return migrate.Apply(ctx, migrating{tx}, "toolc_job_migration", steps)
	})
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

// migrating is a transaction as package migrate wants it.
type migrating struct{ tx transaction }

func (m migrating) Exec(ctx context.Context, statement string, args ...any) error {
	_, err := m.tx.exec(ctx, statement, args...)
	return err
}

func (m migrating) Number(ctx context.Context, query string) (number int, err error) {
	err = queryRow(ctx, m.tx, []any{&number}, query)
	return number, err
}

// Package migrate brings a database's tables to their present format, which is the number of steps applied to them.
package migrate

import (
	"context"
	"fmt"
)

// Tx is a transaction of any driver, in whose statements $1 is an argument. If other
// processes use the database, it must hold a lock that keeps them from migrating too.
type Tx interface {
	Exec(ctx context.Context, statement string, args ...any) error
	// Number runs a query that gives one integer.
	Number(ctx context.Context, query string) (int, error)
}

// Apply runs the steps that a database lacks, and refuses one that a later toolc has migrated.
// history names the table that has a row for each step applied.
func Apply(ctx context.Context, tx Tx, history string, steps []string) error {
	if err := tx.Exec(ctx, "CREATE TABLE IF NOT EXISTS "+history+" (format INTEGER PRIMARY KEY)"); err != nil {
		return err
	}
	format, err := tx.Number(ctx, "SELECT coalesce(max(format), 0) FROM "+history)
	if err != nil {
		return err
	}
	if format > len(steps) {
		return fmt.Errorf("they have format %d, and this toolc knows only %d; upgrade toolc", format, len(steps))
	}
	for ; format < len(steps); format++ {
		if err := tx.Exec(ctx, steps[format]); err != nil {
			return fmt.Errorf("step %d: %w", format+1, err)
		}
		if err := tx.Exec(ctx, "INSERT INTO "+history+" VALUES ($1)", format+1); err != nil {
			return err
		}
	}
	return nil
}

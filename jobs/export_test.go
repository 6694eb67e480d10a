package jobs

import (
	"context"
	"time"

	"github.com/toolc/toolc"
)

// OpenPaced is Open with other intervals.
func OpenPaced(ctx context.Context, set *toolc.Set, config Config, beat, lease time.Duration) (*Engine, error) {
	return open(ctx, set, config, pace{beat: beat, lease: lease})
}

// Exec runs a statement on the engine's database.
func (e *Engine) Exec(statement string, args ...any) error {
	_, err := e.queue.db.exec(context.Background(), statement, args...)
	return err
}

// Rows counts the rows of a table.
func (e *Engine) Rows(table string) (rows int, err error) {
	err = queryRow(context.Background(), e.queue.db, []any{&rows}, "SELECT count(*) FROM "+table)
	return rows, err
}

// Directory returns the default FileStore.
func Directory(path string) FileStore { return directory(path) }

package jobs

import (
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/riverqueue/river/riverdriver/riversqlite"

	"github.com/toolc/toolc/internal/dev/pgtest"
)

// idleQueue returns a queue that has no workers, and a function that migrates its database again.
func idleQueue(t *testing.T, isPostgres bool) (_ *queue, migrateTo func(steps []string) error) {
	q := &queue{Config: Config{Workers: 1, Logger: slog.New(slog.DiscardHandler)}, pace: usualPace}
	if isPostgres {
		db, err := openPostgres(t.Context(), pgtest.URL(t), q.riverConfig())
		check(t, err)
		q.db, migrateTo = db, func(steps []string) error { return db.migrateInTurn(t.Context(), steps) }
	} else {
		db, err := openSQLite(t.Context(), t.TempDir(), q.riverConfig())
		check(t, err)
		q.db = db
		migrateTo = func(steps []string) error { return upgrade(t.Context(), db, riversqlite.New(db.pool), steps) }
	}
	t.Cleanup(func() { check(t, q.db.close()) })
	return q, migrateTo
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestMigrations(t *testing.T) {
	for name, isPostgres := range map[string]bool{"SQLite": false, "PostgreSQL": true} {
		t.Run(name, func(t *testing.T) {
			q, migrateTo := idleQueue(t, isPostgres)
			rows, err := os.ReadFile("testdata/format1.sql")
			check(t, err)
			_, err = q.db.exec(t.Context(), string(rows))
			check(t, err)
			next := append(slices.Clone(migrations), "ALTER TABLE toolc_job ADD COLUMN later TEXT")

			if err := migrateTo(append(slices.Clone(next), "NO SQL")); err == nil {
				t.Error("a step that fails has gone unnoticed")
			}
			// Had the good step stayed, this would be refused as too old, and the next would add its column twice.
			check(t, migrateTo(migrations))
			check(t, migrateTo(next))
			check(t, migrateTo(next))
			if err := migrateTo(migrations); err == nil || !strings.Contains(err.Error(), "upgrade toolc") {
				t.Errorf("tables of a newer format give %v", err)
			}

			stored, err := q.Get(t.Context(), "id ann", "job_01ARZ3NDEKTSV4RRFFQ69G5FAV")
			check(t, err)
			given, files, err := q.Input(t.Context(), stored)
			check(t, err)
			got := fmt.Sprintf("%s %s %s %s %s %s",
				stored.State(), stored.History[2].Message, stored.Value, stored.Files[0].Name, given, files[0].Name)
			if want := `succeeded half {"width":1} dot.png { } dot.gif`; got != want {
				t.Errorf("a job of format 1 reads as %s, want %s", got, want)
			}
		})
	}
}

func TestReleasedMigrationsNeverChange(t *testing.T) {
	for i, want := range []string{"806a48675baba533"} {
		step := strings.ReplaceAll(migrations[i], "\r\n", "\n")
		if got := fmt.Sprintf("%.8x", sha256.Sum256([]byte(step))); got != want {
			t.Errorf("step %d has changed to %s; add a step instead", i+1, got)
		}
	}
}

func TestReplicasMayStartTogether(t *testing.T) {
	url := pgtest.URL(t)
	q := &queue{Config: Config{Workers: 1, Logger: slog.New(slog.DiscardHandler)}}
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			db, err := openPostgres(t.Context(), url, q.riverConfig())
			if err == nil {
				err = db.close()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}

package postgres

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolc/toolc/internal/dev/pgtest"
)

func open(t *testing.T, url string) *State {
	t.Helper()
	s, err := Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func count(t *testing.T, s *State, rows string) (n int) {
	t.Helper()
	if err := s.pool.QueryRow(t.Context(), "SELECT count(*) FROM "+rows).Scan(&n); err != nil {
		t.Fatal(err)
	}
	return n
}

func TestABadURLIsExplainedWithoutItsPassword(t *testing.T) {
	for _, url := range []string{"jobs.db", "mysql://u:hunter2@h/d", "postgres://u:hunter2@h:port/d", "host=hunter2"} {
		_, err := Open(t.Context(), url)
		if err == nil || !strings.Contains(err.Error(), "postgres://USER") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}

func TestMigrations(t *testing.T) {
	later := append(slices.Clone(migrations), "ALTER TABLE toolc_quota ADD COLUMN later text")

	t.Run("replicas that start together make the tables once", func(t *testing.T) {
		url := pgtest.URL(t)
		var replicas sync.WaitGroup
		for range 6 {
			replicas.Go(func() {
				s, err := Open(t.Context(), url)
				if err != nil {
					t.Error(err)
					return
				}
				s.Close()
			})
		}
		replicas.Wait()
		if got := count(t, open(t, url), "toolc_registry_migration"); got != len(migrations) {
			t.Errorf("%d steps are recorded, want %d", got, len(migrations))
		}
	})
	t.Run("a later step keeps the rows, and an older toolc then refuses the tables", func(t *testing.T) {
		url := pgtest.URL(t)
		s := open(t, url)
		mustRun(t, s, write("ann", "k"), "paid")
		if err := upgrade(t.Context(), s.pool, later); err != nil {
			t.Fatal(err)
		}
		if got := count(t, s, "toolc_replay"); got != 1 {
			t.Errorf("%d keys are left, want 1", got)
		}
		if _, err := Open(t.Context(), url); err == nil || !strings.Contains(err.Error(), "upgrade toolc") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("a step that fails undoes those before it", func(t *testing.T) {
		s := open(t, pgtest.URL(t))
		if err := upgrade(t.Context(), s.pool, append(slices.Clone(later), "NOT SQL")); err == nil {
			t.Fatal("got no error")
		}
		if got := count(t, s, "toolc_registry_migration"); got != len(migrations) {
			t.Errorf("%d steps are recorded, want %d", got, len(migrations))
		}
	})
}

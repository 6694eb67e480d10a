package v2_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/compat/v2/press"
	"github.com/toolc/toolc/internal/dev/pgtest"
	"github.com/toolc/toolc/jobs"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/pgstore"
)

// The samples are what a server left when it was killed, with a retention of 200 years. Each has a
// job that had finished, one that was running and one that was queued, which print those three words.

type printer struct{}

func (printer) Stamp(context.Context, press.StampInput) (int64, error) { return 2, nil }

func (printer) Print(_ context.Context, in press.PrintInput, job *toolc.Job) error {
	page, err := job.Create("page.txt", "text/plain")
	if err != nil {
		return err
	}
	_, err = io.WriteString(page, in.Text)
	return err
}

func openRegistry(t *testing.T, config jobs.Config, store serve.Store) http.Handler {
	client, err := press.New(printer{}, press.WithJobHandler(printer{}))
	check(t, err)
	engine, err := jobs.Open(t.Context(), client.Tools(), config)
	check(t, err)
	t.Cleanup(func() { check(t, engine.Close(context.Background())) })
	registry, err := serve.New(client.Tools(), serve.Config{Jobs: engine, Store: store})
	check(t, err)
	return registry
}

func ask(t *testing.T, registry http.Handler, method, path, body string) string {
	r := httptest.NewRequestWithContext(t.Context(), method, "/api/v1/"+path, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	w := httptest.NewRecorder()
	registry.ServeHTTP(w, r)
	return w.Body.String()
}

func checkJobs(t *testing.T, registry http.Handler, listing string) {
	ids, err := os.ReadFile(listing)
	check(t, err)
	for i, want := range []string{"finished", "running", "queued"} {
		job := "jobs/" + strings.Fields(string(ids))[i]
		// The events end when the job does.
		events := ask(t, registry, http.MethodGet, job+"/events", "")
		if got := ask(t, registry, http.MethodGet, job+"/files/0", ""); got != want {
			t.Errorf("the job that was %s gives %q after\n%s", want, got, events)
		}
	}
}

func TestStoredSQLite(t *testing.T) {
	registry := openRegistry(t, jobs.Config{Dir: copyOf(t, "testdata/sqlite")}, nil)
	checkJobs(t, registry, "testdata/sqlite.jobs")
}

func TestStoredPostgreSQL(t *testing.T) {
	url := pgtest.URL(t)
	dump, err := os.ReadFile("testdata/postgres.sql")
	check(t, err)
	pgtest.Exec(t, url, string(dump))
	// A key is kept for a day, so its clock is set to now.
	pgtest.Exec(t, url, "UPDATE toolc_replay SET touched_at = now()")
	store, err := pgstore.Open(t.Context(), url)
	check(t, err)
	t.Cleanup(store.Close)

	registry := openRegistry(t, jobs.Config{Dir: copyOf(t, "testdata/postgres"), Database: url}, store)
	checkJobs(t, registry, "testdata/postgres.jobs")
	replayed := ask(t, registry, http.MethodPost, "tools/stamp/run", `{"idempotency_key": "first-stamp"}`)
	if !strings.Contains(replayed, `{"value":1}`) {
		t.Errorf("the stored key gives %s", replayed)
	}
}

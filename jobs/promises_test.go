package jobs_test

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/pgtest"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/jobs"
)

// filesUnder lists the uploads and results in an engine's directory.
func filesUnder(t *testing.T, dir string) (files []string) {
	for _, pattern := range []string{"files/*/*/*", "spool/*"} {
		found, err := fs.Glob(os.DirFS(dir), pattern)
		must(t, err)
		files = append(files, found...)
	}
	return files
}

func TestLimits(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		config.MaxJobs, config.MaxJobsPerCaller = 5, 4
		s := newSite(t, config)
		const hold = `{"input": {"do": "hold"}}`
		accepted := func(c client, refusal string) (count int) {
			for _, r := range atOnce(10, func(int) reply { return c.post("read", hold) }) {
				if r.status == http.StatusAccepted {
					count++
					continue
				}
				r.want("code", refusal).wantHeader("Retry-After", "1")
			}
			return count
		}
		if got := accepted(s.client, "tools.busy"); got != 3 {
			t.Errorf("anonymous callers have %d jobs, want half of the queue", got)
		}
		if got := accepted(s.with("Name", "ann"), "tools.busy"); got != 2 {
			t.Errorf("ann has %d jobs, want the rest of the queue", got)
		}
		for range 5 {
			s.release <- struct{}{}
		}
		eventually(t, "the queue is empty", func() bool {
			open, err := s.engine.Rows("toolc_job WHERE state <> 'succeeded'")
			return err == nil && open == 0
		})
		if got := accepted(s.with("Name", "bob"), "tools.quota.exceeded"); got != 4 {
			t.Errorf("bob has %d jobs, want one caller's share", got)
		}
	})
}

func TestExpiry(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		config.Workers = 1
		s := newSite(t, config)
		keyed := s.with("Idempotency-Key", "one-two-three")
		ended := keyed.upload("file a", "text", "wait_ms", "60000").want("state", "succeeded").id()
		running := s.holding("read")
		queued := s.post("read", "").id()
		// This is what a process leaves that is killed while it stores an upload.
		draft := filepath.Join(config.Dir, "files", "job_draft", "input")
		must(t, os.MkdirAll(draft, 0o700))
		must(t, os.WriteFile(filepath.Join(draft, "0"), nil, 0o600))
		must(t, s.engine.Exec("INSERT INTO toolc_job_draft VALUES ('job_draft', 0)"))

		must(t, s.engine.Exec("UPDATE toolc_job SET expires_at = 0"))
		s.get(ended).wantRefusal(404, "tools.job.not_found")
		s.await(queued, "failed").want("error.code", "tools.unavailable", "retryable", "true")
		s.get(running).want("state", "running")
		eventually(t, "the files and rows are gone", func() bool {
			inputs, _ := s.engine.Rows("toolc_job_input")
			return len(filesUnder(t, config.Dir)) == 0 && inputs == 2
		})
		keyed.post("read", "").wantStatus(http.StatusAccepted).wantHeader("Idempotent-Replayed", "")
	})
}

func TestRetentionIsCountedFromTheEnd(t *testing.T) {
	s := newSite(t, jobs.Config{Dir: t.TempDir(), Retention: 90 * time.Minute})
	run := s.post("read", `{"wait_ms": 60000}`)
	finished, err := time.Parse(time.RFC3339, run.text("job.finished_at"))
	must(t, err)
	expires, err := time.Parse(time.RFC3339, run.text("job.expires_at"))
	must(t, err)
	if kept := expires.Sub(finished); kept != 90*time.Minute {
		t.Errorf("the job is kept for %v", kept)
	}
}

// A smallDisk is a FileStore that can be full for the paths that hold a word.
type smallDisk struct {
	jobs.FileStore
	fullFor atomic.Value
}

func (d *smallDisk) Create(ctx context.Context, path string) (io.WriteCloser, error) {
	file, err := d.FileStore.Create(ctx, path)
	if word, _ := d.fullFor.Load().(string); word != "" && strings.Contains(path, word) {
		return fullFile{file}, err
	}
	return file, err
}

type fullFile struct{ io.Closer }

func (fullFile) Write([]byte) (int, error) {
	return 0, &fs.PathError{Op: "write", Path: "/private", Err: syscall.ENOSPC}
}

const diskIsFull = "the server cannot do this now, because its disk is full; try again later"

func TestFullDisk(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		disk := &smallDisk{FileStore: jobs.Directory(filepath.Join(config.Dir, "files"))}
		config.Files = disk
		s := newSite(t, config)

		disk.fullFor.Store("input")
		s.upload("file a", "text").wantRefusal(503, "tools.unavailable").want("detail", diskIsFull)
		disk.fullFor.Store("result")
		failed := s.upload("file a", "text", "wait_ms", "60000").
			want("error.detail", diskIsFull, "error.status", "503", "job.retryable", "true")
		if files := filesUnder(t, config.Dir); len(files) != 1 {
			t.Errorf("got the files %v, want only the upload of the job that can be retried", files)
		}

		disk.fullFor.Store("")
		s.await(s.ask(http.MethodPost, failed.text("job.links.retry"), "").id(), "succeeded")
	})
}

func TestFullSQLite(t *testing.T) {
	t.Parallel()
	s := newSite(t, jobs.Config{Dir: t.TempDir(), Logger: quiet})
	large := fmt.Sprintf(`{"input": {"do": "hold", "say": %q}}`, strings.Repeat("x", 100_000))
	id := s.post("write", large).id()
	s.await(id, "running")

	// The limit becomes the size that the database has.
	must(t, s.engine.Exec("PRAGMA max_page_count = 1"))
	s.post("write", large).wantRefusal(503, "tools.unavailable").want("detail", diskIsFull, "effect", "none")
	s.release <- struct{}{}
	s.get(id).want("state", "running")

	must(t, s.engine.Exec("PRAGMA max_page_count = 1000000"))
	s.await(id, "succeeded")
	s.post("write", `{"wait_ms": 60000}`).want("state", "succeeded")
	s.wantStarts(t, 2)
}

func TestLostDatabase(t *testing.T) {
	t.Parallel()
	config := onPostgres(t)
	s := newSite(t, config)
	id := s.holding("write")

	restore := pgtest.Lose(t, config.Database)
	const detail = "the server cannot do this now, because it cannot use its database of jobs; try again later"
	s.post("write", "").wantRefusal(503, "tools.unavailable").want("detail", detail).wantHeader("Retry-After", "5")
	s.get(id).wantRefusal(503, "tools.unavailable")
	s.release <- struct{}{}

	restore()
	s.await(id, "succeeded")
	s.post("write", `{"wait_ms": 60000}`).want("state", "succeeded")
	s.wantStarts(t, 2)
}

func TestInterruption(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		s := newSite(t, config)
		reading, writing := s.holding("read"), s.holding("write")
		s.stop()

		s = newSite(t, config)
		s.await(writing, "failed").
			want("error.code", "tools.job.interrupted", "error.effect", "possible").
			want("retryable", "true", "attempts", "1")
		for _, attempts := range []string{"2", "3"} {
			s.await(reading, "running").want("attempts", attempts)
			eventually(t, "the handler runs", func() bool { return s.starts.Load() == 1 })
			s.stop()
			s = newSite(t, config)
		}
		s.await(reading, "failed").want("error.effect", "none", "retryable", "true")
		s.wantStarts(t, 0)
	})
}

func TestCloseWaitsForRunningJobs(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		s := newSite(t, config)
		id := s.holding("write")
		time.AfterFunc(2*beat, func() { close(s.release) })
		must(t, s.engine.Close(t.Context()))
		s.post("write", "").wantRefusal(503, "tools.unavailable")
		newSite(t, config).get(id).want("state", "succeeded")
	})
}

func TestAJobWhoseTicketIsLostGetsAnother(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		config.Workers = 1
		s := newSite(t, config)
		s.holding("read")
		id := s.post("write", "").id()
		// This is what a process leaves that dies after River has handed it the ticket.
		must(t, s.engine.Exec("UPDATE river_job SET state = 'running'"))
		eventually(t, "the job is doubted", func() bool {
			doubted, _ := s.engine.Rows("toolc_job WHERE state = 'queued' AND lease_ends IS NOT NULL")
			return doubted == 1
		})
		must(t, s.engine.Exec("UPDATE toolc_job SET lease_ends = 0 WHERE id = $1", id))
		close(s.release)
		s.await(id, "succeeded").want("attempts", "1")
	})
}

func TestReplicas(t *testing.T) {
	t.Parallel()
	config := onPostgres(t)
	one := newSite(t, config)
	held, cancelled := one.holding("read"), one.holding("read")
	file := one.upload("file a", "text", "wait_ms", "60000").text("result.files.0.url")
	two := newSite(t, config)

	t.Run("serve each other's files", func(t *testing.T) {
		two.in(t).ask(http.MethodGet, file, "").wantBody("TEXT")
	})
	t.Run("cancel each other's jobs", func(t *testing.T) {
		two.in(t).ask(http.MethodDelete, jobPath(cancelled), "").wantStatus(http.StatusAccepted)
		two.in(t).await(cancelled, "cancelled")
	})
	t.Run("stream each other's events", func(t *testing.T) {
		events := two.in(t).events(held, func(event string) {
			if strings.HasPrefix(event, "3 ") {
				close(one.release)
			}
		})
		if len(events) != 5 {
			t.Errorf("got %q", events)
		}
	})
	t.Run("share a key", func(t *testing.T) {
		sites := []*site{one, two}
		replies := atOnce(8, func(i int) reply {
			return sites[i%2].in(t).post("write", `{"idempotency_key": "one-two-three"}`)
		})
		for _, r := range replies {
			r.want("job.id", replies[0].id())
		}
	})
}

func TestAReplicaLeavesTheJobsOfToolsThatItLacks(t *testing.T) {
	t.Parallel()
	config := onPostgres(t)
	s := newSite(t, config)
	older := testkit.Set(t, `catalog: 1
tools: [{name: other, description: X., execution: job, job: {type: a.b, operation: c}}]`)
	engine, err := jobs.Open(t.Context(), older, config)
	must(t, err)
	defer func() { must(t, engine.Close(t.Context())) }()
	for range 10 {
		s.post("read", `{"wait_ms": 60000}`).want("state", "succeeded")
	}
}

func TestOpenRefuses(t *testing.T) {
	t.Parallel()
	taken := t.TempDir()
	set := newSite(t, jobs.Config{Dir: taken}).set
	noJobs := set.Filter(func(tool *toolc.Tool) bool { return tool.Name() == "now" })
	tests := []struct {
		name   string
		set    *toolc.Set
		config jobs.Config
		want   string
	}{
		{"no directory", set, jobs.Config{}, "set Dir"},
		{"a negative limit", set, jobs.Config{Dir: t.TempDir(), Workers: -1}, "must not be negative"},
		{"a set without jobs", noJobs, jobs.Config{Dir: t.TempDir()}, "execution: job"},
		{"a directory that is in use", set, jobs.Config{Dir: taken}, "another process is using it"},
		{"a file for a directory", set, jobs.Config{Dir: filepath.Join(taken, "jobs.db")}, "cannot make"},
		{"a bad URL", set, jobs.Config{Dir: t.TempDir(), Database: "jobs.db"}, "postgres://USER"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := jobs.Open(t.Context(), test.set, test.config)
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}

func TestTheDirectoryMayHaveAnyName(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "é #1 %41&x=y")
	newSite(t, jobs.Config{Dir: dir}).post("read", `{"wait_ms": 60000}`).want("state", "succeeded")
	_, err := os.Stat(filepath.Join(dir, "jobs.db"))
	must(t, err)
}

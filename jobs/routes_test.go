package jobs_test

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/jobs"
	"github.com/toolc/toolc/serve"
)

func TestRun(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		s := newSite(t, config)
		t.Run("without a wait, the answer says where the job is", func(t *testing.T) {
			run := s.in(t).post("read", `{}`).wantStatus(http.StatusAccepted)
			run.wantHeader("Location", jobPath(run.id())).want("location", jobPath(run.id()))
			s.in(t).await(run.id(), "succeeded").
				want("attempts", "1", "progress.percent", "100", "links.cancel", "null")
		})
		t.Run("the preset wins over the caller", func(t *testing.T) {
			s.in(t).post("read", `{"input": {"say": "\u0000'é", "mode": "mine"}, "wait_ms": 6e4}`).
				wantStatus(http.StatusOK).
				want("result.data.say", "\x00'é", "result.data.mode", "preset", "job.state", "succeeded")
		})
		t.Run("text is given as text", func(t *testing.T) {
			s.in(t).post("text", `{"wait_ms": 60000}`).
				want("result.text", "no file", "job.result.data.value", "no file")
		})
		t.Run("a wait that runs out gives the job as it stands", func(t *testing.T) {
			s.in(t).post("read", `{"input": {"do": "hold"}, "wait_ms": 30}`).wantStatus(http.StatusAccepted)
		})
		t.Run("bad input makes no job", func(t *testing.T) {
			s.in(t).post("read", `{"input": {"say": 1}}`).wantRefusal(422, "tools.input.invalid")
		})
		t.Run("a panic fails the job and stays private", func(t *testing.T) {
			s.in(t).post("write", `{"input": {"do": "panic"}, "wait_ms": 60000}`).
				want("state", "failed", "error.effect", "possible", "job.retryable", "false").
				want("error.detail", "write panicked; it may still have had its effect")
		})
		t.Run("a value that is too large to keep", func(t *testing.T) {
			s.in(t).post("write", `{"input": {"do": "say too much"}, "wait_ms": 60000}`).
				want("state", "failed", "error.effect", "done", "job.retryable", "false")
			s.in(t).post("read", `{"input": {"do": "say too much"}, "wait_ms": 60000}`).want("error.effect", "none")
		})
		t.Run("a job has its tool's time limit", func(t *testing.T) {
			s.in(t).post("brief", `{"input": {"do": "hold"}, "wait_ms": 60000}`).
				want("error.code", "tools.run.timeout", "job.retryable", "true")
		})
		t.Run("the handler knows the caller", func(t *testing.T) {
			s.in(t).with("Name", "ann").post("read", `{"input": {"do": "name the caller"}, "wait_ms": 60000}`).
				want("result.data.say", "{ann [] map[big:9007199254740993]}")
		})
		t.Run("under a prefix, the location and the links have it", func(t *testing.T) {
			routes, err := serve.New(s.set, serve.Config{Jobs: s.engine})
			must(t, err)
			server := httptest.NewServer(http.StripPrefix("/tools", routes))
			defer server.Close()
			run := client{t: t, url: server.URL + "/tools"}.post("read", "")
			run.wantHeader("Location", "/tools"+jobPath(run.id()))
			run.want("job.links.events", "/tools"+jobPath(run.id())+"/events")
		})
	})
}

// in returns the site's client for a subtest.
func (s *site) in(t *testing.T) client { return client{t: t, url: s.url} }

func TestFiles(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		s := newSite(t, config)
		run := s.upload(`file ..\..\é "one".txt`, "first", "wait_ms", "60000", "files two", "second",
			"input", "\ufeff{\"say\": \"hi\"}\r\n")
		run.want("result.data.say", "hi", "result.files.0.name", `é "one".txt`, "result.files.1.size", "6",
			"result.files.0.mime", "text/plain", "result.files.0.storage", "local",
			"result.files.0.sha256", fmt.Sprintf("%x", sha256.Sum256([]byte("FIRST"))))
		url := run.text("result.files.0.url")

		t.Run("a result is an attachment", func(t *testing.T) {
			s.in(t).ask(http.MethodGet, url, "").wantBody("FIRST").
				wantHeader("Content-Disposition", "attachment; filename*=utf-8''%C3%A9%20%22one%22.txt").
				wantHeader("X-Content-Type-Options", "nosniff")
		})
		t.Run("a range", func(t *testing.T) {
			s.in(t).with("Range", "bytes=1-3").ask(http.MethodGet, url, "").wantStatus(206).wantBody("IRS")
		})
		for _, index := range []string{"2", "-1", "x", "99999999999999999999"} {
			t.Run("there is no file "+index, func(t *testing.T) {
				s.in(t).ask(http.MethodGet, jobPath(run.id())+"/files/"+index, "").
					wantRefusal(404, "tools.run.file_not_found")
			})
		}
		chain := func(index int) string {
			return fmt.Sprintf(`{"files": [{"job_id": %q, "index": %d}], "wait_ms": 60000}`, run.id(), index)
		}
		t.Run("a result feeds the next job", func(t *testing.T) {
			next := s.in(t).post("read", chain(1)).want("result.files.0.name", "two")
			s.in(t).ask(http.MethodGet, next.text("result.files.0.url"), "").wantBody("SECOND")
		})
		t.Run("and a tool that is no job", func(t *testing.T) {
			s.in(t).post("now", chain(1)).want("result.text", "SECOND", "job", "")
		})
		t.Run("but not if it is missing or another's", func(t *testing.T) {
			s.in(t).post("read", chain(2)).wantRefusal(404, "tools.run.file_not_found")
			s.in(t).with("Name", "ann").post("read", chain(0)).wantRefusal(404, "tools.run.file_not_found")
			s.in(t).post("read", `{"files": [{"media_id": "med_00000000000000000000000000"}]}`).
				wantRefusal(404, "tools.run.file_not_found")
		})
		t.Run("only the results stay on disk", func(t *testing.T) {
			eventually(t, "the uploads are gone", func() bool { return len(filesUnder(t, config.Dir)) == 3 })
		})
	})
}

func TestOnlyItsOwnerSeesAJob(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		s := newSite(t, config)
		ann := s.with("Name", "ann")
		id := ann.upload("file a", "text", "wait_ms", "60000").id()
		ann.get(id).wantStatus(http.StatusOK)
		for _, route := range []string{"GET ", "DELETE ", "GET /events", "GET /files/0", "POST /retry"} {
			t.Run(route, func(t *testing.T) {
				method, rest, _ := strings.Cut(route, " ")
				s.in(t).ask(method, jobPath(id)+rest, "").wantRefusal(404, "tools.job.not_found")
				s.in(t).with("Name", "bob").ask(method, jobPath(id)+rest, "").wantRefusal(404, "tools.job.not_found")
				s.in(t).ask(method, jobPath("%00'")+rest, "").wantRefusal(404, "tools.job.not_found")
			})
		}
		ann.ask(http.MethodPut, jobPath(id), "").wantStatus(405).wantHeader("Allow", "GET, HEAD, DELETE")
	})
}

func TestCancel(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		config.Workers = 1
		s := newSite(t, config)
		running := s.holding("write")
		queued := s.post("write", "").id()

		s.ask(http.MethodDelete, jobPath(queued), "").wantStatus(http.StatusOK).
			want("state", "cancelled", "attempts", "0", "error.effect", "none")
		s.ask(http.MethodDelete, jobPath(running), "").wantStatus(http.StatusAccepted).
			want("state", "running", "cancel_requested", "true")
		s.await(running, "cancelled").want("error.code", "tools.job.cancelled", "error.effect", "possible")
		s.ask(http.MethodDelete, jobPath(running), "").wantRefusal(409, "tools.job.already_finished")
		s.ask(http.MethodPost, jobPath(running)+"/retry", "").wantRefusal(409, "tools.job.not_failed")

		s.post("write", `{"wait_ms": 60000}`).want("state", "succeeded")
		s.wantStarts(t, 2)
	})
}

// events reads a job's stream to its end, and gives each event as "ID KIND STATE PERCENT". onEvent may be nil.
func (c client) events(id string, onEvent func(string)) []string {
	c.t.Helper()
	response := c.open(http.MethodGet, jobPath(id)+"/events", nil)
	defer response.Body.Close()
	var events, fields []string
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		switch name, value, _ := strings.Cut(lines.Text(), ": "); name {
		case "id", "event":
			fields = append(fields, value)
		case "data":
			job := tree.MustParse(value)
			if faults := jobContract().Check(job); faults != nil {
				c.t.Errorf("%s breaks the contract: %v", value, faults)
			}
			event := strings.Join(append(fields, job.Get("state").Str(), job.At("progress", "percent").String()), " ")
			events, fields = append(events, event), nil
			if onEvent != nil {
				onEvent(event)
			}
		}
	}
	return events
}

func TestEvents(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		s := newSite(t, config)
		all := []string{
			"1 job.queued queued null",
			"2 job.running running null",
			"3 job.progress running 25",
			"4 job.progress running null",
			"5 job.succeeded succeeded 100",
		}
		id := s.post("read", `{"input": {"do": "hold"}}`).id()
		t.Run("come while the job runs", func(t *testing.T) {
			got := s.in(t).events(id, func(event string) {
				if event == all[2] {
					close(s.release)
				}
			})
			if !slices.Equal(got, all) {
				t.Errorf("got %q, want %q", got, all)
			}
		})
		for last := range len(all) + 1 {
			t.Run(fmt.Sprint("resume after ", last), func(t *testing.T) {
				got := s.in(t).with("Last-Event-ID", fmt.Sprint(last)).events(id, nil)
				if !slices.Equal(got, all[last:]) {
					t.Errorf("got %q, want %q", got, all[last:])
				}
			})
		}
		t.Run("a browser is told not to come back", func(t *testing.T) {
			s.in(t).with("Last-Event-ID", "5").ask(http.MethodGet, jobPath(id)+"/events", "").wantStatus(204)
		})
		t.Run("an id that was never given", func(t *testing.T) {
			s.in(t).with("Last-Event-ID", "6").ask(http.MethodGet, jobPath(id)+"/events", "").wantStatus(400)
		})
	})
}

func withQuota(runs int) func(*serve.Config) {
	return func(c *serve.Config) { c.Quotas = map[string]int{"tools-run": runs} }
}

func TestRetry(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		s := newSite(t, config, withQuota(2))
		failed := s.upload("input", `{"do": "fail once"}`, "file a", "text", "wait_ms", "60000").
			want("state", "failed", "error.detail", "it failed")
		retry := failed.text("job.links.retry")

		second := s.ask(http.MethodPost, retry, "").wantStatus(http.StatusAccepted).want("retry_of", failed.id())
		second.wantHeader("Location", jobPath(second.id()))
		done := s.await(second.id(), "succeeded").want("result.data.do", "fail once")
		s.ask(http.MethodGet, done.text("result.files.0.url"), "").wantBody("TEXT")
		s.get(failed.id()).want("state", "failed", "retried_by", second.id(), "links.retry", "null")

		s.ask(http.MethodPost, retry, "").want("id", second.id()).wantHeader("Idempotent-Replayed", "true")
		s.ask(http.MethodPost, jobPath(second.id())+"/retry", "").wantRefusal(409, "tools.job.not_failed")
		// The retry has been charged as a run.
		s.post("read", "").wantRefusal(429, "tools.quota.exceeded")
	})
}

// atOnce makes a request several times in parallel.
func atOnce(times int, request func(i int) reply) []reply {
	replies := make([]reply, times)
	var all sync.WaitGroup
	for i := range replies {
		all.Go(func() { replies[i] = request(i) })
	}
	all.Wait()
	return replies
}

func TestIdempotencyKey(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		s := newSite(t, config)
		parts := []string{"idempotency_key", "one-two-three", "file a", "text"}
		replies := atOnce(8, func(int) reply { return s.upload(parts...) })
		id := replies[0].id()
		for _, r := range replies {
			r.want("job.id", id)
		}
		s.await(id, "succeeded")
		s.wantStarts(t, 1)
		eventually(t, "the copies are gone", func() bool { return len(filesUnder(t, config.Dir)) == 1 })

		s.upload("idempotency_key", "one-two-three", "file a", "other").
			wantRefusal(409, "tools.job.idempotency_conflict")
		if s.with("Name", "ann").upload(parts...).id() == id {
			t.Error("another caller's key has given the job")
		}

		// The key outlives the process, and a replay is free.
		s.stop()
		newSite(t, config, withQuota(0)).upload(parts...).
			wantStatus(http.StatusOK).want("job.id", id).wantHeader("Idempotent-Replayed", "true")
	})
}

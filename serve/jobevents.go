package serve

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// keepAlive is the longest silence of a stream of events. Proxies cut off one that is silent for long.
const keepAlive = 15 * time.Second

// streamEvents sends a job's events from Last-Event-ID on. The data of each is the job as it then stood.
func (s *server) streamEvents(w http.ResponseWriter, r *http.Request, found *job.Job) *toolc.Error {
	stream := eventStream{w: w, mount: s.mount(r), latest: found}
	if last := r.Header.Get("Last-Event-ID"); last != "" {
		var err error
		stream.sent, err = strconv.Atoi(last)
		if err != nil || stream.sent < 0 || stream.sent > len(found.History) {
			return refusal(problem.QueryInvalid, "Last-Event-ID must be the id of one of this job's events")
		}
	}
	// A browser connects again whenever a stream ends, until it is told that there is no more.
	if found.HasEnded() && stream.sent == len(found.History) {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	if !s.jobs.enterWatch() {
		return busy()
	}
	defer s.jobs.leaveWatch()

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header()["Cache-Control"] = noStore
	w.Header().Set("X-Accel-Buffering", "no")
	// Whatever breaks the stream off, the client's remedy is to resume it, and it is then told if that cannot be.
	err := stream.send()
	for err == nil && !stream.latest.HasEnded() && r.Context().Err() == nil {
		err = stream.follow(r.Context(), s.jobs.queue)
	}
	return nil
}

type eventStream struct {
	w      http.ResponseWriter
	mount  string
	latest *job.Job
	// sent is the number of the last event that the client has.
	sent int
}

// follow sends the events of the next keepAlive.
func (s *eventStream) follow(ctx context.Context, queue job.Queue) error {
	ctx, cancel := context.WithTimeout(ctx, keepAlive)
	defer cancel()
	for current, err := range queue.Watch(ctx, s.latest) {
		if err != nil {
			return err
		}
		s.latest = current
		if err := s.send(); err != nil {
			return err
		}
	}
	if s.latest.HasEnded() {
		return nil
	}
	return s.send()
}

// send writes the events that the client lacks, or a comment if there are none.
func (s *eventStream) send() error {
	allowWriting(s.w, keepAlive)
	if s.sent == len(s.latest.History) {
		fmt.Fprint(s.w, ": waiting\n\n")
	}
	for s.sent < len(s.latest.History) {
		s.sent++
		then := s.latest.AsOf(s.sent)
		document := then.Document(s.mount)
		_, err := fmt.Fprintf(s.w, "id: %d\nevent: job.%s\ndata: %s\n\n", s.sent, then.Latest().Kind, document)
		if err != nil {
			return err
		}
	}
	// Behind a writer that cannot flush, the events still arrive, only later.
	_ = http.NewResponseController(s.w).Flush()
	return nil
}

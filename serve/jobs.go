package serve

import (
	"context"
	"log/slog"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/text/phrase"
)

// A JobEngine keeps and runs the registry's jobs. Get one from jobs.Open.
type JobEngine interface {
	// Context returns a context whose calls to job tools go to the engine.
	Context(context.Context) context.Context
}

// mostWatchers bounds the requests that wait for a job or stream its events.
const mostWatchers = 1024

// A jobDesk is what the registry needs for jobs and uploads.
type jobDesk struct {
	// queue is nil if the registry has no engine.
	queue job.Queue
	// uploads and watchers hold one element for each such request under way. Neither takes a run's slot.
	uploads, watchers chan struct{}
	logger            *slog.Logger
}

func newJobDesk(config Config) *jobDesk {
	d := &jobDesk{
		uploads:  make(chan struct{}, config.MaxConcurrent),
		watchers: make(chan struct{}, mostWatchers),
		logger:   config.Logger,
	}
	if config.Jobs != nil {
		d.queue = job.ClientOf(config.Jobs.Context(context.Background())).Queue
	}
	return d
}

// context returns the context for a caller's calls, whose jobs are then that caller's.
func (d *jobDesk) context(ctx context.Context, who caller) context.Context {
	return job.WithClient(withCaller(ctx, who), job.Client{Queue: d.queue, Owner: ownerFor(who), Caller: who.key})
}

// ownerFor makes anonymous callers one owner, since an address may change while a job runs.
func ownerFor(who caller) string {
	if who.authenticated {
		return who.owner
	}
	return job.Anonymous
}

// spoolDir returns "", which stands for the system's directory, if there is no engine.
func (d *jobDesk) spoolDir() string {
	if d.queue == nil {
		return ""
	}
	return d.queue.SpoolDir()
}

func (d *jobDesk) enterWatch() bool {
	select {
	case d.watchers <- struct{}{}:
		return true
	default:
		return false
	}
}

func (d *jobDesk) leaveWatch() { <-d.watchers }

func (s *server) addJobRoutes(mux *http.ServeMux) {
	const one = job.PathPrefix + "{id}"
	mux.Handle(one, s.jobRoute(s.showOrCancel, http.MethodGet, http.MethodHead, http.MethodDelete))
	mux.Handle(one+"/events", s.jobRoute(s.streamEvents, http.MethodGet))
	mux.Handle(one+"/files/{index}", s.jobRoute(s.sendFile, http.MethodGet, http.MethodHead))
	mux.Handle(one+"/retry", s.jobRoute(s.retry, http.MethodPost))
}

// jobRoute finds the job that a path names, if it is the caller's. The request that handle gets knows its caller.
func (s *server) jobRoute(
	handle func(http.ResponseWriter, *http.Request, *job.Job) *toolc.Error, methods ...string,
) route {
	return func(w http.ResponseWriter, r *http.Request) *toolc.Error {
		if !slices.Contains(methods, r.Method) {
			w.Header().Set("Allow", strings.Join(methods, ", "))
			return refusal(problem.MethodNotAllowed, "this route takes %s", strings.Join(methods, ", "))
		}
		who, refused := s.identify(r)
		if refused != nil {
			return refused
		}
		id := toolID(r, job.PathPrefix)
		if s.jobs.queue == nil {
			return s.jobs.refusal(job.NotFound(id))
		}
		found, err := s.jobs.queue.Get(r.Context(), ownerFor(who), id)
		if err != nil {
			return s.jobs.refusal(err)
		}
		return handle(w, r.WithContext(s.jobs.context(r.Context(), who)), found)
	}
}

func (s *server) showOrCancel(w http.ResponseWriter, r *http.Request, found *job.Job) *toolc.Error {
	if r.Method != http.MethodDelete {
		(&answer{status: http.StatusOK, contentType: jsonType, body: found.Document(s.mount(r))}).write(w)
		return nil
	}
	cancelled, err := s.jobs.queue.Cancel(r.Context(), ownerFor(callerOf(r.Context())), found.ID)
	if err != nil {
		return s.jobs.refusal(err)
	}
	s.writeJob(w, r, cancelled, cancelled.Document(s.mount(r)), false)
	return nil
}

// retry makes the call of a job that has failed once more. It is a new run, so it is authorised, checked and charged.
func (s *server) retry(w http.ResponseWriter, r *http.Request, failed *job.Job) *toolc.Error {
	ctx := r.Context()
	if failed.State() != job.Failed {
		return refusal(problem.JobNotFailed, "only a failed job can be retried; its state is %s", failed.State())
	}
	if failed.RetriedBy != "" {
		earlier, err := s.jobs.queue.Get(ctx, ownerFor(callerOf(ctx)), failed.RetriedBy)
		if err != nil {
			return s.jobs.refusal(err)
		}
		s.writeJob(w, r, earlier, earlier.Document(s.mount(r)), true)
		return nil
	}
	tool, refused := s.find(failed.Tool.ID)
	if refused != nil {
		return refused
	}
	input, files, err := s.jobs.queue.Input(ctx, failed)
	if err != nil {
		return s.jobs.refusal(err)
	}
	accepted, other := s.submit(ctx, tool, &runRequest{input: input, files: files, retryOf: failed.ID})
	if other != nil {
		other.write(w)
		return nil
	}
	s.writeJob(w, r, accepted.Job, accepted.Document(s.mount(r)), accepted.replayed)
	return nil
}

// writeJob answers a request that has made or changed a job: with 200 if the job has ended, and otherwise with 202.
func (s *server) writeJob(w http.ResponseWriter, r *http.Request, j *job.Job, body []byte, replayed bool) {
	status := http.StatusOK
	if !j.HasEnded() {
		status = http.StatusAccepted
		w.Header().Set("Location", job.Path(s.mount(r), j.ID))
	}
	if replayed {
		w.Header().Set("Idempotent-Replayed", "true")
	}
	(&answer{status: status, contentType: jsonType, body: body}).write(w)
}

// mount returns the path under which the registry is reached, or "".
func (s *server) mount(r *http.Request) string {
	base, err := url.Parse(s.base(r))
	if err != nil {
		return ""
	}
	return base.EscapedPath()
}

// sendFile serves a result. A tool may have made it from a caller's text, so no browser may show it as a page of ours.
func (s *server) sendFile(w http.ResponseWriter, r *http.Request, found *job.Job) *toolc.Error {
	step := r.URL.Path[strings.LastIndexByte(r.URL.Path, '/')+1:]
	index, err := strconv.Atoi(step)
	if err != nil || index < 0 || index >= len(found.Files) {
		const format = "there is no file %q; the job's state is %s, and it has %s"
		return refusal(problem.FileNotFound, format,
			phrase.Clip(step, 20), found.State(), phrase.Count(len(found.Files), "file"))
	}
	file := found.Files[index]
	content, err := file.Open(r.Context())
	if err != nil {
		return s.jobs.refusal(job.StorageFailed(err))
	}
	defer content.Close()

	header := w.Header()
	header.Set("Content-Type", file.MIME)
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	header.Set("Etag", `"`+file.SHA256+`"`)
	header.Set("Cache-Control", "private, no-cache")
	header["X-Content-Type-Options"] = noSniff
	allowWriting(w, time.Duration(file.Size/slowestUpload)*time.Second)
	http.ServeContent(w, r, "", time.Time{}, content)
	return nil
}

// allowWriting gives an answer this much time, and a minute, in place of the server's fixed limit.
func allowWriting(w http.ResponseWriter, needed time.Duration) {
	// A writer that has no deadlines leaves the time to its server.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(needed + time.Minute))
}

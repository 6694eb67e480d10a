package serve

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// runWithFiles is the run route for a tool that is a job or takes files.
func (s *server) runWithFiles(w http.ResponseWriter, r *http.Request, tool *model.Tool, who caller) *toolc.Error {
	var request *runRequest
	var refused *toolc.Error
	release := func() {}
	if isMultipart(r) {
		request, release, refused = s.readUpload(w, r, tool)
	} else {
		request, refused = s.requests.read(w, r, tool)
	}
	if refused != nil {
		return refused
	}
	defer release()
	// An upload may have used up the time that the server allows for the whole exchange.
	allowWriting(w, request.wait+tool.Timeout())

	ctx := s.jobs.context(r.Context(), who)
	if !tool.IsJob() {
		return s.runNow(ctx, w, tool, request)
	}
	accepted, other := s.submit(ctx, tool, request)
	// The job has its own copies, so nothing needs to stay on disk during the wait.
	release()
	if other != nil {
		other.write(w)
		return nil
	}
	current := s.jobs.await(ctx, accepted.Job, request.wait)
	s.writeJob(w, r, current, runOf(current, s.mount(r)), accepted.replayed)
	return nil
}

// An acceptance is a job that a request has made, or had made before.
type acceptance struct {
	*job.Job
	replayed bool
}

// submit queues a job. It returns an answer instead if the call is refused, or if a mock or middleware answers it.
func (s *server) submit(ctx context.Context, tool *model.Tool, request *runRequest) (*acceptance, *answer) {
	brought := job.Request{MustQueue: true, RetryOf: request.retryOf}
	queue := s.jobs.queue
	if request.idempotencyKey != "" && queue != nil {
		name := digestOf(callerOf(ctx).owner, request.idempotencyKey)
		brought.Key = job.Key{Name: hex.EncodeToString(name[:]), Content: hex.EncodeToString(request.content[:])}
		// A repeated request is not charged again, and needs none of the jobs whose files it names.
		earlier, err := queue.Earlier(ctx, brought.Key)
		if err != nil {
			return nil, problemAnswer(s.jobs.refusal(err))
		}
		if earlier != nil {
			return &acceptance{Job: earlier, replayed: true}, nil
		}
	}
	// Middleware may leave the call running in a goroutine of its own.
	var accepted atomic.Pointer[acceptance]
	brought.OnAccept = func(j *job.Job, replayed bool) { accepted.Store(&acceptance{Job: j, replayed: replayed}) }
	other, _ := s.executeRequest(ctx, tool, request, brought)
	if accepted := accepted.Load(); accepted != nil {
		return accepted, nil
	}
	return nil, other
}

// executeRequest is execute with the request's files, and with what else is brought for a job.
func (s *server) executeRequest(
	ctx context.Context, tool *model.Tool, request *runRequest, brought job.Request,
) (*answer, *toolc.Error) {
	if !tool.NeedsJobHandler() {
		return s.execute(ctx, tool, request.input)
	}
	brought.Files = request.files
	// Without an engine the call itself says what is missing, which helps more than that no such file is known.
	if s.jobs.queue != nil || !tool.IsJob() {
		for _, reference := range request.references {
			file, err := job.ClientOf(ctx).Resolve(ctx, reference)
			if err != nil {
				refused := s.jobs.refusal(err)
				return problemAnswer(refused), refused
			}
			brought.Files = append(brought.Files, file)
		}
	}
	return s.execute(ctx, tool, request.input, func(c *settings.Call) { c.Job = brought })
}

// runOf returns the tools.run@1 of a job.
func runOf(j *job.Job, mount string) []byte {
	type result struct {
		Data  json.RawMessage `json:"data,omitempty"`
		Text  json.RawMessage `json:"text,omitempty"`
		Files *tree.Node      `json:"files,omitempty"`
	}
	run := struct {
		State    job.Kind        `json:"state"`
		Tool     string          `json:"tool"`
		Result   *result         `json:"result,omitempty"`
		Error    error           `json:"error,omitempty"`
		Took     *int64          `json:"took_ms,omitempty"`
		Job      json.RawMessage `json:"job"`
		Location string          `json:"location,omitempty"`
	}{State: j.State(), Tool: j.Tool.ID, Error: j.Failure, Job: j.Document(mount)}
	if j.HasEnded() {
		// The clocks of two replicas may differ.
		run.Took = new(max(0, j.Latest().At.Sub(j.History[0].At).Milliseconds()))
	} else {
		run.Location = job.Path(mount, j.ID)
	}
	if j.State() == job.Succeeded {
		run.Result = &result{Data: schema.WrapValue(j.Value)}
		if j.Tool.GivesText {
			run.Result = &result{Text: j.Value}
		}
		if len(j.Files) > 0 {
			run.Result.Files = job.DescribeFiles(j.Files)
		}
	}
	// Every part is JSON already, or a plain value.
	text, _ := tree.Marshal(run)
	return text
}

// await returns a job once it has ended, or as it stands when the time is up.
func (d *jobDesk) await(ctx context.Context, current *job.Job, wait time.Duration) *job.Job {
	if wait == 0 || !d.enterWatch() {
		return current
	}
	defer d.leaveWatch()
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	for later, err := range d.queue.Watch(ctx, current) {
		// The job has been accepted, so the caller must get its id whatever fails now.
		if err == nil {
			current = later
		}
	}
	return current
}

// refusal returns an error of the queue's or of an upload's as an answer.
func (d *jobDesk) refusal(err error) *toolc.Error {
	worded, ok := errors.AsType[*problem.Error](err)
	if !ok {
		worded = job.Unavailable("of a fault of its own", err)
	}
	if worded.Cause != nil && d.logger != nil {
		d.logger.Error("request refused", "code", worded.Code, "cause", worded.Cause)
	}
	return &toolc.Error{Code: worded.Code, Detail: worded.Detail, RetryAfter: worded.RetryAfter}
}

package serve

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/registry/replay"
	"github.com/toolc/toolc/internal/registry/shared"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/text/phrase"
)

// run is the route that runs a tool.
func (s *server) run(w http.ResponseWriter, r *http.Request) *toolc.Error {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return refusal(problem.MethodNotAllowed, "a tool is run with POST")
	}
	id := toolID(r, apiPrefix)
	tool, refused := s.find(id)
	if refused != nil && s.HideForbidden {
		// The tool may be one that this caller must not run, and an audit log wants to know of the attempt.
		return s.whole.deny(r.Context(), s.whole.nameOf(id), refused)
	}
	if refused != nil {
		return refused
	}
	who, refused := s.authorise(r, tool)
	if refused != nil {
		return refused
	}
	if tool.NeedsJobHandler() {
		return s.runWithFiles(w, r, tool, who)
	}
	request, refused := s.requests.read(w, r, tool)
	if refused != nil {
		return refused
	}

	ctx := withCaller(r.Context(), who)
	if request.idempotencyKey == "" && wantsLiveRun(r) {
		s.runLive(ctx, w, tool, request.input)
		return nil
	}
	return s.runNow(ctx, w, tool, request)
}

// nameOf returns the name of the tool that has an id, or else the id.
func (s *server) nameOf(id string) string {
	if tool, refused := s.find(id); refused == nil {
		return tool.Name
	}
	return phrase.Clip(id, 100)
}

// runNow runs a tool that is no job.
func (s *server) runNow(
	ctx context.Context, w http.ResponseWriter, tool *model.Tool, request *runRequest,
) *toolc.Error {
	if request.idempotencyKey != "" {
		return s.runOnce(ctx, w, tool, request)
	}
	outcome, _ := s.executeRequest(ctx, tool, request, job.Request{})
	outcome.write(w)
	return nil
}

// authorise refuses what the gate would, before the body is read or an earlier answer is replayed.
func (s *server) authorise(r *http.Request, tool *model.Tool) (caller, *toolc.Error) {
	who, refused := s.identify(r)
	if refused != nil {
		return who, refused
	}
	if err := s.rules.check(who, tool); err != nil {
		return who, s.deny(withCaller(r.Context(), who), tool.Name, err)
	}
	return who, nil
}

// deny shows Config.Middleware a run that is refused before it reaches the gate, and returns the refusal.
func (s *server) deny(ctx context.Context, name string, reason error) *toolc.Error {
	_, err := s.gated.Call(ctx, name, nil, func(c *settings.Call) { c.Denied = reason })
	if refused, ok := errors.AsType[*toolc.Error](err); ok {
		return refused
	}
	return refusal(problem.CapabilityDenied, "%v", reason)
}

// runOnce runs a request that has an idempotency key, unless it has run before.
func (s *server) runOnce(
	ctx context.Context, w http.ResponseWriter, tool *model.Tool, request *runRequest,
) *toolc.Error {
	who := callerOf(ctx)
	keyed := shared.Request{
		Request:    replay.Request{Caller: who.owner, Key: digestOf(request.idempotencyKey), Content: request.content},
		Anonymous:  !who.authenticated,
		Repeatable: tool.ReadOnly(),
	}
	outcome, replayed, refused := s.state.once(ctx, keyed, func() (*answer, bool) {
		// A caller with a key will be back for the answer, so its leaving does not stop the run.
		outcome, failure := s.executeRequest(context.WithoutCancel(ctx), tool, request, job.Request{})
		return outcome, spendsKey(tool, failure)
	})
	if refused != nil {
		return refused
	}
	if replayed {
		w.Header().Set("Idempotent-Replayed", "true")
	}
	outcome.write(w)
	return nil
}

// spendsKey reports whether a run's answer is the last word on its idempotency
// key. A write that is known to have changed nothing may be tried again under the same key.
func spendsKey(tool *model.Tool, failure *toolc.Error) bool {
	if failure == nil || failure.Effect != toolc.EffectNone {
		return true
	}
	return tool.ReadOnly() && !isRefusal(failure)
}

// isRefusal reports whether the contract gives an error a status of its own, as opposed to a run that failed.
func isRefusal(failure *toolc.Error) bool {
	status, _ := problem.Describe(failure.Code)
	return status < http.StatusInternalServerError || status == http.StatusServiceUnavailable
}

// execute calls a tool, and returns the answer to give, with the call's error if it had one.
func (s *server) execute(
	ctx context.Context, tool *model.Tool, input []byte, options ...toolc.CallOption,
) (*answer, *toolc.Error) {
	start := time.Now()
	result, err := s.gated.Call(ctx, tool.Name, input, options...)
	took := time.Since(start).Milliseconds()
	failure, failed := errors.AsType[*toolc.Error](err)
	if failed && isRefusal(failure) {
		return problemAnswer(failure), failure
	}

	run := &answer{status: http.StatusOK, contentType: jsonType}
	if failed {
		object, _ := failure.MarshalJSON()
		run.body = fmt.Appendf(nil, `{"state":"failed","tool":%q,"error":%s,"took_ms":%d}`, tool.ID, object, took)
		run.retryAfter = failure.RetryAfter
		return run, failure
	}
	run.body = succeededRun(tool, result.Value, took)
	run.notes = notesOf(result)
	run.retryAfter = result.RetryAfter
	return run, nil
}

// succeededRun returns a tools.run@1. It copies the value once, since that may be large.
func succeededRun(tool *model.Tool, value []byte, took int64) []byte {
	opening, closing := `"data":`, ""
	switch {
	case value[0] == '"' && contract.OutputKind(tool) == "text":
		opening = `"text":`
	case value[0] != '{':
		opening, closing = `"data":{"value":`, "}"
	}
	// This is more than the longest id, the time and the fixed text take.
	const room = 160
	run := make([]byte, 0, len(value)+room)
	run = append(run, `{"state":"succeeded","tool":`...)
	run = tree.AppendString(run, tool.ID)
	run = append(run, `,"result":{`...)
	run = append(run, opening...)
	run = append(run, value...)
	run = append(run, closing...)
	run = append(run, `},"took_ms":`...)
	run = strconv.AppendInt(run, took, 10)
	return append(run, '}')
}

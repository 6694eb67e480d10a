package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/sandbox"
)

// grace is how long a script that is out of time has to say where it was, before it is killed.
const grace = 250 * time.Millisecond

var (
	errTooManyCalls = errors.New("too many calls")
	errOutOfTime    = errors.New("out of time")
)

// A run is the parent's side of one script.
type run struct {
	limits  Limits
	set     *toolc.Set
	option  toolc.CallOption
	journal *journal

	process *sandbox.Process
	// kill ends the process, for a reason.
	kill  context.CancelCauseFunc
	calls atomic.Int64
	// lastLine is that of the latest call to be started.
	lastLine atomic.Int64
	// cutOff is set once a call has been stopped or left out because the script was out of time, or was cancelled.
	cutOff atomic.Bool
}

func (r *run) execute(ctx context.Context, code string) (execute.Outcome, error) {
	// The two contexts are for the script's calls, and for its process, which outlasts them a little.
	calling, cancel := context.WithTimeoutCause(ctx, r.limits.Time, errOutOfTime)
	defer cancel()
	living, cancel := context.WithTimeoutCause(ctx, r.limits.Time+grace, errOutOfTime)
	defer cancel()
	living, r.kill = context.WithCancelCause(living)
	defer r.kill(nil)

	var err error
	script := sandbox.Script{Code: code, Time: r.limits.Time, MemoryBytes: r.limits.MemoryBytes}
	r.process, err = sandbox.Start(living, script)
	if err != nil && living.Err() == nil {
		detail := "scripts cannot run: " + err.Error()
		return execute.Outcome{}, &toolc.Error{Code: toolc.CodeUnavailable, Detail: detail}
	}
	var last sandbox.Message
	if err == nil {
		last, err = r.converse(calling)
	}
	// A script can catch the errors that a limit causes, but must not pass for one that did all its work.
	if last.Kind == sandbox.Returned && !r.cutOff.Load() && !r.isOverLimit() {
		return r.outcome(last.Text)
	}
	stopped := context.Cause(living)
	if stopped == nil {
		stopped = context.Cause(calling)
	}
	return execute.Outcome{}, r.journal.complete(r.failure(last, stopped, err))
}

// converse serves the script until it ends, and returns its last message. If there is none, the error says how
// the process ended. By then no call is under way, so the journal is complete.
func (r *run) converse(ctx context.Context) (last sandbox.Message, exit error) {
	wanted, abandon := context.WithCancel(ctx)
	calls := make(chan sandbox.Message, sandbox.MostOpenCalls)
	var dispatching sync.WaitGroup
	dispatching.Go(func() { r.dispatch(ctx, wanted, calls) })

	last = r.listen(calls)
	abandon()
	exit = r.process.Stop()
	close(calls)
	dispatching.Wait()
	return last, exit
}

func (r *run) listen(calls chan<- sandbox.Message) (last sandbox.Message) {
	for {
		m, err := r.process.Receive()
		switch {
		case err != nil:
			return sandbox.Message{}
		case m.Kind == sandbox.Logged:
			r.journal.log(m.Text)
		case m.Kind == sandbox.Unawaited:
			r.journal.endedBefore(m)
		case m.Kind == sandbox.Unsent:
			r.noteUnsent(m)
		case m.Kind != sandbox.Call && m.Kind != sandbox.CallAll:
			return m
		case len(calls) == cap(calls):
			return sandbox.Message{Kind: sandbox.Threw, Text: "it has changed the built-ins that its calls rely on"}
		default:
			calls <- m
		}
	}
}

// noteUnsent counts the call too, which bounds the journal.
func (r *run) noteUnsent(refusal sandbox.Message) {
	tool, known := r.set.Lookup(refusal.Tool)
	if r.countCall() == nil && (!known || !tool.ReadOnly()) {
		r.journal.unsent(refusal)
	}
}

// dispatch makes calls in the script's order. Reads run side by side, and a write runs alone. Once they are
// no longer wanted, reads are cancelled, but a write under way may finish, so that its effect is known.
func (r *run) dispatch(ctx, wanted context.Context, calls <-chan sandbox.Message) {
	var reading sync.WaitGroup
	defer reading.Wait()
	for call := range calls {
		if !r.isOverLimit() {
			r.lastLine.Store(int64(call.Line))
		}
		tool, known := r.set.Lookup(call.Tool)
		if !known {
			// No guard is asked about a name that is no tool. It may be a write that was misspelt.
			_ = r.countCall()
			r.journal.wrote(call, r.serve(wanted, call))
			continue
		}
		if tool.ReadOnly() {
			reading.Go(func() { _ = r.serve(wanted, call) })
			continue
		}
		reading.Wait()
		if wanted.Err() != nil || r.isOverLimit() {
			r.cutOff.Store(true)
			r.process.Send(sandbox.Message{Kind: sandbox.Failure, ID: call.ID, Text: `{"detail":"it was not started"}`})
			continue
		}
		r.journal.wrote(call, r.serve(ctx, call))
	}
}

// count is the guard on the number of calls.
func (r *run) count(context.Context, *toolc.Tool) (func(), error) { return func() {}, r.countCall() }

// countCall ends a script that passes the limit, since it could otherwise catch the error.
func (r *run) countCall() error {
	r.calls.Add(1)
	if r.isOverLimit() {
		r.kill(errTooManyCalls)
		return errTooManyCalls
	}
	return nil
}

func (r *run) isOverLimit() bool { return r.calls.Load() > int64(r.limits.Calls) }

// serve makes one call and answers it. It returns the call's error, or nil.
func (r *run) serve(ctx context.Context, call sandbox.Message) *toolc.Error {
	fetch := r.callOnce
	if call.Kind == sandbox.CallAll {
		fetch = r.callAll
	}
	value, err := fetch(ctx, call)
	failure, failed := errors.AsType[*toolc.Error](err)
	if !failed {
		r.process.Send(sandbox.Message{Kind: sandbox.Value, ID: call.ID, Text: value})
		return nil
	}
	if ctx.Err() != nil {
		r.cutOff.Store(true)
	}
	r.journal.failed(call, failure)
	object, _ := tree.Marshal(failure)
	r.process.Send(sandbox.Message{Kind: sandbox.Failure, ID: call.ID, Text: string(object)})
	return failure
}

func (r *run) callOnce(ctx context.Context, call sandbox.Message) (string, error) {
	result, err := r.set.Call(ctx, call.Tool, []byte(call.Text), r.option)
	if err != nil {
		return "", err
	}
	r.journal.answered(call, result)
	return string(result.Value), nil
}

// callAll passes records on as they come, so that they count against the script's memory and not this process's.
func (r *run) callAll(ctx context.Context, call sandbox.Message) (string, error) {
	const batchBytes = 256 << 10
	var batch []string
	size := 0
	array := func() string { return "[" + strings.Join(batch, ",") + "]" }
	warn := func(warning string) { r.journal.warn(call, warning) }
	keepWarnings := func(c *settings.Call) { c.OnWarning = warn }
	for record, err := range r.set.All(ctx, call.Tool, []byte(call.Text), r.option, keepWarnings) {
		if err != nil {
			return "", err
		}
		batch = append(batch, string(record))
		size += len(record)
		if size > batchBytes {
			r.process.Send(sandbox.Message{Kind: sandbox.Records, ID: call.ID, Text: array()})
			batch, size = nil, 0
		}
	}
	return array(), nil
}

func (r *run) outcome(value string) (execute.Outcome, error) {
	notes := r.journal.notes()
	if value == "" {
		value = "null"
		notes = append(notes, "The script returned nothing; end it with a return statement to get a value.")
	}
	if !json.Valid([]byte(value)) {
		return execute.Outcome{}, r.journal.complete(&toolc.Error{Detail: "the script's result is not JSON"})
	}
	return execute.Outcome{Value: []byte(value), Warnings: notes}, nil
}

// failure words the end of a script that did not return. stopped is why it was stopped from outside, if it was.
func (r *run) failure(last sandbox.Message, stopped, exit error) *toolc.Error {
	at := ""
	if last.Line > 0 {
		at = fmt.Sprintf(" at line %d", last.Line)
	}
	failure := &toolc.Error{Code: toolc.CodeRunFailed}
	switch {
	case errors.Is(stopped, errTooManyCalls):
		const format = "the script passed its limit of %d calls at line %d; ask for larger pages, or split the work"
		failure.Detail = fmt.Sprintf(format, r.limits.Calls, r.lastLine.Load())
	case errors.Is(stopped, errOutOfTime) || last.Kind == sandbox.Interrupted:
		if last.Kind == sandbox.Interrupted && last.Line > 0 {
			// The engine knows only the last statement that could have thrown.
			at = fmt.Sprintf(" at or after line %d", last.Line)
		}
		failure.Code = toolc.CodeTimeout
		failure.Detail = fmt.Sprintf("the script passed its limit of %v%s; do less in one script", r.limits.Time, at)
	case stopped != nil:
		if errors.Is(stopped, context.DeadlineExceeded) {
			failure.Code = toolc.CodeTimeout
		}
		failure.Detail = "the script was stopped: " + stopped.Error()
	case last.Kind == sandbox.OutOfMemory:
		const format = "the script passed its limit of %d MiB of memory%s; fetch or keep less"
		failure.Detail = fmt.Sprintf(format, r.limits.MemoryBytes>>20, at)
	case last.Kind == "":
		failure.Detail = fmt.Sprintf("the script's engine ended without a result: %v", exit)
	default:
		failure.Detail = "the script failed" + at + ": " + last.Text
		if tool, cause := r.journal.failureOf(last.ID); cause != nil {
			// A model acts on the tool's own code, faults and time to wait.
			failure = &toolc.Error{
				Code:           cause.Code,
				Detail:         "the script failed" + at + ", in " + tool + ": " + cause.Detail,
				Faults:         cause.Faults,
				UpstreamStatus: cause.UpstreamStatus,
				RetryAfter:     cause.RetryAfter,
			}
		}
	}
	return failure
}

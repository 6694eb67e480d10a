// Package audit keeps a line of JSON for each call: who made it, to which tool, with what effect, and how long it took.
//
//	log := audit.Middleware(file, audit.Config{})
//	handler, err := serve.New(set, serve.Config{Middleware: []toolc.Middleware{log}})
//
// A line has no result, no header and none of an error's words, since those may hold secrets.
package audit

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/origin"
	"github.com/toolc/toolc/internal/runtime/redact"
	"github.com/toolc/toolc/internal/text/phrase"
)

// Config adjusts a log. The zero Config is good.
type Config struct {
	// Arguments adds those of each call that was valid as it came. Fixed and bound ones are left
	// out, and any whose name or schema says that it is a secret is masked.
	Arguments bool
	// OnError, if set, is told of each line that could not be written.
	OnError func(error)
}

// Middleware returns middleware that writes a line to w when a call ends.
//
// A call whose line cannot be written keeps its outcome. Later calls are
// refused until a line can be written again, so that nothing more is done unrecorded.
func Middleware(w io.Writer, config Config) toolc.Middleware {
	return (&log{Config: config, w: w}).record
}

type log struct {
	Config

	mu sync.Mutex
	w  io.Writer
	// broken is set while the last write has failed, and midLine while the log ends in a part of a line.
	broken, midLine bool
}

// line is what the log holds of a call. People's programs read it, so add fields and change none.
type line struct {
	Time     time.Time `json:"time"`
	Caller   string    `json:"caller,omitempty"`
	Protocol string    `json:"protocol,omitempty"`
	Catalog  string    `json:"catalog,omitempty"`
	Tool     string    `json:"tool"`
	// Outcome is "ok", or the code of the error.
	Outcome        string          `json:"outcome"`
	Effect         string          `json:"effect"`
	UpstreamStatus int             `json:"upstream_status,omitempty"`
	Milliseconds   float64         `json:"took_ms"`
	TraceID        string          `json:"trace_id,omitempty"`
	Arguments      json.RawMessage `json:"arguments,omitempty"`
	ArgumentsCut   string          `json:"arguments_cut,omitempty"`
}

func (l *log) record(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
	start := time.Now()
	entry := l.lineOf(ctx, call)
	entry.Time = start.UTC().Truncate(time.Millisecond)
	if l.isBroken() {
		next = refuse
	}
	result, err := next(ctx, call)
	entry.Milliseconds = float64(time.Since(start).Microseconds()) / 1000
	entry.setOutcome(call.Tool, err)

	failure := l.write(entry)
	if failure != nil && l.OnError != nil {
		l.OnError(failure)
	}
	if failure != nil && err == nil {
		warned := *result
		warned.Warnings = append(slices.Clip(result.Warnings), "The call succeeded, but is missing from the audit log.")
		return &warned, nil
	}
	return result, err
}

// refuse takes the place of a call while the log is broken. The line for it shows whether that is still so.
func refuse(_ context.Context, call toolc.Call) (*toolc.Result, error) {
	if call.Refusal != nil {
		return nil, call.Refusal
	}
	const detail = "the audit log cannot be written, so nothing was run; try again shortly"
	return nil, &toolc.Error{Code: toolc.CodeUnavailable, Detail: detail, RetryAfter: time.Second}
}

func (l *log) lineOf(ctx context.Context, call toolc.Call) *line {
	from := origin.Of(ctx)
	entry := &line{
		Protocol: from.Protocol,
		Catalog:  call.Tool.Catalog(),
		// A name that is no tool's is as long as the caller made it.
		Tool:    phrase.Clip(call.Tool.Name(), 100),
		TraceID: from.TraceID,
	}
	if from.Caller != nil {
		entry.Caller = from.Caller.ID
	}
	if l.Arguments && call.Refusal == nil {
		entry.Arguments, entry.ArgumentsCut = redact.ForLog(handle.Model(call.Tool), call.Arguments)
	}
	return entry
}

func (e *line) setOutcome(tool *toolc.Tool, err error) {
	effect := toolc.EffectDone
	e.Outcome = "ok"
	failure, failed := errors.AsType[*toolc.Error](err)
	switch {
	case failed:
		e.Outcome = failure.Code
		e.UpstreamStatus = failure.UpstreamStatus
		effect = failure.Effect
	case tool.ReadOnly():
		effect = toolc.EffectNone
	case handle.Model(tool).IsJob():
		// The call may have done no more than queue the job.
		effect = toolc.EffectPossible
	}
	e.Effect = effect.String()
}

func (l *log) isBroken() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.broken
}

func (l *log) write(entry *line) error {
	text, err := tree.Marshal(entry)
	if err != nil {
		return err
	}
	text = append(text, '\n')
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.midLine {
		text = append([]byte{'\n'}, text...)
	}
	written, err := l.w.Write(text)
	l.broken = err != nil
	if written > 0 {
		l.midLine = text[written-1] != '\n'
	}
	return err
}

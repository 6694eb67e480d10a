package toolc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// The codes of the errors that a call can give.
const (
	// CodeNotFound means that the set has no tool of that name.
	CodeNotFound = "tools.tool.not_found"
	// CodeNotRunnable means that the tool is listed with api: false.
	CodeNotRunnable = "tools.tool.not_runnable"
	// CodeToolUnavailable means that the tool is listed with the status unavailable.
	CodeToolUnavailable = "tools.tool.unavailable"
	// CodeUnavailable means that the program lacks what the tool needs: a handler, a base URL or a bound argument.
	CodeUnavailable = "tools.unavailable"
	// CodeInvalidInput means that the arguments do not fit. Nothing was sent or run.
	CodeInvalidInput = "tools.input.invalid"
	// CodeInputTooLarge means that the arguments pass a size limit.
	CodeInputTooLarge = "tools.input.too_large"
	// CodeRunFailed means that the tool refused, failed or was cancelled.
	CodeRunFailed = "tools.run.failed"
	// CodeTimeout means that the call ran out of time. It may still have had its effect.
	CodeTimeout = "tools.run.timeout"
	// CodeUpstreamFailed means that the API could not be reached, or answered with a status other than 2xx.
	CodeUpstreamFailed = "tools.upstream.failed"
)

// Error is why a call failed. It is the only error that [Set.Call] returns,
// and it marshals to the problem object that every route gives.
//
// A handler or middleware can return one to choose the code; any other error
// becomes [CodeRunFailed] with its text as the detail.
type Error struct {
	// Code is stable, and one of the Code constants unless a handler or a server chose another.
	Code   string
	Detail string
	// Faults lists what is wrong with the arguments, ordered by path.
	Faults []Fault
	// UpstreamStatus is the status that the API answered with, if it answered.
	UpstreamStatus int
	// RetryAfter is how long to wait before trying again, if that is known.
	RetryAfter time.Duration

	cause error
}

// A Fault is one thing wrong with a value.
type Fault struct {
	// Path is a JSON pointer to the value, also where it is missing or unknown.
	Path    string `json:"path"`
	Message string `json:"message"`
}

func (e *Error) Error() string {
	var b strings.Builder
	b.WriteString(e.code() + ": " + e.Detail)
	for _, fault := range e.Faults {
		b.WriteString("\n  " + strings.TrimSpace(fault.Path+" "+fault.Message))
	}
	return b.String()
}

// Unwrap returns the cause, such as the handler's own error or the context's.
func (e *Error) Unwrap() error { return e.cause }

func (e *Error) code() string { return cmp.Or(e.Code, CodeRunFailed) }

type problemObject struct {
	Type           string  `json:"type"`
	Title          string  `json:"title"`
	Status         int     `json:"status"`
	Code           string  `json:"code"`
	Detail         string  `json:"detail,omitempty"`
	Faults         []Fault `json:"errors,omitempty"`
	UpstreamStatus int     `json:"upstream_status,omitempty"`
	RetryAfter     int     `json:"retry_after,omitempty"`
}

// MarshalJSON returns the error as a problem object (RFC 9457).
func (e *Error) MarshalJSON() ([]byte, error) {
	status, title := problem.Describe(e.code())
	return tree.Marshal(problemObject{"about:blank", title, status, e.code(), e.Detail, e.Faults, e.UpstreamStatus, seconds(e.RetryAfter)})
}

// UnmarshalJSON reads a problem object.
func (e *Error) UnmarshalJSON(data []byte) error {
	var p problemObject
	err := json.Unmarshal(data, &p)
	*e = Error{Code: p.Code, Detail: p.Detail, Faults: p.Faults, UpstreamStatus: p.UpstreamStatus, RetryAfter: time.Duration(p.RetryAfter) * time.Second}
	return err
}

func seconds(d time.Duration) int { return int(math.Ceil(d.Seconds())) }

func errorf(code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// mostFaults keeps the answer to a huge bad array from flooding a model.
const mostFaults = 100

func invalid(tool string, faults []validate.Fault) *Error {
	e := errorf(CodeInvalidInput, "the arguments do not fit %s; fix each listed fault and call again", tool)
	if len(faults) > mostFaults {
		e.Detail += fmt.Sprintf(" (it shows %d of %d faults)", mostFaults, len(faults))
	}
	e.Faults = validate.Public[Fault](faults[:min(len(faults), mostFaults)])
	return e
}

// asError gives any failure the form of an *Error.
func asError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok && e != nil {
		if e.Code == "" {
			e = new(*e)
			e.Code = CodeRunFailed
		}
		return e
	}
	e := &Error{Code: CodeRunFailed, Detail: fmt.Sprint(err), cause: err}
	if errors.Is(err, context.DeadlineExceeded) {
		e.Code = CodeTimeout
	}
	return e
}

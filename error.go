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
	// CodeInvalidInput means that the arguments do not fit.
	CodeInvalidInput = "tools.input.invalid"
	// CodeInputTooLarge means that the arguments pass a size limit.
	CodeInputTooLarge = "tools.input.too_large"
	// CodeRunFailed means that the tool refused, failed or was cancelled.
	CodeRunFailed = "tools.run.failed"
	// CodeTimeout means that the call ran out of time.
	CodeTimeout = "tools.run.timeout"
	// CodeUpstreamFailed means that the API could not be reached, answered with a
	// status other than 2xx, or gave an answer that could not be read.
	CodeUpstreamFailed = "tools.upstream.failed"
	// CodeFileTooLarge means that a file, or what it holds, passes a limit of the tool's.
	CodeFileTooLarge = "tools.file.too_large"
	// CodeFileUnsupported means that a file is of a type that the tool does not take.
	CodeFileUnsupported = "tools.file.unsupported_type"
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
	// Effect says whether the call has changed anything, and so whether it is safe to
	// repeat. The call path sets it; a handler or middleware can only raise it.
	Effect Effect
	// Faults lists what is wrong with the arguments, ordered by path.
	Faults []Fault
	// UpstreamStatus is the status that the API answered with, if it answered.
	UpstreamStatus int
	// RetryAfter is how long to wait before trying again, if that is known.
	RetryAfter time.Duration

	body  problem.Body
	cause error
	// ownWords is set if toolc wrote Detail, which then ends with what Effect means.
	ownWords bool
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
func (e *Error) Unwrap() error {
	// A handler may return a nil *Error as its error, which errors.Is then unwraps.
	if e == nil {
		return nil
	}
	return e.cause
}

// Body returns what the API answered, with the call's secrets masked, or nil.
// Of a body that passes 1 MiB it is the start; [Capture] gets all of it.
// The body is no part of the error's text or JSON, which only quote its start.
func (e *Error) Body() []byte {
	if e.body.Text == "" {
		return nil
	}
	return []byte(e.body.Text)
}

// Decode reads [Error.Body] as JSON into what v points to. The comment of a generated
// method names the type that the spec declares for each UpstreamStatus.
// If a value does not fit, the rest is read, and the error says where.
func (e *Error) Decode(v any) error {
	if e.body.IsCut {
		return errors.New("the error has only the start of the body, which was too long or broke off")
	}
	return decodeBody(e.Body(), v)
}

func (e *Error) code() string { return cmp.Or(e.Code, CodeRunFailed) }

// problemObject is an Error as RFC 9457 writes it.
type problemObject struct {
	Type           string  `json:"type"`
	Title          string  `json:"title"`
	Status         int     `json:"status"`
	Code           string  `json:"code"`
	Detail         string  `json:"detail,omitempty"`
	Effect         string  `json:"effect"`
	Faults         []Fault `json:"errors,omitempty"`
	UpstreamStatus int     `json:"upstream_status,omitempty"`
	RetryAfter     int64   `json:"retry_after,omitempty"`
}

// MarshalJSON returns the error as a problem object (RFC 9457).
func (e *Error) MarshalJSON() ([]byte, error) {
	status, title := problem.Describe(e.code())
	return tree.Marshal(problemObject{
		Type:           "about:blank",
		Title:          title,
		Status:         status,
		Code:           e.code(),
		Detail:         e.Detail,
		Effect:         e.Effect.String(),
		Faults:         e.Faults,
		UpstreamStatus: e.UpstreamStatus,
		RetryAfter:     seconds(e.RetryAfter),
	})
}

// UnmarshalJSON reads a problem object.
func (e *Error) UnmarshalJSON(data []byte) error {
	var object problemObject
	err := json.Unmarshal(data, &object)
	*e = Error{
		Code:           object.Code,
		Detail:         object.Detail,
		Effect:         parseEffect(object.Effect),
		Faults:         object.Faults,
		UpstreamStatus: object.UpstreamStatus,
		RetryAfter:     time.Duration(object.RetryAfter) * time.Second,
	}
	return err
}

// seconds rounds up, so that nobody who waits that long comes back too early.
func seconds(d time.Duration) int64 { return int64(math.Ceil(d.Seconds())) }

// newError gives the form of an *Error to a failure that does not have it.
func newError(err error, effect Effect) *Error {
	if found, ok := errors.AsType[*problem.Error](err); ok {
		return &Error{
			Code:           found.Code,
			Detail:         found.Detail + effect.warning(),
			Effect:         effect,
			Faults:         validate.Public[Fault](found.Faults),
			UpstreamStatus: found.UpstreamStatus,
			RetryAfter:     found.RetryAfter,
			body:           found.Body,
			cause:          found.Cause,
			ownWords:       true,
		}
	}
	// Sprint survives a nil pointer inside the interface, which Error might not.
	foreign := &Error{Code: CodeRunFailed, Detail: fmt.Sprint(err), Effect: effect, cause: err}
	if errors.Is(err, context.DeadlineExceeded) {
		foreign.Code = CodeTimeout
	}
	return foreign
}

// withEffect returns the error with an effect and a code. A handler may return
// one *Error from many calls, so it is copied, and errors.Is still finds it.
func (e *Error) withEffect(effect Effect) *Error {
	if e.Effect == effect && e.Code != "" {
		return e
	}
	changed := *e
	changed.Code = e.code()
	changed.Effect = effect
	changed.cause = e
	if e.ownWords {
		changed.Detail = strings.TrimSuffix(e.Detail, e.Effect.warning()) + effect.warning()
	}
	return &changed
}

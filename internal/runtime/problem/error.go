package problem

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/validate"
)

// Error is a failure that toolc itself has found and worded. Its fields are those of toolc.Error.
type Error struct {
	Code           string
	Detail         string
	Faults         []validate.Fault
	UpstreamStatus int
	RetryAfter     time.Duration
	Body           Body
	Cause          error
}

// Body is what an error keeps of the upstream's answer. It is plain data, so
// that the errors for two equal answers are equal, and it holds no secret.
type Body struct {
	Text string
	// IsCut is set if Text is only the start.
	IsCut bool
}

func (e *Error) Error() string { return e.Code + ": " + e.Detail }

// Has reports whether an error is an [Error] with this code.
func Has(err error, code string) bool {
	found, ok := errors.AsType[*Error](err)
	return ok && found.Code == code
}

// Errorf returns an error with only a code and a detail.
func Errorf(code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

const (
	// MostFaults keeps the answer to a huge bad array from flooding a model.
	MostFaults = 100
	// FaultsToFind is one more, which tells whether the list is whole.
	FaultsToFind = MostFaults + 1
)

// WithFaults lists the first of the faults, and says so if there are more. It returns e.
func (e *Error) WithFaults(faults []validate.Fault) *Error {
	if len(faults) > MostFaults {
		faults = faults[:MostFaults]
		e.Detail += fmt.Sprintf(" (these are the first %d faults; there are more)", MostFaults)
	}
	e.Faults = faults
	return e
}

// Invalid returns the error for arguments that do not fit a tool.
func Invalid(tool *model.Tool, faults []validate.Fault) *Error {
	const format = "the arguments do not fit %s; fix each listed fault and call again"
	return Errorf(InvalidInput, format, tool.Name).WithFaults(faults)
}

// CallLimit is why a context ends if its call has a time limit other than the tool's.
type CallLimit time.Duration

func (CallLimit) Error() string { return context.DeadlineExceeded.Error() }
func (CallLimit) Unwrap() error { return context.DeadlineExceeded }

// Silence is why a context ends if its call may take any time, but nothing has moved for this long.
type Silence time.Duration

func (Silence) Error() string { return context.DeadlineExceeded.Error() }
func (Silence) Unwrap() error { return context.DeadlineExceeded }

// Interrupted returns the error for a call whose context has ended.
func Interrupted(ctx context.Context, tool *model.Tool) *Error {
	if silence, ok := errors.AsType[Silence](context.Cause(ctx)); ok {
		e := Errorf(Timeout, "nothing came or went for %v, which is the limit of %s", time.Duration(silence), tool.Name)
		e.Cause = context.DeadlineExceeded
		return e
	}
	e := Errorf(RunFailed, "the call to %s was cancelled", tool.Name)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		limit := tool.Timeout()
		if own, ok := errors.AsType[CallLimit](context.Cause(ctx)); ok {
			limit = time.Duration(own)
		}
		e = Errorf(Timeout, "%s did not finish in time (its limit is %v)", tool.Name, limit.Round(time.Millisecond))
	}
	e.Cause = ctx.Err()
	return e
}

// BrokenSchema returns the error for a tool whose manifest holds a schema that cannot be compiled.
func BrokenSchema(tool *model.Tool, cause error) *Error {
	return Errorf(Unavailable, "a schema of %s does not compile (%v); run toolc generate again", tool.Name, cause)
}

// Panic is the cause of an error whose handler or middleware panicked.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("panic: %v\n%s", p.Value, p.Stack) }

// Panicked returns the error for a panic that has just been recovered. What the
// panic says may be private, so it goes into the cause and not into the detail.
func Panicked(who string, value any) *Error {
	e := Errorf(RunFailed, "%s panicked", who)
	e.Cause = &Panic{Value: value, Stack: debug.Stack()}
	return e
}

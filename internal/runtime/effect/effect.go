// Package effect records whether a call has changed anything.
//
// An error's code cannot tell: a timeout may come before a request was sent or
// after it was carried out. So whatever runs a tool says what it knows, and
// retries, idempotency keys and callers read that.
package effect

import "sync/atomic"

// Level says how far a call got. The levels are ordered, so max combines them.
type Level uint32

// The levels.
const (
	// None means that nothing was changed, so the call is safe to repeat.
	None Level = iota
	// Possible means that something may have been changed.
	Possible
	// Done means that something was changed.
	Done
)

// Record is the effect of one call. It only ever rises. It is safe for
// concurrent use, because middleware may run a tool in a goroutine of its own.
type Record struct {
	level atomic.Uint32
}

// Raise records that the call has had at least this effect.
func (r *Record) Raise(level Level) {
	for {
		old := r.level.Load()
		if Level(old) >= level || r.level.CompareAndSwap(old, uint32(level)) {
			return
		}
	}
}

// Level returns the effect so far.
func (r *Record) Level() Level { return Level(r.level.Load()) }

// StatedError is an error with which a handler says what effect it had.
type StatedError struct {
	Level Level
	Err   error
}

func (e *StatedError) Error() string { return e.Err.Error() }
func (e *StatedError) Unwrap() error { return e.Err }

package toolc

import (
	"github.com/toolc/toolc/internal/runtime/effect"
)

// An Effect says whether a call that failed has changed anything. It is what to
// read before calling again, because an error's code cannot tell: a timeout may
// come before a request was sent, or after it was carried out.
type Effect int

// The effects, in rising order.
const (
	// EffectNone means that nothing was changed, so the call is safe to repeat.
	EffectNone Effect = iota
	// EffectPossible means that something may have been changed. Look before repeating the call.
	EffectPossible
	// EffectDone means that the change was made, and something else then failed, such as reading the answer.
	EffectDone
)

// String returns "none", "possible" or "done".
func (e Effect) String() string {
	switch e {
	case EffectNone:
		return "none"
	case EffectDone:
		return "done"
	default:
		return "possible"
	}
}

// level returns the effect as a call records it. A number that is none of the constants counts as possible.
func (e Effect) level() effect.Level {
	if e < EffectNone || e > EffectDone {
		return effect.Possible
	}
	return effect.Level(e)
}

// parseEffect takes a word that it does not know for the cautious one.
func parseEffect(word string) Effect {
	switch word {
	case "", EffectNone.String():
		return EffectNone
	case EffectDone.String():
		return EffectDone
	}
	return EffectPossible
}

// warning returns the words that end the detail of an error with this effect.
func (e Effect) warning() string {
	switch e {
	case EffectNone:
		return ""
	case EffectDone:
		return "; the call has had its effect, so do not repeat it"
	default:
		return "; it may still have had its effect"
	}
}

// NoEffect marks a handler's error as coming before the handler changed
// anything, so that the call fails with [EffectNone] and may be repeated.
// Any other error from a tool with side effects has [EffectPossible].
//
// The handler must return the marked error itself; wrapping it removes the mark.
// NoEffect returns nil for nil.
func NoEffect(err error) error {
	if err == nil {
		return nil
	}
	return &effect.StatedError{Level: effect.None, Err: err}
}

package toolc

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/toolc/toolc/internal/runtime/problem"
)

// A Call is a call on its way through middleware.
type Call struct {
	// Tool is never nil. For a name that the set does not have, it has that name and little else.
	Tool *Tool
	// Arguments are final: repaired, validated, and with the fixed and bound ones
	// added. Middleware may pass on others, which are then validated in turn.
	// For a refused call they are as they came, and may not be JSON.
	Arguments json.RawMessage
	// Refusal is the error that next will return without running anything, such
	// as that for bad arguments, or nil. Other middleware may yet repair the arguments,
	// so one that decides what may run must return Refusal itself, and not call next.
	Refusal error
	// Piped is set for a call with an [Upload] or a [Download], and for one of [Set.Stream]. Its
	// arguments or its result only stand for the content, so a cache must keep neither.
	Piped bool
	// Emit is set if the caller gets events as they come. To see, change or drop
	// them, pass on a call whose Emit calls this one. An error ends the stream.
	Emit func(Event) error
}

// Middleware wraps every call on every route. It runs the call by calling next,
// or does not. If it panics, the call fails and the program goes on.
//
// If it fails while next is still running, the error has [EffectPossible]. One
// that fails and only later calls next must set that effect in its error itself.
type Middleware func(ctx context.Context, call Call, next Next) (*Result, error)

// Next runs the rest of a call.
type Next func(ctx context.Context, call Call) (*Result, error)

// A layer is one guard or one middleware around a tool. Sets share layers, and tell them apart by address.
type layer struct {
	guard      func(context.Context, *Tool) (done func(), err error)
	middleware Middleware
}

// wrap calls the layer's middleware, and gives either a value or an error whatever that does.
func (l *layer) wrap(ctx context.Context, call Call, next Next) (result *Result, err error) {
	defer recoverPanic("a middleware", &err)
	result, err = l.middleware(ctx, call, next)
	if err == nil && (result == nil || len(result.Value) == 0) {
		return nil, problem.Errorf(problem.RunFailed, "a middleware returned neither a value nor an error")
	}
	return result, err
}

func middlewareLayers(middleware []Middleware) []*layer {
	layers := make([]*layer, len(middleware))
	for i, m := range middleware {
		layers[i] = &layer{middleware: m}
	}
	return layers
}

// Wrap returns a set whose calls pass through the middleware, first to last,
// and then through any that s already has.
func (s *Set) Wrap(middleware ...Middleware) *Set { return s.within(middlewareLayers(middleware)) }

// Guard returns a set that asks guard before each call to one of its tools, and
// before anything is spent on the arguments. That makes it the place to check
// who is calling and how many calls are under way; what depends on the
// arguments belongs in middleware.
//
// If guard returns an error, the call fails with it, and no middleware of s sees
// the call. Otherwise done, unless it is nil, is called when the call has ended.
func (s *Set) Guard(guard func(ctx context.Context, tool *Tool) (done func(), err error)) *Set {
	return s.within([]*layer{{guard: guard}})
}

// within returns the set with more layers outside its own.
func (s *Set) within(outer []*layer) *Set {
	members := make([]member, len(s.members))
	for i, m := range s.members {
		members[i] = m.within(outer)
	}
	return newSet(members, slices.Concat(outer, s.layers))
}

func (m member) within(outer []*layer) member {
	if len(outer) > 0 {
		m.layers = slices.Concat(outer, m.layers)
	}
	return m
}

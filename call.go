package toolc

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/suggest"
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
	// as that for bad arguments, or nil. A log wants these calls; an approval can skip them.
	Refusal error
}

// Middleware wraps every call on every route. It runs the call by calling next, or does not.
type Middleware func(ctx context.Context, call Call, next Next) (*Result, error)

// Next runs the rest of a call.
type Next func(ctx context.Context, call Call) (*Result, error)

// Call validates the arguments, a JSON object, and runs the tool. Empty
// arguments stand for {}. Every error is an [*Error].
func (s *Set) Call(ctx context.Context, name string, arguments []byte, options ...CallOption) (*Result, error) {
	var how settings.Call
	for _, option := range options {
		option(&how)
	}
	result, err := s.call(ctx, name, arguments, &how, nil)
	if err != nil {
		return nil, asError(err)
	}
	return result, nil
}

// call is the one call path. outer is the middleware of a set that forwards to this one.
func (s *Set) call(ctx context.Context, name string, arguments []byte, how *settings.Call, outer []Middleware) (*Result, error) {
	m, found := s.byName[name]
	if !found {
		refusal := s.notFound(name)
		unknown := model.NewEntry(name, func() (*model.Tool, error) { return model.Placeholder(name, &model.Catalog{}), nil })
		return through(ctx, slices.Concat(outer, s.middleware), Call{&Tool{handle.New(unknown)}, arguments, refusal},
			func(context.Context, Call) (*Result, error) { return nil, refusal })
	}
	middleware := m.middleware
	if len(outer) > 0 {
		middleware = slices.Concat(outer, middleware)
	}

	ready := m.admit(ctx, arguments, false)
	if m.forward != nil && ready.refusal == nil {
		return m.forward.call(ctx, ready.args.Get("name").Str(), forwardedArguments(ready.args), how, middleware)
	}
	var result *Result
	var err error
	if len(middleware) == 0 {
		result, err = m.run(ctx, ready, how)
	} else {
		admitted := ready.final(arguments)
		call := Call{Tool: m.tool(), Arguments: bytes.Clone(admitted), Refusal: ready.refusal}
		result, err = through(ctx, middleware, call, func(ctx context.Context, call Call) (*Result, error) {
			if bytes.Equal(call.Arguments, admitted) {
				return m.run(ctx, ready, how)
			}
			return m.run(ctx, m.admit(ctx, call.Arguments, ready.refusal == nil), how)
		})
	}
	if err == nil && result.textLimit != m.MaxTextBytes {
		result = new(*result)
		result.textLimit = m.MaxTextBytes
	}
	return result, err
}

func through(ctx context.Context, middleware []Middleware, call Call, last Next) (*Result, error) {
	if len(middleware) == 0 {
		return last(ctx, call)
	}
	result, err := middleware[0](ctx, call, func(ctx context.Context, call Call) (*Result, error) {
		return through(ctx, middleware[1:], call, last)
	})
	switch {
	case err != nil:
		return nil, asError(err)
	case result == nil || len(result.Value) == 0:
		return nil, errorf(CodeRunFailed, "a middleware returned neither a value nor an error")
	}
	return result, nil
}

func (s *Set) notFound(name string) *Error {
	return errorf(CodeNotFound, "there is no tool called %q%s", phrase.Clip(name, 100), suggest.Perhaps(name, slices.Collect(maps.Keys(s.byName))))
}

package bind

import (
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/codec"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// Stream makes a typed call whose answer comes as events. As with [Call], a field that does not fit
// stays zero. An event that is of another kind altogether ends the loop with an error.
func Stream[Event any](
	ctx context.Context, set *toolc.Set, name string, in any, options []toolc.CallOption,
) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		var event, zero Event
		fresh := func() any {
			event = zero
			return &event
		}
		for err := range stream(ctx, set, name, in, fresh, options) {
			if err != nil {
				event = zero
			}
			if !yield(event, err) {
				return
			}
		}
	}
}

// stream is the part of Stream that need not be compiled again for each type.
// It yields nil each time that it has read an event into what fresh returns.
func stream(
	ctx context.Context, set *toolc.Set, name string, in any, fresh func() any, options []toolc.CallOption,
) iter.Seq[error] {
	return func(yield func(error) bool) {
		typed := &typedStream{fresh: fresh}
		arguments, err := typed.marshal(in)
		if err != nil {
			yield(err)
			return
		}
		for _, err := range set.Stream(ctx, name, arguments, append(slices.Clip(options), typed.configure)...) {
			if !yield(err) {
				return
			}
		}
	}
}

// typedStream decodes each event on its way to the loop, so that one which does not fit can fail the call.
type typedStream struct {
	typedCall
	fresh func() any
	count int
	// mismatches holds the first of all events so far. Each path starts with the index of its event.
	mismatches codec.Mismatches
}

func (t *typedStream) configure(c *settings.Call) {
	t.typedCall.configure(c)
	c.Read = nil
	deliver := c.Pipes.Listen
	c.Pipes.Listen = func(event pipe.Event) error {
		isWanted, err := t.readEvent(event)
		if !isWanted {
			return err
		}
		t.count++
		return deliver(event)
	}
}

// heartbeats are the names of server-sent events that only show that the server is there.
var heartbeats = []string{"ping", "heartbeat", "keepalive", "keep-alive"}

func (t *typedStream) readEvent(event pipe.Event) (isWanted bool, err error) {
	name := strings.ToLower(event.Name)
	// The loop sees no names, so an error or a heartbeat that its type has no room for would pass for an empty event.
	isSpecial := name == "error" || slices.Contains(heartbeats, name)
	unmarshal := codec.Unmarshal
	if isSpecial || t.strict || t.onMismatch != nil {
		unmarshal = codec.UnmarshalWhole
	}
	found := mismatchesOf(unmarshal(event.Value, t.fresh()))
	if found == nil {
		return true, nil
	}

	answer := t.answer.Load()
	isOtherKind := slices.ContainsFunc(found, func(f validate.Fault) bool { return f.Path == "" })
	for i := range found {
		found[i].Path = "/" + strconv.Itoa(t.count) + found[i].Path
	}
	switch {
	case name == "error" && answer != nil:
		return false, execute.FailureInStream(answer, event.Value)
	case isSpecial && name != "error":
		return false, nil
	case isOtherKind || t.strict:
		return false, unfit(found, answer.WithBody(event.Value))
	}
	if t.onMismatch != nil && len(t.mismatches) < problem.MostFaults {
		t.mismatches = append(t.mismatches, found...)
		t.onMismatch(t.mismatches)
	}
	return true, nil
}

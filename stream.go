package toolc

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/toolc/toolc/internal/runtime/effect"
	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// An Event is one event of a stream.
type Event struct {
	// Name and ID are those of a server-sent event, and empty for any other.
	Name, ID string
	// Value is the payload: JSON on one line, or text as a string.
	Value json.RawMessage
}

// Stream is [Set.Call] for an answer that comes as events. It gives each as it
// comes and keeps none. The call starts with the loop, leaving the loop closes
// the connection, and an error, which is an [*Error], ends the loop.
//
// The tool's time limit applies to each silence, and [Limits].ResponseBytes to
// each event. An argument that asks for the stream, such as watch, is set to
// true. Any other JSON answer is one event, and text has an event on each line.
func (s *Set) Stream(
	ctx context.Context, name string, arguments []byte, options ...CallOption,
) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		// The call gets a goroutine of its own, since it would take a panic in the loop's body for its own.
		r := relay{events: make(chan pipe.Event), goOn: make(chan bool), left: make(chan struct{})}
		options := append([]CallOption{r.configure}, options...)
		var failure error
		go func() {
			defer close(r.events)
			returned := false
			// Nobody else could recover here. This also covers runtime.Goexit.
			defer func() {
				if !returned {
					failure = s.panicked(name, recover())
				}
			}()
			_, failure = s.Call(ctx, name, arguments, options...)
			returned = true
		}()
		defer r.leave()

		for event := range r.events {
			if !yield(Event(event), nil) {
				return
			}
			r.goOn <- true
		}
		if failure != nil {
			yield(Event{}, failure)
		}
	}
}

// panicked returns the error for a panic that has left it unknown how far a call came.
func (s *Set) panicked(name string, value any) error {
	c := &invocation{member: s.find(name)}
	c.affect(effect.Possible)
	return c.failure(problem.Panicked("the call to "+name, value))
}

// A relay hands events from a call to a loop. Only one of the two runs at a
// time, so the loop may read what the call writes, such as the Response of a [Capture].
type relay struct {
	events chan pipe.Event
	goOn   chan bool
	left   chan struct{}
}

func (r relay) configure(c *settings.Call) {
	ends := c.Ends()
	ends.OnlyEvents = true
	ends.Listen = r.hand
}

func (r relay) hand(event pipe.Event) error {
	select {
	case r.events <- event:
	case <-r.left:
		return pipe.ErrLeft
	}
	select {
	case <-r.goOn:
		return nil
	case <-r.left:
		return pipe.ErrLeft
	}
}

// leave stops the call, and waits until it has let go of its connection and its guards.
func (r relay) leave() {
	close(r.left)
	for range r.events {
		// Only the channel's end matters.
	}
}

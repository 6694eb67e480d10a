// Package pipe carries what passes through a call without being held in
// memory: files on their way up, a file on its way down, and events.
package pipe

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/toolc/toolc/internal/json/tree"
)

// An Event is one event of a stream. Its fields are those of toolc.Event.
type Event struct {
	Name, ID string
	Value    json.RawMessage
}

// JSON returns the event as {"event", "id", "data"}.
func (e Event) JSON() []byte {
	return fmt.Appendf(nil, `{"event":%s,"id":%s,"data":%s}`, tree.NewString(e.Name), tree.NewString(e.ID), e.Value)
}

// Emit takes one event. An error ends the stream.
type Emit func(Event) error

// ErrLeft is how an [Emit] says that it wants no more events, which is no failure.
var ErrLeft = errors.New("the caller has left the stream")

// Ends are the caller's ends of one call's pipes. A nil *Ends has none.
type Ends struct {
	Uploads []*Upload
	// Download gets the answer's content in place of the result. It may be nil.
	Download io.Writer
	// Listen gets each event as it comes. It may be nil.
	Listen Emit
	// OnlyEvents is set if the events take the place of the result. Otherwise the call is an ordinary one.
	OnlyEvents bool

	// filter is the way through middleware to Deliver, or nil.
	filter atomic.Pointer[Emit]
	// served is set once the answer has gone to Download or Listen, and spent once any of it has.
	served, spent atomic.Bool

	// delivering guards closed, and lets the caller's code have one thing at a time.
	delivering sync.Mutex
	closed     bool
}

// Any reports whether something passes that is neither in the arguments nor in the result.
func (e *Ends) Any() bool { return e != nil && (len(e.Uploads) > 0 || e.TakesAnswer()) }

// TakesAnswer reports whether the answer goes to the caller in place of the result.
func (e *Ends) TakesAnswer() bool { return e != nil && (e.Download != nil || e.OnlyEvents) }

// Listens reports whether the caller wants events as they come.
func (e *Ends) Listens() bool { return e != nil && e.Listen != nil }

// SetFilter makes Emit pass events to a function that ends in Deliver.
func (e *Ends) SetFilter(filter Emit) { e.filter.Store(&filter) }

// Emit passes an event on to the caller, through the filter if there is one.
func (e *Ends) Emit(event Event) error {
	if filter := e.filter.Load(); filter != nil {
		return (*filter)(event)
	}
	return e.Deliver(event)
}

// Deliver gives an event to the caller.
func (e *Ends) Deliver(event Event) error {
	e.delivering.Lock()
	defer e.delivering.Unlock()
	if e.closed {
		return ErrLeft
	}
	e.spent.Store(true)
	return e.Listen(event)
}

// Write gives a piece of the answer to the caller.
func (e *Ends) Write(piece []byte) (int, error) {
	e.delivering.Lock()
	defer e.delivering.Unlock()
	if e.closed {
		return 0, io.ErrClosedPipe
	}
	e.spent.Store(true)
	return e.Download.Write(piece)
}

// MarkServed records that an executor has passed on the whole answer, even if that had nothing in it.
func (e *Ends) MarkServed() { e.served.Store(true) }

// IsSpent reports whether the caller has had some of the answer, so that another run would repeat it.
func (e *Ends) IsSpent() bool { return e.TakesAnswer() && e.spent.Load() }

// AwaitsAnswer reports whether the caller has yet to get the answer that it asked for.
func (e *Ends) AwaitsAnswer() bool { return e.TakesAnswer() && !e.served.Load() && !e.spent.Load() }

// Close keeps a run that middleware has left behind from touching what is the caller's again.
func (e *Ends) Close(succeeded bool) {
	if e == nil {
		return
	}
	for _, upload := range e.Uploads {
		upload.close(succeeded)
	}
	e.delivering.Lock()
	defer e.delivering.Unlock()
	e.closed = true
}

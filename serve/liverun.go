package serve

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/runtime/upstream"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// wantsLiveRun reports whether server-sent events are the first thing that a request accepts.
func wantsLiveRun(r *http.Request) bool {
	return httpsyntax.Essence(r.Header.Get("Accept")) == "text/event-stream"
}

// runLive runs a tool, and sends the events of its stream as they come. A run that
// has none is answered as usual, so that a refusal keeps its status and its headers.
func (s *server) runLive(ctx context.Context, w http.ResponseWriter, tool *model.Tool, input []byte) {
	live := &liveAnswer{w: w}
	outcome, _ := s.execute(ctx, tool, input, func(c *settings.Call) { c.Ends().Listen = live.sendEvent })
	if !live.started {
		outcome.write(w)
		return
	}
	if len(outcome.notes) > 0 {
		notes := tree.NewObject()
		for _, name := range slices.Sorted(maps.Keys(outcome.notes)) {
			notes.Add(name, tree.MustParse(string(outcome.notes[name])))
		}
		live.send("notes", notes.JSON())
	}
	// A result keeps the upstream's line breaks, and each would end the event's data.
	live.send("result", upstream.EventValue(outcome.body, false))
}

// A liveAnswer is a response of server-sent events, which starts with the first of them.
type liveAnswer struct {
	w       http.ResponseWriter
	started bool
}

// sendEvent puts the upstream's name and id into the data, so that no event of its own can pass for the result.
func (l *liveAnswer) sendEvent(event pipe.Event) error {
	// Middleware may have put line breaks into the value.
	event.Value = upstream.EventValue(event.Value, false)
	l.send("event", event.JSON())
	return nil
}

func (l *liveAnswer) send(name string, data []byte) {
	if !l.started {
		l.started = true
		header := l.w.Header()
		header.Set("Content-Type", "text/event-stream")
		header["Cache-Control"] = noStore
		header["X-Content-Type-Options"] = noSniff
		// nginx would otherwise hold the events back.
		header.Set("X-Accel-Buffering", "no")
		l.w.WriteHeader(http.StatusOK)
	}
	// A client that has gone cannot be told, and its leaving ends the run.
	_, _ = fmt.Fprintf(l.w, "event: %s\ndata: %s\n\n", name, data)
	_ = http.NewResponseController(l.w).Flush()
}

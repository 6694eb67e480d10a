package mcpserve

import (
	"context"
	"math"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/runtime/shape"
)

// progressOptions returns what makes a call notify its client as it goes, or nil if the client has not asked for that.
func progressOptions(ctx context.Context, request *mcp.CallToolRequest) []toolc.CallOption {
	token := request.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	n := &notifier{session: request.Session, token: token, last: -1}
	observe := func(event execute.Event) {
		if progress, ok := event.(execute.Progressed); ok {
			n.notify(ctx, progress)
		}
	}
	events := 0.0
	var listen pipe.Emit = func(event pipe.Event) error {
		events++
		value, _ := shape.Truncate(event.Value, shape.DefaultLimit)
		n.notify(ctx, execute.Progressed{Done: events, Message: string(value)})
		return nil
	}
	configure := func(c *settings.Call) {
		c.Observers = append(c.Observers, observe)
		c.Ends().Listen = listen
	}
	return []toolc.CallOption{configure}
}

// A notifier sends the progress notifications of one call.
type notifier struct {
	session *mcp.ServerSession
	token   any

	mu sync.Mutex
	// last is the progress of the last notification, and negative before the first.
	last float64
}

func (n *notifier) notify(ctx context.Context, progress execute.Progressed) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.last = grown(n.last, progress)
	params := &mcp.ProgressNotificationParams{
		ProgressToken: n.token,
		Progress:      n.last,
		Total:         progress.Total,
		Message:       progress.Message,
	}
	// A client that cannot be notified either has left, which ends the call, or still gets the result.
	_ = n.session.NotifyProgress(ctx, params)
}

// grown returns the number to send, which the protocol wants to grow with every notification.
func grown(last float64, progress execute.Progressed) float64 {
	switch {
	case progress.Done > last:
		return progress.Done
	case progress.Total > 0:
		// A whole step would misstate the share that is done.
		return math.Nextafter(last, math.Inf(1))
	}
	return last + 1
}

// asksForProgress reports whether a message, or one in a batch, has a progress token.
func asksForProgress(body []byte) bool {
	messages := [][]byte{body}
	if isBatch(body) {
		messages, _ = splitBatch(body)
	}
	for _, message := range messages {
		meta := member(member(message, "params"), "_meta")
		if member(meta, "progressToken") != nil {
			return true
		}
	}
	return false
}

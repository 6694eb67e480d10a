package upstream

import (
	"context"
	"net/http"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/effect"
)

// An Attempt is one sending of a tool's request, with the redirects that it follows.
type Attempt struct {
	Tool *model.Tool
	// Request has the credentials in it. A watcher may add headers.
	Request *http.Request
	// Resends counts the attempts before this one.
	Resends int
}

// A Watcher is told that an attempt begins, and returns what is told how it ends. The status is 0 with an error.
type Watcher func(Attempt) (ended func(status int, err error))

type watcherKey struct{}

// WithWatcher returns a context whose calls show their attempts to a watcher.
func WithWatcher(ctx context.Context, watch Watcher) context.Context {
	return context.WithValue(ctx, watcherKey{}, watch)
}

// watchedAttempt is [Client.attempt] in sight of the context's watcher, if it has one.
func (c *Client) watchedAttempt(tool *model.Tool, out *outgoing, resends int) (*Response, effect.Level, error) {
	watch, isWatched := out.request.Context().Value(watcherKey{}).(Watcher)
	if !isWatched {
		return c.attempt(tool, out)
	}
	ended := watch(Attempt{Tool: tool, Request: out.request, Resends: resends})
	response, level, err := c.attempt(tool, out)
	if err != nil {
		ended(0, err)
	} else {
		ended(response.Status, nil)
	}
	return response, level, err
}

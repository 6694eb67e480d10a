// Package execute is the stage of a call in which a tool runs. Each way of
// running one is an [Executor]: a request to an API, a handler in Go, a job,
// a mock, or a preview. Package toolc adds the one that forwards to another set.
package execute

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/effect"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/outbound"
	"github.com/toolc/toolc/internal/runtime/paging"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/upstream"
)

// An Executor runs one tool. It is safe for concurrent use.
type Executor interface {
	// Prepare ends validation with the checks that only this executor can make,
	// such as whether a value can stand in a URL's path. It has no effect, so
	// middleware can see a refusal before anything has happened.
	Prepare(ctx context.Context, args admit.Arguments) (Run, error)
}

// Run runs a prepared call. Middleware may have it run more than once. Before
// it returns, it must have reported any effect that the call had.
type Run func(ctx context.Context, call Call) (Outcome, error)

// Call is the call that a run serves.
type Call interface {
	// Form returns the form in which a typed call needs the value, if its Output is a string or a file.
	Form() model.Answer
	// Header returns the headers that the caller wants in this call's request, or nil.
	Header() http.Header
	// NextURL returns where the page before pointed, if this call's request is to go there, or nil.
	NextURL() *url.URL
	// ValueOnly reports whether nobody will see more of the outcome than its Value, so that the rest can be spared.
	ValueOnly() bool
	// Report tells the call, and whoever observes it, what has happened.
	Report(Event)
}

// An Event is something that a run reports while it is under way.
type Event interface{ event() }

// Affected reports that the call has had at least this effect.
type Affected struct{ Level effect.Level }

// Answered reports the upstream's last answer, whatever its status.
type Answered struct{ Response *upstream.Response }

func (Affected) event() {}
func (Answered) event() {}

// Outcome is what a successful run gives. Its fields are those of toolc.Result.
type Outcome struct {
	Value      json.RawMessage
	NextPage   json.RawMessage
	RetryAfter time.Duration
	Cut        string
	Header     http.Header
	Warnings   []string
	Files      []job.File
	// Page is the answer's place in a list, or nil.
	Page *paging.Page
	// TextLimit is how much of the value a model is shown, if that is not the limit of the tool's own catalog.
	TextLimit int
	// StandIn is set if Value only describes the call, as {"status": 204} does, so that nothing is selected from it.
	StandIn bool
}

// Config is how a program wants its tools to be run.
type Config struct {
	// Handlers runs the tools that are written in Go, by name.
	Handlers map[string]Handler
	// JobHandlers runs those of them that are jobs or take files.
	JobHandlers map[string]JobHandler
	// Preview describes each call in place of running it, and wins over Mock.
	Preview bool
	Mock    bool
	// CheckResults holds what a handler returns to the tool's output schema.
	CheckResults bool
	// MatchTimeout limits one match of a pattern. Zero stands for the default.
	MatchTimeout time.Duration
	// Egress is what the handlers of tools with egress may reach. Nil stands for the public addresses.
	Egress *outbound.Network
}

// handlerContext returns the context for a tool's handler.
func (c *Config) handlerContext(ctx context.Context, tool *model.Tool) context.Context {
	if !tool.Listing.Egress {
		return ctx
	}
	return outbound.NewContext(ctx, cmp.Or(c.Egress, outbound.Public))
}

// For returns the executor of a tool. This is the one place that asks what kind of tool it is.
func For(tool *model.Tool, client *upstream.Client, config *Config) (Executor, error) {
	if err := checkListing(tool, config); err != nil {
		return nil, err
	}
	if tool.IsUpstream() {
		return forUpstream(tool, client, config)
	}
	switch {
	case config.Preview:
		return argumentsPreview{tool: tool}, nil
	case config.Mock:
		return newMock(tool, nil), nil
	case tool.NeedsJobHandler():
		return newJobs(tool, config)
	}
	return newHandler(tool, config)
}

func forUpstream(tool *model.Tool, client *upstream.Client, config *Config) (Executor, error) {
	requests, err := newRequests(tool, client, config.MatchTimeout)
	switch {
	case err != nil:
		return nil, err
	case config.Preview:
		return requestPreview{requests: requests}, nil
	case config.Mock:
		return newMock(tool, requests), nil
	}
	return requests, nil
}

// checkListing returns why a tool that is listed cannot be run, or nil.
func checkListing(tool *model.Tool, config *Config) error {
	switch {
	case tool.Listing.NoAPI:
		return problem.Errorf(problem.NotRunnable, "%s is listed, but has no API to call", tool.Name)
	case tool.Listing.Status == model.StatusUnavailable:
		return problem.Errorf(problem.ToolUnavailable, "%s is unavailable: %s", tool.Name, tool.Listing.StatusReason)
	case tool.NeedsJobHandler() && config.JobHandlers[tool.Name] == nil && !config.Mock:
		const format = "%s runs as a job or takes files, and this program has no JobHandler for it"
		return problem.Errorf(problem.Unavailable, format, tool.Name)
	}
	return nil
}

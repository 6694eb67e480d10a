// Package settings is what the options of package toolc set. It stands apart
// so that toolc's other packages can have options that users do not see.
package settings

import (
	"encoding/json"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/runtime/shape"
	"github.com/toolc/toolc/internal/runtime/upstream"
)

// Set is what a toolc.Option changes. M is toolc.Middleware, which this package cannot import.
type Set[M any] struct {
	Catalog
	Middleware []M
}

// Catalog configures the tools of one catalog, stage by stage.
type Catalog struct {
	// Contents, if set, is loaded in place of a manifest.
	Contents *model.Contents
	// Timeout, if set, replaces each tool's own limit.
	Timeout time.Duration

	Admit    admit.Config
	Execute  execute.Config
	Upstream upstream.Config
	// MaxTextBytes is how much of a result a model is shown.
	MaxTextBytes int
	// StrictReads makes a typed call that only reads fail if its answer does not fit its Output.
	StrictReads bool
}

// Apply returns the default settings with the options applied. O is toolc.Option.
func Apply[O ~func(*Set[M]), M any](options []O) *Set[M] {
	set := &Set[M]{Catalog: Catalog{
		Admit:        admit.Config{MaxBytes: admit.DefaultMaxBytes, MaxDepth: admit.DefaultMaxDepth},
		Upstream:     upstream.Config{Retries: upstream.DefaultRetries},
		MaxTextBytes: shape.DefaultLimit,
	}}
	for _, option := range options {
		option(set)
	}
	return set
}

// Call is what a toolc.CallOption changes.
type Call struct {
	// Denied, if set, fails the call as its outermost guard would. Only the middleware outside that sees it.
	Denied error
	// Typed is set for a call from bindings, which get the whole answer whatever a model is shown.
	Typed bool
	// Form is the form in which a typed call needs the value.
	Form model.Answer
	// Header is added to the call's request.
	Header http.Header
	// Timeout, if set, replaces the tool's limit.
	Timeout time.Duration
	// Pipes is nil unless the caller uploads, downloads or listens to events.
	Pipes *pipe.Ends
	// FileBytes is how much of a typed call's arguments is the base64 of files.
	FileBytes int
	// Job is what the call brings for a job or file tool.
	Job job.Request
	// NextURL is where the request goes for a page that arguments cannot name. It may be nil.
	NextURL *url.URL
	// OnWarning hears the warnings of each page in a loop over all of them, which has no result. It may be nil.
	OnWarning func(string)
	// Observers hear what the tool reports while it runs.
	Observers []func(execute.Event)
	// LastAnswer, unless nil, is kept up with the upstream's answers.
	LastAnswer *atomic.Pointer[upstream.Response]
	// OnMismatch hears where the value does not fit a typed call's Output. It may be nil.
	OnMismatch func([]validate.Fault)
	// Strict is set before any option runs. It says that the call is to fail if the value does not fit.
	Strict bool
	// Read fills a typed call's Output from the final value. Its error fails the call. It may be nil.
	Read func(value json.RawMessage) error
}

// Ends returns the call's Pipes, which it makes if there are none.
func (c *Call) Ends() *pipe.Ends {
	if c.Pipes == nil {
		c.Pipes = &pipe.Ends{}
	}
	return c.Pipes
}

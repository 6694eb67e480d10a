// Package settings is what the options of package toolc set. It stands apart
// so that toolc's other packages can have options that users do not see.
package settings

import (
	"context"
	"time"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/upstream"
)

// The default limits on a call.
const (
	DefaultMaxArgumentBytes = 4 << 20
	DefaultMaxDepth         = 256
	DefaultMaxTextBytes     = 64 << 10
)

// The registry's limits, which the command's flags start from too.
const (
	DefaultMaxConcurrent = 64
	// EnvelopeBytes is the room that a request has besides its arguments.
	EnvelopeBytes = 64 << 10
)

// Handler runs a tool written in Go on valid arguments, and gives its result as JSON.
type Handler func(ctx context.Context, args *tree.Node) ([]byte, error)

// Set configures the tools of one catalog.
type Set struct {
	Upstream upstream.Config
	Handlers map[string]Handler
	// Middleware holds values of type toolc.Middleware.
	Middleware []any
	Bound      map[string]any

	Timeout, MatchTimeout                    time.Duration
	MaxArgumentBytes, MaxDepth, MaxTextBytes int

	Mock, DryRun, CheckResults, Lenient bool
	// Ignored names the extra arguments that lenient mode drops.
	Ignored []string
}

// Call configures one call.
type Call struct {
	// Typed is set for a call from bindings, which get the whole answer whatever a model is shown.
	Typed bool
	// OnResponse hears of the upstream's last answer, and OnMismatch of where it does not fit the Output type.
	OnResponse func(*upstream.Response)
	OnMismatch func([]validate.Fault)
}

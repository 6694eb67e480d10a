// Package origin is what a server knows of where a call comes from. It travels
// in the call's context, so that a log or a trace can read it without importing the server.
package origin

import "context"

// A Request is the origin of the calls that one request makes. It is zero for a call from Go.
type Request struct {
	// Protocol is [REST] or [MCP].
	Protocol string
	// Caller is nil for someone who gave no credentials.
	Caller *Caller
	// Owner tells apart those who must not share a replay, a job or an approval.
	Owner string
	// Trace is what the request's HTTP headers say of the trace.
	Trace Trace
	// TraceID is set once telemetry has given the call a span.
	TraceID string
	// Message is set within an MCP tools/call.
	Message *Message

	// IsPersonal is set if other callers may be shown other tools.
	IsPersonal bool
	// CheckAny, if set, returns an error if the caller may run no tool at all. A script
	// asks it first, because that costs a process before any of its calls is guarded.
	CheckAny func() error
	// OnDenied, if set, is told when a [Denial] is all the answer that an MCP request gets.
	OnDenied func(err error)
}

// The protocols by which a call comes.
const (
	REST = "rest"
	MCP  = "mcp"
)

// Caller has the fields of serve.Caller. A job stores it as JSON.
type Caller struct {
	ID           string         `json:"id"`
	Capabilities []string       `json:"capabilities,omitempty"`
	Claims       map[string]any `json:"claims,omitempty"`
}

// Trace holds the two fields of W3C Trace Context, as the caller wrote them.
type Trace struct{ Parent, State string }

// A Message is an MCP tools/call.
type Message struct {
	// ID is the JSON-RPC id, as text.
	ID string
	// Revision is that of the protocol, or "" if the client has not said.
	Revision string
	// Trace is what the message's _meta says of the trace.
	Trace Trace
}

// A Denial is the cause of a refusal that a token, or a better one, would lift.
type Denial struct {
	// Scope is what the token must grant.
	Scope string
}

func (d Denial) Error() string { return "the caller lacks " + d.Scope }

type key struct{}

// NewContext returns a context whose calls have this origin.
func NewContext(ctx context.Context, request Request) context.Context {
	return context.WithValue(ctx, key{}, request)
}

// Of returns the origin of a context's calls.
func Of(ctx context.Context) Request {
	request, _ := ctx.Value(key{}).(Request)
	return request
}

package model

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// DefaultTimeout is how long a call may take unless its tool says otherwise.
const DefaultTimeout = 30 * time.Second

// Tool is one tool.
type Tool struct {
	Catalog *Catalog
	// Name is what a model calls the tool by, and ID is its name in URLs.
	Name, ID string
	// OperationID is the spec's name for the tool. It is kept only where Name does not spell it.
	OperationID string
	// Family is the id of the group that the tool is shown in.
	Family string
	Tags   []string

	Title       string
	Description string
	// Returns describes the result in a sentence.
	Returns    string
	Deprecated bool
	// SideEffects says what a call changes, and is empty if it changes nothing.
	SideEffects string
	Hints       Hints

	// Input is the schema of the arguments that a caller may give.
	Input *tree.Node
	// Fixed holds the arguments that every call gets, and Bound is the schema
	// of those that the program supplies. Input has neither.
	Fixed, Bound *tree.Node
	// Nested lists the places inside the arguments that a caller may not set. A
	// key of Fixed or Bound that none of them names is a top-level argument.
	Nested []Nested
	Brief  Brief

	Answer Answer
	// Output is the schema of a JSON answer, or nil if the source gives none.
	Output *tree.Node
	// Responses lists the other bodies that the spec declares: those of failures, and of successes that differ.
	Responses []Response
	// Select lists the paths of an answer that a model is shown.
	Select []string

	Examples []Example
	// Usages holds arguments that are put together from a spec's examples. They may not fit Input.
	Usages []*tree.Node
	// Sample gives the spec's example answer, which may not fit Output. It is
	// nil if there is none. It is a function because only mocks need to read it.
	Sample func() *tree.Node

	// HTTP is nil for a tool that is written in Go.
	HTTP    *HTTP
	Listing Listing
}

// Brief says whether a model is shown only the first sentence of each argument's description.
type Brief struct {
	On bool `json:"on"`
	// Except lists the descriptions that are shown whole.
	Except []string `json:"except,omitempty"`
}

// Answer is the form of a successful result.
type Answer string

// The forms of an answer.
const (
	AnswerJSON   Answer = ""
	AnswerText   Answer = "text"
	AnswerBinary Answer = "binary"
	AnswerEmpty  Answer = "empty"
)

// Hints holds what a source states outright about a tool's effects. A field is nil if the source is silent.
type Hints struct {
	Destructive *bool `json:"destructive,omitempty"`
	Idempotent  *bool `json:"idempotent,omitempty"`
	OpenWorld   *bool `json:"openWorld,omitempty"`
}

// Example is a call that a catalog shows, with its result if it gives one.
type Example struct {
	Title string     `json:"title,omitempty"`
	Input *tree.Node `json:"input"`
	Files *tree.Node `json:"files,omitempty"`
	// Output is the result as JSON text, so that a result of null differs from no result.
	Output string `json:"output,omitempty"`
}

// Placeholder returns a tool that has only a name. It stands for one that does not exist or cannot be read.
func Placeholder(name string, c *Catalog) *Tool {
	return &Tool{Name: name, SideEffects: "unknown", Input: schema.OfType("object"), Catalog: c}
}

// IsUpstream reports whether a call is a request to an API, as opposed to a call of a Go handler.
func (t *Tool) IsUpstream() bool { return t.HTTP != nil }

// Plan returns the tool's request plan for reading. A tool written in Go has an empty one.
func (t *Tool) Plan() HTTP {
	if !t.IsUpstream() {
		return HTTP{}
	}
	return *t.HTTP
}

// Route returns the upstream's method and path, or the registry's for a tool that is written in Go.
func (t *Tool) Route() (method, path string) {
	if t.IsUpstream() {
		return t.HTTP.Method, t.HTTP.Path
	}
	return http.MethodPost, t.RunPath()
}

// RunPath returns where the registry runs the tool.
func (t *Tool) RunPath() string { return "/api/v1/tools/" + t.ID + "/run" }

// Server returns the URL that the tool's path is relative to, as the spec gives it.
func (t *Tool) Server() string { return cmp.Or(t.Plan().Server, t.Catalog.Server) }

// BodyRules returns the constraints on the request's body that Input cannot state, or nil.
func (t *Tool) BodyRules() *tree.Node {
	body := t.Plan().Body
	if body == nil {
		return nil
	}
	return body.Rules
}

// BoundNames lists the arguments that the program supplies.
func (t *Tool) BoundNames() []string { return t.Bound.Get("properties").Keys() }

// SuppliedNames lists the fixed and the bound arguments.
func (t *Tool) SuppliedNames() []string { return slices.Concat(t.Fixed.Keys(), t.BoundNames()) }

// Schemas returns every schema that the tool has. Some may be nil.
func (t *Tool) Schemas() []*tree.Node {
	schemas := []*tree.Node{t.Input, t.Output, t.Bound, t.BodyRules(), t.EventSchema()}
	for _, response := range t.Responses {
		schemas = append(schemas, response.Schema)
	}
	return schemas
}

// Timeout returns how long a call may take.
func (t *Tool) Timeout() time.Duration {
	stated := time.Duration(t.Listing.Limits.TimeoutMs) * time.Millisecond
	return cmp.Or(stated, DefaultTimeout)
}

// Runnable reports whether the tool has a method in the generated Client: it has an API, and needs no JobHandler.
func (t *Tool) Runnable() bool { return !t.Listing.NoAPI && !t.NeedsJobHandler() }

// ReadOnly reports whether a call changes nothing.
func (t *Tool) ReadOnly() bool { return t.SideEffects == "" }

// Effects returns the side effects in words, which are "none" for a tool that only reads.
func (t *Tool) Effects() string { return cmp.Or(t.SideEffects, "none") }

// Destructive reports whether a call may overwrite or remove something. Only
// a tool that reads, or whose source says so, is known not to.
func (t *Tool) Destructive() bool {
	return !t.ReadOnly() && statedOr(t.Hints.Destructive, true)
}

// Idempotent reports whether repeating a call changes nothing more.
func (t *Tool) Idempotent() bool {
	method := t.Plan().Method
	usually := t.ReadOnly() || method == http.MethodPut || method == http.MethodDelete
	return statedOr(t.Hints.Idempotent, usually)
}

// Egress reports whether the tool reaches out to other hosts.
func (t *Tool) Egress() bool { return t.IsUpstream() || t.Listing.Egress }

// OpenWorld reports whether the tool deals with things outside the program.
func (t *Tool) OpenWorld() bool { return statedOr(t.Hints.OpenWorld, t.Egress()) }

func statedOr(hint *bool, otherwise bool) bool {
	if hint != nil {
		return *hint
	}
	return otherwise
}

// Package model is the one description of a catalog. Every reader produces
// it, every output is made from it, and the manifest is it, stored.
//
// Fields tagged `json:"-"` are known only while generating.
package model

import (
	"cmp"
	"net/http"
	"time"

	"github.com/toolc/toolc/internal/diag"
	"github.com/toolc/toolc/internal/schema"
	"github.com/toolc/toolc/internal/tree"
)

// DefaultTimeout is how long a call may take unless its tool says otherwise.
const DefaultTimeout = 30 * time.Second

// Kind says who runs a catalog's tools.
type Kind string

// The kinds of catalog.
const (
	// Upstream tools are requests to an HTTP API.
	Upstream Kind = "upstream"
	// Handled tools are written in Go.
	Handled Kind = "handlers"
)

// Catalog is a set of tools from one source.
type Catalog struct {
	Name  string `json:"name"`
	Kind  Kind   `json:"kind"`
	Title string `json:"title,omitempty"`
	// Files lists what toolc wrote to the generated directory.
	Files          []string          `json:"files,omitempty"`
	UpdatedAt      string            `json:"updatedAt"`
	PublicURL      string            `json:"publicUrl,omitempty"`
	MaxSchemaBytes int               `json:"maxSchemaBytes,omitempty"`
	Server         string            `json:"server,omitempty"`
	Schemes        map[string]Scheme `json:"schemes,omitempty"`
	// Families maps the id of each family to its name.
	Families map[string]string `json:"families,omitempty"`
	Planned  []string          `json:"planned,omitempty"`
	Mirrors  map[string]string `json:"mirrors,omitempty"`

	Tools []*Tool      `json:"-"`
	Defs  *schema.Defs `json:"-"`
	// DefNames lists every definition that was read, reached by a tool or not.
	DefNames []string `json:"-"`
	// Doubles makes every number a float64 in Go, integers too.
	Doubles bool `json:"-"`
}

// Tool is one tool.
type Tool struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Returns     string `json:"returns"`
	// SideEffects says what a call changes, and is empty if nothing.
	SideEffects string   `json:"sideEffects,omitempty"`
	Hints       Hints    `json:"hints,omitzero"`
	Family      string   `json:"family"`
	Tags        []string `json:"tags,omitempty"`
	Deprecated  bool     `json:"deprecated,omitempty"`
	Listing     Listing  `json:"listing,omitzero"`
	HTTP        *HTTP    `json:"http,omitempty"`

	// Fixed holds the arguments that every call gets, and Bound the schema of
	// those that the program supplies. Input has neither.
	Fixed *tree.Node `json:"fixed,omitempty"`
	Bound *tree.Node `json:"bound,omitempty"`
	// Select lists the paths of an answer that a model is shown.
	Select   []string  `json:"select,omitempty"`
	Examples []Example `json:"examples,omitempty"`
	Answer   Answer    `json:"answer,omitempty"`
	// SampleID names the spec's example answer in the manifest.
	SampleID string `json:"sample,omitempty"`

	// The manifest stores these apart from the fields above.
	Name   string     `json:"-"`
	Input  *tree.Node `json:"-"`
	Output *tree.Node `json:"-"`
	// Sample gives the spec's example answer, which may not fit Output. It may be nil.
	Sample  func() *tree.Node `json:"-"`
	Catalog *Catalog          `json:"-"`

	GoName string     `json:"-"`
	Doc    string     `json:"-"`
	Place  diag.Place `json:"-"`
}

// Answer is the form of a successful result. It is empty for a JSON value,
// which Output describes if the source does.
type Answer string

// The answers that are not JSON.
const (
	AnswerText   Answer = "text"
	AnswerBinary Answer = "binary"
	AnswerEmpty  Answer = "empty"
)

// Hints holds what a source states outright about a tool's effects. Each is nil if it is silent.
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
	// Output is the result as JSON text, because null is a result too.
	Output string `json:"output,omitempty"`
}

// Listing is what the registry promises about a tool. Zero values stand for the defaults.
type Listing struct {
	Summary      string     `json:"summary,omitempty"`
	Keywords     []string   `json:"keywords,omitempty"`
	Status       string     `json:"status,omitempty"`
	StatusReason string     `json:"statusReason,omitempty"`
	Execution    string     `json:"execution,omitempty"`
	NoAPI        bool       `json:"noApi,omitempty"`
	Job          *tree.Node `json:"job,omitempty"`
	Legacy       []string   `json:"legacy,omitempty"`
	Files        *tree.Node `json:"files,omitempty"`
	OutputKind   string     `json:"outputKind,omitempty"`
	OutputMIME   []string   `json:"outputMime,omitempty"`
	Limits       Limits     `json:"limits,omitzero"`
	// Anonymous is nil to mean: only tools in Go without side effects.
	Anonymous  *bool    `json:"anonymous,omitempty"`
	Capability string   `json:"capability,omitempty"`
	QuotaClass string   `json:"quotaClass,omitempty"`
	Cost       int      `json:"cost,omitempty"`
	Egress     bool     `json:"egress,omitempty"`
	Target     string   `json:"target,omitempty"`
	Hosts      []string `json:"hosts,omitempty"`
	Docs       string   `json:"docs,omitempty"`
}

// Limits is the limits object of the tool contract.
type Limits struct {
	TimeoutMs          int `json:"timeoutMs,omitempty"`
	MaxDurationSec     int `json:"maxDurationSec,omitempty"`
	MaxPixels          int `json:"maxPixels,omitempty"`
	MaxPages           int `json:"maxPages,omitempty"`
	MaxInputBytes      int `json:"maxInputBytes,omitempty"`
	PerTargetPerMinute int `json:"perTargetPerMinute,omitempty"`
}

// ReadOnly reports whether a call changes nothing.
func (t *Tool) ReadOnly() bool { return t.SideEffects == "" }

// Effects returns the side effects in words, "none" included.
func (t *Tool) Effects() string { return cmp.Or(t.SideEffects, "none") }

// Route returns the upstream's method and path, or the registry's for a tool without one.
func (t *Tool) Route() (method, path string) {
	if t.HTTP != nil {
		return t.HTTP.Method, t.HTTP.Path
	}
	return http.MethodPost, t.RunPath()
}

// RunPath returns where the registry runs the tool.
func (t *Tool) RunPath() string { return "/api/v1/tools/" + t.ID + "/run" }

// Server returns the URL that the tool's path is relative to, as the spec gives it.
func (t *Tool) Server() string {
	if t.HTTP == nil {
		return ""
	}
	return cmp.Or(t.HTTP.Server, t.Catalog.Server)
}

// Timeout returns how long a call may take.
func (t *Tool) Timeout() time.Duration {
	return cmp.Or(time.Duration(t.Listing.Limits.TimeoutMs)*time.Millisecond, DefaultTimeout)
}

// Anonymous reports whether the registry runs the tool for a caller without a token.
func (t *Tool) Anonymous() bool {
	if stated := t.Listing.Anonymous; stated != nil {
		return *stated
	}
	return t.HTTP == nil && t.ReadOnly() && t.Capability() == CapabilityRun
}

// CapabilityRun is what a caller needs for a tool that names no other capability.
const CapabilityRun = "tools.tool.run"

// Capability returns what a caller needs to run the tool.
func (t *Tool) Capability() string { return cmp.Or(t.Listing.Capability, CapabilityRun) }

// QuotaClass returns the allowance that a run is charged to.
func (t *Tool) QuotaClass() string { return cmp.Or(t.Listing.QuotaClass, "tools-run") }

// Cost returns what a run is charged.
func (t *Tool) Cost() int { return cmp.Or(t.Listing.Cost, 1) }

// Status returns the tool's status in the registry.
func (t *Tool) Status() string { return cmp.Or(t.Listing.Status, "stable") }

// Execution returns where and how the tool runs.
func (t *Tool) Execution() string { return cmp.Or(t.Listing.Execution, "sync") }

// Egress reports whether the tool reaches out to other hosts.
func (t *Tool) Egress() bool { return t.HTTP != nil || t.Listing.Egress }

// Runnable reports whether the tool is of a kind that the runtime can run: it
// has no job queue and takes no uploads.
func (t *Tool) Runnable() bool {
	return !t.Listing.NoAPI && t.Execution() != "job" && t.Listing.Files == nil
}

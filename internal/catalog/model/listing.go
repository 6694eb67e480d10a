package model

import "github.com/toolc/toolc/internal/json/tree"

// The values of a Listing that change whether and how a tool is run.
const (
	StatusUnavailable = "unavailable"
	ExecutionJob      = "job"
)

// Listing is what a source states about a tool's place in the registry, in the
// words of the tools contract. A zero field is not stated; contract.TermsOf
// supplies the registry's defaults.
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
	Anonymous    *bool      `json:"anonymous,omitempty"`
	Capability   string     `json:"capability,omitempty"`
	QuotaClass   string     `json:"quotaClass,omitempty"`
	Cost         int        `json:"cost,omitempty"`
	Egress       bool       `json:"egress,omitempty"`
	// Scope is the capability that toolc.yaml asks of a caller. The contract has no word for it.
	Scope string `json:"scope,omitempty"`
	// Target names the argument that PerTargetPerMinute counts by.
	Target string   `json:"target,omitempty"`
	Hosts  []string `json:"hosts,omitempty"`
	Docs   string   `json:"docs,omitempty"`
}

// Limits is the limits object of the tools contract.
type Limits struct {
	TimeoutMs          int `json:"timeoutMs,omitempty"`
	MaxDurationSec     int `json:"maxDurationSec,omitempty"`
	MaxPixels          int `json:"maxPixels,omitempty"`
	MaxPages           int `json:"maxPages,omitempty"`
	MaxInputBytes      int `json:"maxInputBytes,omitempty"`
	PerTargetPerMinute int `json:"perTargetPerMinute,omitempty"`
}

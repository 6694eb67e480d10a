package contract

import (
	"cmp"

	"github.com/toolc/toolc/internal/catalog/model"
)

// The capabilities of the contract.
const (
	// CapabilityRun is what a caller needs for a tool that names no other capability.
	CapabilityRun = "tools.tool.run"
	// CapabilityProbe is for tools that reach hosts of the caller's choosing.
	CapabilityProbe = "tools.net.probe"
)

// Terms is what the registry promises and enforces for a tool: what its source
// states, and the defaults for the rest.
type Terms struct {
	Status    string
	Execution string
	// Anonymous says whether a caller without a token may run the tool.
	Anonymous bool
	// Scope is what any other caller needs. A descriptor has Capability, which
	// is the same unless toolc.yaml names one that the contract does not allow there.
	Scope, Capability string
	// Cost is what a run is charged, and QuotaClass names the allowance that pays it.
	Cost       int
	QuotaClass string
}

// TermsOf returns the terms on which the registry offers a tool.
func TermsOf(t *model.Tool) Terms {
	stated := &t.Listing
	terms := Terms{
		Status:     cmp.Or(stated.Status, "stable"),
		Execution:  cmp.Or(stated.Execution, "sync"),
		Capability: cmp.Or(stated.Capability, CapabilityRun),
		Cost:       cmp.Or(stated.Cost, 1),
		QuotaClass: cmp.Or(stated.QuotaClass, "tools-run"),
	}
	// A request to an API spends the operator's credentials, even if it only reads.
	terms.Anonymous = !t.IsUpstream() && t.ReadOnly() && terms.Capability == CapabilityRun
	if stated.Anonymous != nil {
		terms.Anonymous = *stated.Anonymous
	}
	terms.Anonymous = terms.Anonymous && stated.Scope == ""
	terms.Scope = cmp.Or(stated.Scope, terms.Capability)
	return terms
}

package serve

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/origin"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// rules say who may run a tool, and what a caller must bring for it.
type rules struct {
	// needsSignIn is set if no tool is anonymous, whatever its source says.
	needsSignIn bool
	// claims maps a bound argument to the claim that fills it.
	claims      map[string]string
	credentials []CallerCredential
}

func newRules(config *Config, d *directory) (*rules, error) {
	if config.Authenticate == nil && (config.Issuer != "" || len(config.BoundClaims) > 0) {
		return nil, errors.New("an issuer and bound claims need Authenticate, to check tokens and read their claims")
	}
	for _, argument := range slices.Sorted(maps.Keys(config.BoundClaims)) {
		binds := func(tool *model.Tool) bool { return slices.Contains(tool.BoundNames(), argument) }
		if !slices.ContainsFunc(d.tools, binds) {
			// To go on would let callers choose what the operator believes to be pinned.
			const format = "no tool has the bound argument %q for a claim to fill; " +
				"list it under bound in toolc.yaml, and serve the generated directory"
			return nil, fmt.Errorf(format, argument)
		}
	}
	credentials, err := resolveCredentials(config.CallerCredentials, d.catalogs)
	if err != nil {
		return nil, err
	}
	claims := maps.Clone(config.BoundClaims)
	return &rules{needsSignIn: config.Issuer != "", claims: claims, credentials: credentials}, nil
}

// isAnonymous reports whether someone without a token may run a tool.
func (r *rules) isAnonymous(tool *model.Tool) bool {
	if r.needsSignIn || !contract.TermsOf(tool).Anonymous {
		return false
	}
	// Such a caller has no claims, and must not get the operator's value in their place.
	return !slices.ContainsFunc(tool.BoundNames(), func(name string) bool { return r.claims[name] != "" })
}

// stated returns a tool whose descriptor promises no more than these rules allow.
func (r *rules) stated(tool *model.Tool) *model.Tool {
	if r.isAnonymous(tool) == contract.TermsOf(tool).Anonymous {
		return tool
	}
	guarded := *tool
	guarded.Listing.Anonymous = new(false)
	return &guarded
}

// permits reports whether a caller's token, or the lack of one, is enough for a tool.
func (r *rules) permits(who caller, tool *model.Tool) bool {
	return r.isAnonymous(tool) || who.has(scopeOf(tool))
}

func scopeOf(tool *model.Tool) string { return contract.TermsOf(tool).Scope }

// check returns why a caller may not run a tool, or nil.
func (r *rules) check(who caller, tool *model.Tool) error {
	if r.permits(who, tool) {
		return who.delegation.checkCredentials(tool)
	}
	return deny(who, tool.Name, scopeOf(tool))
}

// checkAny returns why a caller may run none of the tools, or nil.
func (r *rules) checkAny(who caller, tools []*model.Tool) error {
	if slices.ContainsFunc(tools, func(tool *model.Tool) bool { return r.permits(who, tool) }) {
		return nil
	}
	scope := contract.CapabilityRun
	if len(tools) > 0 {
		scope = scopeOf(tools[0])
	}
	return deny(who, "running a tool", scope)
}

func deny(who caller, subject, scope string) error {
	denied := problem.Errorf(problem.CapabilityDenied, "%s needs the capability %s", subject, scope)
	if !who.authenticated {
		denied = problem.Errorf(problem.TokenMissing, "%s needs a bearer token in the Authorization header", subject)
	}
	denied.Cause = origin.Denial{Scope: scope}
	return denied
}

// scopesOf returns the capabilities that the tools ask for, in order.
func scopesOf(tools []*model.Tool) []string {
	scopes := map[string]bool{}
	for _, tool := range tools {
		scopes[scopeOf(tool)] = true
	}
	return slices.Sorted(maps.Keys(scopes))
}

package serve

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// caller is a Caller, or someone who gave no credentials and is known only by address.
type caller struct {
	// key tells callers apart, for quotas and idempotency keys.
	key           string
	authenticated bool
	capabilities  []string
}

type callerKey struct{}

func withCaller(ctx context.Context, who caller) context.Context {
	return context.WithValue(ctx, callerKey{}, who)
}

// callerOf returns who a call is from. A call that came by no route of ours has no credentials.
func callerOf(ctx context.Context) caller {
	who, _ := ctx.Value(callerKey{}).(caller)
	return who
}

// identify returns who a request is from, and refuses one whose credentials are wrong.
func (s *server) identify(r *http.Request) (caller, *toolc.Error) {
	if s.Authenticate != nil {
		return s.identifyByHook(r)
	}
	authorization := r.Header.Get("Authorization")
	switch {
	case authorization == "" || s.Token == "":
		return anonymous(r), nil
	case !isBearerOf(authorization, s.Token):
		return caller{}, invalidToken()
	}
	everything := []string{contract.CapabilityRun, contract.CapabilityProbe}
	return caller{key: "token", authenticated: true, capabilities: everything}, nil
}

func (s *server) identifyByHook(r *http.Request) (caller, *toolc.Error) {
	known, err := s.Authenticate(r)
	if err != nil {
		// The hook's error is not shown, because it may quote the token.
		return caller{}, invalidToken()
	}
	if known == nil {
		return anonymous(r), nil
	}
	return caller{key: "id " + known.ID, authenticated: true, capabilities: known.Capabilities}, nil
}

func anonymous(r *http.Request) caller {
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	return caller{key: "address " + address}
}

func invalidToken() *toolc.Error {
	return refusal(problem.TokenInvalid, "the bearer token is not valid")
}

func isBearerOf(authorization, token string) bool {
	scheme, credential, _ := strings.Cut(authorization, " ")
	// Comparing digests takes the same time whatever the lengths.
	given := sha256.Sum256([]byte(strings.TrimSpace(credential)))
	wanted := sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

// mayRun enforces the auth of a tool's descriptor.
func (c caller) mayRun(tool *model.Tool) *toolc.Error {
	terms := contract.TermsOf(tool)
	switch {
	case terms.Anonymous:
		return nil
	case !c.authenticated:
		return refusal(problem.TokenMissing, "%s needs a bearer token in the Authorization header", tool.Name)
	case !slices.Contains(c.capabilities, terms.Capability):
		return refusal(problem.CapabilityDenied, "%s needs the capability %s", tool.Name, terms.Capability)
	}
	return nil
}

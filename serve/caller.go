package serve

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/origin"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// A Caller is who a request is from.
type Caller struct {
	// ID keys the caller's quotas, idempotent replays, jobs and approvals.
	ID string
	// Capabilities lists what the caller may run: "tools.tool.run", "tools.net.probe", or one that toolc.yaml names.
	Capabilities []string
	// Claims holds what else is known of the caller, as JSON values. Those of a JWT have their numbers as json.Number.
	Claims map[string]any
}

// CallerOf tells middleware or a handler who the call is from. It returns nil
// for someone without credentials. Whoever has [Config].Token has the ID "token".
// The caller must not change what it returns.
func CallerOf(ctx context.Context) *Caller { return (*Caller)(origin.Of(ctx).Caller) }

// ErrCannotAuthenticate is what [Config].Authenticate wraps in its error if the
// credentials could not be checked, as when their issuer is down. The request gets a 503.
var ErrCannotAuthenticate = errors.New("credentials cannot be checked at the moment")

// caller is a Caller, or someone who gave no credentials and is known only by address.
type caller struct {
	// key tells callers apart for quotas. owner does so for what they must not see of each
	// other, and also parts one person's tenants, and the people behind one shared token.
	key, owner    string
	authenticated bool
	// known is nil unless the caller is authenticated.
	known *Caller
	// mayDoAll is set for the holder of Config.Token.
	mayDoAll bool

	delegation delegation
	trace      origin.Trace
}

func (c caller) has(capability string) bool {
	return c.mayDoAll || c.authenticated && slices.Contains(c.known.Capabilities, capability)
}

type callerKey struct{}

// withCaller returns a context whose calls are the caller's, and are made on its behalf.
func withCaller(ctx context.Context, who caller) context.Context {
	ctx = origin.NewContext(ctx, origin.Request{
		Protocol: origin.REST,
		Caller:   (*origin.Caller)(who.known),
		Owner:    who.owner,
		Trace:    who.trace,
	})
	return context.WithValue(who.delegation.apply(ctx), callerKey{}, who)
}

// callerOf returns who a call is from. A call that came by no route of ours has no credentials.
func callerOf(ctx context.Context) caller {
	who, _ := ctx.Value(callerKey{}).(caller)
	return who
}

// identify returns who a request is from, and refuses one whose credentials are wrong or lacking.
func (s *server) identify(r *http.Request) (caller, *toolc.Error) {
	// The server for one view of the tools gets only requests whose caller has chosen that view.
	if s.viewKey != "" {
		return callerOf(r.Context()), nil
	}
	who, refused := s.authenticate(r)
	if refused != nil {
		return caller{}, refused
	}
	if !who.authenticated && s.Issuer != "" {
		return caller{}, refusal(problem.TokenMissing, "this server needs a bearer token from %s", s.Issuer)
	}
	who.delegation, refused = s.rules.delegationOf(who, r.Header)
	if refused != nil {
		return caller{}, refused
	}
	who.owner = who.key + who.delegation.distinction(who, s.Token)
	who.trace = origin.Trace{Parent: r.Header.Get("Traceparent"), State: strings.Join(r.Header["Tracestate"], ",")}
	return who, nil
}

func (s *server) authenticate(r *http.Request) (caller, *toolc.Error) {
	if s.Authenticate != nil {
		return s.authenticateByHook(r)
	}
	authorization := r.Header.Get("Authorization")
	switch {
	case authorization == "" || s.Token == "":
		return anonymous(r), nil
	case !isBearerOf(authorization, s.Token):
		return caller{}, invalidToken()
	}
	holder := &Caller{ID: "token", Capabilities: []string{contract.CapabilityRun, contract.CapabilityProbe}}
	return caller{key: "token", authenticated: true, known: holder, mayDoAll: true}, nil
}

func (s *server) authenticateByHook(r *http.Request) (caller, *toolc.Error) {
	known, err := s.Authenticate(r)
	explained, isExplained := errors.AsType[*problem.Error](err)
	switch {
	case errors.Is(err, ErrCannotAuthenticate):
		return caller{}, s.cannotAuthenticate(r.Context(), err)
	case isExplained && explained.Code == problem.TokenInvalid:
		return caller{}, refusal(problem.TokenInvalid, "%s", explained.Detail)
	case err != nil:
		// The error of a user's hook is not shown, because it may quote the token.
		return caller{}, invalidToken()
	case known == nil:
		return anonymous(r), nil
	}
	return caller{key: "id " + known.ID, authenticated: true, known: known}, nil
}

// cannotAuthenticate keeps the cause for the log, since it may name hosts that are not public.
func (s *server) cannotAuthenticate(ctx context.Context, cause error) *toolc.Error {
	if s.Logger != nil {
		s.Logger.ErrorContext(ctx, "request refused", "cause", cause)
	}
	detail := ErrCannotAuthenticate.Error() + ", so nothing was run; try again shortly"
	return &toolc.Error{Code: problem.Unavailable, Detail: detail, RetryAfter: 5 * time.Second}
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

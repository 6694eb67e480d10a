package serve

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/text/phrase"
)

// checkOrigin keeps web pages from using a visitor's browser against the
// registry: by rebinding their own name to loopback, or by posting across sites.
func (s *server) checkOrigin(r *http.Request) *toolc.Error {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if local != nil && local.IP.IsLoopback() && !s.knowsHost((&url.URL{Host: r.Host}).Hostname()) {
		return refusal(problem.OriginRefused, "this server does not answer for the host %q; set its public URL, or allow the host", phrase.Clip(r.Host, 100))
	}
	origin := r.Header["Origin"]
	if origin == nil || (r.Method == http.MethodGet || r.Method == http.MethodHead || r.Method == http.MethodOptions) && r.URL.Path != "/mcp" {
		return nil
	}
	if from, err := url.Parse(origin[0]); err == nil && from.Host != "" &&
		(strings.EqualFold(from.Host, r.Host) || s.public != nil && from.Scheme == s.public.Scheme && strings.EqualFold(from.Host, s.public.Host)) {
		return nil
	}
	return refusal(problem.OriginRefused, "a page of another site may not run tools here")
}

func (s *server) knowsHost(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil && (address.IsLoopback() || address.IsUnspecified()) {
		return true
	}
	same := func(known string) bool { return strings.EqualFold((&url.URL{Host: known}).Hostname(), host) }
	return same("localhost") || s.public != nil && same(s.public.Host) || slices.ContainsFunc(s.AllowedHosts, same)
}

// caller is a Caller, or the address of one who gave no credentials.
type caller struct {
	key           string
	authenticated bool
	capabilities  []string
}

type callerKey struct{}

func withCaller(ctx context.Context, c caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

func (s *server) identify(r *http.Request) (caller, *toolc.Error) {
	invalid := func() *toolc.Error { return refusal(problem.TokenInvalid, "the bearer token is not valid") }
	if s.Authenticate != nil {
		// The hook's error is not shown: it may quote the token.
		if known, err := s.Authenticate(r); err != nil {
			return caller{}, invalid()
		} else if known != nil {
			return caller{"id " + known.ID, true, known.Capabilities}, nil
		}
	} else if authorization := r.Header.Get("Authorization"); authorization != "" && s.Token != "" {
		scheme, token, _ := strings.Cut(authorization, " ")
		// Comparing digests takes the same time whatever the lengths.
		given, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.Token))
		if subtle.ConstantTimeCompare(given[:], wanted[:]) != 1 || !strings.EqualFold(scheme, "Bearer") {
			return caller{}, invalid()
		}
		return caller{"token", true, []string{contract.CapabilityRun, "tools.net.probe"}}, nil
	}
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	return caller{key: "address " + address}, nil
}

// mayRun enforces a descriptor's auth.
func (c caller) mayRun(t *model.Tool) *toolc.Error {
	switch {
	case contract.TermsOf(t).Anonymous:
		return nil
	case !c.authenticated:
		return refusal(problem.TokenMissing, "%s needs a bearer token in the Authorization header", t.Name)
	case !slices.Contains(c.capabilities, contract.TermsOf(t).Capability):
		return refusal(problem.CapabilityDenied, "%s needs the capability %s", t.Name, contract.TermsOf(t).Capability)
	}
	return nil
}

// Package oidcauth makes a registry an OAuth resource server, for REST and MCP
// alike. It checks the JWT access tokens of an OpenID Connect issuer, and issues none.
//
//	config := serve.Config{MCP: mcpserve.Handler}
//	issuer := oidcauth.Issuer{URL: "https://id.example", Audience: "https://tools.example/mcp"}
//	err := oidcauth.Protect(&config, issuer)
//
// A token's subject is the caller's ID, and its scopes are the caller's capabilities.
package oidcauth

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/serve"
)

// An Issuer is the authorization server whose tokens a registry takes.
type Issuer struct {
	// URL is exactly what its tokens have as iss. It must be https, except on loopback.
	URL string
	// Audience is what a token for this registry has in aud. MCP clients expect that to be the URL of /mcp.
	Audience string
	// HTTPClient, if set, fetches the issuer's metadata and keys.
	HTTPClient *http.Client
}

// Protect sets the config's Authenticate, Issuer and Resource. Nothing is
// fetched until the first token comes, so a registry can start while its issuer is down.
func Protect(config *serve.Config, issuer Issuer) error {
	if !isSafeURL(issuer.URL) || strings.ContainsAny(issuer.URL, "?#") {
		return errors.New("the issuer must be an https:// URL without a query; http:// is for loopback only")
	}
	if issuer.Audience == "" {
		return errors.New("an issuer needs an audience, or its tokens for every other service would be taken here")
	}
	v := &verifier{issuer: issuer, keys: newKeyRing(issuer)}
	config.Authenticate = v.authenticate
	config.Issuer = issuer.URL
	if strings.HasPrefix(issuer.Audience, "https://") || strings.HasPrefix(issuer.Audience, "http://") {
		config.Resource = issuer.Audience
	}
	return nil
}

// isSafeURL reports whether nobody on the way to a URL could answer with keys of their own.
func isSafeURL(text string) bool {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.User != nil {
		return false
	}
	address, _ := netip.ParseAddr(u.Hostname())
	isLoopback := u.Hostname() == "localhost" || address.IsLoopback()
	return u.Scheme == "https" || u.Scheme == "http" && isLoopback
}

// algorithms are all that go with a public key. An issuer's metadata names only those of its ID tokens.
var algorithms = []string{
	oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512,
	oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA,
}

type verifier struct {
	issuer Issuer
	keys   *keyRing
}

func (v *verifier) authenticate(r *http.Request) (*serve.Caller, error) {
	scheme, text, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return nil, nil
	}
	check := &signatureCheck{keys: v.keys}
	config := &oidc.Config{ClientID: v.issuer.Audience, SupportedSigningAlgs: algorithms}
	token, err := oidc.NewVerifier(v.issuer.URL, check, config).Verify(r.Context(), strings.TrimSpace(text))
	switch {
	case check.outage != nil:
		return nil, fmt.Errorf("%w: %w", serve.ErrCannotAuthenticate, check.outage)
	case errors.As(err, new(*oidc.TokenExpiredError)):
		return nil, invalid("the bearer token has expired, or states no expiry")
	case err != nil && check.passed:
		// The issuer has signed all that this error can quote.
		return nil, invalid("the bearer token is not for this server: " + strings.TrimPrefix(err.Error(), "oidc: "))
	case err != nil:
		return nil, invalid("the bearer token is not a JWT that " + v.issuer.URL + " has signed")
	case token.Subject == "":
		return nil, invalid("the bearer token has no sub, so it does not say who is calling")
	}
	return callerOf(token)
}

// invalid returns an error whose words the registry shows to the caller.
func invalid(reason string) error { return problem.Errorf(problem.TokenInvalid, "%s", reason) }

func callerOf(token *oidc.IDToken) (*serve.Caller, error) {
	var text json.RawMessage
	if err := token.Claims(&text); err != nil {
		return nil, err
	}
	caller := &serve.Caller{ID: token.Subject}
	decoder := json.NewDecoder(bytes.NewReader(text))
	// A tenant's id may have more digits than a float64 keeps.
	decoder.UseNumber()
	if err := decoder.Decode(&caller.Claims); err != nil {
		return nil, err
	}
	// RFC 9068 has scope. Entra ID and Okta write scp.
	caller.Capabilities = append(scopesIn(caller.Claims["scope"]), scopesIn(caller.Claims["scp"])...)
	return caller, nil
}

// scopesIn reads scopes that are parted by spaces, or are an array.
func scopesIn(claim any) []string {
	var scopes []string
	switch claim := claim.(type) {
	case string:
		scopes = strings.Fields(claim)
	case []any:
		for _, item := range claim {
			if scope, isText := item.(string); isText {
				scopes = append(scopes, scope)
			}
		}
	}
	return scopes
}

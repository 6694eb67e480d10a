package upstream

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/wire"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/phrase"
)

type credentialKey struct{ catalog, scheme string }

// WithCredential returns a context whose calls to one catalog use this secret for a scheme.
func WithCredential(ctx context.Context, catalog, scheme, secret string) context.Context {
	return context.WithValue(ctx, credentialKey{catalog: catalog, scheme: scheme}, secret)
}

// callerSecret is a secret that the caller of a server has brought, or "" if it has brought none.
type callerSecret string

// WithCallerCredential is [WithCredential] for a scheme that is the caller's to
// satisfy. Even if the secret is empty, nothing of the program's own is sent in its place.
func WithCallerCredential(ctx context.Context, catalog, scheme, secret string) context.Context {
	return context.WithValue(ctx, credentialKey{catalog: catalog, scheme: scheme}, callerSecret(secret))
}

func checkCredential(catalog *model.Catalog, scheme, secret string) error {
	_, known := catalog.Schemes[scheme]
	switch {
	case len(catalog.Schemes) == 0:
		const remedy = "send the credential with --header or toolc.WithHeader"
		return SetupError(catalog.Name + " declares no security scheme; " + remedy)
	case !known:
		// The name is not repeated, because it is the secret itself if the two were swapped.
		names := phrase.Quoted(slices.Sorted(maps.Keys(catalog.Schemes)), 20)
		return SetupError(catalog.Name + " has no security scheme of that name; it has " + names)
	case !httpsyntax.ValidHeaderValue(strings.TrimSpace(secret)):
		return SetupError(fmt.Sprintf("the credential for %q holds a line break or control character", scheme))
	}
	return nil
}

// secret returns the secret for a scheme, or "". One from the context wins over the client's own.
func (c *Client) secret(ctx context.Context, scheme string) string {
	switch given := ctx.Value(credentialKey{catalog: c.catalog.Name, scheme: scheme}).(type) {
	case string:
		return strings.TrimSpace(given)
	case callerSecret:
		return string(given)
	}
	return strings.TrimSpace(c.config.Credentials[scheme])
}

// asCaller returns the alternatives that act as the caller, if the tool has any that could. Otherwise it returns all.
func (c *Client) asCaller(ctx context.Context, alternatives []map[string][]string) []map[string][]string {
	var satisfied []map[string][]string
	isForCaller := false
	for _, alternative := range alternatives {
		var secrets []callerSecret
		for scheme := range alternative {
			if secret, ok := ctx.Value(credentialKey{catalog: c.catalog.Name, scheme: scheme}).(callerSecret); ok {
				secrets = append(secrets, secret)
			}
		}
		isForCaller = isForCaller || secrets != nil
		if secrets != nil && !slices.Contains(secrets, "") {
			satisfied = append(satisfied, alternative)
		}
	}
	if isForCaller {
		return satisfied
	}
	return alternatives
}

// choose returns the first alternative whose secrets are all at hand, or else the first that has some.
func (c *Client) choose(ctx context.Context, alternatives []map[string][]string) map[string][]string {
	var partial map[string][]string
	for _, alternative := range alternatives {
		atHand := 0
		for scheme := range alternative {
			if c.secret(ctx, scheme) != "" {
				atHand++
			}
		}
		if atHand > 0 && atHand == len(alternative) {
			return alternative
		}
		if atHand > 0 && partial == nil {
			partial = alternative
		}
	}
	return partial
}

// authorize adds the credentials that the tool asks for, as far as the program has them.
func (c *Client) authorize(out *outgoing, tool *model.Tool, server string, tokens tokenSource) error {
	ctx := out.request.Context()
	chosen := c.choose(ctx, c.asCaller(ctx, tool.HTTP.Security))
	c.reportUnsent(ctx, tool, chosen)
	if chosen == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(chosen)) {
		secret := c.secret(ctx, name)
		if secret == "" {
			continue
		}
		if err := checkCredential(c.catalog, name, secret); err != nil {
			return err
		}
		out.secrets.add(secret)

		scheme := c.catalog.Schemes[name]
		if !isClientCredentials(scheme, secret) {
			out.present(scheme, secret)
			continue
		}
		wanted := grant{url: resolve(server, scheme.TokenURL), client: secret, scope: strings.Join(chosen[name], " ")}
		token, err := tokens(ctx, wanted)
		if err != nil {
			return err
		}
		out.token = token
		out.secrets.add(token.value)
		out.present(scheme, token.value)
	}
	return nil
}

// reportUnsent tells of the credentials that the program has given and the tool's security has no use for.
func (c *Client) reportUnsent(ctx context.Context, tool *model.Tool, chosen map[string][]string) {
	if c.config.OnUnsent == nil || len(c.config.Credentials) == 0 {
		return
	}
	for scheme := range chosen {
		if ctx.Value(credentialKey{catalog: c.catalog.Name, scheme: scheme}) != nil {
			// A call that acts as its caller is meant to go without the operator's credentials.
			return
		}
	}
	for _, scheme := range slices.Sorted(maps.Keys(c.config.Credentials)) {
		if _, sent := chosen[scheme]; !sent {
			c.config.OnUnsent(tool, scheme)
		}
	}
}

// isClientCredentials reports whether a secret is "ID:SECRET", to be exchanged for a token.
func isClientCredentials(scheme model.Scheme, secret string) bool {
	return scheme.TokenURL != "" && strings.Contains(secret, ":") && bareToken(scheme, secret) == secret
}

// tokenPrefix returns what stands before a token in the Authorization header.
func tokenPrefix(scheme model.Scheme) string { return cmp.Or(scheme.Name, "Bearer") + " " }

// bareToken returns a token without the "Bearer " that people often paste with it.
func bareToken(scheme model.Scheme, secret string) string {
	prefix := tokenPrefix(scheme)
	if len(secret) > len(prefix) && strings.EqualFold(secret[:len(prefix)], prefix) {
		return secret[len(prefix):]
	}
	return secret
}

// present puts a secret where its scheme says.
func (out *outgoing) present(scheme model.Scheme, secret string) {
	request := out.request
	switch {
	case scheme.Kind == model.SchemeBasic:
		user, password, _ := strings.Cut(secret, ":")
		out.setBasicAuth(user, password)
	case scheme.Kind == model.SchemeToken:
		request.Header.Set("Authorization", tokenPrefix(scheme)+bareToken(scheme, secret))
	case scheme.In == model.InQuery:
		// An exploded object argument could otherwise supply a key of its own.
		others := withoutPairs(request.URL.RawQuery, func(name, _ string) bool { return name == scheme.Name })
		request.URL.RawQuery = joinQuery(others, url.QueryEscape(scheme.Name)+"="+url.QueryEscape(secret))
		if out.privateQuery == nil {
			out.privateQuery = url.Values{}
		}
		out.privateQuery.Add(scheme.Name, secret)
	case scheme.In == model.InCookie:
		wire.AddCookie(request.Header, scheme.Name+"="+strings.ReplaceAll(secret, ";", "%3B"))
	default:
		request.Header.Set(scheme.Name, secret)
		out.privateHeaders = append(out.privateHeaders, scheme.Name)
	}
}

// resolve makes a token URL absolute, since OpenAPI lets it be relative to the server.
func resolve(server, reference string) string {
	base, err := url.Parse(server + "/")
	if err != nil {
		return reference
	}
	resolved, err := base.Parse(reference)
	if err != nil {
		return reference
	}
	return resolved.String()
}

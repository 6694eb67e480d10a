package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/upstream"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/suggest"
)

// A CallerCredential says that each caller brings the secret for one of a spec's security schemes.
type CallerCredential struct {
	// Catalog may be left out if the registry has only one.
	Catalog string
	Scheme  string
	// Header is the header of the caller's request that holds the secret. It cannot be Authorization.
	Header string
}

// resolveCredentials checks each against its catalog, and returns them with their catalogs named.
func resolveCredentials(given []CallerCredential, catalogs []*model.Catalog) ([]CallerCredential, error) {
	// Each decoy of the test bench has a copy of its original's catalog.
	hasOtherName := func(catalog *model.Catalog) bool { return catalog.Name != catalogs[0].Name }
	isOneCatalog := len(catalogs) > 0 && !slices.ContainsFunc(catalogs, hasOtherName)
	var resolved []CallerCredential
	for _, credential := range given {
		if credential.Catalog == "" && isOneCatalog {
			credential.Catalog = catalogs[0].Name
		}
		if err := credential.check(catalogs); err != nil {
			return nil, fmt.Errorf("the caller's credential for %q: %w", phrase.Clip(credential.Scheme, 40), err)
		}
		if slices.ContainsFunc(resolved, credential.isForSameScheme) {
			return nil, fmt.Errorf("the caller's credential for %q is given twice; keep one", credential.Scheme)
		}
		resolved = append(resolved, credential)
	}
	return resolved, nil
}

func (c CallerCredential) isForSameScheme(other CallerCredential) bool {
	return c.Catalog == other.Catalog && c.Scheme == other.Scheme
}

func (c CallerCredential) check(catalogs []*model.Catalog) error {
	at := slices.IndexFunc(catalogs, func(catalog *model.Catalog) bool { return catalog.Name == c.Catalog })
	if at < 0 {
		names := phrase.ListOf(catalogs, 20, func(catalog *model.Catalog) string { return catalog.Name })
		return errors.New("it must name its catalog; the catalogs are " + names)
	}
	schemes := slices.Sorted(maps.Keys(catalogs[at].Schemes))
	signsIn := []string{"Authorization", "Proxy-Authorization", "Cookie"}
	switch {
	case len(schemes) == 0:
		return errors.New(c.Catalog + " declares no security scheme; add one with an overlay")
	case !slices.Contains(schemes, c.Scheme):
		return errors.New(c.Catalog + " has no such security scheme; " + suggest.Hint(c.Scheme, schemes))
	case !httpsyntax.ValidHeaderName(c.Header):
		return errors.New("it needs the name of a header, such as X-Api-Key")
	case slices.Contains(signsIn, http.CanonicalHeaderKey(c.Header)):
		return errors.New(c.Header + " is how a caller signs in here, and never goes upstream; choose another header")
	}
	return nil
}

// A delegation is what the calls of one request take from their caller in place of the operator.
type delegation struct {
	// bound holds the values of the bound arguments that claims fill. It is nil if there are none.
	bound       *tree.Node
	credentials []broughtCredential
}

type broughtCredential struct {
	CallerCredential
	// secret is empty if the request lacks the header.
	secret string
}

// delegationOf reads a caller's claims and headers.
func (r *rules) delegationOf(who caller, header http.Header) (delegation, *toolc.Error) {
	var d delegation
	if who.authenticated && len(r.claims) > 0 {
		d.bound = tree.NewObject()
		for _, argument := range slices.Sorted(maps.Keys(r.claims)) {
			value := claimAt(who.known.Claims, r.claims[argument])
			if value == nil {
				const format = "the token lacks the claim %q, which this server needs"
				return d, refusal(problem.CapabilityDenied, format, r.claims[argument])
			}
			d.bound.Add(argument, value)
		}
	}
	for _, credential := range r.credentials {
		secret := strings.TrimSpace(header.Get(credential.Header))
		if secret != "" && lastWord(secret) == lastWord(header.Get("Authorization")) {
			const format = "%s holds your token for this server, which never goes upstream; put the API's own key there"
			return d, refusal(problem.CapabilityDenied, format, credential.Header)
		}
		d.credentials = append(d.credentials, broughtCredential{CallerCredential: credential, secret: secret})
	}
	return d, nil
}

// lastWord returns the token of "Bearer TOKEN" or "TOKEN".
func lastWord(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }

// claimAt returns a claim, or nil if it is absent or empty. The name is tried
// whole before it is read as a path, because some issuers name their claims by URLs.
func claimAt(claims map[string]any, name string) *tree.Node {
	claim, found := claims[name]
	for i, r := range name {
		if inner, isObject := claims[name[:i]].(map[string]any); !found && r == '.' && isObject {
			return claimAt(inner, name[i+1:])
		}
	}
	value, err := tree.From(claim)
	if err != nil || slices.Contains([]string{`null`, `""`, `[]`, `{}`}, value.String()) {
		return nil
	}
	return value
}

// apply returns a context whose calls use the delegation.
func (d delegation) apply(ctx context.Context) context.Context {
	for _, bound := range d.bound.Entries() {
		ctx = toolc.ContextWithBound(ctx, bound.Key, bound.Value)
	}
	for _, c := range d.credentials {
		ctx = upstream.WithCallerCredential(ctx, c.Catalog, c.Scheme, c.secret)
	}
	return ctx
}

// distinction returns what sets a caller apart from others with the same key, or "".
//
// Credentials count only for a caller without an id of its own. Otherwise to renew
// one would free the caller's idempotency keys, and a retry would write twice.
func (d delegation) distinction(who caller, salt string) string {
	var parts []string
	if d.bound != nil {
		parts = append(parts, d.bound.Sorted().String())
	}
	if who.mayDoAll || !who.authenticated {
		for _, credential := range d.credentials {
			parts = append(parts, salt, credential.secret)
		}
	}
	if parts == nil {
		return ""
	}
	return fmt.Sprintf(" %x", digestOf(parts...))
}

// checkCredentials refuses a call to a tool whose security takes a credential of the caller's that was not brought.
func (d delegation) checkCredentials(tool *model.Tool) error {
	if len(d.credentials) == 0 || !tool.IsUpstream() {
		return nil
	}
	lacking := ""
	for _, alternative := range tool.HTTP.Security {
		takesOne, missing := d.needsOf(tool.Catalog.Name, alternative)
		if takesOne && missing == "" {
			return nil
		}
		lacking = cmp.Or(lacking, missing)
	}
	if lacking == "" {
		return nil
	}
	const format = "%s needs your own credential for its API, in the header %s"
	return problem.Errorf(problem.CapabilityDenied, format, tool.Name, lacking)
}

// needsOf says whether a set of schemes has one of the caller's, and names the header of one that was not brought.
func (d delegation) needsOf(catalog string, schemes map[string][]string) (takesOne bool, missing string) {
	for _, credential := range d.credentials {
		if _, takes := schemes[credential.Scheme]; !takes || credential.Catalog != catalog {
			continue
		}
		if credential.secret == "" {
			return true, credential.Header
		}
		takesOne = true
	}
	return takesOne, ""
}

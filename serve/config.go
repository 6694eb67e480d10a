package serve

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/text/suggest"
)

// Config adjusts a registry. With the zero Config, only anonymous tools can be run.
type Config struct {
	// Token is the bearer token that grants every capability. It is never passed upstream.
	Token string
	// Authenticate, if set, is used in place of Token. It returns nil and no
	// error for a request without credentials, and an error for one with bad ones.
	Authenticate func(*http.Request) (*Caller, error)
	// Issuer is the OAuth authorization server whose tokens Authenticate takes. With
	// one, every run and every MCP request needs a token, and a refusal says where
	// to get it. oidcauth.Protect sets this, Authenticate and Resource.
	Issuer string
	// Resource is the URL for which a client is to ask a token. The default is that of /mcp.
	Resource string
	// HideForbidden shows each caller only the tools that it may run. To that caller, the others do not exist.
	HideForbidden bool
	// BoundClaims maps a bound argument to the claim of the [Caller] that fills
	// it. A caller without the claim is refused. "a.b" is the member b of the claim a.
	BoundClaims map[string]string
	// CallerCredentials lists the upstream secrets that callers bring. The
	// program's own are never used in their place.
	CallerCredentials []CallerCredential
	// Middleware stands outside the gate, first to last. Unlike that of the set, it also
	// sees the calls that are refused for a capability or a quota, as an audit log must.
	Middleware []toolc.Middleware
	// PublicURL is where others reach the registry. The default is the catalog's
	// own, if it has one. With a public URL, other websites may read the list.
	PublicURL string
	// AllowedHosts names the hosts that a request to a loopback address may
	// ask for, besides loopback itself and the public URL's.
	AllowedHosts []string
	// Quotas limits the cost that one caller may spend in a minute, for each
	// quota class. A class that is not listed is unlimited.
	Quotas map[string]int
	// Store, if set, keeps quotas, throttles and idempotency keys where replicas
	// share them. Without one, each process keeps its own in memory.
	Store Store
	// Jobs, if set, runs the tools that are jobs. Without it, REST refuses them as unavailable.
	Jobs JobEngine
	// MaxConcurrent is how many runs may be under way at once. The default is 64.
	MaxConcurrent int
	// MaxRequestBytes is the size of a request's body. The default leaves room for 4 MiB of arguments.
	MaxRequestBytes int
	// MCP, if set, makes the handler for /mcp from the set behind the registry's
	// gate. Pass mcpserve.Handler. With HideForbidden, it is called for each part of the set that callers may see.
	MCP func(*toolc.Set) http.Handler
	// Logger, if set, gets a line for each request, without its query, headers or body.
	Logger *slog.Logger
}

// check returns what is wrong with the limits of a config for these tools.
func (c *Config) check(tools []*model.Tool) error {
	if c.MaxConcurrent < 0 || c.MaxRequestBytes < 0 {
		return errors.New("a limit must not be negative")
	}
	classes := map[string]bool{}
	for _, tool := range tools {
		classes[contract.TermsOf(tool).QuotaClass] = true
	}
	for class, allowance := range c.Quotas {
		if !classes[class] {
			hint := suggest.Hint(class, slices.Sorted(maps.Keys(classes)))
			return fmt.Errorf("no tool is in the quota class %q; %s", class, hint)
		}
		if allowance < 0 {
			return fmt.Errorf("the quota of %s must not be negative", class)
		}
	}
	return nil
}

// parsePublicURL returns nil for an empty text.
func parsePublicURL(text string) (*url.URL, error) {
	if text == "" {
		return nil, nil
	}
	u, err := url.Parse(text)
	isWebAddress := err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
	if !isWebAddress || u.User != nil || strings.ContainsAny(text, "?# ") {
		return nil, errors.New("the public URL must be http(s)://HOST, perhaps with a path")
	}
	return u, nil
}

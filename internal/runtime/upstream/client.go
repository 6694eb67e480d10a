// Package upstream sends a tool's request to its API and reads the answer. It
// adds the server and the credentials, follows redirects, retries where that is
// safe, and tells what effect the request had.
package upstream

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

const (
	// DefaultMaxResponseBytes is how much of an answer is read.
	DefaultMaxResponseBytes = 32 << 20
	// DefaultRetries is how often an idempotent request is repeated.
	DefaultRetries = 2
)

// Config is what a program tells a catalog about its upstream.
type Config struct {
	BaseURL    string
	Header     http.Header
	HTTPClient *http.Client
	// Credentials maps the name of a security scheme to its secret.
	Credentials      map[string]string
	MaxResponseBytes int
	Retries          int
	// TokenFields are added to each request for an OAuth2 token.
	TokenFields url.Values
	// OnUnsent, if set, hears of each of Credentials that a request goes without.
	OnUnsent func(tool *model.Tool, scheme string)
}

// Client calls one catalog's API. It is safe for concurrent use.
type Client struct {
	catalog *model.Catalog
	config  Config
	http    http.Client
	// base is the config's base URL, or nil. Without one, servers caches the spec's servers by their text.
	base    *server
	servers *sync.Map
	tokens  *tokenCache
	pools   *callerPools
	// leavesOpen picks the successful answers that are not read. It may be nil.
	leavesOpen func(*Response) bool
}

// SetupError means that a call cannot be sent as the client is configured.
type SetupError string

func (e SetupError) Error() string { return string(e) }

// sharedTransport keeps more idle connections than net/http's two for each
// host, with which concurrent calls would keep opening new ones.
var sharedTransport = sync.OnceValue(func() http.RoundTripper {
	transport, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	transport = transport.Clone()
	transport.MaxIdleConnsPerHost = 64
	return transport
})

// New checks the configuration against the catalog. No error repeats a value, which may be a secret.
func New(catalog *model.Catalog, config Config) (*Client, error) {
	base, isUsable := parseServer(config.BaseURL)
	if config.BaseURL != "" && !isUsable {
		return nil, errors.New("the base URL must start with http:// or https:// and name a host")
	}
	if err := checkHeader(config.Header); err != nil {
		return nil, err
	}
	if len(config.TokenFields) > 0 && !fetchesTokens(catalog) {
		return nil, errors.New(catalog.Name + " has no OAuth2 client credentials flow, so it takes no token fields")
	}
	for _, scheme := range slices.Sorted(maps.Keys(config.Credentials)) {
		if err := checkCredential(catalog, scheme, config.Credentials[scheme]); err != nil {
			return nil, err
		}
	}
	c := &Client{
		catalog: catalog,
		config:  config,
		http:    http.Client{Transport: sharedTransport()},
		base:    base,
		servers: &sync.Map{},
		tokens:  newTokenCache(),
		pools:   newCallerPools(),
	}
	if config.HTTPClient != nil {
		c.http = *config.HTTPClient
	}
	return c, nil
}

// WithHeader returns a client that sends more headers, and shares everything else with c.
func (c *Client) WithHeader(header http.Header) (*Client, error) {
	if len(header) == 0 {
		return c, nil
	}
	if err := checkHeader(header); err != nil {
		return nil, err
	}
	extended := *c
	extended.config.Header = http.Header{}
	maps.Copy(extended.config.Header, c.config.Header)
	maps.Copy(extended.config.Header, header)
	return &extended, nil
}

func checkHeader(header http.Header) error {
	for name, values := range header {
		if !httpsyntax.ValidHeaderName(name) || !httpsyntax.ValidHeaderValue(strings.Join(values, "")) {
			return SetupError("a header has an invalid name, or a line break in its value")
		}
	}
	return nil
}

func fetchesTokens(catalog *model.Catalog) bool {
	for _, scheme := range catalog.Schemes {
		if scheme.TokenURL != "" {
			return true
		}
	}
	return false
}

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
}

// Client calls one catalog's API. It is safe for concurrent use.
type Client struct {
	catalog *model.Catalog
	config  Config
	http    http.Client
	tokens  *tokenCache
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
	if config.BaseURL != "" && !isUsableServer(config.BaseURL) {
		return nil, errors.New("the base URL must start with http:// or https:// and name a host")
	}
	for name, values := range config.Header {
		if !httpsyntax.ValidHeaderName(name) || !httpsyntax.ValidHeaderValue(strings.Join(values, "")) {
			return nil, errors.New("a header has an invalid name, or a line break in its value")
		}
	}
	for _, scheme := range slices.Sorted(maps.Keys(config.Credentials)) {
		if err := checkCredential(catalog, scheme, config.Credentials[scheme]); err != nil {
			return nil, err
		}
	}
	c := &Client{catalog: catalog, config: config, tokens: newTokenCache()}
	c.http = http.Client{Transport: sharedTransport()}
	if config.HTTPClient != nil {
		c.http = *config.HTTPClient
	}
	return c, nil
}

// isUsableServer reports whether a server's URL is absolute and has no {variable} left in it.
func isUsableServer(server string) bool {
	u, err := url.Parse(server)
	if err != nil || strings.Contains(server, "{") {
		return false
	}
	return (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

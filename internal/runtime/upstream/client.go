// Package upstream sends a tool's request to its API: server, credentials,
// redirects and retries, and the answer as a JSON value.
package upstream

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/wire"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

const (
	// DefaultMaxResponseBytes is how much of an answer is read.
	DefaultMaxResponseBytes = 32 << 20
	// DefaultRetries is how often an idempotent request is repeated.
	DefaultRetries = 2

	firstBackoff = 200 * time.Millisecond
	// A longer Retry-After is the caller's to wait for.
	longestWait = 10 * time.Second
)

// Config is what a program tells a catalog about its upstream.
type Config struct {
	BaseURL    string
	Header     http.Header
	HTTPClient *http.Client
	// Credentials maps the name of a security scheme to its secret.
	Credentials      map[string]string
	MaxResponseBytes int64
	Retries          int
}

// Client calls one catalog's API. It is safe for concurrent use.
type Client struct {
	catalog *model.Catalog
	config  Config
	http    http.Client
	tokens  tokenCache
}

// Response is an upstream's answer, whatever its status.
type Response struct {
	Status int
	Header http.Header
	Body   []byte

	// call knows the secrets that nothing taken from the answer may hold.
	call *call
}

// SetupError means that a call cannot be sent as the client is configured.
type SetupError string

func (e SetupError) Error() string { return string(e) }

// sharedTransport keeps more idle connections than net/http's two for each
// host, which would make concurrent calls open one each.
var sharedTransport = sync.OnceValue(func() http.RoundTripper {
	transport, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	transport = transport.Clone()
	transport.MaxIdleConnsPerHost = 64
	return transport
})

// New checks the configuration against the catalog.
func New(catalog *model.Catalog, config Config) (*Client, error) {
	if config.BaseURL != "" && !usable(config.BaseURL) {
		return nil, errors.New("the base URL must start with http:// or https:// and name a host")
	}
	for name, values := range config.Header {
		if !httpsyntax.ValidHeaderName(name) || !httpsyntax.ValidHeaderValue(strings.Join(values, "")) {
			return nil, errors.New("a header has an invalid name, or a line break in its value")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(config.Credentials)) {
		if err := checkCredential(catalog, name, config.Credentials[name]); err != nil {
			return nil, err
		}
	}
	c := &Client{catalog: catalog, config: config, http: http.Client{Transport: sharedTransport()}}
	if config.HTTPClient != nil {
		c.http = *config.HTTPClient
	}
	return c, nil
}

func usable(server string) bool {
	u, err := url.Parse(server)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && !strings.Contains(server, "{")
}

// Send makes the call. No error that it returns holds a credential.
func (c *Client) Send(ctx context.Context, tool *model.Tool, request *wire.Request) (*Response, error) {
	retries := c.config.Retries
	// A GET that is declared to have side effects is no more safe to repeat than a POST.
	if !model.IsIdempotent(request.Method) || !tool.Idempotent() {
		retries = 0
	}
	renewed := false
	for attempt := 0; ; attempt++ {
		call, err := c.prepare(ctx, tool, request, c.token)
		if err != nil {
			return nil, err
		}
		response, err := c.exchange(call)
		if err != nil {
			return nil, err
		}
		if response.Status == http.StatusUnauthorized && c.tokens.forget(call.secrets) && !renewed && retries > 0 {
			renewed = true
			continue
		}
		if response.Status/100 != 2 {
			response.Body = []byte(call.redact(string(response.Body)))
		}
		if attempt >= retries || !waitToRetry(ctx, response, attempt) {
			return response, nil
		}
	}
}

// call is a request with its server and credentials.
type call struct {
	request *http.Request
	// private names the headers that must not leave the request's origin.
	private      []string
	privateQuery url.Values
	secrets      []string
	// spellings matches the secrets. It is made when first needed.
	spellings *regexp.Regexp
}

func (c *Client) prepare(ctx context.Context, tool *model.Tool, request *wire.Request, token tokenSource) (*call, error) {
	server := cmp.Or(c.config.BaseURL, tool.Server())
	if !usable(server) {
		given := "no server"
		if server != "" {
			given = fmt.Sprintf("only the server %q", server)
		}
		return nil, SetupError("the spec gives " + given + "; set the whole base URL with --base-url or toolc.WithBaseURL")
	}
	server, _, _ = strings.Cut(server, "#")
	server, serverQuery, _ := strings.Cut(server, "?")
	var body io.Reader
	if request.Body != nil {
		body = bytes.NewReader(request.Body)
	}
	r, err := http.NewRequestWithContext(ctx, request.Method, strings.TrimRight(server, "/")+request.Path, body)
	if err != nil {
		return nil, SetupError("the base URL and the tool's path do not make a valid URL")
	}
	r.URL.RawQuery = joinQuery(serverQuery, request.Query)
	r.Header = request.Header.Clone()
	r.Header.Set("User-Agent", cmp.Or(r.Header.Get("User-Agent"), "toolc"))
	out := &call{request: r, private: []string{"Authorization", "Cookie", "Referer"}}
	out.adopt(c.config.Header, serverQuery)
	if err := c.authorize(out, tool, server, token); err != nil {
		return nil, err
	}
	return out, nil
}

func joinQuery(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "&" + b
}

func (c *Client) exchange(call *call) (*Response, error) {
	client := c.http
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if !sameOrigin(next.URL, via[0].URL) {
			call.withhold(next)
		}
		switch {
		case c.http.CheckRedirect != nil:
			return c.http.CheckRedirect(next, via)
		case next.Method != via[0].Method && next.Response.StatusCode != http.StatusSeeOther && !showsOutcome(via[0], next):
			return http.ErrUseLastResponse
		case len(via) >= 10:
			return errors.New("stopped after 10 redirects")
		}
		return nil
	}
	response, err := client.Do(call.request)
	if err == nil {
		defer response.Body.Close()
		var body []byte
		if body, err = c.read(response); err == nil {
			return &Response{response.StatusCode, response.Header, body, call}, nil
		}
	}
	if inURL, ok := errors.AsType[*url.Error](err); ok {
		err = inURL.Err // its own text repeats the URL, query and all
	}
	if clean := call.redact(err.Error()); clean != err.Error() {
		err = errors.New(clean)
	}
	return nil, err
}

// showsOutcome reports whether a 301 or 302 after a write points at its outcome.
// If it points at the same path, the API has moved: net/http would repeat the
// write as a GET, and its 200 would pass for success.
func showsOutcome(first, next *http.Request) bool {
	return next.Response.StatusCode == http.StatusFound && strings.Trim(next.URL.Path, "/") != strings.Trim(first.URL.Path, "/")
}

func sameOrigin(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

func (c *Client) read(response *http.Response) ([]byte, error) {
	limit := cmp.Or(c.config.MaxResponseBytes, DefaultMaxResponseBytes)
	var source io.Reader = response.Body
	// net/http unpacks only what it asked for itself.
	if response.Header.Get("Content-Encoding") == "gzip" {
		unpacked, err := gzip.NewReader(source)
		if errors.Is(err, io.EOF) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		source = unpacked
	}
	body, err := io.ReadAll(io.LimitReader(source, limit+1))
	if int64(len(body)) > limit {
		return nil, fmt.Errorf("its answer (status %d) is larger than the limit of %d bytes; ask for less, or raise the limit", response.StatusCode, limit)
	}
	return body, err
}

// waitToRetry waits and returns true if the answer is worth another try that the context has time for.
func waitToRetry(ctx context.Context, response *Response, attempt int) bool {
	switch response.Status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
	default:
		return false
	}
	wait := response.RetryAfter()
	if wait == 0 && response.Header.Get("Retry-After") != "0" {
		wait = firstBackoff << min(attempt, 5)
		wait = wait/2 + rand.N(wait/2)
	}
	if deadline, ok := ctx.Deadline(); wait > longestWait || ok && time.Until(deadline) <= wait {
		return false
	}
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-timer.C:
		return true
	case <-ctx.Done():
		return false
	}
}

// RetryAfter returns how long the upstream asks its callers to wait, or 0.
func (r *Response) RetryAfter() time.Duration {
	value := r.Header.Get("Retry-After")
	if value == "" {
		return 0
	}
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 1<<31) * float64(time.Second))
	}
	if when, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(when).Round(time.Second))
	}
	return 0
}

package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// mostTokens bounds the cache when credentials come with each call.
	mostTokens = 1024
	// assumedLifetime serves for a token that does not state its own.
	assumedLifetime = 5 * time.Minute
)

// grant is a request for a token by OAuth2's client credentials flow.
type grant struct {
	url string
	// client is "ID:SECRET".
	client string
	scope  string
}

type tokenSource func(context.Context, grant) (string, error)

type tokenCache struct {
	mu      sync.Mutex
	entries map[grant]*tokenEntry
}

type tokenEntry struct {
	// turn is held while fetching, so that concurrent calls share one fetch and can give up waiting.
	turn chan struct{}
	// token and expires are guarded by the cache's mutex.
	token   string
	expires time.Time
}

func (t *tokenCache) entry(g grant) *tokenEntry {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.entries[g] == nil {
		if t.entries == nil || len(t.entries) >= mostTokens {
			t.entries = map[grant]*tokenEntry{}
		}
		t.entries[g] = &tokenEntry{turn: make(chan struct{}, 1)}
	}
	return t.entries[g]
}

// forget drops the cached tokens among secrets, and reports whether there were any.
func (t *tokenCache) forget(secrets []string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	before := len(t.entries)
	maps.DeleteFunc(t.entries, func(_ grant, e *tokenEntry) bool { return slices.Contains(secrets, e.token) })
	return len(t.entries) < before
}

func (c *Client) token(ctx context.Context, g grant) (string, error) {
	entry := c.tokens.entry(g)
	select {
	case entry.turn <- struct{}{}:
		defer func() { <-entry.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if time.Now().Before(entry.expires) {
		return entry.token, nil
	}
	token, lifetime, err := c.fetchToken(ctx, g)
	if err != nil {
		return "", fmt.Errorf("no OAuth2 token could be had: %w", err)
	}
	c.tokens.mu.Lock()
	defer c.tokens.mu.Unlock()
	entry.token, entry.expires = token, time.Now().Add(lifetime*9/10)
	return token, nil
}

// fetchToken presents the client in a Basic header, as RFC 6749 prefers, and
// then in the form, which is all that some servers read.
func (c *Client) fetchToken(ctx context.Context, g grant) (string, time.Duration, error) {
	response, err := c.postGrant(ctx, g, false)
	if err == nil && (response.Status == http.StatusBadRequest || response.Status == http.StatusUnauthorized) {
		response, err = c.postGrant(ctx, g, true)
	}
	if err != nil {
		return "", 0, err
	}
	var answer struct {
		Token     string      `json:"access_token"`
		ExpiresIn json.Number `json:"expires_in"`
	}
	if response.Status != http.StatusOK {
		return "", 0, fmt.Errorf("the token server answered %d: %s", response.Status, response.Explanation())
	}
	if json.Unmarshal(response.Body, &answer) != nil || answer.Token == "" {
		return "", 0, errors.New("the token server's answer has no access_token")
	}
	if seconds, err := answer.ExpiresIn.Int64(); err == nil && seconds > 0 {
		return answer.Token, time.Duration(min(seconds, 1<<24)) * time.Second, nil
	}
	return answer.Token, assumedLifetime, nil
}

func (c *Client) postGrant(ctx context.Context, g grant, clientInForm bool) (*Response, error) {
	id, secret, _ := strings.Cut(g.client, ":")
	form := url.Values{"grant_type": {"client_credentials"}}
	if g.scope != "" {
		form.Set("scope", g.scope)
	}
	if clientInForm {
		form.Set("client_id", id)
		form.Set("client_secret", secret)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, g.url, strings.NewReader(form.Encode()))
	if err != nil {
		return nil, SetupError("the spec's token URL is not valid")
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Accept", "application/json")
	if !clientInForm {
		request.SetBasicAuth(url.QueryEscape(id), url.QueryEscape(secret))
	}
	out := &call{request: request}
	out.keep(g.client, request.Header.Get("Authorization"))
	// A redirect would carry the form, and the secret in it, wherever it points.
	direct := &Client{config: c.config, http: c.http}
	direct.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := direct.exchange(out)
	if err == nil && response.Status != http.StatusOK {
		response.Body = []byte(out.redact(string(response.Body)))
	}
	return response, err
}

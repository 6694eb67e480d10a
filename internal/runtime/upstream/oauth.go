package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/toolc/toolc/internal/runtime/lru"
)

const (
	// mostTokens bounds the cache for programs whose credentials come with each call.
	mostTokens = 1024
	// assumedLifetime serves for a token that does not state its own.
	assumedLifetime = 5 * time.Minute
	// longestLifetime, in seconds, keeps an absurd expires_in from overflowing a Duration.
	longestLifetime = 1 << 24
)

// grant is a request for a token by OAuth2's client credentials flow.
type grant struct {
	url string
	// client is "ID:SECRET".
	client string
	scope  string
}

// token is an access token, which concurrent calls share.
type token struct {
	value   string
	renewAt time.Time
	revoked atomic.Bool
}

// revoke records that the API has refused this token. Every call that carried
// it may do so: the first to ask again fetches its successor, and the others get that one.
func (t *token) revoke() { t.revoked.Store(true) }

func (t *token) isUsable() bool { return t != nil && !t.revoked.Load() && time.Now().Before(t.renewAt) }

type tokenSource func(context.Context, grant) (*token, error)

type tokenCache = lru.Cache[grant, *tokenSlot]

func newTokenCache() *tokenCache { return lru.New[grant, *tokenSlot](mostTokens) }

// tokenSlot holds the latest token of one grant.
type tokenSlot struct {
	// turn guards latest. It is a channel so that a call can give up waiting for another's fetch.
	turn   chan struct{}
	latest *token
}

// token returns a usable token, and fetches one only if there is none.
func (c *Client) token(ctx context.Context, g grant) (*token, error) {
	slot := c.tokens.Add(g, &tokenSlot{turn: make(chan struct{}, 1)}, 1)
	select {
	case slot.turn <- struct{}{}:
		defer func() { <-slot.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if slot.latest.isUsable() {
		return slot.latest, nil
	}
	fresh, err := c.fetchToken(ctx, g)
	if err != nil {
		return nil, fmt.Errorf("no OAuth2 token could be had: %w", err)
	}
	slot.latest = fresh
	return fresh, nil
}

// fetchToken presents the client in a Basic header, as RFC 6749 prefers, and
// then in the form, which is all that some servers read.
func (c *Client) fetchToken(ctx context.Context, g grant) (*token, error) {
	response, err := c.postGrant(ctx, g, inHeader)
	if err == nil && (response.Status == http.StatusBadRequest || response.Status == http.StatusUnauthorized) {
		response, err = c.postGrant(ctx, g, inForm)
	}
	if err != nil {
		return nil, err
	}
	return tokenIn(response)
}

// tokenField finds a token and the name before it, in JSON (quoted in other JSON too), a form or XML.
var tokenField = regexp.MustCompile(`(?i)\b((?:access|refresh|id)[_-]?token[\\"']*\s*[:=>]\s*[\\"']*)[^"'&<\s]+`)

// tokenIn reads a token server's answer. Any 2xx will do, as some servers answer 201.
func tokenIn(response *Response) (*token, error) {
	if !response.Succeeded() {
		// A token is a secret too, whatever status it came with.
		explanation := tokenField.ReplaceAllString(response.Explanation(), "${1}"+Mask)
		return nil, fmt.Errorf("the token server answered %d: %s", response.Status, explanation)
	}
	if response.Unread != nil {
		return nil, fmt.Errorf("the token server's answer could not be read: %w", response.Unread)
	}
	var answer struct {
		Token     string      `json:"access_token"`
		ExpiresIn json.Number `json:"expires_in"`
	}
	err := json.Unmarshal(response.decode(response.Body), &answer)
	if err != nil || answer.Token == "" {
		return nil, errors.New("the token server's answer has no access_token")
	}
	lifetime := assumedLifetime
	if seconds, err := answer.ExpiresIn.Int64(); err == nil && seconds > 0 {
		lifetime = time.Duration(min(seconds, longestLifetime)) * time.Second
	}
	// Renewing a little early keeps a token from expiring on its way to the API.
	return &token{value: answer.Token, renewAt: time.Now().Add(lifetime * 9 / 10)}, nil
}

// clientPlace is where a token request names its client.
type clientPlace int

const (
	inHeader clientPlace = iota
	inForm
)

func (c *Client) postGrant(ctx context.Context, g grant, place clientPlace) (*Response, error) {
	id, secret, _ := strings.Cut(g.client, ":")
	form := url.Values{"grant_type": {"client_credentials"}}
	if g.scope != "" {
		form.Set("scope", g.scope)
	}
	// A field of the user's replaces ours, so that it can ask for another scope.
	maps.Copy(form, c.config.TokenFields)
	if place == inForm {
		form.Set("client_id", id)
		form.Set("client_secret", secret)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, g.url, strings.NewReader(form.Encode()))
	if err != nil {
		return nil, SetupError("the spec's token URL is not valid")
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Accept", "application/json")

	out := &outgoing{request: request}
	out.secrets.add(g.client, secret)
	for name, values := range c.config.TokenFields {
		if secretName.MatchString(name) || strings.Contains(name, "assertion") {
			out.secrets.add(values...)
		}
	}
	// A relative token URL has the user and the password of the base URL.
	out.guardUserInURL()
	if place == inHeader {
		out.setBasicAuth(url.QueryEscape(id), url.QueryEscape(secret))
	}
	// A redirect would carry the form, and the secret in it, wherever it points.
	client := c.http
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c.exchange(&client, out)
}

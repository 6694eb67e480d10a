package oidcauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"
)

const (
	// keyLifetime is how long keys are trusted without asking again. go-oidc alone
	// would keep a key that the issuer has withdrawn until some token named an unknown one.
	keyLifetime = 5 * time.Minute
	// fetchTimeout bounds one request to the issuer.
	fetchTimeout = 5 * time.Second
)

// A keyRing has the issuer's current keys.
type keyRing struct {
	issuer string
	client *http.Client

	latest    atomic.Pointer[keySet]
	discovery singleflight.Group
}

type keySet struct {
	*oidc.RemoteKeySet
	expires time.Time
}

func newKeyRing(issuer Issuer) *keyRing {
	client := *cmp.Or(issuer.HTTPClient, http.DefaultClient)
	client.Timeout = cmp.Or(client.Timeout, fetchTimeout)
	client.Transport = &politeTransport{
		next: cmp.Or(client.Transport, http.DefaultTransport),
		pace: rate.NewLimiter(rate.Every(time.Second), 10),
	}
	return &keyRing{issuer: issuer.URL, client: &client}
}

// current returns a set of keys that is not too old. The set itself fetches anew for a key that it does not know.
func (k *keyRing) current() (*keySet, error) {
	if keys := k.latest.Load(); keys != nil && time.Now().Before(keys.expires) {
		return keys, nil
	}
	// Requests that come together share one discovery, so it is not cut short when one of them leaves.
	_, err, _ := k.discovery.Do("", func() (any, error) { return nil, k.discover() })
	return k.latest.Load(), err
}

func (k *keyRing) discover() error {
	ctx := oidc.ClientContext(context.Background(), k.client)
	provider, err := oidc.NewProvider(ctx, k.issuer)
	if err != nil {
		return fmt.Errorf("reading the metadata of %s: %w", k.issuer, err)
	}
	var metadata struct {
		KeysURL string `json:"jwks_uri"`
	}
	if provider.Claims(&metadata) != nil || metadata.KeysURL == "" {
		return fmt.Errorf("the metadata of %s has no jwks_uri", k.issuer)
	}
	keys := oidc.NewRemoteKeySet(ctx, metadata.KeysURL)
	k.latest.Store(&keySet{RemoteKeySet: keys, expires: time.Now().Add(keyLifetime)})
	return nil
}

// A signatureCheck checks one token. It remembers how that went, since go-oidc's verifier turns every cause into text.
type signatureCheck struct {
	keys   *keyRing
	passed bool
	// outage is why the keys could not be had, or nil.
	outage error
}

// VerifySignature implements oidc.KeySet.
func (c *signatureCheck) VerifySignature(ctx context.Context, jwt string) ([]byte, error) {
	keys, err := c.keys.current()
	if err != nil {
		c.outage = err
		return nil, err
	}
	payload, err := keys.VerifySignature(ctx, jwt)
	// The error for a signature that is merely wrong has no cause.
	if errors.Unwrap(err) != nil {
		c.outage = err
	}
	c.passed = err == nil
	return payload, err
}

// A politeTransport keeps forged tokens, each of which has the keys fetched anew,
// from flooding the issuer. It waits and never refuses, so a token with a new key still gets in.
type politeTransport struct {
	next http.RoundTripper
	pace *rate.Limiter
}

func (t *politeTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	// This holds for jwks_uri and for redirects as it does for the issuer itself.
	if !isSafeURL(request.URL.String()) {
		return nil, errors.New("keys are fetched only over https, or from loopback")
	}
	if err := t.pace.Wait(request.Context()); err != nil {
		return nil, err
	}
	return t.next.RoundTrip(request)
}

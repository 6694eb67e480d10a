// Package issuertest is an OpenID Connect issuer for tests.
package issuertest

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"
)

// Audience is what tokens are for, unless a test says otherwise.
const Audience = "https://tools.example/mcp"

// An Issuer signs tokens and serves its keys. It is safe for concurrent use.
type Issuer struct {
	URL string
	// Down makes it answer 502.
	Down atomic.Bool
	// Requests counts what it has been asked.
	Requests atomic.Int32

	key atomic.Pointer[key]
}

type key struct {
	id      string
	public  ed25519.PublicKey
	private ed25519.PrivateKey
}

// New returns an issuer that does not listen. Reach it through its RoundTrip, as a synctest bubble must.
func New(url string) *Issuer {
	issuer := &Issuer{URL: url}
	issuer.Rotate()
	return issuer
}

// Start returns an issuer that serves on loopback until the test ends.
func Start(t testing.TB) *Issuer {
	issuer := New("")
	server := httptest.NewServer(issuer)
	t.Cleanup(server.Close)
	issuer.URL = server.URL
	return issuer
}

// Rotate withdraws the key, and makes a new one.
func (i *Issuer) Rotate() {
	// The system's randomness does not fail.
	public, private, _ := ed25519.GenerateKey(nil)
	i.key.Store(&key{id: rand.Text(), public: public, private: private})
}

var encode = base64.RawURLEncoding.EncodeToString

// Token returns a good token of "ann" with the scope tools.tool.run, as the claims change it. A nil one is left out.
func (i *Issuer) Token(changes map[string]any) string {
	claims := map[string]any{
		"iss": i.URL, "aud": Audience, "sub": "ann", "scope": "tools.tool.run", "exp": time.Now().Add(time.Hour).Unix(),
	}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	payload, err := json.Marshal(claims)
	if err != nil {
		panic(err)
	}
	signer := i.key.Load()
	signed := encode(fmt.Appendf(nil, `{"alg":"EdDSA","kid":%q}`, signer.id)) + "." + encode(payload)
	return signed + "." + encode(ed25519.Sign(signer.private, []byte(signed)))
}

func (i *Issuer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	i.Requests.Add(1)
	w.Header().Set("Content-Type", "application/json")
	switch {
	case i.Down.Load():
		w.WriteHeader(http.StatusBadGateway)
	case r.URL.Path == "/keys":
		current := i.key.Load()
		fmt.Fprintf(w, `{"keys":[{"kty":"OKP","crv":"Ed25519","kid":%q,"x":%q}]}`, current.id, encode(current.public))
	default:
		fmt.Fprintf(w, `{"issuer":%q,"jwks_uri":%q}`, i.URL, i.URL+"/keys")
	}
}

// RoundTrip answers a request without a network.
func (i *Issuer) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	i.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}

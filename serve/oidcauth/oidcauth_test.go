package oidcauth_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/internal/dev/issuertest"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/oidcauth"
)

type claims = map[string]any

// A door is a config that an issuer protects.
type door struct {
	*issuertest.Issuer
	config serve.Config
}

func newDoor(t *testing.T) *door {
	d := &door{Issuer: issuertest.New("https://id.example")}
	client := &http.Client{Transport: d.Issuer}
	err := oidcauth.Protect(&d.config, oidcauth.Issuer{URL: d.URL, Audience: issuertest.Audience, HTTPClient: client})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func requestWith(token string) *http.Request {
	body := strings.NewReader(`{"input":{"a":1,"b":2}}`)
	request := httptest.NewRequest(http.MethodPost, "/api/v1/tools/add/run", body)
	request.Header.Set("Authorization", "Bearer "+token)
	return request
}

// want checks the verdict on a token: "in", "out" or "unknown".
func (d *door) want(t *testing.T, token, want string) {
	t.Helper()
	_, err := d.config.Authenticate(requestWith(token))
	got := "in"
	if errors.Is(err, serve.ErrCannotAuthenticate) {
		got = "unknown"
	} else if err != nil {
		got = "out"
	}
	if got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func TestTokensAtTheRegistry(t *testing.T) {
	d := newDoor(t)
	handler, err := serve.New(fixtures.Tools(), d.config)
	if err != nil {
		t.Fatal(err)
	}
	payload := strings.Split(d.Token(nil), ".")[1]
	unsigned := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + payload + "."
	for name, test := range map[string]struct {
		token  string
		status int
		says   string
	}{
		"good":                {d.Token(nil), 200, `"succeeded"`},
		"for several servers": {d.Token(claims{"aud": []string{"other", issuertest.Audience}}), 200, `"succeeded"`},
		"without the scope":   {d.Token(claims{"scope": "profile"}), 403, "tools.tool.run"},
		"expired":             {d.Token(claims{"exp": 1000}), 401, "expired"},
		"without an expiry":   {d.Token(claims{"exp": nil}), 401, "no expiry"},
		"not yet valid":       {d.Token(claims{"nbf": time.Now().Add(time.Hour).Unix()}), 401, "nbf"},
		"for another server":  {d.Token(claims{"aud": "other"}), 401, "expected audience"},
		"of another issuer":   {d.Token(claims{"iss": "https://else.example"}), 401, "different provider"},
		"without a subject":   {d.Token(claims{"sub": nil}), 401, "no sub"},
		"forged":              {issuertest.New(d.URL).Token(nil), 401, "has signed"},
		"unsigned":            {unsigned, 401, "has signed"},
		"no JWT":              {"opaque", 401, "not a JWT"},
	} {
		t.Run(name, func(t *testing.T) {
			answer := httptest.NewRecorder()
			handler.ServeHTTP(answer, requestWith(test.token))
			body := answer.Body.String()
			if answer.Code != test.status || !strings.Contains(body, test.says) || strings.Contains(body, test.token) {
				t.Errorf("got %d %s, want %d and %q", answer.Code, body, test.status, test.says)
			}
		})
	}
}

func TestTheCallerIsReadFromTheToken(t *testing.T) {
	d := newDoor(t)
	for name, scopes := range map[string]claims{
		"scope":           {"scope": "a  b"},
		"scp as text":     {"scope": nil, "scp": "a b"},
		"scp as an array": {"scope": nil, "scp": []string{"a", "b"}},
	} {
		t.Run(name, func(t *testing.T) {
			scopes["org"] = json.Number("9007199254740993")
			caller, err := d.config.Authenticate(requestWith(d.Token(scopes)))
			if err != nil {
				t.Fatal(err)
			}
			hasScopes := slices.Equal(caller.Capabilities, []string{"a", "b"})
			if caller.ID != "ann" || !hasScopes || caller.Claims["org"] != scopes["org"] {
				t.Errorf("got %+v", caller)
			}
		})
	}
}

// bubble runs a test on a door whose clock the test moves.
func bubble(t *testing.T, name string, test func(*testing.T, *door)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, newDoor(t)) }) })
}

func TestKeysThatRotate(t *testing.T) {
	bubble(t, "a new key is taken at once", func(t *testing.T, d *door) {
		d.want(t, d.Token(nil), "in")
		synctest.Wait()
		d.Rotate()
		d.want(t, d.Token(nil), "in")
	})
	bubble(t, "a withdrawn key is dropped within minutes", func(t *testing.T, d *door) {
		old := d.Token(nil)
		d.want(t, old, "in")
		d.Rotate()
		time.Sleep(6 * time.Minute)
		d.want(t, old, "out")
	})
	bubble(t, "forged tokens do not flood the issuer", func(t *testing.T, d *door) {
		forged := issuertest.New(d.URL).Token(nil)
		for start := time.Now(); time.Since(start) < time.Minute; {
			d.want(t, forged, "out")
		}
		if got := d.Requests.Load(); got > 75 {
			t.Errorf("the issuer was asked %d times in a minute", got)
		}
	})
}

func TestAnIssuerThatIsDown(t *testing.T) {
	bubble(t, "lets nobody in until it is back", func(t *testing.T, d *door) {
		d.Down.Store(true)
		d.want(t, d.Token(nil), "unknown")
		d.Down.Store(false)
		d.want(t, d.Token(nil), "in")
	})
	bubble(t, "is bridged only while its keys are fresh", func(t *testing.T, d *door) {
		d.want(t, d.Token(nil), "in")
		synctest.Wait()
		d.Down.Store(true)
		d.want(t, d.Token(nil), "in")
		d.want(t, issuertest.New(d.URL).Token(nil), "unknown")
		time.Sleep(6 * time.Minute)
		d.want(t, d.Token(nil), "unknown")
	})
	bubble(t, "is not asked about what is no JWT", func(t *testing.T, d *door) {
		d.Down.Store(true)
		d.want(t, "opaque", "out")
	})
}

func TestProtect(t *testing.T) {
	for name, test := range map[string]struct {
		issuer          oidcauth.Issuer
		resource, fault string
	}{
		"an audience that is a URL": {
			issuer: oidcauth.Issuer{URL: "https://a", Audience: "https://b"}, resource: "https://b",
		},
		"one that is a name": {issuer: oidcauth.Issuer{URL: "http://127.0.0.1:1", Audience: "api://tools"}},
		"no audience":        {issuer: oidcauth.Issuer{URL: "https://a"}, fault: "needs an audience"},
		"plain HTTP":         {issuer: oidcauth.Issuer{URL: "http://a", Audience: "b"}, fault: "https://"},
		"no scheme":          {issuer: oidcauth.Issuer{URL: "id.example", Audience: "b"}, fault: "https://"},
	} {
		t.Run(name, func(t *testing.T) {
			var config serve.Config
			err := oidcauth.Protect(&config, test.issuer)
			if (err == nil) != (test.fault == "") || err != nil && !strings.Contains(err.Error(), test.fault) {
				t.Errorf("got the error %v, want %q", err, test.fault)
			}
			if config.Resource != test.resource {
				t.Errorf("the resource is %q, want %q", config.Resource, test.resource)
			}
		})
	}
}

package upstream_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
)

// An issuer is an API with a token endpoint. Its tokens are numbered, and last a minute.
type issuer struct {
	issued atomic.Int32
	// revoked is the number of the one token that it refuses.
	revoked atomic.Int32
	// carriedOut counts the requests that it has accepted.
	carriedOut atomic.Int32
}

func (i *issuer) serve(w http.ResponseWriter, r *http.Request) {
	// Taking time lets every concurrent call get as far as this one.
	time.Sleep(time.Millisecond)
	id, password, _ := r.BasicAuth()
	authorization := r.Header.Get("Authorization")
	switch {
	case r.URL.Path == "/token" && id == "id" && password == "pw" && r.FormValue("scope") == "read write":
		fmt.Fprintf(w, `{"access_token":"token-%d","expires_in":"60"}`, i.issued.Add(1))
	case authorization == fmt.Sprint("Bearer token-", i.revoked.Load()):
		w.WriteHeader(http.StatusUnauthorized)
	default:
		i.carriedOut.Add(1)
		fmt.Fprint(w, authorization)
	}
}

var client = toolc.WithCredential("oauth", "id:pw")

func TestATokenIsKeptUntilItExpiresOrIsRevoked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var api issuer
		set := direct(t, api.serve, client)
		expect := func(when, want string) {
			for range 2 {
				if got := listed(t, set); got != want {
					t.Errorf("%s: got %s, want %s", when, got, want)
				}
			}
		}
		expect("at first", `"Bearer token-1"`)
		time.Sleep(time.Minute)
		expect("after it has expired", `"Bearer token-2"`)
		api.revoked.Store(2)
		expect("after it was revoked", `"Bearer token-3"`)
	})
}

func TestARevokedTokenIsRenewedOnceForAllConcurrentCalls(t *testing.T) {
	const callers = 50
	for _, tool := range []string{"list", "post"} {
		t.Run(tool, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var api issuer
				api.revoked.Store(1)
				set := direct(t, api.serve, client, toolc.WithRetries(0))
				var calls sync.WaitGroup
				for range callers {
					calls.Go(func() {
						if _, err := set.Call(t.Context(), tool, nil); err != nil {
							t.Error(err)
						}
					})
				}
				calls.Wait()
				if api.issued.Load() != 2 || api.carriedOut.Load() != callers {
					t.Errorf("%d tokens were issued for %d calls", api.issued.Load(), api.carriedOut.Load())
				}
			})
		})
	}
}

func TestATokenIsRenewedOnlyOnceForOneCall(t *testing.T) {
	issued := 0
	set := direct(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/token" {
			http.Error(w, "not with "+r.Header.Get("Authorization"), http.StatusUnauthorized)
			return
		}
		issued++
		fmt.Fprintf(w, `{"access_token":"%s%d"}`, secretStart, issued)
	}, client)
	failure := failureOf(t, set, "post")
	checkEffect(t, failure, toolc.EffectNone)
	if issued != 2 || failure.Detail != "the API answered 401: not with Bearer ***" {
		t.Errorf("after %d tokens: %s", issued, failure.Detail)
	}
}

func TestTokenServersThatBendTheStandard(t *testing.T) {
	servers := map[string]http.HandlerFunc{
		"answers 201": answering(http.StatusCreated, "application/json", `{"access_token":"abcd"}`),
		"reads the client only from the form": func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("client_id") != "id" || r.FormValue("client_secret") != "pw" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			fmt.Fprint(w, `{"access_token":"abcd"}`)
		},
	}
	for name, tokenServer := range servers {
		t.Run(name, func(t *testing.T) {
			api := http.NewServeMux()
			api.Handle("/token", tokenServer)
			api.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
				fmt.Fprint(w, r.Header.Get("Authorization"))
			})
			if got := listed(t, direct(t, api.ServeHTTP, client)); got != `"Bearer abcd"` {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestATokenServersErrorShowsNoSecret(t *testing.T) {
	failing := func(body string) http.HandlerFunc { return answering(http.StatusConflict, "text/plain", body) }
	tests := []struct {
		name   string
		server http.HandlerFunc
		want   string
	}{
		{
			name:   "a 201 that cannot be used",
			server: answering(http.StatusCreated, "application/json", `{"token":"s3cr3t","for":"s3cr3t-pw"}`),
			want:   "has no access_token",
		},
		{name: "the client's secret", server: failing("not s3cr3t-pw"), want: "409: not ***"},
		{name: "the client's secret in UTF-16", server: failing(utf16LE("not s3cr3t-pw")), want: "409: not ***"},
		{name: "a token in JSON", server: failing(`{"access_token": "s3cr3t"}`), want: `{"access_token": "***"}`},
		{name: "a token in quoted JSON", server: failing(`"{\"id_token\":\"s3cr3t\"}"`), want: `\"id_token\":\"***"`},
		{name: "a token in camel case", server: failing(`{'accessToken':'s3cr3t'}`), want: `'accessToken':'***'`},
		{name: "a token in a form", server: failing("refresh_token=s3cr3t&a=b"), want: "refresh_token=***&a=b"},
		{name: "a token in XML", server: failing("<access_token>s3cr3t</access_token>"), want: "<access_token>***<"},
		{name: "words that are no token", server: failing("invalid_token: expired"), want: "invalid_token: expired"},
		{
			name:   "a token in a redirect",
			server: http.RedirectHandler("/back#access_token=s3cr3t", http.StatusFound).ServeHTTP,
			want:   "it pointed to /back,",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			failure := failureOf(t, direct(t, test.server, toolc.WithCredential("oauth", "my id:s3cr3t-pw")), "post")
			checkEffect(t, failure, toolc.EffectNone)
			if text := allTextOf(&failure); strings.Contains(text, secretStart) || !strings.Contains(text, test.want) {
				t.Errorf("got %s, want %s and no secret", text, test.want)
			}
		})
	}
}

func TestATokenServersErrorShowsNoPasswordOfTheBaseURL(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		http.Error(w, "not "+password, http.StatusUnauthorized)
	}
	failure := failureOf(t, direct(t, echo, client, toolc.WithBaseURL("http://me:s3cr3t@127.0.0.1")), "list")
	if !strings.HasSuffix(failure.Detail, "401: not ***") {
		t.Errorf("got %s", failure.Detail)
	}
}

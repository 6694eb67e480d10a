package toolc_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/dev/testkit"
)

var apiSpec = testkit.Spec(`paths:
  /things:
    get: {operationId: list, parameters: [{name: page, in: query, schema: {type: integer}}, {name: q, in: query}, {name: key, in: query}]}
    post: {operationId: create}
security: [{header: [], query: [], cookie: []}, {basic: []}, {oauth: [read, write]}]
components:
  securitySchemes:
    header: {type: apiKey, in: header, name: X-Key}
    query: {type: apiKey, in: query, name: key}
    cookie: {type: apiKey, in: cookie, name: sid}
    basic: {type: http, scheme: basic}
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token}}}
`)

const secret = "s3cr3t/+v"

func withKeys(url string) []toolc.Option {
	return []toolc.Option{
		toolc.WithBaseURL(url), toolc.WithHeader("X-Extra", "Token "+secret+"4"),
		toolc.WithCredential("header", secret+"1"), toolc.WithCredential("query", secret+"2"), toolc.WithCredential("cookie", secret+"3"),
	}
}

// canned answers without a network, so that it works on synctest's clock.
type canned func(*http.Request) (status int, header http.Header, body string)

func (c canned) RoundTrip(r *http.Request) (*http.Response, error) {
	status, header, body := c(r)
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body)), Request: r}, r.Context().Err()
}

func cannedSet(t *testing.T, answer canned, options ...toolc.Option) *toolc.Set {
	return testkit.Set(t, apiSpec, append(options, toolc.WithBaseURL("http://127.0.0.1"), toolc.WithHTTPClient(&http.Client{Transport: answer}))...)
}

func TestCredentialsAreSentAndNeverShown(t *testing.T) {
	url := testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
		if cookie, _ := r.Cookie("sid"); r.Header.Get("X-Key") != secret+"1" || r.URL.Query().Get("key") != secret+"2" || cookie.Value != secret+"3" {
			t.Errorf("got %s %v", r.URL, r.Header)
		}
		echo, _ := httputil.DumpRequest(r, false)
		http.Error(w, string(echo), http.StatusForbidden)
	})
	broken := testkit.Server(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for _, base := range []string{url, broken} {
		set := testkit.Set(t, apiSpec, withKeys(base)...)
		_, err := set.Call(t.Context(), "list", nil)
		if text := fmt.Sprint(testkit.Failure(t, err, toolc.CodeUpstreamFailed).Detail, errors.Unwrap(err)); strings.Contains(text, "s3cr3t") {
			t.Error(text)
		}
		if strings.Contains(string(set.List()[0].InputSchema()), `"key"`) {
			t.Error("a parameter that a credential supplies is an argument")
		}
	}
}

func TestCredentialsDoNotFollowARedirectElsewhere(t *testing.T) {
	other := testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
		if seen, _ := httputil.DumpRequest(r, false); strings.Contains(string(seen), "s3cr3t") || r.URL.Query().Get("page") != "2" {
			t.Errorf("the other origin got\n%s", seen)
		}
		fmt.Fprint(w, "arrived")
	})
	first := testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/things" {
			http.Redirect(w, r, "/moved?"+r.URL.RawQuery, http.StatusTemporaryRedirect)
		} else if r.Header.Get("X-Key") != "" {
			http.Redirect(w, r, other+"/?"+r.URL.RawQuery, http.StatusFound)
		}
	})
	result, err := testkit.Set(t, apiSpec, append(withKeys(first), toolc.WithHTTPClient(&http.Client{}))...).Call(t.Context(), "list", []byte(`{"page":2}`))
	if err != nil || string(result.Value) != `"arrived"` {
		t.Error(result, err)
	}
}

func TestAWriteIsNotRepeatedAsAGet(t *testing.T) {
	_, err := cannedSet(t, func(*http.Request) (int, http.Header, string) {
		return http.StatusMovedPermanently, http.Header{"Location": {"/things/"}}, ""
	}).Call(t.Context(), "create", nil)
	if failure := testkit.Failure(t, err, toolc.CodeUpstreamFailed); failure.UpstreamStatus != http.StatusMovedPermanently {
		t.Error(failure)
	}
}

func TestCredentialsFromTheContextStayWithTheirCatalog(t *testing.T) {
	set := cannedSet(t, func(r *http.Request) (int, http.Header, string) {
		return 200, nil, "as " + r.Header.Get("Authorization")
	})
	for catalog, want := range map[string]string{"test": `"as Basic YTpi"`, "another": `"as "`} {
		if result, err := set.Call(toolc.ContextWithCredential(t.Context(), catalog, "basic", "a:b"), "list", nil); err != nil || string(result.Value) != want {
			t.Errorf("%s: got %v, %v", catalog, result, err)
		}
	}
}

func TestOAuthTokensAreFetchedOnceAndRenewed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var issued, revoked atomic.Int32
		set := cannedSet(t, func(r *http.Request) (int, http.Header, string) {
			if id, password, _ := r.BasicAuth(); r.URL.Path == "/token" && id+password == "idpw" && r.FormValue("scope") == "read write" {
				return 200, nil, fmt.Sprintf(`{"access_token":"token-%d","expires_in":"60"}`, issued.Add(1))
			} else if r.Header.Get("Authorization") == fmt.Sprint("Bearer token-", revoked.Load()) {
				return 401, nil, ""
			}
			return 200, nil, r.Header.Get("Authorization")
		}, toolc.WithCredential("oauth", "id:pw"))
		for i, step := range []func(){func() {}, func() { time.Sleep(time.Minute) }, func() { revoked.Store(2) }} {
			step()
			for range 2 {
				if result, err := set.Call(t.Context(), "list", nil); err != nil || string(result.Value) != fmt.Sprintf(`"Bearer token-%d"`, i+1) {
					t.Fatal(i, result, err)
				}
			}
		}
	})
}

func TestRetries(t *testing.T) {
	for _, c := range []struct {
		tool, retryAfter string
		status, requests int
		waited           time.Duration
	}{{"list", "3", 429, 3, 6 * time.Second}, {"list", "3600", 503, 1, 0}, {"create", "1", 503, 1, 0}, {"list", "1", 500, 1, 0}, {"list", "1.5", 502, 3, 3 * time.Second}} {
		synctest.Test(t, func(t *testing.T) {
			requests, start := 0, time.Now()
			_, err := cannedSet(t, func(*http.Request) (int, http.Header, string) {
				requests++
				return c.status, http.Header{"Retry-After": {c.retryAfter}}, "slow down"
			}).Call(t.Context(), c.tool, nil)
			failure := testkit.Failure(t, err, toolc.CodeUpstreamFailed)
			if requests != c.requests || time.Since(start) != c.waited || failure.UpstreamStatus != c.status || fmt.Sprint(failure.RetryAfter.Seconds()) != c.retryAfter {
				t.Errorf("%+v: %d requests in %v: %v", c, requests, time.Since(start), failure)
			}
		})
	}
}

func TestTimeoutsAndCancellation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hang := func(r *http.Request) (int, http.Header, string) { <-r.Context().Done(); return 0, nil, "" }
		for limit, options := range map[time.Duration][]toolc.Option{30 * time.Second: nil, time.Minute: {toolc.WithTimeout(time.Minute)}} {
			start := time.Now()
			_, err := cannedSet(t, hang, options...).Call(t.Context(), "create", nil)
			if !strings.Contains(testkit.Failure(t, err, toolc.CodeTimeout).Detail, "may still have had its effect") || time.Since(start) != limit {
				t.Error(err, time.Since(start))
			}
		}
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		if _, err := cannedSet(t, hang).Call(ctx, "list", nil); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	})
}

func TestResults(t *testing.T) {
	for answer, want := range map[[2]string]string{
		{"application/json", "\ufeff{\"n\": 1.10}\n"}: `{"n": 1.10}`, {"application/json", "{oops"}: `"{oops"`, {"text/plain", "[1]"}: `[1]`, {"text/plain", "7"}: `"7"`,
		{"text/plain; charset=Shift_JIS", "\x93\xfa"}: `{"mime":"text/plain","size":2,"base64":"k/o="}`,
		{"text/csv; charset=latin1", "caf\xe9"}:       `"café"`, {"image/png", "\x89P"}: `{"mime":"image/png","size":2,"base64":"iVA="}`, {"", ""}: `{"status":200}`,
	} {
		result, err := cannedSet(t, func(*http.Request) (int, http.Header, string) {
			return 200, http.Header{"Content-Type": {answer[0]}}, answer[1]
		}).Call(t.Context(), "list", nil)
		if err != nil || string(result.Value) != want {
			t.Errorf("%q: got %v, %v; want %s", answer, result, err, want)
		}
	}
}

func TestResponseLimit(t *testing.T) {
	huge := func(*http.Request) (int, http.Header, string) { return 200, nil, strings.Repeat("x", 32<<20+1) }
	for limit, options := range map[string][]toolc.Option{"33554432": nil, "10": {toolc.WithLimits(toolc.Limits{ResponseBytes: 10})}} {
		if _, err := cannedSet(t, huge, options...).Call(t.Context(), "list", nil); !strings.Contains(testkit.Failure(t, err, toolc.CodeUpstreamFailed).Detail, limit+" bytes") {
			t.Error(err)
		}
	}
}

func TestNextPageHasNoCredential(t *testing.T) {
	result, err := cannedSet(t, func(*http.Request) (int, http.Header, string) {
		return 200, http.Header{"Link": {`</things?page=1>; rel="prev", </things?page=3&key=k&q=hush-hush>; title="a, b; rel=up"; rel="next last"`}}, "[]"
	}, toolc.WithCredential("header", "hush-hush")).Call(t.Context(), "list", []byte(`{"q":"x","page":2}`))
	if err != nil || string(result.NextPage) != `{"q":"x","page":3}` {
		t.Errorf("got %s, %v", result.NextPage, err)
	}
}

func TestSetUpMistakes(t *testing.T) {
	_, err := testkit.Set(t, apiSpec).Call(t.Context(), "list", nil)
	if !strings.Contains(testkit.Failure(t, err, toolc.CodeUnavailable).Detail, "--base-url") {
		t.Error(err)
	}
	for _, option := range []toolc.Option{toolc.WithBaseURL(secret), toolc.WithCredential(secret, "basic"), toolc.WithHeader("A", secret+"\nb")} {
		if _, err := toolc.Load(manifest.Encode(testkit.Catalog(t, apiSpec)), option); err == nil || strings.Contains(err.Error(), "s3cr3t") {
			t.Error(err)
		}
	}
}

func TestEchoedSecretsAreMaskedInAnySpelling(t *testing.T) {
	for echo, option := range map[string]toolc.Option{
		`sk_live_abcdef123`: toolc.WithCredential("basic", "sk_live_abcdef123:X"), `c2VjcmV0\u003d\u003d`: toolc.WithCredential("header", "c2VjcmV0=="),
		`one&amp;two`: toolc.WithCredential("header", "one&two"), `one%252Btwo`: toolc.WithCredential("query", "one+two"),
	} {
		_, err := cannedSet(t, func(*http.Request) (int, http.Header, string) { return 400, nil, "2030-01-02 refuses " + echo },
			option, toolc.WithHeader("X-Version", "2030-01-02")).Call(t.Context(), "list", nil)
		if detail := testkit.Failure(t, err, toolc.CodeUpstreamFailed).Detail; detail != "the API answered 400: 2030-01-02 refuses ***" {
			t.Errorf("%s: %s", echo, detail)
		}
	}
}

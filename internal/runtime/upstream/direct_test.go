package upstream_test

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestARedirectLeavesBehindWhatATransportAdded(t *testing.T) {
	var seen []string
	api := testkit.Direct(func(w http.ResponseWriter, r *http.Request) {
		seen = append(seen, r.URL.Host+" "+r.Header.Get("User-Agent")+" "+r.Header.Get("X-Own-Key"))
		if r.URL.Host == "127.0.0.1" {
			http.Redirect(w, r, "http://127.0.0.1:8/file", http.StatusFound)
		}
	})
	signing := testkit.Transport(func(r *http.Request) (*http.Response, error) {
		if r.URL.Host == "127.0.0.1" {
			r.Header.Set("X-Own-Key", "secret")
			r.Header.Set("User-Agent", "signed")
		}
		return api.Transport.RoundTrip(r)
	})
	listed(t, testkit.Set(t, apiSpec, testkit.Through(&http.Client{Transport: signing})...))
	if want := []string{"127.0.0.1 signed secret", "127.0.0.1:8 toolc "}; !slices.Equal(seen, want) {
		t.Errorf("the servers got %q, want %q", seen, want)
	}
}

func TestAClientsJarKeepsCookies(t *testing.T) {
	client := testkit.Direct(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "visit=1")
		answering(http.StatusOK, "text/plain", "cookie: "+r.Header.Get("Cookie"))(w, r)
	})
	client.Jar, _ = cookiejar.New(nil)
	set := testkit.Set(t, apiSpec, testkit.Through(client)...)
	listed(t, set)
	if got := listed(t, set); got != `"cookie: visit=1"` {
		t.Errorf("the second call gave %s", got)
	}
}

func TestATransportThatBreaksItsContract(t *testing.T) {
	through := func(answer *http.Response) *toolc.Set {
		transport := testkit.Transport(func(*http.Request) (*http.Response, error) { return answer, nil })
		return testkit.Set(t, apiSpec, testkit.Through(&http.Client{Transport: transport})...)
	}
	if got := listed(t, through(&http.Response{StatusCode: http.StatusNoContent})); got != `{"status":204}` {
		t.Errorf("an answer with a nil body gave %s", got)
	}
	if failure := failureOf(t, through(nil), "list"); !strings.Contains(failure.Detail, "nil *Response") {
		t.Errorf("no answer at all gave %q", failure.Detail)
	}
}

func TestThePathOfABaseURLKeepsItsEncoding(t *testing.T) {
	spec := testkit.Spec(`paths:
  /files/{name}:
    get: {operationId: file, parameters: [{name: name, in: path, required: true, schema: {type: string}}]}
`)
	client := testkit.Direct(func(w http.ResponseWriter, r *http.Request) {
		answering(http.StatusOK, "text/plain", r.Host+" "+r.URL.RequestURI())(w, r)
	})
	tests := []struct{ base, want string }{
		{"http://127.0.0.1", "127.0.0.1 /files/a%2Fb"},
		{"http://127.0.0.1:/v1//", "127.0.0.1 /v1/files/a%2Fb"},
		{"http://127.0.0.1:8/my%2Fteam/", "127.0.0.1:8 /my%2Fteam/files/a%2Fb"},
		{"http://127.0.0.1/café one?v=1#top", "127.0.0.1 /caf%C3%A9%20one/files/a%2Fb?v=1"},
	}
	for _, test := range tests {
		set := testkit.Set(t, spec, toolc.WithHTTPClient(client), toolc.WithBaseURL(test.base))
		result, err := set.Call(t.Context(), "file", []byte(`{"name": "a/b"}`))
		if err != nil {
			t.Fatal(err)
		}
		if want := fmt.Sprintf("%q", test.want); string(result.Value) != want {
			t.Errorf("%s gave %s, want %s", test.base, result.Value, want)
		}
	}
}

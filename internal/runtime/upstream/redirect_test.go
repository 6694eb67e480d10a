package upstream_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httputil"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/option"
)

// A detour is an API that redirects every tool's request.
type detour struct {
	status int
	// declared says that the spec gives the status as the answer to a write.
	declared bool
	// to is the Location. Each place answers as its name says.
	to string
	// policy is the CheckRedirect of the user's client.
	policy func(*http.Request, []*http.Request) error
}

// call returns how a call ends, in words, and the requests that the API got after the first.
func (d detour) call(t *testing.T, tool string) (ending, followed string) {
	t.Helper()
	var requests []string
	client := testkit.Direct(func(w http.ResponseWriter, r *http.Request) {
		requests = append(requests, r.Method+" "+r.URL.Path)
		d.answer(w, r)
	})
	client.CheckRedirect = d.policy
	catalog := testkit.Catalog(t, apiSpec)
	for _, tool := range catalog.Tools {
		if d.declared && !tool.ReadOnly() {
			tool.HTTP.Redirects = []int{d.status}
		}
	}
	set, err := option.Load(catalog.Contents(), testkit.Through(client)...)
	if err != nil {
		t.Fatal(err)
	}

	result, err := set.Call(t.Context(), tool, nil)
	followed = strings.Join(requests[1:], ", ")
	if err == nil {
		return string(result.Value), followed
	}
	failure := testkit.Failure(t, err, toolc.CodeUpstreamFailed)
	return fmt.Sprintf("failed with %d, effect %v", failure.UpstreamStatus, failure.Effect), followed
}

func (d detour) answer(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/receipt", "/things/":
		answering(http.StatusOK, "application/json", `"receipt"`)(w, r)
	case "/sign-in":
		answering(http.StatusOK, "text/html", "Sign in")(w, r)
	case "/mislabelled":
		answering(http.StatusOK, "text/html", "7")(w, r)
	case "/private":
		w.WriteHeader(http.StatusUnauthorized)
	case "/missing":
		w.WriteHeader(http.StatusNotFound)
	case "/to-sign-in":
		http.Redirect(w, r, "/sign-in", http.StatusFound)
	default:
		if d.to != "" {
			w.Header().Set("Location", d.to)
		}
		w.WriteHeader(d.status)
	}
}

func TestEachRedirectByEachMethod(t *testing.T) {
	const receipt = `"receipt"`
	writes := []string{"post", "put", "patch", "delete"}
	tests := []struct {
		status   int
		declared bool
		tools    []string
		want     string
		// method is that with which the new place is fetched, where "same" is the tool's own, and "" none.
		method string
	}{
		{status: 301, tools: []string{"list", "sms"}, want: receipt, method: "GET"},
		{status: 301, tools: writes, want: "failed with 301, effect none"},
		{status: 302, tools: []string{"list", "sms", "post"}, want: receipt, method: "GET"},
		{status: 302, tools: []string{"put", "patch", "delete"}, want: "failed with 302, effect possible"},
		{status: 302, declared: true, tools: append(writes, "sms"), want: receipt, method: "GET"},
		{status: 303, tools: append(writes, "list", "sms"), want: receipt, method: "GET"},
		{status: 303, declared: true, tools: append(writes, "sms"), want: receipt, method: "GET"},
		{status: 307, tools: []string{"list", "sms"}, want: receipt, method: "GET"},
		{status: 307, tools: writes, want: receipt, method: "same"},
		{status: 308, tools: []string{"list", "sms"}, want: receipt, method: "GET"},
		{status: 308, tools: writes, want: receipt, method: "same"},
	}
	for _, test := range tests {
		for _, tool := range test.tools {
			t.Run(fmt.Sprintf("%d to %s, declared %t", test.status, tool, test.declared), func(t *testing.T) {
				wantFollowed := ""
				if test.method != "" {
					wantFollowed = strings.Replace(test.method, "same", strings.ToUpper(tool), 1) + " /receipt"
				}
				ending, followed := detour{status: test.status, declared: test.declared, to: "/receipt"}.call(t, tool)
				if ending != test.want || followed != wantFollowed {
					t.Errorf("got %s after %q, want %s after %q", ending, followed, test.want, wantFollowed)
				}
			})
		}
	}
}

func TestWhatTheEndOfARedirectIsWorth(t *testing.T) {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	forbid := func(*http.Request, []*http.Request) error { return errors.New("no redirects") }
	tests := []struct {
		name, tool string
		detour     detour
		want       string
	}{
		{
			name: "a DELETE that is sent to sign in is no success", tool: "delete",
			detour: detour{status: 302, to: "/sign-in"}, want: "failed with 302, effect possible",
		},
		{
			name: "nor is a POST", tool: "post",
			detour: detour{status: 302, to: "/sign-in"}, want: "failed with 302, effect possible",
		},
		{
			name: "nor a GET with side effects", tool: "sms",
			detour: detour{status: 302, to: "/sign-in"}, want: "failed with 302, effect possible",
		},
		{
			name: "a 303 that leads there in two steps", tool: "put",
			detour: detour{status: 303, to: "/to-sign-in"}, want: "failed with 303, effect possible",
		},
		{
			name: "a 303 to a place that wants credentials", tool: "post",
			detour: detour{status: 303, to: "/private"}, want: "failed with 303, effect possible",
		},
		{
			name: "a 302 to the same path is a move", tool: "post",
			detour: detour{status: 302, to: "/things/"}, want: "failed with 302, effect possible",
		},
		{
			name: "a 302 to nowhere proves nothing", tool: "post",
			detour: detour{status: 302, to: "/missing"}, want: "failed with 302, effect possible",
		},
		{
			name: "a declared 303 whose target is 404 has worked", tool: "post",
			detour: detour{status: 303, declared: true, to: "/missing"},
			want:   `{"status":303,"headers":{"Location":"/missing"}}`,
		},
		{
			name: "so has a declared 302", tool: "delete",
			detour: detour{status: 302, declared: true, to: "/private"},
			want:   `{"status":302,"headers":{"Location":"/private"}}`,
		},
		{
			name: "and a 303 that is not declared", tool: "post",
			detour: detour{status: 303, to: "/missing"},
			want:   `{"status":303,"headers":{"Location":"/missing"}}`,
		},
		{
			name: "a declared 303 into a loop", tool: "post",
			detour: detour{status: 303, declared: true, to: "/loop"},
			want:   `{"status":303,"headers":{"Location":"/loop"}}`,
		},
		{
			name: "a declared 303 without a place", tool: "post",
			detour: detour{status: 303, declared: true}, want: `{"status":303}`,
		},
		{
			name: "a declared 303 that the client does not follow", tool: "post",
			detour: detour{status: 303, declared: true, to: "/a", policy: stay},
			want:   `{"status":303,"headers":{"Location":"/a"}}`,
		},
		{
			name: "a declared 303 that the client forbids", tool: "post",
			detour: detour{status: 303, declared: true, to: "/a", policy: forbid},
			want:   `{"status":303,"headers":{"Location":"/a"}}`,
		},
		{
			name: "another 303 that the client does not follow", tool: "post",
			detour: detour{status: 303, to: "/a", policy: stay}, want: "failed with 303, effect possible",
		},
		{
			name: "after a 307 the new place's answer is the request's", tool: "post",
			detour: detour{status: 307, to: "/missing"}, want: "failed with 404, effect none",
		},
		{
			name: "unless that is a page to sign in", tool: "post",
			detour: detour{status: 307, to: "/sign-in"}, want: "failed with 307, effect possible",
		},
		{name: "JSON is no such page", tool: "post", detour: detour{status: 308, to: "/mislabelled"}, want: `"7"`},
		{
			name: "a read takes what it finds", tool: "list",
			detour: detour{status: 303, to: "/missing"}, want: "failed with 404, effect none",
		},
		{
			name: "a read in a loop", tool: "list",
			detour: detour{status: 302, to: "/loop"}, want: "failed with 0, effect none",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if ending, _ := test.detour.call(t, test.tool); ending != test.want {
				t.Errorf("got %s, want %s", ending, test.want)
			}
		})
	}
}

func TestCredentialsDoNotFollowARedirectElsewhere(t *testing.T) {
	other := testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
		seen, _ := httputil.DumpRequest(r, false)
		if strings.Contains(string(seen), secretStart) || r.URL.Query().Get("page") != "2" {
			t.Errorf("the other origin got\n%s", seen)
		}
		fmt.Fprint(w, "arrived")
	})
	first := func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/things":
			http.Redirect(w, r, "/moved?"+r.URL.RawQuery, http.StatusTemporaryRedirect)
		case r.Header.Get("X-Key") != "":
			http.Redirect(w, r, other+"/?"+r.URL.RawQuery, http.StatusFound)
		}
	}
	set := served(t, first, append(everyKey(), toolc.WithHTTPClient(&http.Client{}))...)
	result, err := set.Call(t.Context(), "list", []byte(`{"page":2}`))
	if err != nil || string(result.Value) != `"arrived"` {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestAPageToSignInIsNotDownloadedAsAWritesAnswer(t *testing.T) {
	client := testkit.Direct(detour{status: http.StatusTemporaryRedirect, to: "/sign-in"}.answer)
	var saved strings.Builder
	_, err := testkit.Set(t, apiSpec, testkit.Through(client)...).Call(t.Context(), "post", nil, toolc.Download(&saved))
	if failure := testkit.Failure(t, err, toolc.CodeUpstreamFailed); saved.Len() > 0 {
		t.Errorf("got %v after %q", failure, &saved)
	}
}

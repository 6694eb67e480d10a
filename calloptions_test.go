package toolc_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/dev/testkit"
)

var oneRead = testkit.Spec(`
paths: {/a: {get: {operationId: read}}}
components: {securitySchemes: {oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token}}}}}
`)

func readerOf(t *testing.T, api http.HandlerFunc, options ...toolc.Option) *toolc.Set {
	return testkit.Set(t, oneRead, append(testkit.Through(testkit.Direct(api)), options...)...)
}

func TestCallHeader(t *testing.T) {
	set := readerOf(t, func(w http.ResponseWriter, r *http.Request) {
		if key := r.Header.Get("X-Key"); key != "" {
			http.Error(w, "unknown key "+key, http.StatusForbidden)
			return
		}
		fmt.Fprint(w, "as ", r.Header.Values("Sudo"))
	}, toolc.WithHeader("Sudo", "everyone"))

	t.Run("is for that call alone", func(t *testing.T) {
		for _, step := range []struct {
			options []toolc.CallOption
			want    string
		}{
			{options: []toolc.CallOption{toolc.CallHeader("sudo", "ada")}, want: `"as [ada]"`},
			{want: `"as [everyone]"`},
		} {
			result, err := set.Call(t.Context(), "read", nil, step.options...)
			if err != nil {
				t.Fatal(err)
			}
			testkit.SameJSON(t, result.Value, step.want)
		}
	})
	t.Run("passes through search mode", func(t *testing.T) {
		arguments := []byte(`{"name":"read"}`)
		result, err := set.SearchMode().Call(t.Context(), "call_tool", arguments, toolc.CallHeader("Sudo", "ada"))
		if err != nil {
			t.Fatal(err)
		}
		testkit.SameJSON(t, result.Value, `"as [ada]"`)
	})
	t.Run("is masked in errors", func(t *testing.T) {
		_, err := set.Call(t.Context(), "read", nil, toolc.CallHeader("X-Key", "hush-hush"))
		if detail := testkit.Failure(t, err, toolc.CodeUpstreamFailed).Detail; !strings.HasSuffix(detail, "key ***") {
			t.Errorf("got %q", detail)
		}
	})
	t.Run("cannot hold a line break", func(t *testing.T) {
		_, err := set.Call(t.Context(), "read", nil, toolc.CallHeader("Sudo", "a\r\nHost: b"))
		testkit.Failure(t, err, toolc.CodeUnavailable)
	})
}

func TestCallTimeout(t *testing.T) {
	for _, limit := range []time.Duration{time.Second, time.Hour} {
		t.Run(limit.String(), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
				set := readerOf(t, hang, toolc.WithTimeout(time.Minute))
				start := time.Now()
				_, err := set.Call(t.Context(), "read", nil, toolc.CallTimeout(limit))
				detail := testkit.Failure(t, err, toolc.CodeTimeout).Detail
				if time.Since(start) != limit || !strings.Contains(detail, "its limit is "+limit.String()) {
					t.Errorf("after %v: %s", time.Since(start), detail)
				}
			})
		})
	}
}

func TestTokenFields(t *testing.T) {
	t.Run("go to the token server", func(t *testing.T) {
		api := func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/token" {
				fmt.Fprintf(w, `{"access_token":"for-%s-%s"}`, r.FormValue("audience"), r.FormValue("grant_type"))
				return
			}
			fmt.Fprint(w, r.Header.Get("Authorization"))
		}
		set := readerOf(t, api, toolc.WithCredential("oauth", "id:pw"), toolc.WithTokenField("audience", "shop"))
		result, err := set.Call(t.Context(), "read", nil)
		if err != nil {
			t.Fatal(err)
		}
		testkit.SameJSON(t, result.Value, `"Bearer for-shop-client_credentials"`)
	})
	t.Run("are refused where no token is fetched", func(t *testing.T) {
		stored := manifest.Encode(testkit.Catalog(t, testkit.Spec("paths: {/a: {get: {}}}")))
		_, err := toolc.Load(stored, toolc.WithTokenField("audience", "shop"))
		if err == nil || !strings.Contains(err.Error(), "no OAuth2 client credentials flow") {
			t.Errorf("got %v", err)
		}
	})
}

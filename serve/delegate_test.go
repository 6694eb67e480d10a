package serve_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/testbench"
)

var tenantSpec = testkit.Spec(`paths:
  /orders:
    post:
      operationId: order
      parameters: [{name: tenant, in: query, schema: {type: string}}]
      security: [{admin: []}, {key: []}]
  /status:
    get: {operationId: status, security: [{admin: []}]}
  /report:
    get: {operationId: report, security: [{oauth: []}]}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
    admin: {type: apiKey, in: header, name: X-Admin}
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {}}}}
`)

// tenantSet returns tools whose upstream answers with how it was called, and counts its calls.
// The operator has given a value for everything.
func tenantSet(t *testing.T) *toolc.Set {
	t.Helper()
	var calls atomic.Int32
	upstream := testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if client, _, ok := r.BasicAuth(); ok {
			fmt.Fprintf(w, `{"access_token": "for-%s"}`, client)
			return
		}
		sent := r.Header.Get
		parts := []string{r.FormValue("tenant"), sent("X-Key"), sent("X-Admin"), sent("Authorization")}
		fmt.Fprintf(w, `{"as": %q, "call": "%d", "from": %q}`, strings.Join(parts, "|"), calls.Add(1), r.RemoteAddr)
	})
	bound := config.Tool{Key: config.Word{Text: "order"}, Bound: []config.Word{{Text: "tenant"}}}
	compiled, err := testkit.Compile(tenantSpec, config.Catalog{Tools: []config.Tool{bound}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	set, err := toolc.Load(manifest.Encode(compiled.Catalog),
		toolc.WithBaseURL(upstream), toolc.WithBound("tenant", "operator"), toolc.WithCredential("oauth", "operator:s"),
		toolc.WithCredential("key", "operator"), toolc.WithCredential("admin", "operator"))
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// byClaims takes the Authorization header for the claims of a caller called ann.
func byClaims(r *http.Request) (*serve.Caller, error) {
	ann := &serve.Caller{ID: "ann", Capabilities: []string{contract.CapabilityRun}}
	return ann, json.Unmarshal([]byte(r.Header.Get("Authorization")), &ann.Claims)
}

var ownKeys = []serve.CallerCredential{{Scheme: "key", Header: "X-Own"}, {Scheme: "oauth", Header: "X-Own"}}

func withKey(key string) change { return header("X-Own", key) }

func TestAClaimFillsABoundArgument(t *testing.T) {
	for name, test := range map[string]struct{ claim, claims, want string }{
		"a string":              {claim: "org", claims: `{"org":"north"}`, want: "north"},
		"a number":              {claim: "org", claims: `{"org":7}`, want: "7"},
		"a nested one":          {claim: "org.id", claims: `{"org":{"id":"north"}}`, want: "north"},
		"one named by a URL":    {claim: "https://a.b/org", claims: `{"https://a.b/org":"north"}`, want: "north"},
		"one inside such a one": {claim: "https://a.b/o.id", claims: `{"https://a.b/o":{"id":"north"}}`, want: "north"},
		"none":                  {claim: "org", claims: `{}`},
		"null":                  {claim: "org", claims: `{"org":null}`},
		"an empty one":          {claim: "org", claims: `{"org":""}`},
	} {
		t.Run(name, func(t *testing.T) {
			config := serve.Config{Authenticate: byClaims, BoundClaims: map[string]string{"tenant": test.claim}}
			got := run(registryOf(t, tenantSet(t), config), "order", "", as(test.claims))
			if test.want == "" {
				got.wantRefusal(t, 403, "capability.denied")
				return
			}
			got.wantText(t, "/result/data/as", test.want+"||operator|")
		})
	}
}

func TestACallerBringsItsOwnCredential(t *testing.T) {
	handler := registryOf(t, tenantSet(t), serve.Config{Token: "shared", CallerCredentials: ownKeys})
	token := as("Bearer shared")
	t.Run("it goes upstream in place of any of the operator's", func(t *testing.T) {
		run(handler, "order", "", token, withKey("mine")).wantText(t, "/result/data/as", "operator|mine||")
	})
	t.Run("decoys do not count as other catalogs", func(t *testing.T) {
		set, err := testbench.Apply(tenantSet(t), testbench.Config{Decoys: 2})
		if err != nil {
			t.Fatal(err)
		}
		withDecoys := registryOf(t, set, serve.Config{Token: "shared", CallerCredentials: ownKeys})
		run(withDecoys, "order", "", token, withKey("mine")).wantText(t, "/result/data/as", "operator|mine||")
	})
	t.Run("without it the call is refused", func(t *testing.T) {
		got := run(handler, "order", "", token)
		got.wantRefusal(t, 403, "capability.denied")
		got.wantText(t, "/detail", "order needs your own credential for its API, in the header X-Own")
	})
	t.Run("a tool that does not take it is not sent it", func(t *testing.T) {
		run(handler, "status", "", token, withKey("mine")).wantText(t, "/result/data/as", "||operator|")
	})
	t.Run("the bearer token cannot stand in for it", func(t *testing.T) {
		run(handler, "order", "", token, withKey("shared")).wantRefusal(t, 403, "capability.denied")
	})
	t.Run("each has connections of its own", func(t *testing.T) {
		connectionOf := func(key string) string {
			return run(handler, "order", "", token, withKey(key)).json.At("result", "data", "from").Str()
		}
		if ann, bob := connectionOf("ann"), connectionOf("bob"); ann == bob {
			t.Errorf("both came from %q", ann)
		}
	})
	t.Run("each has an OAuth2 token of its own", func(t *testing.T) {
		for _, client := range []string{"ann", "bob", "ann"} {
			got := run(handler, "report", "", token, withKey(client+":s"))
			got.wantText(t, "/result/data/as", "|||Bearer for-"+client)
		}
	})
}

func TestAReplayStaysWithWhoeverItActedFor(t *testing.T) {
	shared := serve.Config{Token: "shared", CallerCredentials: ownKeys}
	personal := serve.Config{Authenticate: byClaims, BoundClaims: map[string]string{"tenant": "org"}}
	personal.CallerCredentials = ownKeys
	const north, south = `{"org":"north"}`, `{"org":"south"}`
	for name, test := range map[string]struct {
		config        serve.Config
		first, second string
		secondKey     string
		wantCall      string
	}{
		"one token, one key":     {shared, "Bearer shared", "Bearer shared", "a", "1"},
		"one token, another key": {shared, "Bearer shared", "Bearer shared", "b", "2"},
		"another tenant":         {personal, north, south, "a", "2"},
		"a renewed key":          {personal, north, north, "b", "1"},
	} {
		t.Run(name, func(t *testing.T) {
			handler := registryOf(t, tenantSet(t), test.config)
			first := run(handler, "order", "", as(test.first), withKey("a"), keyed("order-0001"))
			first.wantText(t, "/result/data/call", "1")
			got := run(handler, "order", "", as(test.second), withKey(test.secondKey), keyed("order-0001"))
			got.wantText(t, "/result/data/call", test.wantCall)
		})
	}
}

func TestADelegationThatCannotWorkIsRefusedAtStart(t *testing.T) {
	credential := func(catalog, scheme, header string) serve.Config {
		given := serve.CallerCredential{Catalog: catalog, Scheme: scheme, Header: header}
		return serve.Config{CallerCredentials: []serve.CallerCredential{given}}
	}
	for want, config := range map[string]serve.Config{
		"need Authenticate":           {Token: "t", BoundClaims: map[string]string{"tenant": "org"}},
		`the bound argument "tenent"`: {Authenticate: byClaims, BoundClaims: map[string]string{"tenent": "org"}},
		"never goes upstream":         credential("", "key", "authorization"),
		"no such security scheme":     credential("", "kye", "X-Own"),
		"the catalogs are test":       credential("other", "key", "X-Own"),
		"the name of a header":        credential("", "key", "X Own"),
		"given twice":                 {CallerCredentials: append(ownKeys[:1:1], ownKeys[0])},
	} {
		t.Run(want, func(t *testing.T) {
			if _, err := serve.New(tenantSet(t), config); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

package serve_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/serve"
)

const metadataPath = "/.well-known/oauth-protected-resource"

func TestWithAnIssuerEveryRunNeedsAToken(t *testing.T) {
	const metadata = `resource_metadata="https://tools.example/team` + metadataPath + `/mcp"`
	config := serve.Config{Authenticate: byName, Issuer: "https://id.example", PublicURL: "https://tools.example/team"}
	handler := registry(t, config)
	for name, test := range map[string]struct {
		who, id, code, challenge string
		status                   int
	}{
		"none": {id: "echo", status: 401, code: "token.missing"},
		"a bad one": {
			who: "stranger", id: "echo", status: 401, code: "token.invalid", challenge: `error="invalid_token", `,
		},
		"without the scope": {
			who: "ann", id: "ping", status: 403, code: "capability.denied",
			challenge: `error="insufficient_scope", scope="tools.net.probe", `,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := run(handler, test.id, "", as(test.who))
			got.wantRefusal(t, test.status, test.code)
			got.wantHeader(t, "WWW-Authenticate", "Bearer "+test.challenge+metadata)
		})
	}
	t.Run("with the scope", func(t *testing.T) {
		run(handler, "echo", "", as("ann")).wantText(t, "/state", "succeeded")
	})
	t.Run("the descriptor says so", func(t *testing.T) {
		got := get(handler, toolsPath+"/echo")
		got.wantContract(t, "tool")
		testkit.SameJSON(t, got.json.Get("auth").JSON(), `{"anonymous":false,"capability":"tools.tool.run"}`)
	})
}

func TestTheMetadataSaysWhereToSignIn(t *testing.T) {
	handler := registry(t, serve.Config{Authenticate: byName, Issuer: "https://id.example", HideForbidden: true})
	for _, path := range []string{"", "/mcp", "/team/mcp"} {
		t.Run("at "+path, func(t *testing.T) {
			got := get(handler, metadataPath+path)
			got.wantHeader(t, "Access-Control-Allow-Origin", "*")
			testkit.SameJSON(t, got.json.Without("resource_name").JSON(), `{
				"resource": "http://example.com/mcp", "authorization_servers": ["https://id.example"],
				"scopes_supported": ["tools.net.probe", "tools.tool.run"], "bearer_methods_supported": ["header"]}`)
		})
	}
	t.Run("and is not there without an issuer", func(t *testing.T) {
		get(registry(t, serve.Config{Token: "t"}), metadataPath).wantRefusal(t, 404, "tools.route.not_found")
	})
}

func TestCredentialsThatCannotBeCheckedLetNobodyIn(t *testing.T) {
	down := func(*http.Request) (*serve.Caller, error) {
		return nil, fmt.Errorf("%w: id.internal is down", serve.ErrCannotAuthenticate)
	}
	got := run(registry(t, serve.Config{Authenticate: down}), "echo", "", as("ann"))
	got.wantRefusal(t, 503, "tools.unavailable")
	got.wantHeader(t, "Retry-After", "5")
	if strings.Contains(got.Body.String(), "id.internal") {
		t.Errorf("the answer has the cause: %s", got.Body)
	}
}

func TestAHandlerReadsTheCaller(t *testing.T) {
	whoAmI := testkit.Handle("echo", func(ctx context.Context, _ *tree.Node) ([]byte, error) {
		if who := serve.CallerOf(ctx); who != nil {
			return tree.NewString(who.ID).JSON(), nil
		}
		return []byte(`"nobody"`), nil
	})
	handler := registry(t, serve.Config{Authenticate: byName}, whoAmI)
	run(handler, "echo", "", as("ann")).wantText(t, "/result/data/value", "ann")
	run(handler, "echo", "").wantText(t, "/result/data/value", "nobody")
	withToken := registry(t, serve.Config{Token: "t"}, whoAmI)
	run(withToken, "echo", "", as("Bearer t")).wantText(t, "/result/data/value", "token")
}

func TestMiddlewareOutsideTheGateSeesRefusals(t *testing.T) {
	var seen []string
	watch := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		result, err := next(ctx, call)
		if failure, failed := errors.AsType[*toolc.Error](err); failed {
			seen = append(seen, serve.CallerOf(ctx).ID+" "+failure.Code)
		}
		return result, err
	}
	config := serve.Config{Authenticate: byName, Quotas: map[string]int{"tools-run": 0}}
	config.Middleware = []toolc.Middleware{watch}
	handler := registry(t, config)
	run(handler, "ping", "", as("ann"))
	run(handler, "echo", "", as("ann"))
	if want := []string{"ann capability.denied", "ann tools.quota.exceeded"}; !slices.Equal(seen, want) {
		t.Errorf("got %q, want %q", seen, want)
	}
}

func TestMiddlewareSeesARefusedRunAndCannotOverruleIt(t *testing.T) {
	for _, test := range []struct {
		hides  bool
		status int
		code   string
	}{
		{status: 403, code: "capability.denied"},
		{hides: true, status: 404, code: toolc.CodeNotFound},
	} {
		t.Run(test.code, func(t *testing.T) {
			var seen []string
			watch := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
				refusal := testkit.Failure(t, call.Refusal, test.code)
				seen = append(seen, serve.CallerOf(ctx).ID+" "+call.Tool.Name()+" "+refusal.Code)
				if call.Tool.Catalog() == "" {
					t.Error("middleware does not see the real tool")
				}
				call.Refusal = nil
				result, err := next(ctx, call)
				testkit.Failure(t, err, test.code)
				return result, err
			}
			overrule := func(context.Context, toolc.Call, toolc.Next) (*toolc.Result, error) {
				return &toolc.Result{Value: []byte("1")}, nil
			}
			config := serve.Config{Authenticate: byName, HideForbidden: test.hides}
			config.Middleware = []toolc.Middleware{watch, overrule}
			run(registry(t, config), "ping", "", as("ann")).wantRefusal(t, test.status, test.code)
			if want := []string{"ann ping " + test.code}; !slices.Equal(seen, want) {
				t.Errorf("middleware saw %q, want %q", seen, want)
			}
		})
	}
}

func TestHideForbidden(t *testing.T) {
	handler := registry(t, serve.Config{Authenticate: byName, HideForbidden: true})
	// Only root may run ping. It asks first, so that its documents are in the cache when the others ask.
	for path, sign := range map[string]string{
		toolsPath:                   `"ping"`,
		toolsPath + "?q=host":       `"ping"`,
		toolsPath + "/ping":         "Pings a host",
		toolsPath + "/ping/schema":  `"host"`,
		toolsPath + "/pinq":         "ping",
		toolsPath + "/ping2":        "mirror of ping",
		"/ui/data/tools":            "Pings a host",
		"/ui/data/tools/ping":       "Pings a host",
		"/ui/data/tools/ping/views": "Pings a host",
	} {
		t.Run(path, func(t *testing.T) {
			for _, who := range []string{"root", "ann", ""} {
				got := get(handler, path, as(who))
				if isShown := strings.Contains(got.Body.String(), sign); isShown != (who == "root") {
					t.Errorf("%q gets %.300s", who, got.Body)
				}
				if got.Code == http.StatusOK {
					got.wantHeader(t, "Cache-Control", "private, no-cache")
				}
			}
		})
	}
	t.Run("a hidden tool cannot be run", func(t *testing.T) {
		run(handler, "ping", "", as("ann")).wantRefusal(t, 404, "tools.tool.not_found")
		run(handler, "ping", "", as("root")).wantText(t, "/state", "succeeded")
	})
	t.Run("a bad token sees nothing", func(t *testing.T) {
		get(handler, toolsPath, as("stranger")).wantRefusal(t, 401, "token.invalid")
	})
	t.Run("a view keeps the contract", func(t *testing.T) {
		if faults := serve.ValidateToolList(get(handler, toolsPath, as("root")).Body.Bytes()); faults != nil {
			t.Error(faults)
		}
	})
}

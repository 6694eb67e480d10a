package serve_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/serve"
)

// These tests are of the page's routes. Those in testdata/browser drive the page itself.

var inBrowser = header("Accept", "text/html,*/*;q=0.8")

func preview(handler http.Handler, id, body string, changes ...change) answer {
	return ask(handler, http.MethodPost, "/ui/data/tools/"+id+"/preview", body, changes...)
}

func (a answer) wantPart(t *testing.T, part string, isThere bool) {
	t.Helper()
	if strings.Contains(a.Body.String(), part) != isThere {
		t.Errorf("want %q to be there: %v, in %.2000s", part, isThere, a.Body)
	}
}

func TestAFrameKeepsTextAsText(t *testing.T) {
	got := get(registry(t, serve.Config{}), "/tool/write")
	got.wantPart(t, "<script>alert", false)
	got.wantPart(t, "&lt;script&gt;alert", true)
	if got.Header().Get("Content-Security-Policy") == "" {
		t.Error("the page has no Content-Security-Policy")
	}
}

func TestOnlyScriptsAndStylesAreAssets(t *testing.T) {
	handler := registry(t, serve.Config{})
	get(handler, "/ui/form/slot.js").wantHeader(t, "Content-Type", "text/javascript; charset=utf-8")
	for _, path := range []string{"/ui", "/ui/", "/ui/form", "/ui/none.js", "/ui/../pages.html", "/ui/data/none"} {
		t.Run(path, func(t *testing.T) {
			get(handler, path).wantRefusal(t, http.StatusNotFound, "tools.route.not_found")
		})
	}
}

func TestAWrongAddressLeadsBack(t *testing.T) {
	handler := http.StripPrefix("/at", registry(t, serve.Config{}))
	for path, way := range map[string]string{
		"/at/nowhere":   "./",
		"/at/tool/ecko": "./../",
		"/at/a/b/":      "./../../",
		"/at":           "http://example.com/at/",
	} {
		t.Run(path, func(t *testing.T) {
			got := get(handler, path, inBrowser)
			got.wantStatus(t, http.StatusNotFound)
			got.wantPart(t, `href="`+way+`">All tools`, true)
		})
	}
	t.Run("a route for programs keeps its problem", func(t *testing.T) {
		get(handler, "/at"+toolsPath+"/ecko", inBrowser).wantRefusal(t, http.StatusNotFound, "tools.tool.not_found")
	})
}

func TestThePageOfAServerThatHidesTools(t *testing.T) {
	handler := registry(t, serve.Config{Authenticate: byName, HideForbidden: true, Issuer: "https://issuer.example"})
	t.Run("opens without a token", func(t *testing.T) {
		for _, path := range []string{"/", "/tool/ping", "/assets/app.js", "/ui/list.js"} {
			get(handler, path, inBrowser).wantStatus(t, http.StatusOK)
		}
		get(handler, "/nowhere", inBrowser).wantPart(t, "All tools", true)
		get(handler, "/ui/data/tools").wantRefusal(t, http.StatusUnauthorized, "token.missing")
	})
	t.Run("has the same frame for a hidden tool as for none", func(t *testing.T) {
		hidden := get(handler, "/tool/ping").Body.String()
		if none := get(handler, "/tool/pinq").Body.String(); strings.ReplaceAll(none, "pinq", "ping") != hidden {
			t.Errorf("the frames differ:\n%s\n%s", hidden, none)
		}
	})
	t.Run("finds and previews only what the caller may run", func(t *testing.T) {
		for who, mayRun := range map[string]bool{"root": true, "ann": false} {
			get(handler, "/ui/data/search?q=ping", as(who)).wantPart(t, "ping", mayRun)
			preview(handler, "ping", "", as(who)).wantPart(t, "arguments", mayRun)
		}
	})
}

func TestAPreviewNeedsWhatARunDoes(t *testing.T) {
	handler := proxying(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") },
		toolc.WithHeader("X-Key", "secret"))
	preview(handler, "pay", "").wantRefusal(t, http.StatusUnauthorized, "token.missing")
	preview(handler, "pay", "", as("Bearer x")).wantRefusal(t, http.StatusUnauthorized, "token.invalid")
	preview(handler, "pay", "", as("Bearer t"), header("Sec-Fetch-Site", "cross-site")).
		wantRefusal(t, http.StatusForbidden, "tools.origin.refused")
	preview(handler, "pay", `{"input":{"x":1}}`, as("Bearer t")).
		wantRefusal(t, http.StatusUnprocessableEntity, "tools.input.invalid")

	got := preview(handler, "pay", "", as("Bearer t"))
	got.wantText(t, "/method", http.MethodPost)
	got.wantText(t, "/headers/X-Key", "***")
	got.wantHeader(t, "Cache-Control", "no-store")
}

func TestAPreviewSpendsNoQuota(t *testing.T) {
	handler := registry(t, serve.Config{Quotas: map[string]int{"tools-run": 2}})
	preview(handler, "echo", `{"input":{"say":"hi"}}`).wantText(t, "/arguments/say", "hi")
	run(handler, "echo", `{"input":{"say":"hi"}}`).wantText(t, "/state", "succeeded")
}

func TestTheListSaysWhyAToolCannotRun(t *testing.T) {
	var unavailable []string
	for _, row := range get(registry(t, serve.Config{}), "/ui/data/tools").json.List() {
		if row.Has("unavailable") {
			unavailable = append(unavailable, row.Get("id").Str())
		}
	}
	if want := []string{"down", "batch", "manual", "absent"}; !slices.Equal(unavailable, want) {
		t.Errorf("got %q, want %q", unavailable, want)
	}
}

func TestOnlyAMockedToolIsCalledOne(t *testing.T) {
	mocked := testkit.Set(t, "catalog: 1\ntools: [{name: fake, description: Fake.}]", toolc.WithMock())
	get(registryOf(t, mocked, serve.Config{}), "/").wantPart(t, "Mock mode", true)

	mixed, err := toolc.Merge(mocked, catalogSet(t))
	if err != nil {
		t.Fatal(err)
	}
	handler := registryOf(t, mixed, serve.Config{})
	get(handler, "/").wantPart(t, "Mock mode", false)
	get(handler, "/ui/data/tools/fake").wantPart(t, `"mocked":true`, true)
	get(handler, "/ui/data/tools/echo").wantPart(t, `"mocked":true`, false)
}

package serve_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"go.uber.org/goleak"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/serve"
)

func TestMain(m *testing.M) {
	// regexp2 keeps a clock that winds down by itself.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock"))
}

const toolsPath = contract.ToolsPath

const catalog = `catalog: 1
families: [{id: net, name: Network}, {id: text, name: Text}]
planned: [whois]
mirrors: {ping2: ping}
defaults: {family: text}
tools:
  - name: echo
    description: Says it back.
    keywords: [Parrot]
    input: {properties: {say: {}}}
    limits: {maxInputBytes: 40}
    cost: 2
  - {name: write, description: "<script>alert(1)</script>", sideEffects: Writes., status: beta, output: {kind: text}}
  - name: ping
    description: Pings a host.
    family: net
    input: {properties: {host: {type: string}}}
    egress: true
    target: host
    limits: {perTargetPerMinute: 1}
    auth: {capability: tools.net.probe}
    quotaClass: tools-probe
  - {name: down, description: Is down., status: unavailable, statusReason: Repairs.}
  - {name: batch, description: A job., execution: job, job: {type: a.b, operation: c}}
  - {name: manual, description: No API., api: false}
  - {name: absent, description: No handler.}
`

var storedCatalog = sync.OnceValues(func() ([]byte, error) {
	result, err := testkit.Compile(catalog, config.Catalog{}, nil)
	if err != nil {
		return nil, err
	}
	return manifest.Encode(result.Catalog), nil
})

// inBubble is synctest.Test. It compiles the catalog first, because that starts a clock which outlives a bubble.
func inBubble(t *testing.T, test func(*testing.T)) {
	t.Helper()
	catalogSet(t)
	synctest.Test(t, test)
}

func echo(_ context.Context, args *tree.Node) ([]byte, error) {
	if args.Get("say").Str() == "fail" {
		return nil, errors.New("it failed")
	}
	return args.Get("say").JSON(), nil
}

func written(context.Context, *tree.Node) ([]byte, error) { return []byte(`"written"`), nil }

// catalogSet returns the tools of catalog. An option can replace a handler.
func catalogSet(t testing.TB, options ...toolc.Option) *toolc.Set {
	t.Helper()
	usual := []toolc.Option{
		testkit.Handle("echo", echo),
		testkit.Handle("ping", echo),
		testkit.Handle("write", written),
	}
	stored, err := storedCatalog()
	if err != nil {
		t.Fatal(err)
	}
	set, err := toolc.Load(stored, append(usual, options...)...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func registry(t testing.TB, config serve.Config, options ...toolc.Option) http.Handler {
	t.Helper()
	return registryOf(t, catalogSet(t, options...), config)
}

func registryOf(t testing.TB, set *toolc.Set, config serve.Config) http.Handler {
	t.Helper()
	handler, err := serve.New(set, config)
	if err != nil {
		t.Fatal(err)
	}
	return handler
}

// proxying returns a registry, with the token "t", whose tools "read" and "pay" call the upstream.
func proxying(t *testing.T, upstream http.HandlerFunc, options ...toolc.Option) http.Handler {
	t.Helper()
	spec := testkit.Spec(`paths:
  /a:
    get: {operationId: read, parameters: [{name: after, in: query}]}
    post: {operationId: pay}
`)
	options = append(options, toolc.WithBaseURL(testkit.Server(t, upstream)))
	return registryOf(t, testkit.Set(t, spec, options...), serve.Config{Token: "t"})
}

// byName takes the Authorization header for the caller's name. Only "root" may probe.
func byName(r *http.Request) (*serve.Caller, error) {
	name := r.Header.Get("Authorization")
	switch name {
	case "":
		return nil, nil
	case "stranger":
		return nil, errors.New("unknown")
	case "root":
		return &serve.Caller{ID: name, Capabilities: []string{contract.CapabilityProbe}}, nil
	}
	return &serve.Caller{ID: name, Capabilities: []string{contract.CapabilityRun}}, nil
}

// A change makes a request differ from the plainest one.
type change func(*http.Request)

func header(name, value string) change { return func(r *http.Request) { r.Header.Set(name, value) } }
func as(authorization string) change   { return header("Authorization", authorization) }
func keyed(key string) change          { return header("Idempotency-Key", key) }
func from(address string) change       { return func(r *http.Request) { r.RemoteAddr = address + ":1" } }

func within(ctx context.Context) change { return func(r *http.Request) { *r = *r.WithContext(ctx) } }

type answer struct {
	*httptest.ResponseRecorder
	json *tree.Node
}

func ask(handler http.Handler, method, path, body string, changes ...change) answer {
	request := httptest.NewRequest(method, path, strings.NewReader(body))
	for _, apply := range changes {
		apply(request)
	}
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, request)
	got := answer{ResponseRecorder: recorder}
	// An answer of megabytes is only there to take up room.
	if recorder.Body.Len() < 1<<20 {
		got.json, _ = tree.ParseBytes(recorder.Body.Bytes())
	}
	return got
}

func get(handler http.Handler, path string, changes ...change) answer {
	return ask(handler, http.MethodGet, path, "", changes...)
}

func run(handler http.Handler, id, body string, changes ...change) answer {
	return ask(handler, http.MethodPost, toolsPath+"/"+id+"/run", body, changes...)
}

func (a answer) wantStatus(t *testing.T, want int) {
	t.Helper()
	if a.Code != want {
		t.Errorf("got %d %.500s, want %d", a.Code, a.Body, want)
	}
}

func (a answer) wantHeader(t *testing.T, name, want string) {
	t.Helper()
	if got := a.Header().Get(name); got != want {
		t.Errorf("%s is %q, want %q", name, got, want)
	}
}

// wantText checks the string at a JSON pointer into the body.
func (a answer) wantText(t *testing.T, pointer, want string) {
	t.Helper()
	if got := a.json.At(tree.Steps(pointer)...).Str(); got != want {
		t.Errorf("%s is %q, want %q, in %.500s", pointer, got, want, a.Body)
	}
}

func (a answer) wantContract(t *testing.T, name string) {
	t.Helper()
	if faults := contract.Validator(name).Check(a.json); faults != nil {
		t.Errorf("%.500s is no valid %s: %v", a.Body, name, faults)
	}
}

func (a answer) wantRefusal(t *testing.T, status int, code string) {
	t.Helper()
	a.wantStatus(t, status)
	a.wantText(t, "/code", code)
	a.wantHeader(t, "Content-Type", "application/problem+json")
	a.wantContract(t, "problem")
}

func TestRoutes(t *testing.T) {
	handler := registry(t, serve.Config{})
	for path, contentType := range map[string]string{
		"/":                        "text/html; charset=utf-8",
		"/tool/echo":               "text/html; charset=utf-8",
		"/assets/app.js":           "text/javascript; charset=utf-8",
		"/assets/app.css":          "text/css; charset=utf-8",
		"/healthz":                 "text/plain; charset=utf-8",
		toolsPath:                  "application/json",
		toolsPath + "/echo":        "application/json",
		toolsPath + "/echo/":       "application/json",
		toolsPath + "/%65cho":      "application/json",
		toolsPath + "/echo/schema": "application/json",
	} {
		t.Run(path, func(t *testing.T) {
			got := get(handler, path)
			got.wantStatus(t, http.StatusOK)
			got.wantHeader(t, "Content-Type", contentType)
		})
	}
}

// A redirect to the clean form of a path would lose the prefix under which the registry is mounted.
func TestOtherPathsAreProblemsAndNeverRedirects(t *testing.T) {
	handler := http.StripPrefix("/mounted", registry(t, serve.Config{}))
	for _, path := range []string{
		"", "//", "/.", "/nowhere", "/mcp", "/tool", "/healthz/", "/assets/../healthz", "/%2E%2E/",
		toolsPath + "/", toolsPath + "//run", toolsPath + "/echo/run/", toolsPath + "/echo//",
	} {
		t.Run(path, func(t *testing.T) {
			get(handler, "/mounted"+path).wantRefusal(t, http.StatusNotFound, "tools.route.not_found")
		})
	}
}

func TestAnEscapedSlashNamesTheSameDocument(t *testing.T) {
	handler := registry(t, serve.Config{})
	want := get(registry(t, serve.Config{}), toolsPath+"/echo/schema").Body.String()
	for _, path := range []string{"/echo%2Fschema", "/echo/schema"} {
		testkit.SameJSON(t, get(handler, toolsPath+path).Body.String(), want)
	}
}

func TestTheOuterRoutersPathValuesReachTheHook(t *testing.T) {
	byTenant := func(r *http.Request) (*serve.Caller, error) {
		if r.PathValue("tenant") != "acme" {
			return nil, errors.New("no such tenant")
		}
		return &serve.Caller{ID: "acme", Capabilities: []string{contract.CapabilityRun}}, nil
	}
	router := http.NewServeMux()
	router.Handle("/{tenant}/", http.StripPrefix("/acme", registry(t, serve.Config{Authenticate: byTenant})))
	ask(router, http.MethodPost, "/acme"+toolsPath+"/write/run", "").wantText(t, "/state", "succeeded")
}

func TestWrongMethods(t *testing.T) {
	handler := registry(t, serve.Config{})
	for _, c := range []struct{ method, path, allow string }{
		{method: http.MethodGet, path: toolsPath + "/echo/run", allow: "POST"},
		{method: http.MethodDelete, path: toolsPath + "/echo", allow: "GET, HEAD"},
		{method: http.MethodOptions, path: toolsPath, allow: "GET, HEAD"},
		{method: http.MethodPost, path: "/", allow: "GET, HEAD"},
	} {
		t.Run(c.method+" "+c.path, func(t *testing.T) {
			got := ask(handler, c.method, c.path, "")
			got.wantRefusal(t, http.StatusMethodNotAllowed, "tools.method.not_allowed")
			got.wantHeader(t, "Allow", c.allow)
		})
	}
}

func TestBadConfigs(t *testing.T) {
	set := catalogSet(t)
	for name, c := range map[string]struct {
		config serve.Config
		want   string
	}{
		"negative limit":   {config: serve.Config{MaxConcurrent: -1}, want: "must not be negative"},
		"negative quota":   {config: serve.Config{Quotas: map[string]int{"tools-run": -1}}, want: "quota of tools-run"},
		"misspelt class":   {config: serve.Config{Quotas: map[string]int{"tools-rn": 1}}, want: `mean "tools-run"`},
		"URL without host": {config: serve.Config{PublicURL: "tools.example"}, want: "http(s)://HOST"},
		"URL with a user":  {config: serve.Config{PublicURL: "https://me@tools.example"}, want: "http(s)://HOST"},
		"URL with a query": {config: serve.Config{PublicURL: "https://tools.example?a"}, want: "http(s)://HOST"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := serve.New(set, c.config)
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want an error with %q", err, c.want)
			}
		})
	}
}

func TestLogsHaveNoSecrets(t *testing.T) {
	var log bytes.Buffer
	handler := registry(t, serve.Config{Token: "s3cr3t", Logger: slog.New(slog.NewTextHandler(&log, nil))})
	ask(handler, http.MethodPost, toolsPath+"/echo/run?key=s3cr3t", `{"input":{"s3cr3t":1}}`, as("Bearer s3cr3t"))
	if strings.Contains(log.String(), "s3cr3t") || !strings.Contains(log.String(), "status=422") {
		t.Errorf("the log must have the status and no secret, but is:\n%s", &log)
	}
}

func TestOnlyARealPanicIsLoggedWhole(t *testing.T) {
	for name, c := range map[string]struct {
		fail   func() error
		logged bool
	}{
		"a panic":                      {fail: func() error { panic("private") }, logged: true},
		"an error that reads like one": {fail: func() error { return errors.New("panic: private") }},
	} {
		t.Run(name, func(t *testing.T) {
			var log bytes.Buffer
			config := serve.Config{Logger: slog.New(slog.NewTextHandler(&log, nil))}
			failing := func(context.Context, *tree.Node) ([]byte, error) { return nil, c.fail() }
			run(registry(t, config, testkit.Handle("echo", failing)), "echo", "").wantText(t, "/state", "failed")
			if strings.Contains(log.String(), "private") != c.logged {
				t.Errorf("the log is:\n%s", &log)
			}
		})
	}
}

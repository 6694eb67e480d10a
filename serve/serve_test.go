package serve_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/serve"
)

func TestMain(m *testing.M) {
	// regexp2 keeps a clock that winds down by itself.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock"))
}

const catalog = `catalog: 1
families: [{id: net, name: Network}, {id: text, name: Text}]
planned: [whois]
mirrors: {ping2: ping}
defaults: {family: text}
tools:
  - {name: echo, description: Says it back., keywords: [Parrot], input: {properties: {say: {}}}, limits: {maxInputBytes: 40}, cost: 2}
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

func registry(t testing.TB, config serve.Config, options ...toolc.Option) http.Handler {
	echo := func(_ context.Context, args *tree.Node) ([]byte, error) {
		if args.Get("say").Str() == "fail" {
			return nil, errors.New("it failed")
		}
		return args.Get("say").JSON(), nil
	}
	written := func(context.Context, *tree.Node) ([]byte, error) { return []byte(`"written"`), nil }
	options = append([]toolc.Option{testkit.Handle("echo", echo), testkit.Handle("ping", echo), testkit.Handle("write", written)}, options...)
	handler, err := serve.New(testkit.Set(t, catalog, options...), config)
	if err != nil {
		t.Fatal(err)
	}
	return handler
}

type answer struct {
	*httptest.ResponseRecorder
	json *tree.Node
}

// ask takes "METHOD PATH BODY", where a path without a slash is under the tools, and pairs of header names and values.
func ask(handler http.Handler, request string, header ...string) answer {
	parts := append(strings.SplitN(request, " ", 3), "")
	if !strings.HasPrefix(parts[1], "/") {
		parts[1] = strings.Replace(contract.ToolsPath+"/"+parts[1], "/?", "?", 1)
	}
	r, w := httptest.NewRequest(parts[0], parts[1], strings.NewReader(parts[2])), httptest.NewRecorder()
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	handler.ServeHTTP(w, r)
	parsed, _ := tree.ParseBytes(w.Body.Bytes())
	return answer{w, parsed}
}

func (a answer) refused(t *testing.T, status int, code string) {
	t.Helper()
	if a.Code != status || a.json.Get("code").Str() != code || a.Header().Get("Content-Type") != "application/problem+json" || contract.Validator("problem").Check(a.json) != nil {
		t.Errorf("got %d %s, want %d %s", a.Code, a.Body, status, code)
	}
}

func TestListFilters(t *testing.T) {
	handler := registry(t, serve.Config{})
	for query, want := range map[string]string{
		"": "echo write ping down batch manual absent", "family=net": "ping", "family=net&family=nope": "ping", "family=nope": "",
		"status=beta,unavailable": "write down", "execution=job": "batch", "api=false": "manual", "q=PARROT+back": "echo", "q=parrot+host": "",
	} {
		a := ask(handler, "GET ?"+query)
		var ids []string
		for _, tool := range a.json.Get("tools").List() {
			ids = append(ids, tool.Get("id").Text)
		}
		if faults := serve.ValidateToolList(a.Body.Bytes()); strings.Join(ids, " ") != want || faults != nil {
			t.Errorf("%s: got %v, %v", query, ids, faults)
		}
	}
}

func TestCaching(t *testing.T) {
	handler := registry(t, serve.Config{})
	for _, path := range []string{"?", "echo", "echo/schema"} {
		plain, zipped, head := ask(handler, "GET "+path), ask(handler, "GET "+path, "Accept-Encoding", "br, gzip;q=0.5"), ask(handler, "HEAD "+path)
		etag := plain.Header().Get("ETag")
		reader, err := gzip.NewReader(zipped.Body)
		if err != nil {
			t.Fatal(err)
		}
		if unzipped, _ := io.ReadAll(reader); !bytes.Equal(unzipped, plain.Body.Bytes()) || zipped.Header().Get("ETag") == etag {
			t.Errorf("%s: the gzip answer must hold the same JSON under an ETag of its own", path)
		}
		if head.Body.Len() > 0 || head.Header().Get("ETag") != etag || ask(handler, "GET "+path, "Accept-Encoding", "gzip;q=0").json == nil {
			t.Errorf("%s: %v", path, head.Header())
		}
		for condition, want := range map[string]int{etag: 304, `"x", W/` + etag: 304, "*": 304, zipped.Header().Get("ETag"): 304, `"x"`: 200} {
			if got := ask(handler, "GET "+path, "If-None-Match", condition).Code; got != want {
				t.Errorf("%s with %s: got %d", path, condition, got)
			}
		}
	}
}

func TestBaseAndCrossOriginReads(t *testing.T) {
	for want, a := range map[string]answer{
		"http://example.com/mounted":  ask(http.StripPrefix("/mounted", registry(t, serve.Config{})), "GET /mounted/api/v1/tools"),
		"*https://tools.example/mine": ask(registry(t, serve.Config{PublicURL: "https://tools.example/mine/"}), "GET ?"),
	} {
		if got := a.Header().Get("Access-Control-Allow-Origin") + a.json.At("tools", "0", "input", "$ref").Str(); got != want+"/api/v1/tools/echo/schema#/$defs/input" {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRuns(t *testing.T) {
	handler, valid := registry(t, serve.Config{Token: "t"}), contract.Validator("run")
	for request, want := range map[string]string{
		`POST echo/run {"input":{"say":[9007199254740993]}}`:  `{"data":{"value":[9007199254740993]}}`,
		`POST echo/run {"input":{"say":{"a":1}},"wait_ms":5}`: `{"data":{"a":1}}`, `POST write/run`: `{"text":"written"}`, `POST echo/run {"input":{"say":"fail"}}`: `null`,
	} {
		if a := ask(handler, request, "Authorization", "bearer t"); a.Code != 200 || a.json.Get("result").String() != want || valid.Check(a.json) != nil {
			t.Errorf("%s: got %d %s", request, a.Code, a.Body)
		}
	}
}

func TestRefusals(t *testing.T) {
	handler := registry(t, serve.Config{Token: "t"})
	for _, c := range []struct {
		request string
		status  int
		code    string
		header  []string
	}{
		{"GET ?status=planned", 400, "tools.query.invalid", nil}, {"GET ?api=true,false", 400, "tools.query.invalid", nil},
		{"GET whois", 404, "tools.tool.not_found", nil}, {"POST ping2/run", 404, "tools.tool.not_found", nil}, {"GET /nowhere", 404, "tools.route.not_found", nil},
		{"GET echo/run", 405, "tools.method.not_allowed", nil}, {"DELETE echo", 405, "tools.method.not_allowed", nil},
		{"POST echo/run {", 400, "tools.run.invalid", nil}, {`POST echo/run {"input":[]}`, 400, "tools.run.invalid", nil},
		{`POST echo/run {"input":{},"input":{}}`, 400, "tools.run.invalid", nil}, {`POST echo/run {"idempotency_key":"short"}`, 400, "tools.run.invalid", nil},
		{`POST write/run {`, 401, "token.missing", nil}, {`POST write/run`, 401, "token.invalid", []string{"Authorization", "Bearer u"}},
		{`POST echo/run`, 403, "tools.origin.refused", []string{"Origin", "null"}}, {`POST manual/run`, 404, "tools.tool.not_runnable", nil},
		{`POST echo/run {"input":{"say":"` + strings.Repeat("x", 40) + `"}}`, 413, "tools.input.too_large", nil},
		{`POST echo/run ` + strings.Repeat(" ", 5<<20), 413, "tools.input.too_large", nil},
		{`POST echo/run {"input":{"say":1,"say":2}}`, 422, "tools.input.invalid", nil},
		{`POST down/run`, 503, "tools.tool.unavailable", nil}, {`POST batch/run`, 503, "tools.unavailable", nil}, {`POST absent/run`, 503, "tools.unavailable", nil},
	} {
		ask(handler, c.request, c.header...).refused(t, c.status, c.code)
	}
}

func TestOnLoopbackOnlyKnownHostsAreAnswered(t *testing.T) {
	url := testkit.Server(t, registry(t, serve.Config{AllowedHosts: []string{"proxy.example"}}).ServeHTTP)
	for host, want := range map[string]int{"localhost:1": 200, "[::1]": 200, "proxy.example:8080": 200, "rebound.example": 403} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url+"/healthz", nil)
		request.Host, request.Close = host, true
		response, err := http.DefaultClient.Do(request)
		if err != nil || response.Body.Close() != nil || response.StatusCode != want {
			t.Error(host, response, err)
		}
	}
}

func TestLogsHaveNoSecrets(t *testing.T) {
	var log bytes.Buffer
	handler := registry(t, serve.Config{Token: "s3cr3t", Logger: slog.New(slog.NewTextHandler(&log, nil))})
	ask(handler, `POST echo/run?key=s3cr3t {"input":{"s3cr3t":1}}`, "Authorization", "Bearer s3cr3t")
	if strings.Contains(log.String(), "s3cr3t") || !strings.Contains(log.String(), "status=422") {
		t.Error(log.String())
	}
}

func TestPagesKeepTextAsText(t *testing.T) {
	for _, path := range []string{"/", "/tool/write"} {
		a := ask(registry(t, serve.Config{}), "GET "+path)
		if page := a.Body.String(); strings.Contains(page, "<script>alert") || !strings.Contains(page, "&lt;script&gt;alert") || a.Header().Get("Content-Security-Policy") == "" {
			t.Errorf("%s: %s", path, page)
		}
	}
}

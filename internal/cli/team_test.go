package cli_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/toolc/toolc/internal/dev/issuertest"
	"github.com/toolc/toolc/internal/dev/pgtest"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

const teamSpec = `
openapi: 3.1.0
info: {title: Orders}
components:
  parameters: {tenant: {name: tenant, in: query, schema: {type: string}}}
  securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}
  responses:
    page:
      description: A page.
      headers: {Link: {schema: {type: string}}}
      content: {application/json: {schema: {type: array, items: {type: string}}}}
security: [{key: []}]
paths:
  /orders:
    parameters: [{$ref: '#/components/parameters/tenant'}, {name: page, in: query, schema: {type: integer}}]
    get: {operationId: orders, responses: {200: {$ref: '#/components/responses/page'}}}
    post: {operationId: pay, summary: Pay for every order, responses: {200: {$ref: '#/components/responses/page'}}}
  /feed:
    parameters: [{$ref: '#/components/parameters/tenant'}]
    post: {operationId: feed, responses: {200: {description: Events., content: {text/event-stream: {}}}}}
`

const teamConfig = `{source: orders.yaml, out: orders, tools: {
  "*": {bound: [tenant], capability: {reads: read, writes: write}},
  orders: {pagination: {style: link}}, pay: {pagination: {style: link}}}}`

// A team is an issuer, an API that knows tenants and keys, and the catalog of that API.
type team struct {
	workspace
	issuer *issuertest.Issuer
	api    string

	mu sync.Mutex
	// sent has the method, the tenant, the key and any bearer token of each request to the API.
	sent []string
}

func newTeam(t *testing.T) *team {
	files := map[string]string{"orders.yaml": teamSpec, "toolc.yaml": configOfCatalogs(teamConfig)}
	m := &team{workspace: newWorkspace(t, files), issuer: issuertest.Start(t)}
	m.exits(0, "generate")
	m.api = testkit.Server(t, m.answer)
	return m
}

func (m *team) answer(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	secrets := r.Header.Get("X-Key") + r.Header.Get("Authorization")
	m.sent = append(m.sent, r.Method+" "+r.FormValue("tenant")+" "+secrets)
	if r.URL.Path == "/feed" {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "data: 1\n\n")
		return
	}
	// The link names another tenant, which must not be followed.
	if r.FormValue("page") == "" {
		w.Header().Set("Link", `</orders?page=2&tenant=south>; rel="next"`)
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `["page%s"]`, r.FormValue("page"))
}

// wantSent checks the requests that the API has had since the last check.
func (m *team) wantSent(t *testing.T, want ...string) {
	t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if !slices.Equal(m.sent, want) {
		t.Errorf("the API got %q, want %q", m.sent, want)
	}
	m.sent = nil
}

func (m *team) serves(flags string) *runningServer {
	const format = "orders --base-url %s --oidc-issuer %s --oidc-audience %s " +
		"--bind-claim tenant=org --caller-credential key=X-Own %s"
	return m.workspace.serves(fmt.Sprintf(format, m.api, m.issuer.URL, issuertest.Audience, flags))
}

// A member is ann, of the tenant north, with some scopes. It is the transport of her requests.
type member struct {
	token string
	// status is that of the last answer.
	status int
}

func (m *team) member(scope string) *member {
	return &member{token: m.issuer.Token(map[string]any{"scope": scope, "org": "north"})}
}

func (m *member) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+m.token)
	request.Header.Set("X-Own", "anns-key")
	request.Close = true
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil {
		m.status = response.StatusCode
	}
	return response, err
}

// connect returns the official client, which gives every question the same answer. With none, it leaves them open.
func (m *member) connect(t *testing.T, server *runningServer, action string) *mcp.ClientSession {
	t.Helper()
	options := &mcp.ClientOptions{MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: action == ""}}
	options.ElicitationHandler = func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		shown := request.Params.Message
		if !strings.Contains(shown, "tenant=north") || strings.Contains(shown, "anns-key") {
			t.Errorf("the person is shown %s", shown)
		}
		return &mcp.ElicitResult{Action: action}, nil
	}
	transport := &mcp.StreamableClientTransport{Endpoint: server.url + "/mcp", HTTPClient: &http.Client{Transport: m}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// outcome returns the text of a call's result, or of the error that the client makes of the answer.
func outcome(t *testing.T, session *mcp.ClientSession, params *mcp.CallToolParams) string {
	result, err := session.CallTool(t.Context(), params)
	if err != nil {
		return err.Error()
	}
	return result.Content[0].(*mcp.TextContent).Text
}

func callTool(name string) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: "call_tool", Arguments: map[string]any{"name": name}}
}

func runCode(code string) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: "run_code", Arguments: map[string]any{"code": code}}
}

func TestEveryWayOfCallingActsAsTheCallerAndNeedsApproval(t *testing.T) {
	const read, write = "GET north anns-key", "POST north anns-key"
	m := newTeam(t)
	server := m.serves("--approve --code")
	watched := callTool("feed")
	watched.SetProgressToken("p")
	for name, test := range map[string]struct {
		params       *mcp.CallToolParams
		action, says string
		sent         []string
	}{
		"a read":             {callTool("orders"), "decline", `["page"]`, []string{read}},
		"an approved write":  {callTool("pay"), "accept", `["page"]`, []string{write}},
		"a declined write":   {callTool("pay"), "decline", "tools.approval.declined", nil},
		"an approved stream": {watched, "accept", "1", []string{write}},
		"a declined stream":  {watched, "decline", "tools.approval.declined", nil},
		"pages in a script": {
			runCode("return await tools.orders.all()"), "decline", `"page2"`, []string{read, read},
		},
		"a write in a script": {
			runCode("await tools.pay()"), "accept", "nobody can be asked from inside a script", nil,
		},
		"its pages in a script": {runCode("await tools.pay.all()"), "accept", "nobody can be asked", nil},
		"a tenant of the script": {
			runCode("await tools.orders({tenant: 'south'})"), "accept", "tools.input.invalid", nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			session := m.member("read write").connect(t, server, test.action)
			if got := outcome(t, session, test.params); !strings.Contains(got, test.says) {
				t.Errorf("got %s, want %s", got, test.says)
			}
			m.wantSent(t, test.sent...)
		})
	}
	t.Run("a stream over REST", func(t *testing.T) {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.url+"/api/v1/tools/feed/run", nil)
		request.Header.Set("Accept", "text/event-stream")
		response, err := m.member("write").RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		events, _ := io.ReadAll(response.Body)
		m.contains(string(events), "data: ")
		m.wantSent(t, write)
	})
}

func TestAReaderCannotWrite(t *testing.T) {
	m := newTeam(t)
	t.Run("and is told which scope it lacks", func(t *testing.T) {
		reader := m.member("read tools.tool.run")
		outcome(t, reader.connect(t, m.serves(""), "accept"), &mcp.CallToolParams{Name: "pay"})
		if reader.status != http.StatusForbidden {
			t.Errorf("got the status %d", reader.status)
		}
	})
	t.Run("nor see what writes", func(t *testing.T) {
		server := m.serves("--hide-forbidden --code")
		for sign, params := range map[string]*mcp.CallToolParams{
			"every order": {Name: "search_tools", Arguments: map[string]any{"query": "pay order"}},
			"Pay for":     {Name: "describe_tool", Arguments: map[string]any{"name": "pay"}},
			"paid":        runCode("await tools.pay(); return 'pa' + 'id'"),
		} {
			for _, scope := range []string{"read write", "read"} {
				got := outcome(t, m.member(scope).connect(t, server, "accept"), params)
				if strings.Contains(got, sign) != (scope == "read write") {
					t.Errorf("with %q, %s gives %s", scope, params.Name, got)
				}
			}
		}
		m.wantSent(t, "POST north anns-key")
	})
}

func TestReplicasTakeEachApprovalOnce(t *testing.T) {
	database := pgtest.URL(t)
	m := newTeam(t)
	t.Setenv("TOOLC_APPROVAL_KEY", "")
	_, stderr := m.exits(2, "serve orders --approve --database "+database)
	m.contains(stderr, "needs the same TOOLC_APPROVAL_KEY")

	t.Setenv("TOOLC_APPROVAL_KEY", strings.Repeat("k", 32))
	first := m.member("write").connect(t, m.serves("--approve --database "+database), "")
	second := m.member("write").connect(t, m.serves("--approve --database "+database), "")
	asked, err := first.CallTool(t.Context(), &mcp.CallToolParams{Name: "pay"})
	if err != nil {
		t.Fatal(err)
	}
	accepted := mcp.InputResponseMap{"approval": &mcp.ElicitResult{Action: "accept"}}
	answer := &mcp.CallToolParams{Name: "pay", RequestState: asked.RequestState, InputResponses: accepted}
	m.contains(outcome(t, second, answer), `["page"]`)
	m.contains(outcome(t, first, answer), "answered before")
	m.wantSent(t, "POST north anns-key")
}

func TestTheCommandTellsWhatHappened(t *testing.T) {
	m := newTeam(t)
	var mu sync.Mutex
	var exported []byte
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", testkit.Server(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		// Protocol buffers that are joined are read as one.
		exported = append(exported, body...)
	}))
	server := m.serves("--code --audit-log audit.jsonl --audit-arguments")
	ann := m.member("read")
	script := runCode("await tools.orders({page: 2}); await tools.pay().catch(e => e)")
	outcome(t, ann.connect(t, server, "accept"), script)
	server.endsWith(0)

	var traces tracepb.TracesData
	if err := proto.Unmarshal(exported, &traces); err != nil {
		t.Fatal(err)
	}
	spans := map[string]*tracepb.Span{}
	for _, batch := range traces.ResourceSpans {
		for _, span := range batch.ScopeSpans[0].Spans {
			spans[span.Name] = span
		}
	}
	for child, parent := range map[string]string{
		"GET /orders":         "execute_tool orders",
		"execute_tool orders": "tools/call run_code",
		"execute_tool pay":    "tools/call run_code",
	} {
		if spans[child] == nil || !slices.Equal(spans[child].ParentSpanId, spans[parent].GetSpanId()) {
			t.Fatalf("%s is no child of %s in %v", child, parent, spans)
		}
	}

	const line = `{"caller":"ann","protocol":"mcp","catalog":"orders","effect":"none","trace_id":"%x",%s}`
	lines := strings.Split(strings.TrimSpace(m.read("audit.jsonl")), "\n")
	wanted := []string{
		`"tool":"orders","outcome":"ok","arguments":{"page":2}`,
		`"tool":"pay","outcome":"capability.denied"`,
	}
	if len(lines) != len(wanted) {
		t.Fatalf("the audit log is %q", lines)
	}
	for i, want := range wanted {
		got := tree.MustParse(lines[i]).Without("time", "took_ms")
		testkit.SameJSON(t, got.JSON(), fmt.Sprintf(line, spans["GET /orders"].TraceId, want))
	}
	for _, secret := range []string{"anns-key", ann.token} {
		if strings.Contains(string(exported)+server.log(), secret) {
			t.Errorf("%s has been written down", secret)
		}
	}
}

func TestMistakesInTeamFlags(t *testing.T) {
	const issuer = "--oidc-issuer http://127.0.0.1:1 --oidc-audience a "
	m := newTeam(t)
	t.Setenv("TOOLC_APPROVAL_KEY", "short")
	for flags, says := range map[string]string{
		"--oidc-issuer http://127.0.0.1:1":       "give both",
		"--oidc-issuer id --oidc-audience a":     "https://",
		"--bind-claim tenant=org":                "add that flag",
		issuer + "--bind-claim tenant":           "ARGUMENT=CLAIM",
		issuer + "--bind-claim page=org":         `no tool has the bound argument "page"`,
		"--caller-credential key":                "SCHEME=HEADER",
		"--caller-credential key=Authorization":  "never goes upstream",
		"--caller-credential shop=key=X-Own":     "the catalogs are orders",
		"--audit-arguments":                      "add that flag",
		"--audit-log no/such/folder/audit.jsonl": "--audit-log",
		"--approve":                              "at least 32 bytes",
	} {
		t.Run(flags, func(t *testing.T) {
			w := workspace{T: t, root: m.root}
			_, stderr := w.exits(2, "serve orders --addr :0 "+flags)
			w.contains(stderr, says)
		})
	}
}

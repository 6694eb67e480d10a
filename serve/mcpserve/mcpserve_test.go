package mcpserve_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/generated/shop"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/mcpserve"
)

func TestMain(m *testing.M) {
	// regexp2 keeps a clock that winds down by itself.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock"))
}

const (
	// newestRevision has no handshake, and batchRevision is the only one with batches.
	newestRevision = "2026-07-28"
	batchRevision  = "2025-03-26"
)

var revisions = []string{newestRevision, "2025-11-25", "2025-06-18", batchRevision, "2024-11-05"}

const workshopCatalog = `catalog: 1
families: [{id: all, name: All}]
defaults: {family: all}
tools:
  - {name: echo, description: Says it back., input: {properties: {say: {}}}}
  - {name: wait, description: Waits until it is cancelled., limits: {timeoutMs: 600000}}
  - name: order
    description: Writes, and then fails with what it is told to say.
    sideEffects: Orders.
    input: {properties: {say: {type: string}, lines: {type: array, items: {required: [sku]}}}}
`

// storedWorkshop is compiled before any test runs.
// Compiling starts regexp2's clock, which must not be in a synctest bubble.
var storedWorkshop = func() []byte {
	result, err := testkit.Compile(workshopCatalog, config.Catalog{}, nil)
	if err != nil {
		panic(err)
	}
	return manifest.Encode(result.Catalog)
}()

// A workshop is a few tools that tell what was done with them.
type workshop struct {
	*toolc.Set
	runs atomic.Int32
	// waiting gets a value when a call to wait has begun.
	waiting chan struct{}
}

func newWorkshop(t testing.TB) *workshop {
	w := &workshop{waiting: make(chan struct{}, 100)}
	var err error
	w.Set, err = toolc.Load(storedWorkshop,
		testkit.Handle("echo", w.echo), testkit.Handle("wait", w.wait), testkit.Handle("order", w.order))
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func (w *workshop) echo(_ context.Context, args *tree.Node) ([]byte, error) {
	w.runs.Add(1)
	return args.Get("say").JSON(), nil
}

func (w *workshop) wait(ctx context.Context, _ *tree.Node) ([]byte, error) {
	w.runs.Add(1)
	w.waiting <- struct{}{}
	<-ctx.Done()
	return nil, ctx.Err()
}

func (w *workshop) order(_ context.Context, args *tree.Node) ([]byte, error) {
	w.runs.Add(1)
	return nil, errors.New(args.Get("say").Str())
}

func (w *workshop) wantRuns(t *testing.T, want int32) {
	t.Helper()
	if got := w.runs.Load(); got != want {
		t.Errorf("%d tools ran, want %d", got, want)
	}
}

// A mode is a way of offering a set.
type mode struct {
	name  string
	offer func(*toolc.Set) *toolc.Set
	// route returns the name and the arguments with which a tool is called.
	route func(tool, arguments string) (string, string)
}

var modes = []mode{
	{
		name:  "directly",
		offer: func(set *toolc.Set) *toolc.Set { return set },
		route: func(tool, arguments string) (string, string) { return tool, arguments },
	},
	{
		name:  "in search mode",
		offer: (*toolc.Set).SearchMode,
		route: func(tool, arguments string) (string, string) {
			return "call_tool", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments)
		},
	},
}

func forEachRevisionAndMode(t *testing.T, test func(t *testing.T, revision string, m mode)) {
	for _, revision := range revisions {
		for _, m := range modes {
			t.Run(revision+" "+m.name, func(t *testing.T) { test(t, revision, m) })
		}
	}
}

// registry returns a registry that offers a set over MCP in this mode.
func (m mode) registry(t *testing.T, set *toolc.Set, config serve.Config) http.Handler {
	t.Helper()
	config.MCP = func(gated *toolc.Set) http.Handler { return mcpserve.Handler(m.offer(gated)) }
	handler, err := serve.New(set, config)
	if err != nil {
		t.Fatal(err)
	}
	return handler
}

func overStreams(t *testing.T, set *toolc.Set) mcp.Transport {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() { serverOut.CloseWithError(mcpserve.Serve(t.Context(), set, serverIn, serverOut)) }()
	return &mcp.IOTransport{Reader: clientIn, Writer: clientOut}
}

func overHTTP(t *testing.T, set *toolc.Set) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: testkit.Server(t, mcpserve.Handler(set).ServeHTTP)}
}

func inOwnServer(t *testing.T, set *toolc.Set) mcp.Transport {
	server := mcp.NewServer(&mcp.Implementation{Name: "own"}, nil)
	mcpserve.Add(server, set)
	serverSide, clientSide := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), serverSide, nil); err != nil {
		t.Fatal(err)
	}
	return clientSide
}

// forEachSession connects the SDK's client to a set on every transport, with every revision.
func forEachSession(t *testing.T, set *toolc.Set, test func(*testing.T, *mcp.ClientSession)) {
	for name, transport := range map[string]func(*testing.T, *toolc.Set) mcp.Transport{
		"streams":    overStreams,
		"HTTP":       overHTTP,
		"own server": inOwnServer,
	} {
		for _, revision := range revisions {
			t.Run(name+" "+revision, func(t *testing.T) { test(t, connect(t, transport(t, set), revision)) })
		}
	}
}

func connect(t *testing.T, transport mcp.Transport, revision string) *mcp.ClientSession {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != revision {
		t.Fatalf("the session speaks %s, want %s", got, revision)
	}
	return session
}

// call returns the result of a call as JSON.
func call(t *testing.T, session *mcp.ClientSession, name, arguments string) *tree.Node {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: tree.MustParse(arguments)})
	if err != nil {
		t.Fatal(err)
	}
	return tree.MustFrom(result)
}

func textOf(result *tree.Node) string { return result.At("content", "0", "text").Str() }

// problemOf returns the error object of a result that must be an error.
func problemOf(t *testing.T, result *tree.Node) *tree.Node {
	t.Helper()
	object, err := tree.ParseBytes([]byte(textOf(result)))
	if err != nil || !result.Get("isError").IsTrue() {
		t.Fatalf("got %.500s, want an error object", result)
	}
	return object
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func toolsOf(t *testing.T, session *mcp.ClientSession) []*mcp.Tool {
	t.Helper()
	var tools []*mcp.Tool
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		tools = append(tools, tool)
	}
	return tools
}

func TestListing(t *testing.T) {
	client, err := shop.New(toolc.WithMock())
	if err != nil {
		t.Fatal(err)
	}
	set, err := toolc.Merge(fixtures.Tools(), client.Tools())
	if err != nil {
		t.Fatal(err)
	}
	forEachSession(t, set, func(t *testing.T, session *mcp.ClientSession) {
		tools := map[string]*mcp.Tool{}
		for _, tool := range toolsOf(t, session) {
			tools[tool.Name] = tool
		}
		wantEqual(t, "tools", len(tools), len(set.List()))
		wantEqual(t, "ADD only reads", tools["ADD"].Annotations.ReadOnlyHint, true)
		wantEqual(t, "ADD has an output schema", tools["ADD"].OutputSchema != nil, true)
		wantEqual(t, "cancel_order only reads", tools["cancel_order"].Annotations.ReadOnlyHint, false)
		wantEqual(t, "cancel_order destroys", *tools["cancel_order"].Annotations.DestructiveHint, true)
		wantEqual(t, "get_order has an output schema", tools["get_order"].OutputSchema != nil, false)
	})
}

func TestCalling(t *testing.T) {
	forEachSession(t, fixtures.Tools(), func(t *testing.T, session *mcp.ClientSession) {
		sum := call(t, session, "ADD", `{"a":2,"b":3}`)
		wantEqual(t, "the text", textOf(sum), "5")
		wantEqual(t, "the structure", sum.Get("structuredContent").String(), `{"value":5}`)

		refusal := problemOf(t, call(t, session, "ADD", `{"a":2}`))
		wantEqual(t, "the fault", refusal.At("errors", "0", "path").Str(), "/b")

		cut := call(t, session, "RANGE", `{"start":0,"end":20000}`)
		wantEqual(t, "the cut structure", cut.At("structuredContent", "value").String(), textOf(cut))
		if note := cut.At("content", "1", "text").Str(); !strings.Contains(note, "of 20000 items") {
			t.Errorf("got the note %q", note)
		}

		_, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "NOPE"})
		if !errors.Is(err, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams}) {
			t.Errorf("for a name that is no tool, got %v", err)
		}
	})
}

func TestErrorsShowTheirEffect(t *testing.T) {
	cases := []struct{ name, arguments, effect string }{
		{name: "a write that was refused", arguments: `{"say":1}`, effect: "none"},
		{name: "a write that failed", arguments: `{"say":"no"}`, effect: "possible"},
		{name: "an error that is cut", arguments: `{"say":"` + strings.Repeat("x", 70_000) + `"}`, effect: "possible"},
	}
	for _, m := range modes {
		t.Run(m.name, func(t *testing.T) {
			forEachSession(t, m.offer(newWorkshop(t).Set), func(t *testing.T, session *mcp.ClientSession) {
				for _, c := range cases {
					name, arguments := m.route("order", c.arguments)
					wantEqual(t, c.name, problemOf(t, call(t, session, name, arguments)).Get("effect").Str(), c.effect)
				}
			})
		})
	}
}

func TestLongListsComeInPages(t *testing.T) {
	var paths strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&paths, "  /p%d: {get: {}}\n", i)
	}
	set := testkit.Set(t, testkit.Spec("paths:\n"+paths.String()))
	session := connect(t, overStreams(t, set), newestRevision)
	tools := toolsOf(t, session)
	wantEqual(t, "tools", len(tools), 1001)
	for i, tool := range tools {
		wantEqual(t, "name", tool.Name, fmt.Sprint("get_p", i))
	}
	for _, cursor := range []string{"9", "0", "-1", "next"} {
		if _, err := session.ListTools(t.Context(), &mcp.ListToolsParams{Cursor: cursor}); err == nil {
			t.Errorf("the cursor %q was accepted", cursor)
		}
	}
}

func TestAnEmptySetHasAnEmptyList(t *testing.T) {
	empty := fixtures.Tools().Filter(func(*toolc.Tool) bool { return false })
	wantEqual(t, "tools", len(toolsOf(t, connect(t, overStreams(t, empty), newestRevision))), 0)
}

package mcpserve_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/generated/shop"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/mcpserve"
)

func connect(t *testing.T, transport mcp.Transport, revision string) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil || session.InitializeResult().ProtocolVersion != revision {
		t.Fatal(revision, err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func overStreams(t *testing.T, set *toolc.Set) mcp.Transport {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() { serverOut.CloseWithError(mcpserve.Serve(t.Context(), set, serverIn, serverOut)) }()
	return &mcp.IOTransport{Reader: clientIn, Writer: clientOut}
}

func overHTTP(t *testing.T, set *toolc.Set, config serve.Config, token string) mcp.Transport {
	handler, err := serve.New(set, config)
	if err != nil {
		t.Fatal(err)
	}
	return &mcp.StreamableClientTransport{Endpoint: testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
		if token != "" {
			r.Header.Set("Authorization", "Bearer "+token)
		}
		handler.ServeHTTP(w, r)
	}) + "/mcp"}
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

// call gives a result's text blocks, after "error: " if it is one.
func call(ctx context.Context, session *mcp.ClientSession, name, args string) (text string, structured any, err error) {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: tree.MustParse(args)})
	if err != nil {
		return "", nil, err
	}
	if result.IsError {
		text = "error: "
	}
	for _, block := range result.Content {
		text += block.(*mcp.TextContent).Text + "\n"
	}
	return text, result.StructuredContent, nil
}

func TestEveryRevisionOnEveryTransport(t *testing.T) {
	client, _ := shop.New(toolc.WithMock())
	set, _ := toolc.Merge(fixtures.Tools(), client.Tools())
	for _, revision := range []string{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"} {
		for name, transport := range map[string]mcp.Transport{
			"streams": overStreams(t, set), "http": overHTTP(t, set, serve.Config{MCP: mcpserve.Handler}, ""), "own": inOwnServer(t, set),
		} {
			t.Run(revision+" "+name, func(t *testing.T) { checkSession(t, connect(t, transport, revision)) })
		}
	}
}

func checkSession(t *testing.T, session *mcp.ClientSession) {
	tools := map[string]*mcp.Tool{}
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		tools[tool.Name] = tool
	}
	add, cancel := tools["ADD"], tools["cancel_order"]
	if len(tools) != 79 || !add.Annotations.ReadOnlyHint || add.OutputSchema == nil || cancel.Annotations.ReadOnlyHint || !*cancel.Annotations.DestructiveHint || tools["get_order"].OutputSchema != nil {
		t.Errorf("%d tools; %+v; %+v", len(tools), add, cancel)
	}
	if text, structured, err := call(t.Context(), session, "ADD", `{"a":2,"b":3}`); text != "5\n" || fmt.Sprint(structured) != "map[value:5]" {
		t.Error(text, structured, err)
	}
	if text, _, err := call(t.Context(), session, "ADD", `{"a":2}`); !strings.HasPrefix(text, "error: ") || !strings.Contains(text, `"path":"/b"`) {
		t.Error(text, err)
	}
	text, structured, err := call(t.Context(), session, "RANGE", `{"start":0,"end":100000}`)
	if value, note, _ := strings.Cut(text, "\n"); err != nil || !strings.Contains(note, "of 100000 items") || tree.MustFrom(structured).Get("value").String() != value {
		t.Error(len(text), note, err)
	}
	if _, _, err := call(t.Context(), session, "NOPE", `{}`); !errors.Is(err, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams}) {
		t.Error(err)
	}
}

func TestTheGateHoldsInSearchMode(t *testing.T) {
	client, _ := shop.New(toolc.WithMock())
	config := serve.Config{Token: "t", Quotas: map[string]int{"tools-run": 3}, MCP: func(gated *toolc.Set) http.Handler { return mcpserve.Handler(gated.SearchMode()) }}
	for token, wanted := range map[string][]string{"": {"token.missing"}, "t": {"paid", "paid", "paid", "tools.quota.exceeded"}} {
		session := connect(t, overHTTP(t, client.Tools(), config, token), "2026-07-28")
		for _, want := range wanted {
			if text, _, err := call(t.Context(), session, "call_tool", `{"name":"get_order","arguments":{"id":7}}`); !strings.Contains(text, want) {
				t.Errorf("got %s, %v; want %s", text, err, want)
			}
		}
	}
}

func TestLongListsComeInPages(t *testing.T) {
	var paths strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&paths, "  /p%d: {get: {}}\n", i)
	}
	session, count := connect(t, overStreams(t, testkit.Set(t, testkit.Spec("paths:\n"+paths.String()))), "2026-07-28"), 0
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil || tool.Name != fmt.Sprint("get_p", count) {
			t.Fatal(tool, err)
		}
		count++
	}
	if _, err := session.ListTools(t.Context(), &mcp.ListToolsParams{Cursor: "9"}); count != 1001 || err == nil {
		t.Error(count, err)
	}
}

func TestBadLinesAreAnsweredAndNoAnswerIsDropped(t *testing.T) {
	add := func(id int, a string) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"ADD","arguments":{"a":%s,"b":1}}}`, id, a)
	}
	var out strings.Builder
	err := mcpserve.Serve(t.Context(), fixtures.Tools(), strings.NewReader(strings.Join([]string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"test"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`, `{bad`, `[]`, add(2, strings.Repeat("[", 20000)+strings.Repeat("]", 20000)),
		"[" + add(3, "30") + "," + add(4, "40") + "]", add(5, "50"),
	}, "\r\n")), &out)
	for _, want := range []string{`"id":null,"error":{"code":-32700`, `"id":null,"error":{"code":-32600`, `"id":2,"error"`, `{"value":31}`, `{"value":41}`, `{"value":51}`} {
		if err != nil || !strings.Contains(out.String(), want) || strings.Count(out.String(), "\n") != 6 {
			t.Fatalf("want %s in six lines; got %v\n%s", want, err, &out)
		}
	}
}

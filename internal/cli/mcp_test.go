package cli_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/cli"
	"github.com/toolc/toolc/internal/dev/testkit"
)

const (
	mcpHandshake = `{"jsonrpc":"2.0","id":0,"method":"initialize",` +
		`"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test"}}}` + "\n"
	mcpList = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}` + "\n"
)

// mcpCall returns the line that calls a tool without arguments.
func mcpCall(tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"method":"tools/call","params":{"name":%[1]q}}`+"\n", tool)
}

func TestWhatMCPOffers(t *testing.T) {
	for flags, c := range map[string]struct{ has, lacks string }{
		"--search":                     {has: "call_tool", lacks: "payments"},
		"--filter read-only":           {has: "payments", lacks: "pay"},
		"bell.yaml --filter read-only": {has: "bell", lacks: "pay"},
	} {
		t.Run(flags, func(t *testing.T) {
			w := tillWorkspace(t)
			stdout, _ := w.feeds(0, "mcp --mock till.yaml "+flags, mcpHandshake+mcpList)
			w.contains(stdout, fmt.Sprintf(`"name":%q`, c.has))
			if strings.Contains(stdout, fmt.Sprintf(`"name":%q`, c.lacks)) {
				t.Errorf("%s is offered in %s", c.lacks, stdout)
			}
		})
	}
}

func TestAScopedFlagReachesOnlyItsOwnCatalog(t *testing.T) {
	w := tillWorkspace(t)
	upstream := func(name string) string {
		return testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, "%s: key %t, shop (%s)", name, r.Header.Get("X-Key") != "", r.Header.Get("X-Shop"))
		})
	}
	line := "mcp till.yaml bell.yaml --auth till=key=TILL_KEY --header bell=X-Shop:north" +
		" --base-url till=" + upstream("till") + " --base-url bell=" + upstream("bell")
	stdout, _ := w.feeds(0, line, mcpHandshake+mcpCall("payments")+mcpCall("bell"))
	w.contains(stdout, "till: key true, shop ()")
	w.contains(stdout, "bell: key false, shop (north)")
}

func TestAWriteUnderWayIsAuditedWhenTheServerEnds(t *testing.T) {
	w := tillWorkspace(t)
	ctx, interrupt := context.WithCancel(t.Context())
	api := testkit.Server(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		interrupt()
		<-r.Context().Done()
	})
	words := strings.Fields("mcp till.yaml --audit-log audit.jsonl --auth key=TILL_KEY --base-url " + api)
	cli.Main(ctx, words, strings.NewReader(mcpHandshake+mcpCall("pay")), io.Discard, io.Discard)
	w.contains(w.read("audit.jsonl"), `"tool":"pay","outcome":"tools.run.failed","effect":"possible"`)
}

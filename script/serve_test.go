package script_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/script"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/mcpserve"
)

func TestACallerWhoMayRunNoToolStartsNoScript(t *testing.T) {
	withScripts := func(gated *toolc.Set) http.Handler { return mcpserve.Handler(script.Mode(gated, script.Limits{})) }
	set := testkit.Set(t, testkit.Spec(deskSpec), toolc.WithMock())
	registry, err := serve.New(set, serve.Config{Token: "t", MCP: withScripts})
	if err != nil {
		t.Fatal(err)
	}
	const call = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call",
		"params": {"name": "run_code", "arguments": {"code": "return 6001 * 7"}}}`
	for authorization, want := range map[string]int{"": http.StatusUnauthorized, "Bearer t": http.StatusOK} {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/mcp", strings.NewReader(call))
		r.Header.Set("Content-Type", "application/json")
		r.Header.Set("Accept", "application/json, text/event-stream")
		r.Header.Set("Authorization", authorization)
		w := httptest.NewRecorder()
		registry.ServeHTTP(w, r)
		ran := strings.Contains(w.Body.String(), "42007")
		if w.Code != want || ran != (want == http.StatusOK) {
			t.Errorf("with %q: got %d %s", authorization, w.Code, w.Body)
		}
	}
}

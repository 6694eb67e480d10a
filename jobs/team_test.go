package jobs_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/issuertest"
	"github.com/toolc/toolc/jobs"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/mcpserve"
	"github.com/toolc/toolc/serve/oidcauth"
)

func TestAJobIsOwnedByAndRunsAsTheCallerOfAToken(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		issuer := issuertest.Start(t)
		s := newSite(t, config, func(registry *serve.Config) {
			registry.HideForbidden = true
			must(t, oidcauth.Protect(registry, oidcauth.Issuer{URL: issuer.URL, Audience: issuertest.Audience}))
		})
		as := func(name string) client {
			return s.with("Authorization", "Bearer "+issuer.Token(map[string]any{"sub": name, "org": "north"}))
		}
		id := as("ann").post("write", `{"input": {"do": "name the caller"}}`).id()
		// Each request has a new token, as after a refresh.
		said := as("ann").await(id, "succeeded").text("result.data.say")
		if !strings.HasPrefix(said, "{ann [tools.tool.run]") || !strings.Contains(said, "org:north") {
			t.Errorf("the handler's caller is %s", said)
		}
		as("bob").get(id).wantStatus(http.StatusNotFound)
		as("bob").task("get", id).want("error.code", "-32602")
		s.get(id).wantStatus(http.StatusUnauthorized)
	})
}

func TestATaskThatWritesNeedsApproval(t *testing.T) {
	const capabilities = `{"elicitation": {}, "extensions": {"io.modelcontextprotocol/tasks": {}}}`
	approve, err := mcpserve.Approval(mcpserve.ApprovalConfig{})
	must(t, err)
	s := newSite(t, jobs.Config{Dir: t.TempDir(), Logger: quiet}, func(registry *serve.Config) {
		registry.Middleware = []toolc.Middleware{approve}
	})
	answer := func(action string) reply {
		asked := s.callTool(capabilities, "write", `{}`).want("result.resultType", "input_required")
		params := `"name": "write", "arguments": {}, "requestState": "` + asked.text("result.requestState") + `",
			"inputResponses": {"approval": {"action": "` + action + `"}},`
		return s.rpc(capabilities, "tools/call", "write", params)
	}
	s.callTool(withTasks, "write", `{}`).want("result.isError", "true", "result.taskId", "")
	answer("decline").want("result.isError", "true", "result.taskId", "")
	s.await(answer("accept").want("result.resultType", "task").text("result.taskId"), "succeeded")
	if got := s.starts.Load(); got != 1 {
		t.Errorf("%d jobs were started, want the approved one", got)
	}
}

package mcpserve_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/serve"
)

// byScope takes the Authorization header for the caller's name and its one capability.
func byScope(r *http.Request) (*serve.Caller, error) {
	scope := r.Header.Get("Authorization")
	if scope == "" {
		return nil, nil
	}
	return &serve.Caller{ID: scope, Capabilities: []string{scope}}, nil
}

func as(authorization string, request *http.Request) *http.Request {
	request.Header.Set("Authorization", authorization)
	return request
}

func TestADeniedCallHasTheStatusThatMakesAClientSignIn(t *testing.T) {
	const metadata = `resource_metadata="http://example.com/.well-known/oauth-protected-resource/mcp"`
	withToken := serve.Config{Token: "t"}
	withIssuer := serve.Config{Authenticate: byScope, Issuer: "https://id.example"}
	forEachRevisionAndMode(t, func(t *testing.T, revision string, m mode) {
		for name, test := range map[string]struct {
			config         serve.Config
			who, challenge string
			status         int
		}{
			"no plain token": {config: withToken, status: 401, challenge: "Bearer"},
			"no OAuth token": {config: withIssuer, status: 401, challenge: "Bearer " + metadata},
			"no scope": {
				config: withIssuer, who: "profile", status: 403,
				challenge: `Bearer error="insufficient_scope", scope="tools.tool.run", ` + metadata,
			},
			"the scope": {config: withIssuer, who: contract.CapabilityRun, status: 200},
		} {
			t.Run(name, func(t *testing.T) {
				answer := httptest.NewRecorder()
				handler := m.registry(t, newWorkshop(t).Set, test.config)
				handler.ServeHTTP(answer, as(test.who, m.newCall(revision, "order", `{}`)))
				wantEqual(t, "status", answer.Code, test.status)
				wantEqual(t, "challenge", answer.Header().Get("WWW-Authenticate"), test.challenge)
			})
		}
	})
}

func TestADeniedCallThatAsksForProgressIsA401Too(t *testing.T) {
	handler := modes[0].registry(t, newWorkshop(t).Set, serve.Config{Token: "t"})
	body := message(1, "tools/call", `"name":"order","_meta":{"progressToken":1}`)
	status, _ := exchange(handler, newPost("2025-11-25", body).WithContext(t.Context()))
	wantEqual(t, "status", status, http.StatusUnauthorized)
}

func TestABatchIsDeniedOnlyIfNoneOfItRan(t *testing.T) {
	order := func(id int) string { return callMessage(batchRevision, id, "order", `{}`) }
	for name, test := range map[string]struct {
		body   string
		status int
	}{
		"all are denied": {body: batch(order(1), order(2)), status: 401},
		"one has run":    {body: batch(order(1), callMessage(batchRevision, 2, "echo", `{}`)), status: 200},
	} {
		t.Run(name, func(t *testing.T) {
			handler := modes[0].registry(t, newWorkshop(t).Set, serve.Config{Token: "t"})
			status, answers := exchange(handler, newPost(batchRevision, test.body))
			wantEqual(t, "status", status, test.status)
			wantEqual(t, "answers", len(answers.List()), 2)
		})
	}
}

func TestEachCallerIsShownOnlyWhatItMayRun(t *testing.T) {
	config := serve.Config{Authenticate: byScope, HideForbidden: true}
	direct := modes[0].registry(t, newWorkshop(t).Set, config)
	searching := modes[1].registry(t, newWorkshop(t).Set, config)
	callOf := func(tool, arguments string) func() *http.Request {
		return func() *http.Request { return modes[0].newCall(newestRevision, tool, arguments) }
	}
	list := func() *http.Request { return newPost("2025-11-25", message(1, "tools/list", "")) }

	for name, test := range map[string]struct {
		handler http.Handler
		request func() *http.Request
		sign    string
	}{
		"the list":      {direct, list, "Writes, and then"},
		"a hint":        {direct, callOf("ordre", `{}`), "order"},
		"search":        {searching, callOf("search_tools", `{"query":"order"}`), "Writes, and"},
		"describe_tool": {searching, callOf("describe_tool", `{"name":"order"}`), "Writes, and"},
		"call_tool":     {searching, callOf("call_tool", `{"name":"order"}`), "tools.run.failed"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, who := range []string{contract.CapabilityRun, "profile", ""} {
				_, answer := exchange(test.handler, as(who, test.request()))
				isShown := strings.Contains(answer.String(), test.sign)
				wantEqual(t, "shown to "+who+" in "+answer.String(), isShown, who == contract.CapabilityRun)
			}
		})
	}
	t.Run("no cache shares the list", func(t *testing.T) {
		wantEqual(t, "scope", resultOf(direct, list()).Get("cacheScope").Str(), "private")
	})
}

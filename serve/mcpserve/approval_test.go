package mcpserve_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/bind"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/mcpserve"
)

var tillSpec = testkit.Spec(`paths:
  /till:
    get: {operationId: count}
    post:
      operationId: pay
      security: [{key: []}]
      requestBody: {content: {application/json: {schema: {properties: {to: {type: string}, sum: {type: integer}}}}}}
components: {securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}}
`)

// A till is a tool that pays, and counts how often it has.
type till struct {
	*toolc.Set
	url      string
	payments atomic.Int32
}

func newTill(t *testing.T) *till {
	l := &till{}
	l.url = testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			l.payments.Add(1)
		}
		// A connection that stayed open would keep goroutines of a test that has ended.
		w.Header().Set("Connection", "close")
		fmt.Fprint(w, "paid")
	})
	l.Set = testkit.Set(t, tillSpec, toolc.WithBaseURL(l.url), toolc.WithCredential("key", "hush-key"))
	return l
}

func approval(t *testing.T, config mcpserve.ApprovalConfig) toolc.Middleware {
	t.Helper()
	approve, err := mcpserve.Approval(config)
	if err != nil {
		t.Fatal(err)
	}
	return approve
}

// answering connects the SDK's client, as a person who gives every question the same answer.
func answering(t *testing.T, action string, transport mcp.Transport, revision string) (*mcp.ClientSession, *[]string) {
	t.Helper()
	var questions []string
	answer := func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		questions = append(questions, request.Params.Message)
		return &mcp.ElicitResult{Action: action}, nil
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{ElicitationHandler: answer})
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session, &questions
}

func TestTheOfficialClientApprovesOrDeclinesAWrite(t *testing.T) {
	for name, route := range map[string]struct {
		transport func(*testing.T, *toolc.Set) mcp.Transport
		revision  string
	}{
		"HTTP":              {overHTTP, newestRevision},
		"streams":           {overStreams, newestRevision},
		"older streams":     {overStreams, "2025-06-18"},
		"own server":        {inOwnServer, newestRevision},
		"older, own server": {inOwnServer, "2025-11-25"},
	} {
		for _, m := range modes {
			for _, action := range []string{"accept", "decline", "cancel"} {
				t.Run(name+" "+m.name+" "+action, func(t *testing.T) {
					till := newTill(t)
					set := m.offer(till.Wrap(approval(t, mcpserve.ApprovalConfig{})))
					session, questions := answering(t, action, route.transport(t, set), route.revision)
					tool, arguments := m.route("pay", `{"to":"bob","sum":5}`)
					result := call(t, session, tool, arguments)

					wantEqual(t, "questions", len(*questions), 1)
					wantShown(t, (*questions)[0], "Allow pay?", "POST "+till.url+"/till\n", "X-Key: ***", `"sum": 5`)
					if action == "accept" {
						wantEqual(t, "result", textOf(result), `"paid"`)
						wantEqual(t, "payments", till.payments.Load(), 1)
						return
					}
					wantEqual(t, "code", problemOf(t, result).Get("code").Str(), "tools.approval.declined")
					wantEqual(t, "payments", till.payments.Load(), 0)
				})
			}
		}
	}
}

func wantShown(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) || strings.Contains(text, "hush") {
			t.Errorf("want %q and no secret in:\n%.2000s", part, text)
		}
	}
}

func TestAClientThatCannotBeAskedIsToldSo(t *testing.T) {
	till := newTill(t)
	set := till.Wrap(approval(t, mcpserve.ApprovalConfig{}))
	wantRefusal := func(t *testing.T, session *mcp.ClientSession) {
		refusal := problemOf(t, call(t, session, "pay", `{}`))
		wantEqual(t, "code", refusal.Get("code").Str(), "tools.approval.unavailable")
		wantShown(t, refusal.Get("detail").Str(), "this client cannot be asked", "elicitation")
		wantEqual(t, "payments", till.payments.Load(), 0)
		wantEqual(t, "a read", textOf(call(t, session, "count", `{}`)), `"paid"`)
	}
	forEachSession(t, set, wantRefusal)
	t.Run("an older one over HTTP", func(t *testing.T) {
		session, _ := answering(t, "accept", overHTTP(t, set), "2025-11-25")
		wantRefusal(t, session)
	})
}

func TestWhatAPersonIsShown(t *testing.T) {
	approve := approval(t, mcpserve.ApprovalConfig{})
	for name, test := range map[string]struct {
		set                   *toolc.Set
		tool, arguments, want string
	}{
		"the arguments of a tool in Go": {
			newWorkshop(t).Set, "order", `{"say":"hi"}`, "Orders.\n\nArguments: {\"say\": \"hi\"}",
		},
		"characters that hide": {newTill(t).Set, "pay", `{"to":"a\u202eb"}`, `a\u202eb`},
		"the fields beside a file": {
			testkit.Set(t, testkit.Spec(`paths: {/a: {post: {operationId: share, requestBody: {content: {
			  multipart/form-data: {schema: {properties: {file: {type: string, format: binary}, to: {}}}}}}}}}`),
				toolc.WithBaseURL("http://127.0.0.1")),
			"share", `{"file":"/v8=","to":"all"}`, `"(2 bytes that are not text)"}, {"to": "all"}`,
		},
		"that a body was cut": {
			newTill(t).Set, "pay", `{"to":"` + strings.Repeat("x", 1<<17) + `"}`, "TOO LARGE",
		},
	} {
		t.Run(name, func(t *testing.T) {
			session, questions := answering(t, "decline", overHTTP(t, test.set.Wrap(approve)), newestRevision)
			call(t, session, test.tool, test.arguments)
			wantShown(t, strings.Join(*questions, ""), test.want)
		})
	}
}

func TestNoWriteGetsRoundTheQuestion(t *testing.T) {
	approve := approval(t, mcpserve.ApprovalConfig{})
	t.Run("by arguments that inner middleware would mend", func(t *testing.T) {
		till := newTill(t)
		mend := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
			call.Arguments = []byte(`{}`)
			return next(ctx, call)
		}
		session, questions := answering(t, "accept", overHTTP(t, till.Wrap(approve, mend)), newestRevision)
		refusal := problemOf(t, call(t, session, "pay", `{"sum":"x"}`))
		wantEqual(t, "code", refusal.Get("code").Str(), toolc.CodeInvalidInput)
		wantEqual(t, "questions and payments", len(*questions)+int(till.payments.Load()), 0)
	})
	t.Run("from inside a tool that reads", func(t *testing.T) {
		till := newTill(t)
		pays := func(ctx context.Context, _ *tree.Node) ([]byte, error) {
			_, err := till.Wrap(approve).Call(ctx, "pay", nil)
			return nil, err
		}
		set := testkit.Set(t, workshopCatalog, testkit.Handle("echo", pays), toolc.WithMiddleware(approve))
		session, _ := answering(t, "accept", overHTTP(t, set.SearchMode()), newestRevision)
		refusal := problemOf(t, call(t, session, "call_tool", `{"name":"echo"}`))
		wantEqual(t, "code", refusal.Get("code").Str(), "tools.approval.unavailable")
		wantEqual(t, "payments", till.payments.Load(), 0)
	})
}

// A round is one tools/call of a client that can be asked, as it goes over HTTP.
type round struct{ who, arguments, action, ticket string }

func (r round) to(handler http.Handler) *tree.Node {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + newestRevision + `",` +
		`"io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}`
	params := fmt.Sprintf(`"name":"order","arguments":%s,"requestState":%q,%s`, r.arguments, r.ticket, meta)
	if r.action != "" {
		params += fmt.Sprintf(`,"inputResponses":{"approval":{"action":%q}}`, r.action)
	}
	request := newPost(newestRevision, message(1, "tools/call", params))
	request.Header.Set("Mcp-Method", "tools/call")
	request.Header.Set("Mcp-Name", "order")
	return resultOf(handler, as(r.who, request))
}

// byName takes the Authorization header for the name of a caller who may run tools.
func byName(r *http.Request) (*serve.Caller, error) {
	return &serve.Caller{ID: r.Header.Get("Authorization"), Capabilities: []string{contract.CapabilityRun}}, nil
}

func TestAnApprovalHoldsForOneCallOfOneCaller(t *testing.T) {
	const arguments, ran, invalid = `{"say":"a","lines":[]}`, "tools.run.failed", "tools.approval.invalid"
	for name, test := range map[string]struct {
		// change makes the answer differ from an acceptance. It may use the replica that asked.
		change func(answer *round, asker http.Handler)
		key    string
		code   string
		runs   int32
	}{
		"as it was asked": {code: ran, runs: 1},
		"spelt another way": {
			change: func(r *round, _ http.Handler) { r.arguments = `{"lines": [], "say": "a"}` }, code: ran, runs: 1,
		},
		"on another replica":  {key: "k", code: ran, runs: 1},
		"under another key":   {key: "x", code: invalid},
		"by another caller":   {change: func(r *round, _ http.Handler) { r.who = "bob" }, code: invalid},
		"for other arguments": {change: func(r *round, _ http.Handler) { r.arguments = `{"say":"b"}` }, code: invalid},
		"without its ticket":  {change: func(r *round, _ http.Handler) { r.ticket = "" }, code: invalid},
		"too late":            {change: func(*round, http.Handler) { time.Sleep(11 * time.Minute) }, code: invalid},
		"a second time":       {change: func(r *round, h http.Handler) { r.to(h) }, code: invalid, runs: 1},
		"after it was declined": {
			change: func(r *round, h http.Handler) { round{r.who, r.arguments, "decline", r.ticket}.to(h) },
			code:   invalid,
		},
	} {
		t.Run(name, func(t *testing.T) {
			tools := newWorkshop(t)
			replica := func(key string) http.Handler {
				approve := approval(t, mcpserve.ApprovalConfig{Key: bytes.Repeat([]byte(key), 32)})
				// The quota is for one run, so the question must cost nothing.
				config := serve.Config{Authenticate: byName, Quotas: map[string]int{"tools-run": 1}}
				config.Middleware = []toolc.Middleware{approve}
				return modes[0].registry(t, tools.Set, config)
			}
			synctest.Test(t, func(t *testing.T) {
				handler := replica("k")
				asked := round{who: "ann", arguments: arguments}.to(handler)
				wantEqual(t, "result", asked.Get("resultType").Str(), "input_required")
				ticket := asked.Get("requestState").Str()
				answer := round{who: "ann", arguments: arguments, action: "accept", ticket: ticket}
				if test.change != nil {
					test.change(&answer, handler)
				}
				if test.key != "" {
					handler = replica(test.key)
				}
				wantEqual(t, "code", problemOf(t, answer.to(handler)).Get("code").Str(), test.code)
				tools.wantRuns(t, test.runs)
			})
		})
	}
}

func TestAnApprovalCoversTheFilesOfACall(t *testing.T) {
	const source = `{catalog: 1, families: [{id: all, name: All}], tools: [{name: file, family: all,
  description: Files., sideEffects: Files., files: {min: 1, max: 1, accept: [text/plain], maxBytes: 99}}]}`
	keep := func(context.Context, struct{}, *toolc.Job) (string, error) { return "kept", nil }
	set := testkit.Set(t, source, bind.WithJobHandlers(bind.JobHandlers{"file": bind.HandleJob(keep)}))
	options := &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{}},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	}
	transport := overHTTP(t, set.Wrap(approval(t, mcpserve.ApprovalConfig{})))
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()

	const arguments = `{"files":[{"name":"a.txt","base64":%q}]}`
	asked := call(t, session, "file", fmt.Sprintf(arguments, "YQ=="))
	wantShown(t, asked.At("inputRequests", "approval", "params", "message").Str(), `Files: "a.txt"`)
	for content, want := range map[string]string{"Yg==": "tools.approval.invalid", "YQ==": "kept"} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{
			Name:           "file",
			Arguments:      tree.MustParse(fmt.Sprintf(arguments, content)),
			RequestState:   asked.Get("requestState").Str(),
			InputResponses: mcp.InputResponseMap{"approval": &mcp.ElicitResult{Action: "accept"}},
		})
		if err != nil {
			t.Fatal(err)
		}
		wantShown(t, textOf(tree.MustFrom(result)), want)
	}
}

func TestAQuestionEndsWithTheInput(t *testing.T) {
	tools := newWorkshop(t)
	in := strings.Join([]string{
		message(1, "initialize", `"protocolVersion":"2025-06-18","capabilities":{"elicitation":{}},"clientInfo":{}`),
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
		message(2, "tools/call", `"name":"order"`),
	}, "\n")
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		set := tools.Wrap(approval(t, mcpserve.ApprovalConfig{}))
		if err := mcpserve.Serve(t.Context(), set, strings.NewReader(in), io.Discard); err != nil {
			t.Error(err)
		}
		wantEqual(t, "time waited", time.Since(start), 0)
		tools.wantRuns(t, 0)
	})
}

func TestAHandshakeDecidesHowAClientIsAsked(t *testing.T) {
	in := strings.Join([]string{
		message(1, "initialize", `"protocolVersion":"2099-01-01","capabilities":{"elicitation":{}},"clientInfo":{}`),
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
		message(2, "tools/call", `"name":"order"`),
	}, "\n")
	var out strings.Builder
	set := newWorkshop(t).Wrap(approval(t, mcpserve.ApprovalConfig{}))
	if err := mcpserve.Serve(t.Context(), set, strings.NewReader(in), &out); err != nil {
		t.Fatal(err)
	}
	// The client leaves without an answer, and must not take the question for the result.
	wantShown(t, out.String(), "got no answer")
}

func TestABadApprovalConfigIsRefused(t *testing.T) {
	for want, config := range map[string]mcpserve.ApprovalConfig{
		"at least 32 bytes": {Key: []byte("short")},
		"an hour":           {Lifetime: 2 * time.Hour},
	} {
		t.Run(want, func(t *testing.T) {
			if _, err := mcpserve.Approval(config); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

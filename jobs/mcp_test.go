package jobs_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/jobs"
	"github.com/toolc/toolc/serve/mcpserve"
)

const (
	withTasks    = `{"extensions": {"io.modelcontextprotocol/tasks": {}}}`
	withoutTasks = `{}`
)

// revision is the first of MCP that has the extension.
const revision = "2026-07-28"

// message returns an MCP request as one line. params holds members, each with a comma after it.
func message(capabilities, method, params string) string {
	const format = `{"jsonrpc": "2.0", "id": 1, "method": %q, "params": {%s "_meta": {
		"io.modelcontextprotocol/protocolVersion": %q,
		"io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
		"io.modelcontextprotocol/clientCapabilities": %s}}}`
	return strings.ReplaceAll(fmt.Sprintf(format, method, params, revision, capabilities), "\n", "") + "\n"
}

func (c client) rpc(capabilities, method, name, params string) reply {
	c.t.Helper()
	return c.with("Content-Type", "application/json").
		with("Accept", "application/json, text/event-stream").
		with("Mcp-Protocol-Version", revision).
		with("Mcp-Method", method).
		with("Mcp-Name", name).
		ask(http.MethodPost, "/mcp", message(capabilities, method, params))
}

func (c client) callTool(capabilities, tool, arguments string) reply {
	c.t.Helper()
	return c.rpc(capabilities, "tools/call", tool, fmt.Sprintf(`"name": %q, "arguments": %s,`, tool, arguments))
}

func (c client) task(method, id string) reply {
	c.t.Helper()
	return c.rpc(withTasks, "tasks/"+method, id, fmt.Sprintf(`"taskId": %q,`, id))
}

func TestTasks(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		s := newSite(t, config)
		t.Run("are offered", func(t *testing.T) {
			s.in(t).rpc(withTasks, "server/discover", "", "").
				want("result.capabilities.extensions", `{"io.modelcontextprotocol/tasks":{}}`)
		})
		t.Run("a job is a task", func(t *testing.T) {
			c := s.in(t)
			id := c.callTool(withTasks, "read", `{"do": "hold", "files": [{"name": "a", "base64": "dGV4dA=="}]}`).
				want("result.resultType", "task", "result.status", "working", "result.ttlMs", "null").
				text("result.taskId")
			eventually(t, "it holds", func() bool {
				return c.task("get", id).text("result.statusMessage") == "25% holding"
			})
			c.task("update", id).want("result.resultType", "complete")
			s.release <- struct{}{}
			c.await(id, "succeeded")
			c.task("get", id).want("result.resultType", "complete", "result.status", "completed",
				"result.result.structuredContent.mode", "preset", "result.result.content.1.resource.blob", "VEVYVA==")
			c.task("cancel", id).want("result.resultType", "complete")
		})
		t.Run("a tool's failure completes the task", func(t *testing.T) {
			id := s.in(t).callTool(withTasks, "read", `{"do": "panic"}`).text("result.taskId")
			s.in(t).await(id, "failed")
			s.in(t).task("get", id).want("result.status", "completed", "result.result.isError", "true")
		})
		t.Run("cancel", func(t *testing.T) {
			id := s.in(t).holding("read")
			s.in(t).task("cancel", id).want("result.resultType", "complete")
			s.in(t).await(id, "cancelled")
			s.in(t).task("get", id).want("result.status", "cancelled", "result.result", "")
		})
		t.Run("bad arguments and other tools make no task", func(t *testing.T) {
			s.in(t).callTool(withTasks, "read", `{"do": 1}`).want("result.isError", "true")
			s.in(t).callTool(withTasks, "now", `{"files": [{"base64": "dGV4dA"}]}`).
				want("result.content.0.text", `"text"`)
		})
		t.Run("only the owner, and only with the extension", func(t *testing.T) {
			id := s.in(t).callTool(withTasks, "read", `{}`).text("result.taskId")
			for _, method := range []string{"get", "update", "cancel"} {
				s.in(t).with("Name", "bob").task(method, id).want("error.code", "-32602")
				s.in(t).rpc(withoutTasks, "tasks/"+method, id, fmt.Sprintf(`"taskId": %q,`, id)).
					want("error.code", "-32021")
			}
		})
		t.Run("a model can pass a job's file on", func(t *testing.T) {
			id := s.in(t).upload("file a", "text", "wait_ms", "60000").id()
			s.in(t).callTool(withoutTasks, "now", fmt.Sprintf(`{"files": [{"job_id": %q, "index": 0}]}`, id)).
				want("result.content.0.text", `"TEXT"`)
		})
	})
}

func TestTasksOnStdio(t *testing.T) {
	t.Parallel()
	s := newSite(t, jobs.Config{Dir: t.TempDir()})
	exchange := func(method, params string) reply {
		var out bytes.Buffer
		in := strings.NewReader(message(withTasks, method, params))
		must(t, mcpserve.Serve(s.engine.Context(t.Context()), s.set, in, &out))
		return reply{t: t, body: out.Bytes(), Node: tree.MustParse(out.String())}
	}
	id := exchange("tools/call", `"name": "text",`).want("result.resultType", "task").text("result.taskId")
	eventually(t, "the task has its result", func() bool {
		task := exchange("tasks/get", fmt.Sprintf(`"taskId": %q,`, id)).want("result.taskId", id)
		return task.text("result.result.structuredContent.value") == "no file"
	})
}

func TestAClientWithoutTasksWaitsAndHearsProgress(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		s := newSite(t, config)
		onProgress := func(_ context.Context, request *mcp.ProgressNotificationClientRequest) {
			if p := request.Params; p.Progress == 25 && p.Total == 100 && p.Message == "holding" {
				close(s.release)
			}
		}
		options := &mcp.ClientOptions{ProgressNotificationHandler: onProgress}
		peer := mcp.NewClient(&mcp.Implementation{Name: "test"}, options)
		session, err := peer.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: s.url + "/mcp"}, nil)
		must(t, err)
		defer func() { must(t, session.Close()) }()

		params := &mcp.CallToolParams{Name: "read", Arguments: order{Do: "hold"}}
		params.SetProgressToken("token")
		result, err := session.CallTool(t.Context(), params)
		must(t, err)
		testkit.SameJSON(t, result.Content[0].(*mcp.TextContent).Text, `{"do": "hold", "mode": "preset"}`)
	})
}

func TestACallFromGo(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		s := newSite(t, config)
		t.Run("waits for its job, and passes middleware once", func(t *testing.T) {
			passes := 0
			counted := s.set.Wrap(func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
				passes++
				return next(ctx, call)
			})
			file := toolc.JobFiles(toolc.InputFile{Name: "a", ReadSeeker: strings.NewReader("text")})
			result, err := counted.Call(s.engine.Context(t.Context()), "read", nil, file)
			must(t, err)
			content, err := result.Files[0].Open(t.Context())
			must(t, err)
			defer content.Close()
			text, _ := io.ReadAll(content)
			if string(text) != "TEXT" || result.Files[0].URL == "" || passes != 1 {
				t.Errorf("got %q at %q after %d passes", text, result.Files[0].URL, passes)
			}
		})
		t.Run("that is given up cancels its job", func(t *testing.T) {
			ctx, cancel := context.WithCancel(s.engine.Context(t.Context()))
			failed := make(chan error)
			go func() {
				_, err := s.set.Call(ctx, "write", []byte(`{"do": "hold"}`))
				failed <- err
			}()
			eventually(t, "the job runs", func() bool { return s.starts.Load() == 2 })
			cancel()
			if failure := testkit.Failure(t, <-failed, toolc.CodeRunFailed); failure.Effect != toolc.EffectPossible {
				t.Errorf("the effect is %v", failure.Effect)
			}
			eventually(t, "the job is cancelled", func() bool {
				cancelled, _ := s.engine.Rows("toolc_job WHERE state = 'cancelled'")
				return cancelled == 1
			})
		})
	})
}

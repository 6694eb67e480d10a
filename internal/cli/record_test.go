package cli_test

import (
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestRecordAppendsEveryCall(t *testing.T) {
	w := newWorkspace(t, nil)
	w.exits(0, `call agent-tools NOT {"x":true} --record calls.jsonl`)
	w.feeds(0, "mcp agent-tools --record calls.jsonl", mcpHandshake+mcpCall("NOPE"))
	w.contains(w.read("calls.jsonl"), `{"tool":"NOT","arguments":{"x":true},"result":false}`+"\n"+`{"tool":"NOPE"`)
}

// countingTill returns the source and the flags for a till whose payments are counted.
func countingTill(t *testing.T) (arguments string, payments *atomic.Int32) {
	payments = new(atomic.Int32)
	url := testkit.Server(t, func(http.ResponseWriter, *http.Request) { payments.Add(1) })
	return "till.yaml --auth key=TILL_KEY --base-url " + url, payments
}

func TestARecordingThatCannotBeOpenedRunsNothing(t *testing.T) {
	w := tillWorkspace(t)
	till, payments := countingTill(t)
	_, stderr := w.exits(2, "call "+till+" pay --record missing/calls.jsonl")
	w.contains(stderr, "missing/calls.jsonl")
	if payments.Load() != 0 {
		t.Error("the payment was made")
	}
}

func TestAFailedRecordWriteIsReportedAndFailsTheCommand(t *testing.T) {
	const fullDisk = "/dev/full"
	if _, err := os.Stat(fullDisk); err != nil {
		t.Skip("this system has no device that is always full")
	}
	for name, use := range map[string]func(w workspace, arguments string) (answer, stderr string){
		"call": func(w workspace, arguments string) (answer, stderr string) {
			return w.exits(1, "call "+arguments+" pay")
		},
		"mcp": func(w workspace, arguments string) (answer, stderr string) {
			return w.feeds(1, "mcp "+arguments, mcpHandshake+mcpCall("pay"))
		},
		"serve": func(w workspace, arguments string) (answer, stderr string) {
			w.Setenv("TOOLC_TOKEN", "t")
			server := w.serves(arguments)
			answer = server.post(payPath, "t", "")
			w.contains(server.post(payPath, "t", ""), "the call was not run")
			server.endsWith(1)
			return answer, server.log()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := tillWorkspace(t)
			till, payments := countingTill(t)
			answer, stderr := use(w, till+" --record "+fullDisk)
			w.contains(answer, "the call itself succeeded")
			if strings.Count(stderr, "toolc: --record: write "+fullDisk) != 1 {
				t.Errorf("want the failure reported once, got:\n%s", stderr)
			}
			if payments.Load() != 1 {
				t.Errorf("%d payments were made, want 1", payments.Load())
			}
		})
	}
}

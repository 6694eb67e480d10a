package main

import (
	"bufio"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestMedianHasTheMiddleTimeAndTheHighestMemory(t *testing.T) {
	tests := []struct {
		name, want string
		costs      []cost
	}{
		{
			name:  "memory beyond 32 bits",
			costs: []cost{{cpu: 9 * time.Second}, {cpu: time.Second, peakBytes: 5e9}, {cpu: 2 * time.Second}},
			want:  "2.00 s, 5000 MB",
		},
		{name: "memory unknown", costs: []cost{{cpu: time.Second / 4}}, want: "0.25 s"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := medianOf(test.costs).String(); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestMemoryIsCountedInBytes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not tell a process's memory")
	}
	// The test program, with no test to run, needs a few megabytes.
	used := run(exec.CommandContext(t.Context(), os.Args[0], "-test.run=^$"))
	if used.peakBytes < 1e6 || used.peakBytes > 1e9 {
		t.Errorf("got %d bytes", used.peakBytes)
	}
}

func TestMultipliedCopiesShareNothing(t *testing.T) {
	got := multiply(`{
		"openapi": "3.1.0",
		"paths": {"/a": {"get": {"operationId": "a", "parameters": [{"$ref": "#/components/parameters/P"}]}}},
		"components": {"parameters": {"P": {"name": "p"}}}
	}`, 2)
	testkit.SameJSON(t, got, `{
		"openapi": "3.1.0",
		"paths": {
			"/c0-/a": {"get": {"operationId": "c0-a", "parameters": [{"$ref": "#/components/parameters/c0-P"}]}},
			"/c1-/a": {"get": {"operationId": "c1-a", "parameters": [{"$ref": "#/components/parameters/c1-P"}]}}
		},
		"components": {"parameters": {"c0-P": {"name": "p"}, "c1-P": {"name": "p"}}}
	}`)
}

func TestTheClientFindsTheToolToCall(t *testing.T) {
	const answers = `{"result":{}}
{"result":{"tools":[{"name":"a","description":"List issues in a repository."},{"name":"b"}]}}
`
	var requests strings.Builder
	client := mcpClient{requests: &requests, answers: bufio.NewReader(strings.NewReader(answers))}
	client.initialize()
	if got := issuesTool(client.ask("tools/list", `{}`).Get("tools")); got != "a" {
		t.Errorf("got the tool %q", got)
	}
	lines := strings.Split(requests.String(), "\n")
	testkit.SameJSON(t, lines[2], `{"jsonrpc": "2.0", "id": 2, "method": "tools/list", "params": {}}`)
}

//go:build linux

package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os/exec"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/json/tree"
)

const calls = 3000

type mcpFigures struct {
	start, call time.Duration
	listBytes   int
}

// measureMCP gives the CPU time of stdio servers, each given as its command line. That of
// one call is the difference between a session of many calls and a session of none.
// The servers take turns, so that a machine whose speed drifts favours none.
func measureMCP(ctx context.Context, servers ...[]string) []mcpFigures {
	figures := make([]mcpFigures, len(servers))
	idle, busy := make([][rounds]cost, len(servers)), make([][rounds]cost, len(servers))
	for round := range rounds {
		for i, server := range servers {
			idle[i][round], figures[i].listBytes = session(ctx, server, 0)
			busy[i][round], _ = session(ctx, server, calls)
		}
	}
	for i := range figures {
		figures[i].start = medianOf(idle[i][:]).cpu
		figures[i].call = (medianOf(busy[i][:]).cpu - figures[i].start) / calls
	}
	return figures
}

// session starts a server, lists its tools and makes some calls.
func session(ctx context.Context, server []string, calls int) (used cost, listBytes int) {
	command := exec.CommandContext(ctx, server[0], server[1:]...)
	in, out := must(command.StdinPipe()), bufio.NewReader(must(command.StdoutPipe()))
	must(0, command.Start())
	id := 0
	ask := func(method, params string) *tree.Node {
		id++
		fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
		answer := tree.MustParse(must(out.ReadString('\n')))
		if !answer.Has("result") || answer.At("result", "isError").IsTrue() {
			log.Fatalf("%s answered %s with %.500s", server[0], method, answer)
		}
		return answer.Get("result")
	}
	ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	tools := ask("tools/list", `{}`).Get("tools")
	listBytes = len(tools.JSON())
	name := ""
	for _, tool := range tools.Items {
		if strings.HasPrefix(tool.Get("description").Str(), "List issues in a repository") {
			name = tool.Get("name").Text
		}
	}
	for range calls {
		ask("tools/call", fmt.Sprintf(`{"name":%q,"arguments":{"owner":"acme","repo":"rocket","state":"open"}}`, name))
	}
	_ = command.Process.Kill()
	_ = command.Wait() // it was killed
	return costOf(command.ProcessState), listBytes
}

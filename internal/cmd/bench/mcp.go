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

	"github.com/toolc/toolc/internal/tree"
)

const calls = 3000

type mcpFigures struct {
	start, call time.Duration
	listBytes   int
}

// measureMCP gives the CPU time of a stdio server. That of one call is the
// difference between a session of many calls and a session of none.
func measureMCP(ctx context.Context, program string, args ...string) mcpFigures {
	var figures mcpFigures
	session := func(calls int) cost {
		command := exec.CommandContext(ctx, program, args...)
		in, out := must(command.StdinPipe()), bufio.NewReader(must(command.StdoutPipe()))
		must(0, command.Start())
		id := 0
		ask := func(method, params string) *tree.Node {
			id++
			fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
			answer := tree.MustParse(must(out.ReadString('\n')))
			if !answer.Has("result") || answer.At("result", "isError").IsTrue() {
				log.Fatalf("%s answered %s with %.500s", program, method, answer)
			}
			return answer.Get("result")
		}
		ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
		fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
		tools := ask("tools/list", `{}`).Get("tools")
		figures.listBytes = len(tools.JSON())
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
		return costOf(command.ProcessState)
	}
	figures.start = median(func() cost { return session(0) }).cpu
	figures.call = (median(func() cost { return session(calls) }).cpu - figures.start) / calls
	return figures
}

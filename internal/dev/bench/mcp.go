package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"os/exec"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/json/tree"
)

// busyCalls is how many calls the longer of a server's two sessions makes.
const busyCalls = 3000

type mcpFigures struct {
	start, call time.Duration
	listBytes   int
}

// measureMCP gives the CPU time of stdio servers, each given as its command line. That of
// one call is the difference between a session of many calls and a session of none.
// The servers take turns, so that a machine whose speed drifts favours none.
func measureMCP(ctx context.Context, servers ...[]string) []mcpFigures {
	figures := make([]mcpFigures, len(servers))
	idle := make([][rounds]cost, len(servers))
	busy := make([][rounds]cost, len(servers))
	for round := range rounds {
		for i, server := range servers {
			idle[i][round], figures[i].listBytes = runSession(ctx, server, 0)
			busy[i][round], _ = runSession(ctx, server, busyCalls)
		}
	}
	for i := range figures {
		figures[i].start = medianOf(idle[i][:]).cpu
		figures[i].call = (medianOf(busy[i][:]).cpu - figures[i].start) / busyCalls
	}
	return figures
}

// runSession starts a server, lists its tools and makes some calls.
func runSession(ctx context.Context, server []string, calls int) (used cost, listBytes int) {
	command := exec.CommandContext(ctx, server[0], server[1:]...)
	client := mcpClient{
		server:   server[0],
		requests: must(command.StdinPipe()),
		answers:  bufio.NewReader(must(command.StdoutPipe())),
	}
	check(command.Start())

	client.initialize()
	tools := client.ask("tools/list", `{}`).Get("tools")
	call := fmt.Sprintf(`{"name":%q,"arguments":{"owner":"acme","repo":"rocket","state":"open"}}`, issuesTool(tools))
	for range calls {
		client.ask("tools/call", call)
	}

	// The server is killed so that shutting down is not counted, and so Wait's error is expected.
	_ = command.Process.Kill()
	_ = command.Wait()
	return costOf(command.ProcessState), len(tools.JSON())
}

// issuesTool finds the tool to call by its description, since each server has its own name for it.
func issuesTool(tools *tree.Node) (name string) {
	for _, tool := range tools.Items {
		if strings.HasPrefix(tool.Get("description").Str(), "List issues in a repository") {
			name = tool.Get("name").Text
		}
	}
	return name
}

type mcpClient struct {
	server   string
	requests io.Writer
	answers  *bufio.Reader
	lastID   int
}

func (c *mcpClient) initialize() {
	const hello = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`
	c.ask("initialize", hello)
	fmt.Fprintln(c.requests, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
}

// ask returns the result of a request that must succeed.
func (c *mcpClient) ask(method, params string) *tree.Node {
	c.lastID++
	fmt.Fprintf(c.requests, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.lastID, method, params)
	answer := tree.MustParse(must(c.answers.ReadString('\n')))
	result := answer.Get("result")
	if result == nil || result.Get("isError").IsTrue() {
		log.Fatalf("%s answered %s with %.500s", c.server, method, answer)
	}
	return result
}

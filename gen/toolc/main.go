// Toolc compiles API specs into typed Go tools for agents, and runs them.
package main

import (
	"context"
	"io"
	"os"

	"github.com/toolc/toolc/internal/cli"
)

func main() { os.Exit(runCommand(os.Args[1:])) }

func runCommand(args []string) (exitCode int) {
	if os.Getenv("GOGC") == "" {
		paceCollector(args)
	}
	var stdin io.Reader = os.Stdin
	if len(args) > 0 && args[0] == "mcp" {
		messages := &messageInput{}
		defer messages.end()
		stdin = messages
	}
	return cli.Main(context.Background(), args, stdin, os.Stdout, os.Stderr)
}

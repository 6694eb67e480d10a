// Toolc compiles API specs into typed Go tools for agents, and runs them.
package main

import (
	"context"
	"os"

	"github.com/toolc/toolc/internal/cli"
)

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollector(os.Args[1:])
	}
	os.Exit(cli.Main(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

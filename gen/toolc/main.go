// Toolc compiles API specs into typed Go tools for agents, and runs them.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/toolc/toolc/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(cli.Main(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

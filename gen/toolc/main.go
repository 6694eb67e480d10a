// Toolc compiles API specs into typed Go tools for agents, and runs them.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/toolc/toolc/internal/cli"
)

func main() {
	delayFirstCollection()
	os.Exit(cli.Main(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// delayFirstCollection spares a short run the many collections of a heap that
// grows from nothing: the first comes at about 64 MB, and the rest as usual.
func delayFirstCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(1600)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}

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
	if os.Getenv("GOGC") != "" {
		return
	}
	// At the usual 100 percent, the first collection comes at 4 MB.
	const firstPercent = 1600
	usualPercent := debug.SetGCPercent(firstPercent)
	// Nothing refers to this value, so its cleanup runs after the first collection.
	garbage := new([64]byte)
	runtime.AddCleanup(garbage, func(percent int) { debug.SetGCPercent(percent) }, usualPercent)
}

package main

import (
	"io"
	"os"
	"runtime"
	"sync"
)

// messageInput is the standard input of an MCP server, which passes each message through several goroutines.
// With more than one processor, to wake the others for those steps costs as much as the call itself.
// So the server runs on one from its first read on, by when its sources have been compiled on all.
type messageInput struct {
	io.Reader
	narrow sync.Once
}

func (m *messageInput) Read(p []byte) (int, error) {
	m.narrow.Do(func() {
		if os.Getenv("GOMAXPROCS") == "" {
			runtime.GOMAXPROCS(1)
		}
	})
	return m.Reader.Read(p)
}

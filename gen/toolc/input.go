package main

import (
	"os"
	"runtime"
	"sync"
)

// messageInput is the standard input of an MCP server. It adapts the process to serving at
// the first read, by when the sources have been compiled and a signal no longer kills it.
type messageInput struct {
	begin   sync.Once
	file    *os.File
	restore func()
}

func (m *messageInput) Read(p []byte) (int, error) {
	m.begin.Do(m.adapt)
	return m.file.Read(p)
}

func (m *messageInput) adapt() {
	m.file, m.restore = polled(os.Stdin, os.Stdout, os.Stderr)
	// Each message passes through several goroutines, and to wake other
	// processors for those steps would cost as much as the call itself.
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1)
	}
}

// end leaves standard input as it was found.
func (m *messageInput) end() {
	m.begin.Do(func() { m.file, m.restore = os.Stdin, func() {} })
	m.restore()
}

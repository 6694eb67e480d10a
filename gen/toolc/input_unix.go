//go:build unix

package main

import (
	"io/fs"
	"os"
	"runtime"
	"syscall"
	"time"
)

// polled returns a pipe or a socket in a form that Go's poller waits for. A read that blocks its thread
// keeps the runtime's monitor awake. It returns any other file as it is. Call restore when the reading is over.
func polled(input *os.File, outputs ...*os.File) (_ *os.File, restore func()) {
	if !mayBePolled(input, outputs) {
		return input, func() {}
	}
	descriptor, err := syscall.Dup(int(input.Fd()))
	if err != nil {
		return input, func() {}
	}
	syscall.CloseOnExec(descriptor)
	// If this fails, the file blocks as it did before.
	_ = syscall.SetNonblock(descriptor, true)
	// The mode belongs to the pipe, which the shell may give to another program next.
	restore = func() { _ = syscall.SetNonblock(int(input.Fd()), false) }
	return os.NewFile(uintptr(descriptor), input.Name()), restore
}

func mayBePolled(input *os.File, outputs []*os.File) bool {
	kinds := fs.ModeSocket
	// The kqueue of macOS does not tell when the last writer of a named pipe has gone.
	if runtime.GOOS == "linux" {
		kinds |= fs.ModeNamedPipe
	}
	info, err := input.Stat()
	if err != nil || info.Mode()&kinds == 0 {
		return false
	}
	for _, output := range outputs {
		// One socket may carry both directions, and its writes must go on blocking.
		if other, err := output.Stat(); err != nil || os.SameFile(info, other) {
			return false
		}
	}
	isPolledAlready := input.SetReadDeadline(time.Time{}) == nil
	return !isPolledAlready
}

//go:build unix

package main

import (
	"io"
	"os"
	"syscall"
	"testing"
	"time"
)

// sockets returns the two ends of a connection that blocks, as a child process gets one from Node.
func sockets(t *testing.T) (near, far *os.File) {
	t.Helper()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	near, far = os.NewFile(uintptr(ends[0]), "near"), os.NewFile(uintptr(ends[1]), "far")
	t.Cleanup(func() { _, _ = near.Close(), far.Close() })
	return near, far
}

func TestASocketIsPolledAndThenBlocksAgain(t *testing.T) {
	near, far := sockets(t)
	input, restore := polled(near)
	defer input.Close()
	if err := input.SetReadDeadline(time.Time{}); err != nil {
		t.Fatalf("it is not polled: %v", err)
	}
	send := func(text string) { time.AfterFunc(10*time.Millisecond, func() { _, _ = far.WriteString(text) }) }
	got := make([]byte, 2)
	send("a")
	if _, err := io.ReadFull(input, got[:1]); err != nil {
		t.Fatal(err)
	}
	restore()
	send("b")
	if _, err := io.ReadFull(near, got[1:]); err != nil || string(got) != "ab" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWhatIsNotPolled(t *testing.T) {
	both, _ := sockets(t)
	if input, _ := polled(both, both); input != both {
		t.Error("a socket that is also the output was changed")
	}
	file, err := os.Open("main.go")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if input, _ := polled(file); input != file {
		t.Error("a regular file was changed")
	}
}

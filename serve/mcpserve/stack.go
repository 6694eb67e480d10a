package mcpserve

import "runtime"

// growStack makes room for a whole call. The SDK starts a goroutine for each request, whose
// stack would otherwise be copied several times on the way down, each time with more frames to adjust.
//
//go:noinline
func growStack() {
	var room [20 << 10]byte
	runtime.KeepAlive(&room)
}

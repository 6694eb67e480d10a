package main

import (
	"runtime"
	"syscall"
)

// preferHugePages asks that the next so many bytes of heap come in large pages. A heap that grows
// to that size in a third of a second otherwise spends a twentieth of the time on faults, one for each 4 kB.
func preferHugePages(bytes int) {
	// Nothing touches the block, so it takes no memory. Once it is collected, the heap grows into its addresses.
	_ = syscall.Madvise(make([]byte, bytes), syscall.MADV_HUGEPAGE) // A kernel may refuse, which only costs time.
	runtime.GC()
}

package testkit

import (
	"runtime"
	"testing"
)

// AllocatesLinearly fails the test if some work allocates far more than four
// times the bytes for four times the size. prepare makes the input of a size,
// which is not counted, and returns the work. The test must not be parallel.
func AllocatesLinearly(t testing.TB, size int, prepare func(size int) (work func())) {
	t.Helper()
	small, large := bytesAllocated(prepare(size)), bytesAllocated(prepare(4*size))
	// Quadratic work would take sixteen times as much.
	if large > 8*small {
		t.Errorf("size %d allocates %d bytes, and four times that size allocates %d", size, small, large)
	}
}

func bytesAllocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

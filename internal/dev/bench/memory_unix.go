//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakBytes returns the most memory that a process had in use.
func peakBytes(process *os.ProcessState) int64 {
	peak := int64(process.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // It has 32 bits on some targets.
	// macOS counts in bytes, and the other systems in kibibytes.
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}

//go:build !unix

package main

import "os"

// peakBytes returns 0, since the state of a process that has ended does not hold its memory here.
func peakBytes(*os.ProcessState) int64 { return 0 }

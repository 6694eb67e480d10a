package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// A percent says by how much the heap may grow from one garbage collection to the next.
const (
	usualPercent = 100
	// firstPercent puts the first collection at 64 MB, where the usual one puts it at 4 MB.
	firstPercent = 1600
	// firstCompilingPercent puts it at steadyBytes, by when even a large spec has been read and most of it is garbage.
	firstCompilingPercent = 1700
)

// steadyBytes is the size of heap at which compiling collects its garbage.
const steadyBytes = 68 << 20

// paceCollector spares a short run the many collections of a heap that grows from nothing.
func paceCollector(args []string) {
	compiles := len(args) > 0 && (args[0] == "generate" || args[0] == "check")
	if compiles {
		debug.SetGCPercent(firstCompilingPercent)
		preferHugePages(steadyBytes)
		afterNextCollection(holdHeapSteady)
		return
	}
	debug.SetGCPercent(firstPercent)
	afterNextCollection(func() { debug.SetGCPercent(usualPercent) })
}

// holdHeapSteady aims every collection at the same size of heap. Compiling makes much garbage, so
// the usual pace would collect too often for a small catalog, and double the memory of a large one.
func holdHeapSteady() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	debug.SetGCPercent(steadyPercent(int64(sample[0].Value.Uint64())))
	afterNextCollection(holdHeapSteady)
}

// steadyPercent returns the growth for a heap that has so many bytes in use.
func steadyPercent(live int64) int {
	// A catalog that needs more than the steady size gets nearly the usual pace: its heap doubles, less the saving.
	const saving = 40 << 20
	goal := max(steadyBytes, 2*live-saving)
	return int(min(100*(goal-live)/max(live, 1), firstPercent))
}

func afterNextCollection(do func()) {
	// Nothing refers to this value, so the next collection finds it.
	garbage := new([64]byte)
	runtime.AddCleanup(garbage, func(do func()) { do() }, do)
}

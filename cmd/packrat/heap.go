package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// Most of the heap is pixels and compressed pages, which hold no pointers and cost the collector
// almost nothing. So it can run more often than Go's default, and keep less garbage.
const (
	gcPercent = 40
	// headStartPercent puts the first collection at about 96 MiB, which most builds never reach.
	headStartPercent = 2400
)

// tuneHeap sets the collector's pace, unless the user has.
func tuneHeap(shortLived bool) {
	switch {
	case os.Getenv("GOGC") != "":
	case shortLived:
		debug.SetGCPercent(headStartPercent)
		runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, gcPercent)
	default:
		debug.SetGCPercent(gcPercent)
	}
}

package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstLimit is all the memory that Go may use before its first collection, so that a build with
	// little to do makes none.
	firstLimit = 56 << 20
	// pace is GOGC from then on. A heap of pixels is cheap to collect, and costly to double.
	pace = 50
)

// tuneHeap sets the collector's pace, unless the user has.
func tuneHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstLimit)
	afterFirstCollection := func(struct{}) {
		debug.SetGCPercent(pace)
		debug.SetMemoryLimit(math.MaxInt64)
	}
	runtime.AddCleanup(new(*int), afterFirstCollection, struct{}{})
}

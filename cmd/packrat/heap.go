package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// leastSlack is the garbage that may always gather between two collections.
const leastSlack = 26 << 20

// ballast is never touched, so it takes no memory. The collector's pace is a share of the live
// heap, and is set only after each collection. Without the ballast, a share that suits the heap of a
// build's first moment would be far too large a moment later.
var ballast []byte

const (
	ballastBytes = 64 << 20
	firstLimit   = 56 << 20 // all the memory that Go may use before its first collection
)

// tuneHeap sets the collector's pace, unless the user has.
func tuneHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	// A pace needs a collection to start from. A limit stands in until then, so that a build with
	// little to do makes none.
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(ballastBytes + firstLimit)
	ballast = make([]byte, ballastBytes)
	paceAfterNextCollection()
}

func paceAfterNextCollection() {
	runtime.AddCleanup(new(*int), paceCollector, struct{}{})
}

// paceCollector lets garbage grow with what a collection costs, which is the part of the heap that
// holds pointers. Go's own pace would let a heap of pixels, which is cheap to collect, double.
func paceCollector(struct{}) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live := max(heap[0].Value.Uint64(), uint64(len(ballast)))
	slack := max(leastSlack, heap[1].Value.Uint64()*3/2, live/10)
	debug.SetGCPercent(int(100 * slack / live))
	debug.SetMemoryLimit(math.MaxInt64)
	paceAfterNextCollection()
}

package main

import (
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

const ballastBytes = 64 << 20

// tuneHeap sets the collector's pace, unless the user has.
func tuneHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	// Until the first collection, the pace is a share of 4 MiB. A build with nothing to do never gets there.
	debug.SetGCPercent(100 * (ballastBytes + leastSlack) / (4 << 20))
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
	live := max(heap[0].Value.Uint64(), ballastBytes)
	slack := max(leastSlack, heap[1].Value.Uint64()*3/2, live/10)
	debug.SetGCPercent(int(100 * slack / live))
	paceAfterNextCollection()
}

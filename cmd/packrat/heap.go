package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// leastSlack is the garbage that may always gather between two collections.
	leastSlack = 22 << 20
	// A build's sprites take firstHeap before any is garbage, so in a process's first seconds a smaller
	// heap is not collected.
	firstHeap, firstSeconds = 64 << 20, 3 * time.Second
)

// ballast is never touched, so it takes no memory. The collector's pace is a share of the live
// heap, and is set only after each collection. Without the ballast, a share that suits the heap of a
// build's first moment would be far too large a moment later.
var ballast []byte

// tuneHeap sets the collector's pace, unless the user has.
func tuneHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	ballast = make([]byte, 64<<20)
	paceCollector(time.Now())
}

// paceCollector lets garbage grow with what a collection costs, which is the part of the heap that
// holds pointers. Go's own pace would let a heap of pixels, which is cheap to collect, double.
func paceCollector(began time.Time) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live := max(heap[0].Value.Uint64(), uint64(len(ballast)))
	slack := max(leastSlack, heap[1].Value.Uint64(), live/10)
	if goal := firstHeap + uint64(len(ballast)); live < goal && time.Since(began) < firstSeconds {
		slack = max(slack, goal-live)
	}
	debug.SetGCPercent(int(100 * slack / live))
	runtime.AddCleanup(new(*int), paceCollector, began) // runs after the next collection
}

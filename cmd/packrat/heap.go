package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// firstPace is the GOGC that puts off the first collection until the heap has 72 MiB, so that a build with
	// little to do makes none.
	firstPace = 1800
	// firstLimit stands in for a pace until one is set, which may take another collection.
	firstLimit = 88 << 20
	// leastRoom is what the ceiling must leave beside the live heap.
	leastRoom = 12 << 20
	// fewPointers is about how much of a heap may hold pointers before collecting that often costs too much.
	fewPointers = 32 << 20
	// leastSlack is the garbage that may gather between two collections, unless the heap is small.
	leastSlack = 44 << 20
	// maxPace is the highest GOGC, since a heap that is small may be large a moment later.
	maxPace = 400
)

// ceiling returns all the memory that Go may use while the live heap is well below it. Near it Go collects
// sooner, and gives back what lies unused between large objects. It grows with what builds may hold.
func ceiling() int64 { return 63<<20 + 32<<20*int64(max(2, runtime.GOMAXPROCS(0))) }

// tuneHeap sets the collector's pace, unless the user has.
func tuneHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(firstPace)
	debug.SetMemoryLimit(firstLimit)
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
	live := max(heap[0].Value.Uint64(), 1)
	slack := max(leastSlack, heap[1].Value.Uint64()*3/2, live/10)
	debug.SetGCPercent(int(min(100*slack/live, maxPace)))
	// A heap that outgrows the ceiling soon leaves the limit far behind.
	pointers := int64(heap[1].Value.Uint64())
	excess := max(int64(live)+leastRoom+max(pointers/2, 2*pointers-fewPointers)-ceiling(), 0)
	debug.SetMemoryLimit(ceiling() + excess + max(2*excess-leastRoom, 0))
	paceAfterNextCollection()
}

package main

import (
	"runtime"
	"runtime/metrics"
	"time"
)

const (
	// lullDelay lets games fetch a save first.
	lullDelay = 30 * time.Millisecond
	// slowHeap is the bytes with pointers from which a collection takes much longer than a save.
	slowHeap = 32 << 20
)

// collectorForLulls returns a function to call after each job of a daemon. Only jobs make garbage, so left to
// itself a collection always begins during one, and in a very large project triples its time.
func collectorForLulls() (jobEnded func()) {
	timer := time.AfterFunc(lullDelay, func() {
		heap := []metrics.Sample{{Name: "/gc/scan/heap:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/goal:bytes"}}
		metrics.Read(heap)
		scanned, live, used, goal := heap[0].Value.Uint64(), heap[1].Value.Uint64(), heap[2].Value.Uint64(), heap[3].Value.Uint64()
		if scanned > slowHeap && used > live/2+goal/2 {
			runtime.GC()
		}
	})
	return func() { timer.Reset(lullDelay) }
}

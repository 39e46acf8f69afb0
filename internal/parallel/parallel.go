// Package parallel spreads a loop over the processor's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do(i) for each i below n, starting them in order, and returns when all are done.
func For(n int, do func(i int)) { Limit(runtime.GOMAXPROCS(0), n, do) }

// Limit is For with at most workers calls at a time. The caller's goroutine is one of the
// workers, so a loop of one item starts no other.
func Limit(workers, n int, do func(i int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	var wg sync.WaitGroup
	for range min(workers, n) - 1 {
		wg.Go(work)
	}
	work()
	wg.Wait()
}

// Package parallel spreads a loop over the processor's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do(i) for each i below n, starting them in order, and returns when all are done.
// If a call panics, no more are started, and the panic goes on in the caller's goroutine, where
// it can be recovered.
func For(n int, do func(i int)) { Limit(runtime.GOMAXPROCS(0), n, do) }

// Do is For with a function for each call.
func Do(tasks ...func()) { For(len(tasks), func(i int) { tasks[i]() }) }

// Limit is For with at most workers calls at a time. The caller's goroutine is one of the
// workers, so a loop of one item starts no other.
func Limit(workers, n int, do func(i int)) {
	var next atomic.Int64
	var firstPanic atomic.Pointer[any]
	work := func() {
		defer func() {
			if value := recover(); value != nil {
				firstPanic.CompareAndSwap(nil, &value)
				next.Store(int64(n))
			}
		}()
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
	if value := firstPanic.Load(); value != nil {
		panic(*value)
	}
}

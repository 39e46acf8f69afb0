// Package alloc guards the allocations whose size a file decides. Go ends a process that is
// refused memory, so under a limit such as `ulimit -v` the system is asked first.
package alloc

import (
	"fmt"
	"runtime"
	"sync"
)

const (
	// large is the least that is worth a question to the system.
	large = 32 << 20
	// heapStep is how much Go maps at a time.
	heapStep = 64 << 20
)

// spending keeps two callers from counting on the same room.
var spending sync.Mutex

// Spend calls work, which takes about n bytes, unless the process's limit has no room for them.
// Work must not spend in turn. The error names no file.
func Spend(n int64, work func()) error {
	if n < large || !limited() {
		work()
		return nil
	}
	spending.Lock()
	defer spending.Unlock()
	// One step may go to rounding, and one is left for the rest of the process.
	if !canMap(n+2*heapStep) && idleHeap() < n+large {
		return fmt.Errorf("its pixels need another %d MiB, which is over this process's limit on memory; raise the limit (`ulimit`), or make the picture smaller", n>>20)
	}
	work()
	return nil
}

// Fits reports whether the process's limit has room just now for n bytes in many small pieces.
func Fits(n int64) bool {
	if n < large || !limited() {
		return true
	}
	spending.Lock()
	defer spending.Unlock()
	if canMap(n + heapStep) {
		return true
	}
	lacking := n - idleHeap()
	return lacking <= 0 || canMap(lacking+heapStep)
}

// idleHeap collects garbage, and returns the bytes that Go has mapped and does not use.
func idleHeap() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapIdle)
}

// Bytes returns n zeros.
func Bytes(n int) (b []byte, err error) {
	err = Spend(int64(n), func() { b = make([]byte, n) })
	return b, err
}

// Meter guards many small allocations that together may be large. The zero value is ready.
type Meter struct {
	unchecked int
}

// Bytes returns n zeros.
func (m *Meter) Bytes(n int) (b []byte, err error) {
	m.unchecked += n
	if m.unchecked < large {
		return make([]byte, n), nil
	}
	m.unchecked = 0
	err = Spend(int64(max(n, large)), func() { b = make([]byte, n) })
	return b, err
}

// Outsized reports whether n bytes are too many to take on the word of the compressed bytes that
// are said to hold them. A decoder then reads those piece by piece, or checks them first.
func Outsized(n int64, compressed int) bool {
	return n > 64<<20 && n > 32*int64(compressed)
}

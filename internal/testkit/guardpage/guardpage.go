// Package guardpage lets tests put buffers right beside memory that cannot be touched. Assembly has
// no bounds checks, and on the heap a read or write just past a buffer nearly always goes unnoticed.
package guardpage

import (
	"os"
	"runtime/debug"
	"testing"
	"unsafe"
)

// guardBytes is large enough that no offset within a deflate window can jump over a guard.
const guardBytes = 1 << 16

// Side places buffers so that one of their ends touches a guard.
type Side struct {
	t     *testing.T
	atEnd bool
}

// Run runs test twice: with a guard just after each buffer, and with one just before it. Touching a
// guard fails the test.
func Run(t *testing.T, test func(t *testing.T, side Side)) {
	for _, name := range []string{"after", "before"} {
		t.Run("guard "+name, func(t *testing.T) {
			fault := Catch(func() { test(t, Side{t, name == "after"}) })
			if fault != "" {
				t.Fatal(fault)
			}
		})
	}
}

// Catch runs f. If f touches a guard, it returns the stack at that point.
func Catch(f func()) (fault string) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		_, isFault := cause.(interface{ Addr() uintptr })
		if isFault {
			fault = "touched memory outside a buffer:\n" + string(debug.Stack())
		} else if cause != nil {
			panic(cause)
		}
	}()
	f()
	return ""
}

// Copy returns a guarded copy of data, with no spare capacity. It lasts as long as the test. T must
// hold no pointers, since the garbage collector does not see this memory.
func Copy[T any](side Side, data []T) []T {
	var element T
	size := len(data) * int(unsafe.Sizeof(element))
	page := os.Getpagesize()
	usable, release, err := reserve((size/page + 1) * page)
	if err != nil {
		side.t.Fatal(err)
	}
	side.t.Cleanup(func() {
		err := release()
		if err != nil {
			side.t.Error(err)
		}
	})
	start := unsafe.Pointer(unsafe.SliceData(usable))
	if side.atEnd {
		start = unsafe.Add(start, len(usable)-size)
	}
	guarded := unsafe.Slice((*T)(start), len(data))
	copy(guarded, data)
	return guarded
}

// New returns a guarded copy of a value, such as a table.
func New[T any](side Side, value T) *T {
	return &Copy(side, []T{value})[0]
}

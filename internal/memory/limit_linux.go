package memory

import (
	"math"
	"runtime"
	"syscall"
)

// spare is left over for the rest of the process, whose heap grows in steps of 64 MiB.
const spare = 128 << 20

func limited() bool {
	return hasLimit(syscall.RLIMIT_AS) || hasLimit(syscall.RLIMIT_DATA)
}

func hasLimit(resource int) bool {
	var limit syscall.Rlimit
	return syscall.Getrlimit(resource, &limit) == nil && limit.Cur != math.MaxUint64
}

// hasRoom counts the heap's free memory too, since Go keeps what it has once mapped.
func hasRoom(n int64) bool {
	if canMap(n + spare) {
		return true
	}
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapIdle) >= n+large
}

func canMap(n int64) bool {
	if n > math.MaxInt {
		return false
	}
	trial, err := syscall.Mmap(-1, 0, int(n), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	return err == nil && syscall.Munmap(trial) == nil
}

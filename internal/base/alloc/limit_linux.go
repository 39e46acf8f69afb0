package alloc

import (
	"math"
	"syscall"
)

func limited() bool {
	return hasLimit(syscall.RLIMIT_AS) || hasLimit(syscall.RLIMIT_DATA)
}

func hasLimit(resource int) bool {
	var limit syscall.Rlimit
	return syscall.Getrlimit(resource, &limit) == nil && limit.Cur != math.MaxUint64
}

func canMap(n int64) bool {
	if n > math.MaxInt {
		return false
	}
	trial, err := syscall.Mmap(-1, 0, int(n), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	return err == nil && syscall.Munmap(trial) == nil
}

//go:build unix && !linux

package watch

import (
	"time"

	"golang.org/x/sys/unix"
)

const (
	watchesAreCheap  = false
	foldersGetWrites = true
	descriptorLimits = "ulimit -n or kern.maxfiles"
)

// descriptorBudget leaves half of the process's descriptors for reading art and serving games,
// and most of the system's for other programs.
func descriptorBudget() int {
	budget := 1 << 14
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) == nil && limit.Cur/2 < 1<<14 {
		budget = int(limit.Cur / 2)
	}
	for name, share := range map[string]uint32{"kern.maxfilesperproc": 2, "kern.maxfiles": 4} {
		if n, err := unix.SysctlUint32(name); err == nil {
			budget = min(budget, int(n/share))
		}
	}
	return max(budget, 1)
}

func nap(d time.Duration) { time.Sleep(d) }

// onMountChange does nothing: the descriptors that kqueue holds keep a volume from being unmounted.
func onMountChange(func()) (stop func()) { return func() {} }

package watch

import (
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/packrat-build/packrat/internal/base/disk"
)

const (
	watchesAreCheap  = true
	foldersGetWrites = false
	descriptorLimits = "fs.inotify.max_user_instances or ulimit -n"
)

func descriptorBudget() int { return 0 }

// nap sleeps in the kernel, because an idle Go runtime rounds its timers up to a millisecond.
func nap(d time.Duration) {
	ts := unix.NsecToTimespec(int64(d))
	_ = unix.Nanosleep(&ts, nil) // waking early is harmless
}

// silentFileSystem names the file system at path if it can change without the kernel knowing.
func silentFileSystem(path string) string { return disk.SharedFileSystem(path) }

// onMountChange calls changed after each mount and unmount, at which the kernel wakes whoever
// waits on the mount table.
func onMountChange(changed func()) (stop func()) {
	f, err := os.Open("/proc/self/mounts")
	if err != nil {
		return func() {}
	}
	var waiting sync.WaitGroup
	if conn, err := f.SyscallConn(); err == nil {
		waiting.Go(func() {
			_ = conn.Read(func(uintptr) bool { changed(); return false }) // until f is closed
		})
	}
	return func() {
		_ = f.Close()
		waiting.Wait()
	}
}

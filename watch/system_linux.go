package watch

import (
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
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
func silentFileSystem(path string) string {
	var st unix.Statfs_t
	if unix.Statfs(path, &st) != nil {
		return ""
	}
	switch uint32(st.Type) {
	case unix.NFS_SUPER_MAGIC:
		return "NFS"
	case unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC:
		return "SMB"
	case unix.V9FS_MAGIC:
		return "9P"
	case unix.FUSE_SUPER_MAGIC:
		return "FUSE"
	}
	return ""
}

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

package disk

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// longestPause can be long, since few programs here keep a file open once they have saved it.
const longestPause = time.Minute

// askWriters tries for a read lease, which Linux refuses while a file is open for writing. Only
// the file's owner may ask.
func (c *Cursor) askWriters(f file, _ string) writing {
	_, err := unix.FcntlInt(uintptr(f), unix.F_SETLEASE, unix.F_RDLCK)
	if err == nil {
		_, _ = unix.FcntlInt(uintptr(f), unix.F_SETLEASE, unix.F_UNLCK) // a writer would wait for it
		if c.Demand != ClosedOrStill {
			return noWriter
		}
	}
	// A lease knows nothing of other machines, and NFS and SMB refuse one for reasons of their own.
	var st unix.Statfs_t
	switch {
	case unix.Fstatfs(int(f), &st) != nil || sharedName(&st) != "":
		return cannotTell
	case err == nil:
		return noWriter
	case errors.Is(err, unix.EAGAIN):
		return hasWriter
	}
	return cannotTell
}

// SharedFileSystem names the file system at path if it can change without the kernel knowing.
func SharedFileSystem(path string) string {
	var st unix.Statfs_t
	if unix.Statfs(path, &st) != nil {
		return ""
	}
	return sharedName(&st)
}

func sharedName(st *unix.Statfs_t) string {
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

func renameNew(from, to string) error {
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}

// exchange names the output first, so that the last event which watchers get is its arrival.
func exchange(output, other string) error {
	return unix.Renameat2(unix.AT_FDCWD, output, unix.AT_FDCWD, other, unix.RENAME_EXCHANGE)
}

// Boot returns text that changes whenever the machine starts, or "" if there is no telling.
func Boot() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return string(id)
}

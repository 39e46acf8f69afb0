package watch

import "golang.org/x/sys/unix"

// silentFileSystem names the file system at path if it can change without the kernel knowing.
func silentFileSystem(path string) string {
	var st unix.Statfs_t
	if unix.Statfs(path, &st) != nil || st.Flags&unix.MNT_LOCAL != 0 {
		return ""
	}
	return unix.ByteSliceToString(st.Fstypename[:])
}

package disk

import "golang.org/x/sys/unix"

const longestPause = stillness

func (*Cursor) askWriters(file, string) writing { return cannotTell }

func renameNew(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }

func exchange(output, other string) error { return unix.RenamexNp(output, other, unix.RENAME_SWAP) }

// Boot returns text that changes whenever the machine starts, or "" if there is no telling.
func Boot() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
}

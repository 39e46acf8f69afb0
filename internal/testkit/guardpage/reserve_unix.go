//go:build unix

package guardpage

import (
	"errors"

	"golang.org/x/sys/unix"
)

// reserve returns size bytes, a whole number of pages, with a guard on both sides.
func reserve(size int) (usable []byte, release func() error, err error) {
	whole, err := unix.Mmap(-1, 0, size+2*guardBytes, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, nil, err
	}
	release = func() error { return unix.Munmap(whole) }
	usable = whole[guardBytes : guardBytes+size]
	err = unix.Mprotect(usable, unix.PROT_READ|unix.PROT_WRITE)
	if err != nil {
		return nil, nil, errors.Join(err, release())
	}
	return usable, release, nil
}

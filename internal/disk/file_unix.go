//go:build unix

package disk

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"github.com/packrat-build/packrat/internal/spec"
)

// descriptor is a bare file descriptor. An os.File costs four more system calls to open, which
// shows with thousands of small sprites.
type descriptor int

func (d descriptor) Read(p []byte) (n int, err error) {
	if err = retry(func() error { n, err = unix.Read(int(d), p); return err }); err != nil {
		return 0, err
	}
	if n == 0 {
		return 0, io.EOF
	}
	return n, nil
}

func (d descriptor) Close() error { return unix.Close(int(d)) }

func retry(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func stampOf(st *unix.Stat_t, err error) (spec.Stamp, error) {
	if err != nil {
		return spec.Stamp{}, err
	}
	if st.Mode&unix.S_IFMT != unix.S_IFREG {
		return spec.Stamp{}, ErrNotFile
	}
	return spec.Stamp{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino}, nil
}

// Stat returns the stamp of a regular file, following links.
func Stat(path string) (spec.Stamp, error) {
	var st unix.Stat_t
	err := retry(func() error { return unix.Stat(path, &st) })
	return stampOf(&st, err)
}

func open(path string) (io.ReadCloser, spec.Stamp, error) {
	var fd int
	if err := retry(func() (err error) {
		fd, err = unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
		return err
	}); err != nil {
		return nil, spec.Stamp{}, err
	}
	var st unix.Stat_t
	stamp, err := stampOf(&st, retry(func() error { return unix.Fstat(fd, &st) }))
	if err != nil {
		_ = unix.Close(fd)
		return nil, stamp, err
	}
	return descriptor(fd), stamp, nil
}

// Rename moves a file over another in one step.
func Rename(from, to string) error { return os.Rename(from, to) }

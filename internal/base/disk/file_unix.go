//go:build unix

package disk

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/packrat-build/packrat/internal/spec"
)

// file is a bare file descriptor. An os.File costs four more system calls to open, which
// shows with thousands of small sprites.
type file int

func (d file) Read(p []byte) (n int, err error) {
	err = retry(func() error {
		n, err = unix.Read(int(d), p)
		return err
	})
	if err != nil {
		return 0, err
	}
	if n == 0 {
		return 0, io.EOF
	}
	return n, nil
}

func (d file) Close() error { return unix.Close(int(d)) }

func (d file) stamp() (spec.Stamp, error) {
	var st unix.Stat_t
	return stampOf(&st, retry(func() error { return unix.Fstat(int(d), &st) }))
}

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

// Cursor reaches files below Root by paths with forward slashes. It keeps the last folder open,
// which spares the system from walking the whole path for each of thousands of sprites.
type Cursor struct {
	Root   string
	Demand Demand // of the files that it reads

	folder string
	fd     int
	isOpen bool
}

// Close lets go of the folder.
func (c *Cursor) Close() {
	if c.isOpen {
		c.isOpen = false
		_ = unix.Close(c.fd)
	}
}

// reach returns a folder's descriptor, and the path of the file from there.
func (c *Cursor) reach(path string) (int, string) {
	if c.Root == "" || filepath.IsAbs(path) {
		return unix.AT_FDCWD, path
	}
	folder, name := filepath.Split(path)
	if !c.isOpen || folder != c.folder {
		c.Close()
		fd, err := unix.Open(filepath.Join(c.Root, folder), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return unix.AT_FDCWD, filepath.Join(c.Root, path)
		}
		c.folder, c.fd, c.isOpen = folder, fd, true
	}
	return c.fd, name
}

// Stat is like the function, for a path below the cursor's root.
func (c *Cursor) Stat(path string) (spec.Stamp, error) {
	var st unix.Stat_t
	dir, name := c.reach(path)
	err := retry(func() error { return unix.Fstatat(dir, name, &st, 0) })
	return stampOf(&st, err)
}

func (c *Cursor) open(path string) (file, spec.Stamp, error) {
	dir, name := c.reach(path)
	var fd int
	err := retry(func() (err error) {
		fd, err = unix.Openat(dir, name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
		return err
	})
	if err != nil {
		return 0, spec.Stamp{}, err
	}
	stamp, err := file(fd).stamp()
	if err != nil {
		_ = unix.Close(fd)
	}
	return file(fd), stamp, err
}

// Rename moves a file over another in one step.
func Rename(from, to string) error { return os.Rename(from, to) }

// holdTime is long enough for the rest of a save, which would otherwise share the cores with the freeing.
const holdTime = 5 * time.Millisecond

// heldOpen has a token for each replaced file that has yet to be closed.
var heldOpen = make(chan struct{}, 16)

// Replace is Rename for when somebody is waiting.
func Replace(from, to string) error {
	return freeLater(to, func() error { return Rename(from, to) })
}

// Discard is os.Remove for when somebody is waiting.
func Discard(path string) error {
	return freeLater(path, func() error { return os.Remove(path) })
}

// freeLater calls unlink, which takes a file's name away. The system frees the file when it is last
// closed. That takes milliseconds if it is large or is still on its way to the disk, so it is held
// open, and closed a little later.
func freeLater(path string, unlink func() error) error {
	var st unix.Stat_t
	if unix.Lstat(path, &st) != nil || st.Mode&unix.S_IFMT != unix.S_IFREG {
		return unlink()
	}
	select {
	case heldOpen <- struct{}{}:
	default:
		return unlink()
	}
	fd, openErr := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK|unix.O_NOFOLLOW, 0)
	err := unlink()
	time.AfterFunc(holdTime, func() {
		if openErr == nil {
			_ = unix.Close(fd)
		}
		<-heldOpen
	})
	return err
}

// Replaceable returns nil, since a file that is open elsewhere can still be replaced.
func Replaceable(string) error { return nil }

// Package disk reads files and resolves paths the way every part of a build needs them read.
package disk

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"syscall"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

// ErrNotFile is the error for a folder, pipe or device where a file was expected.
var ErrNotFile = errors.New("it is not a regular file")

// Missing reports whether err says that nothing is at a path.
func Missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Cause returns err without the operation and the absolute paths that the os package adds.
func Cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// TooLargeError is the error for a file past the limit given to Read.
type TooLargeError struct{ Size, Limit int64 }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("it holds %d bytes, past the limit of %d MiB for one file", e.Size, e.Limit>>20)
}

// Read returns a regular file's bytes, and a stamp that vouches for them if one can. It never
// blocks on a pipe, and refuses a file past limit without reading it.
func Read(path string, limit int64) ([]byte, spec.Stamp, error) { return new(Cursor).Read(path, limit) }

// Stat returns the stamp of a regular file, following links.
func Stat(path string) (spec.Stamp, error) { return new(Cursor).Stat(path) }

// Read is like the function, for a path below the cursor's root.
func (c *Cursor) Read(path string, limit int64) ([]byte, spec.Stamp, error) {
	began := time.Now()
	f, stamp, err := c.open(path)
	if err != nil {
		return nil, spec.Stamp{}, err
	}
	defer f.Close()
	if stamp.Size > limit {
		return nil, spec.Stamp{}, &TooLargeError{stamp.Size, limit}
	}
	if err := c.checkFinished(f, path, stamp); err != nil {
		return nil, spec.Stamp{}, err
	}
	// A file that grows meanwhile gets another stamp, and is read again for that.
	data := make([]byte, stamp.Size)
	n, err := io.ReadFull(f, data)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return nil, spec.Stamp{}, err
	}
	if err := c.checkUnchanged(f, stamp); err != nil {
		return nil, spec.Stamp{}, err
	}
	if !settled(stamp, began) {
		stamp = stamp.Doubted()
	}
	return data[:n], stamp, nil
}

// Tick is longer than the step of any fine-grained file system clock.
const Tick = 25 * time.Millisecond

// settled reports whether a write after the moment now is sure to change stamp. A write within
// the same tick of the file system's clock would not.
func settled(stamp spec.Stamp, now time.Time) bool {
	tick := Tick
	if stamp.Changed%int64(10*time.Millisecond) == 0 {
		tick = 2*time.Second + Tick // FAT, HFS+ and some network file systems
	}
	return now.Sub(time.Unix(0, stamp.Changed)) > tick
}

// Copy streams a regular file of any size to w, which may be io.Discard. It returns the hash and
// the number of the bytes it read, and a stamp that vouches for them if one can.
func (c *Cursor) Copy(w io.Writer, path string) (h spec.Hash, size int64, stamp spec.Stamp, err error) {
	began := time.Now()
	f, stamp, err := c.open(path)
	if err != nil {
		return h, 0, spec.Stamp{}, err
	}
	defer f.Close()
	if err := c.checkFinished(f, path, stamp); err != nil {
		return h, 0, spec.Stamp{}, err
	}
	sum := sha256.New()
	buffer := make([]byte, min(stamp.Size+1, 256<<10))
	size, err = io.CopyBuffer(io.MultiWriter(sum, w), io.LimitReader(f, stamp.Size), buffer)
	if err == nil {
		err = c.checkUnchanged(f, stamp)
	}
	if err != nil || !settled(stamp, began) {
		stamp = stamp.Doubted()
	}
	return spec.Hash(sum.Sum(nil)), size, stamp, err
}

// Advice returns what a person can do about an error from the file system.
func Advice(err error) string {
	switch {
	case errors.Is(err, fs.ErrPermission):
		return "fix its permissions"
	case errors.Is(err, syscall.ENAMETOOLONG):
		return "shorten its path"
	}
	return "fix that"
}

package disk

import (
	"errors"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/packrat-build/packrat/internal/spec"
)

// openShared opens a file without stopping its editor from replacing or deleting it.
func openShared(path string, access uint32) (*os.File, spec.Stamp, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, spec.Stamp{}, err
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, access, share, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	var f *os.File
	if err == nil {
		f = os.NewFile(uintptr(handle), path)
	} else {
		f, err = os.Open(path) // which also copes with very long paths
	}
	if err != nil {
		return nil, spec.Stamp{}, err
	}
	stamp, err := stampOf(windows.Handle(f.Fd()))
	if err != nil {
		_ = f.Close()
		return nil, stamp, err
	}
	return f, stamp, nil
}

// stampOf asks the handle, because a directory listing lacks the change time and the file's ID.
func stampOf(handle windows.Handle) (spec.Stamp, error) {
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(handle, &info); err != nil {
		return spec.Stamp{}, err
	}
	if info.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0 {
		return spec.Stamp{}, ErrNotFile
	}
	stamp := spec.Stamp{
		Size:     int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		Modified: info.LastWriteTime.Nanoseconds(),
		Inode:    uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
	}
	var basic struct {
		created, accessed, written, changed windows.Filetime
		attributes                          uint64
	}
	stamp.Changed = stamp.Modified
	err := windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err == nil && basic.changed != (windows.Filetime{}) {
		stamp.Changed = basic.changed.Nanoseconds()
	}
	return stamp, nil
}

// Cursor reaches files below Root by paths with forward slashes.
type Cursor struct {
	Root   string
	Demand Demand // of the files that it reads
}

// Close does nothing here: an open folder could not be renamed.
func (*Cursor) Close() {}

// Stat is like the function, for a path below the cursor's root.
func (c *Cursor) Stat(path string) (spec.Stamp, error) {
	f, stamp, err := openShared(Absolute(c.Root, path), windows.FILE_READ_ATTRIBUTES)
	if err != nil {
		return stamp, err
	}
	return stamp, f.Close()
}

type file struct{ *os.File }

func (f file) stamp() (spec.Stamp, error) { return stampOf(windows.Handle(f.Fd())) }

func (c *Cursor) open(path string) (file, spec.Stamp, error) {
	f, stamp, err := openShared(Absolute(c.Root, path), windows.GENERIC_READ)
	return file{f}, stamp, err
}

// Rename moves a file over another in one step.
func Rename(from, to string) error {
	return whenClosed(func() error { return os.Rename(from, to) })
}

// Replaceable returns an error if another program has the file at path open, so that a rename
// over it would fail.
func Replaceable(path string) error {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	return whenClosed(func() error {
		const unshared = 0
		handle, err := windows.CreateFile(name, windows.GENERIC_READ|windows.DELETE, unshared, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
		if err == nil {
			return windows.CloseHandle(handle)
		}
		if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
			return err
		}
		return nil // any other cause is the rename's to report
	})
}

// whenClosed tries for up to a second, while a game or a virus scanner has a file open.
func whenClosed(try func() error) error {
	for wait := time.Millisecond; ; wait *= 2 {
		err := try()
		inUse := errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
		if !inUse || wait > time.Second/2 {
			return err
		}
		time.Sleep(wait)
	}
}

// Replace is Rename.
func Replace(from, to string) error { return Rename(from, to) }

// Discard is os.Remove.
func Discard(path string) error { return whenClosed(func() error { return os.Remove(path) }) }

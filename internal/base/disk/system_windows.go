package disk

import (
	"errors"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// longestPause is short, since a spreadsheet keeps its file open for as long as it shows it.
const longestPause = 5 * time.Second

// askWriters opens the file without sharing it with writers, which fails while there is one.
func (c *Cursor) askWriters(_ file, path string) writing {
	name, err := windows.UTF16PtrFromString(Absolute(c.Root, path))
	if err != nil {
		return cannotTell
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, 0, 0)
	switch {
	case errors.Is(err, windows.ERROR_SHARING_VIOLATION):
		return hasWriter
	case err != nil:
		return cannotTell
	}
	_ = windows.CloseHandle(handle)
	return noWriter
}

func renameNew(from, to string) error {
	source, sourceErr := windows.UTF16PtrFromString(from)
	target, targetErr := windows.UTF16PtrFromString(to)
	if err := errors.Join(sourceErr, targetErr); err != nil {
		return err
	}
	return whenClosed(func() error { return windows.MoveFileEx(source, target, 0) })
}

func exchange(string, string) error { return errors.ErrUnsupported }

// Boot returns text that changes whenever the machine starts, or "" if there is no telling.
func Boot() string {
	var clock struct {
		boot int64
		_    [5]int64
	}
	if windows.NtQuerySystemInformation(windows.SystemTimeOfDayInformation, unsafe.Pointer(&clock), uint32(unsafe.Sizeof(clock)), nil) != nil {
		return ""
	}
	return strconv.FormatInt(clock.boot, 10)
}

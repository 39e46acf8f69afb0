package watch

import (
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// basicInfo is FILE_BASIC_INFO, the only source of a file's change time.
type basicInfo struct {
	created, accessed, written, changed windows.Filetime
	attributes                          uint32
	_                                   uint32
}

// openShared opens a file or folder, and shares everything so as never to get in an editor's way.
func openShared(path string, access, flags uint32) (windows.Handle, error) {
	name, err := windows.UTF16PtrFromString(longPath(path))
	if err != nil {
		return 0, err
	}
	return windows.CreateFile(name, access, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE,
		nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS|flags, 0)
}

// openToRead differs from os.Open in that others may rename or delete the file meanwhile.
func openToRead(path string) (*os.File, error) {
	h, err := openShared(path, windows.GENERIC_READ, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(h), path), nil
}

func stampOf(path string) (stamp, error) {
	h, err := openShared(path, windows.FILE_READ_ATTRIBUTES, 0)
	if err != nil {
		return stamp{}, err
	}
	defer func() { _ = windows.CloseHandle(h) }()
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(h, &info); err != nil {
		return stamp{}, err
	}
	s := stamp{
		mode: 0o666,
		id:   newFileID(uint64(info.VolumeSerialNumber), uint64(info.FileIndexHigh)<<32|uint64(info.FileIndexLow), path),
	}
	if info.FileAttributes&windows.FILE_ATTRIBUTE_READONLY != 0 {
		s.mode = 0o444
	}
	s.modified = info.LastWriteTime.Nanoseconds()
	if info.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0 {
		s.mode |= fs.ModeDir
		return s, nil
	}
	s.size = int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow)
	var basic struct {
		_ [0]int64 // the call needs this alignment
		basicInfo
	}
	if windows.GetFileInformationByHandleEx(h, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic))) == nil {
		s.changed = basic.changed.Nanoseconds()
	}
	return s, nil
}

// longPath lifts the limit on the length of a clean, absolute path.
func longPath(path string) string {
	switch {
	case len(path) < 248 || path[:4] == `\\?\`:
		return path
	case path[:2] == `\\`:
		return `\\?\UNC` + path[1:]
	}
	return `\\?\` + path
}

func readable(path string) error {
	_, err := os.Stat(path)
	return err
}

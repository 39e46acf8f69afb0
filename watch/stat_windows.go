package watch

import (
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

const openWithoutWaiting = 0

// basicInfo is FILE_BASIC_INFO, the only source of a file's change time.
type basicInfo struct {
	created, accessed, written, changed windows.Filetime
	attributes                          uint32
	_                                   uint32
}

func stampOf(path string) (stamp, error) {
	name, err := windows.UTF16PtrFromString(longPath(path))
	if err != nil {
		return stamp{}, err
	}
	// Asking for attributes alone, and sharing everything, never gets in an editor's way.
	h, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES,
		windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE,
		nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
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

package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// MakeFolder is os.MkdirAll, except that it fails rather than make the folder home. Work that is
// under way when a project is moved or deleted would otherwise bring the project's folder back.
func MakeFolder(dir, home string) error {
	info, err := os.Stat(dir)
	parent := filepath.Dir(dir)
	switch {
	case err == nil && !info.IsDir():
		return &fs.PathError{Op: "mkdir", Path: dir, Err: syscall.ENOTDIR}
	case err == nil || dir == home || dir == parent:
		return err
	}
	if err := MakeFolder(parent, home); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil && !IsFolder(dir) {
		return err
	}
	return nil
}

// IsFolder reports whether path leads to one.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

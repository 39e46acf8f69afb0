package unpack

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// folder is where frames go. Its os.Root keeps even a link inside it from leading a write outside.
type folder struct {
	root    *os.Root
	written []string
	repeats map[string]int // how often each name was found taken
}

func openFolder(dir string) (*folder, error) {
	var root *os.Root
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return nil, spec.Problemf(filepath.ToSlash(dir), "the folder cannot be made or opened: %v; choose another", disk.Cause(err))
	}
	return &folder{root: root, repeats: map[string]int{}}, nil
}

func (f *folder) close() { _ = f.root.Close() }

func (f *folder) shown(name string) string { return path.Join(filepath.ToSlash(f.root.Name()), name) }

// checkFree returns an error if anything has one of the names.
func (f *folder) checkFree(names []string) error {
	var taken []string
	for _, name := range names {
		if _, err := f.root.Lstat(name); err == nil {
			taken = append(taken, name)
		}
	}
	if len(taken) == 0 {
		return nil
	}
	others := ""
	if len(taken) > 1 {
		others = fmt.Sprintf(" (and %d more)", len(taken)-1)
	}
	return spec.Problemf(f.shown(taken[0]), "it exists already%s, so nothing was written; move it away, or unpack into another folder", others)
}

// create writes a new file, and returns its name. If an earlier frame took that name, as the file
// system compares names, "~2" or a higher number goes between the stem and the ending.
func (f *folder) create(stem, ending string, data []byte) (string, error) {
	wanted := stem + ending
	for {
		name := wanted
		if n := f.repeats[wanted]; n > 0 {
			name = stem + "~" + strconv.Itoa(n+1) + ending
		}
		var file *os.File
		err := f.root.MkdirAll(path.Dir(name), 0o777)
		if err == nil {
			file, err = f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
			if errors.Is(err, fs.ErrExist) {
				f.repeats[wanted]++
				continue
			}
		}
		if err == nil {
			f.written = append(f.written, name)
			_, err = file.Write(data)
			err = errors.Join(disk.Cause(err), file.Close())
		}
		if err != nil {
			return "", spec.Problemf(f.shown(name), "it cannot be written: %v; make room for it, or unpack into another folder", disk.Cause(err))
		}
		return name, nil
	}
}

// removeWritten takes back every file, so that the next attempt finds none in its way.
func (f *folder) removeWritten() {
	for _, name := range f.written {
		_ = f.root.Remove(name)
	}
}

package unpack

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// folder is where frames go. Its os.Root keeps even a link inside it from leading a write outside.
type folder struct{ root *os.Root }

// file is that of one frame.
type file struct {
	stem, ending string
	repeat       int  // how often its name was found taken
	exists       bool // it has been created
}

// name has "~2" or a higher number between the stem and the ending, if it had to give way.
func (f *file) name() string {
	if f.repeat > 0 {
		return f.stem + "~" + strconv.Itoa(f.repeat+1) + f.ending
	}
	return f.stem + f.ending
}

// likeness is the same for all files that may come to ask for one name, on any file system.
func (f *file) likeness() string {
	name := strings.TrimSuffix(f.stem+f.ending, ".png")
	if at := strings.LastIndexByte(name, '/') + 1; strings.Contains(name[at:], "~") {
		name = name[:at+strings.IndexByte(name[at:], '~')]
	}
	return strings.ToLower(norm.NFC.String(strings.TrimSuffix(name, ".9")))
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
	return &folder{root}, nil
}

func (f *folder) close() { _ = f.root.Close() }

func (f *folder) shown(name string) string { return path.Join(filepath.ToSlash(f.root.Name()), name) }

func (f *folder) isEmpty() bool {
	dir, err := f.root.Open(".")
	if err != nil {
		return false
	}
	defer dir.Close()
	_, err = dir.Readdirnames(1)
	return errors.Is(err, io.EOF)
}

// checkFree returns an error if anything has the name of one of the files.
func (f *folder) checkFree(files []file) error {
	if f.isEmpty() {
		return nil
	}
	var taken []string
	for _, wanted := range files {
		if _, err := f.root.Lstat(wanted.name()); err == nil {
			taken = append(taken, wanted.name())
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

// prepare makes the folders of some files, and creates in order those that may want the same name, so that
// the earlier one gets it. Then they can be written in any order.
func (f *folder) prepare(files []file) error {
	made, alike := map[string]bool{".": true}, make(map[string]int, len(files))
	for i := range files {
		alike[files[i].likeness()]++
		if dir := path.Dir(files[i].stem); !made[dir] {
			made[dir] = true
			if err := f.root.MkdirAll(dir, 0o777); err != nil {
				return f.unwritable(&files[i], err)
			}
		}
	}
	repeats := map[string]int{} // the first that is untried, by the name that was wanted
	for i := range files {
		if next := &files[i]; alike[next.likeness()] > 1 {
			wanted := next.name()
			next.repeat = repeats[wanted]
			if err := f.write(next, nil); err != nil {
				return err
			}
			repeats[wanted] = next.repeat + 1
		}
	}
	return nil
}

// write fills a file, which it first creates under a free name unless it exists. It is safe for concurrent use.
func (f *folder) write(to *file, data []byte) error {
	flags := os.O_WRONLY | syscall.O_NONBLOCK // which the os package would otherwise set and clear again
	if !to.exists {
		flags |= os.O_CREATE | os.O_EXCL
	}
	out, err := f.root.OpenFile(to.name(), flags, 0o666)
	for errors.Is(err, fs.ErrExist) {
		to.repeat++
		out, err = f.root.OpenFile(to.name(), flags, 0o666)
	}
	if err == nil {
		to.exists = true
		_, err = out.Write(data)
		err = errors.Join(disk.Cause(err), out.Close())
	}
	if err != nil {
		return f.unwritable(to, err)
	}
	return nil
}

func (f *folder) unwritable(to *file, err error) error {
	return spec.Problemf(f.shown(to.name()), "it cannot be written: %v; make room for it, or unpack into another folder", disk.Cause(err))
}

// remove takes back the files that were created, so that the next attempt finds none in its way.
func (f *folder) remove(files []file) {
	for _, written := range files {
		if written.exists {
			_ = f.root.Remove(written.name())
		}
	}
}

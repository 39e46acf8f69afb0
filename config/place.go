package config

import (
	"os"
	"path/filepath"
)

// placer turns an absolute, clean path into a place: a string that two paths share when they
// lead to the same file. Places ignore letter case everywhere, so that a config that is safe on
// Linux is safe on macOS and Windows. fold is the placer that reads no disk.
type placer func(string) string

// maxLinks is more symbolic links than any system follows in one path.
const maxLinks = 64

// onDisk returns a placer that follows links, even to what does not exist yet, and that looks
// at each folder once.
func onDisk() placer {
	known := map[string]string{}
	links := 0
	var resolve func(string) string
	resolve = func(file string) string {
		parent := filepath.Dir(file)
		if parent == file {
			return file
		}
		if found, ok := known[file]; ok {
			return found
		}
		parent = resolve(parent)
		found := filepath.Join(parent, filepath.Base(file))
		if target, err := os.Readlink(found); err == nil && links < maxLinks {
			links++
			if end, err := filepath.EvalSymlinks(found); err == nil && end != found {
				found = end
			} else {
				found = resolve(absolute(parent, target))
			}
		}
		known[file] = found
		return found
	}
	return func(file string) string {
		links = 0
		return fold(resolve(file))
	}
}

package disk

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// Real returns an absolute path with the links in it followed, as far as it exists.
func Real(path string) string {
	if end, err := filepath.EvalSymlinks(path); err == nil {
		return end
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// Below returns path relative to dir, with forward slashes, if it is dir ("") or lies within
// it. Both are clean and absolute.
func Below(dir, path string) (rel string, ok bool) {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator)))
	if !ok || rest != "" && rest[0] != filepath.Separator {
		return "", false
	}
	return strings.TrimPrefix(filepath.ToSlash(rest), "/"), true
}

// Within reports whether path is dir or lies within it.
func Within(dir, path string) bool {
	_, ok := Below(dir, path)
	return ok
}

// Relative returns path as it is shown to a user of the project in dir.
func Relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Absolute undoes Relative.
func Absolute(dir, rel string) string {
	rel = filepath.FromSlash(rel)
	if filepath.IsAbs(rel) {
		return filepath.Clean(rel)
	}
	return filepath.Join(dir, rel)
}

// Rebase returns what turns the path of a file from one folder into its path from another. That does the
// work once for each run of files in the same folder, and serves one goroutine.
func Rebase(from, to string) func(rel string) string {
	var folder, prefix string
	isKnown := false
	return func(rel string) string {
		cut := strings.LastIndexByte(rel, '/') + 1
		if !isKnown || rel[:cut] != folder {
			folder, isKnown = rel[:cut], true
			prefix = strings.TrimPrefix(strings.TrimSuffix(Relative(to, Absolute(from, folder)), "/")+"/", "./")
		}
		return prefix + rel[cut:]
	}
}

// SameFile reports whether two paths lead to one file or folder, however they are spelt.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Upward yields path and then each folder above it.
func Upward(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := path; yield(at) && filepath.Dir(at) != at; {
			at = filepath.Dir(at)
		}
	}
}

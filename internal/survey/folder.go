package survey

import (
	"image"
	_ "image/jpeg" // for measure
	_ "image/png"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/numbered"
	"github.com/packrat-build/packrat/internal/spec"
)

// notArt names the folders that hold other people's files, or generated ones.
var notArt = []string{"node_modules", "vendor", "dist", "build", "target", "bin", "obj", "out", "docs", "coverage", "addons", "screenshots"}

// folder is one that has art in or below it.
type folder struct {
	path    string   // relative to the project; "." for its own
	files   []string // the names of the art directly in it, without extensions
	folders []*folder
	largest picture
}

// picture is a file and the longer of its sides.
type picture struct {
	path string
	side int
}

func larger(a, b picture) picture {
	if b.side > a.side {
		return b
	}
	return a
}

// measure reads the header of a PNG or JPEG, the kinds in which backgrounds come.
func measure(dir, rel string) picture {
	f, err := os.Open(filepath.Join(dir, rel))
	if err != nil {
		return picture{}
	}
	defer f.Close()
	header, _, _ := image.DecodeConfig(f)
	return picture{rel, max(header.Width, header.Height)}
}

// read returns the folder at rel, or nil if it has no art. Links are not followed.
func read(dir, rel string) *folder {
	entries, _ := os.ReadDir(filepath.Join(dir, rel))
	f := &folder{path: rel}
	for _, e := range entries {
		name, ext := e.Name(), path.Ext(e.Name())
		switch {
		case strings.HasPrefix(name, "."):
			if ext == ".packrat" && name != ext && rel != "." {
				return nil // a ledger: this is an output folder
			}
		case e.IsDir():
			// Below the top, "build" or "target" may well be a sprite's name.
			if name == "node_modules" || rel == "." && slices.Contains(notArt, strings.ToLower(name)) {
				continue
			}
			if sub := read(dir, path.Join(rel, name)); sub != nil {
				f.folders = append(f.folders, sub)
			}
		case slices.Contains(spec.SourceExtensions, strings.ToLower(ext)):
			f.files = append(f.files, strings.TrimSuffix(name, ext))
			if e.Type().IsRegular() {
				f.largest = larger(f.largest, measure(dir, path.Join(rel, name)))
			}
		}
	}
	slices.Sort(f.files)
	f.files = slices.Compact(f.files) // an Aseprite file and its export are one sprite
	if len(f.files)+len(f.folders) == 0 {
		return nil
	}
	return f
}

// core skips the folders that only lead to another.
func (f *folder) core() *folder {
	for len(f.files) == 0 && len(f.folders) == 1 && !f.folders[0].isAnimation() {
		f = f.folders[0]
	}
	return f
}

func (f *folder) groups() []numbered.Group {
	all := make([]int, len(f.files))
	for i := range all {
		all[i] = i
	}
	return numbered.Groups(f.files, all)
}

// isAnimation reports whether the folder holds one run of bare numbers, as walk/1.png, walk/2.png.
func (f *folder) isAnimation() bool {
	return len(f.folders) == 0 && len(f.files) > 1 && !slices.ContainsFunc(f.files, func(name string) bool { return !numbered.Bare(name) })
}

// isCollection reports whether each subfolder should be an atlas of its own.
func (f *folder) isCollection() bool {
	return len(f.files) == 0 && len(f.folders) > 1 && !slices.ContainsFunc(f.folders, (*folder).isAnimation)
}

// tally counts the files and numbered groups in and below a folder.
type tally struct {
	files, groups, gaps int
	largest             picture
}

func (f *folder) tally() tally {
	t := tally{files: len(f.files), largest: f.largest}
	for _, g := range f.groups() {
		if t.groups++; g.Gaps {
			t.gaps++
		}
	}
	for _, sub := range f.folders {
		s := sub.tally()
		t = tally{t.files + s.files, t.groups + s.groups, t.gaps + s.gaps, larger(t.largest, s.largest)}
	}
	return t
}

// gappy reports whether numbers with gaps are so common that they are probably not frames.
func (t tally) gappy() bool { return t.gaps >= 5 || t.gaps > 0 && 4*t.gaps >= t.groups }

package survey

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/shipped"
	"github.com/packrat-build/packrat/internal/spec"
)

// Beside a build script, these folders hold other people's files or generated ones, and so no source art.
var (
	borrowed  = []string{"node_modules", "vendor", "addons", "coverage", "target", "obj"}
	generated = []string{"dist", "build", "bin", "out", "docs"}
)

// inventory is what one walk of the project found.
type inventory struct {
	*draft.Project
	generated []string        // the files in those folders, where a game may keep its only sheets
	written   map[string]bool // by packrat
	pictures  []picture
	sheets    []*shipped.Sheet
	pages     map[string]bool // the images that belong to packed sheets
}

// takeInventory walks the project. Links to folders are not followed.
func takeInventory(dir, buildOutput string) *inventory {
	v := &inventory{Project: &draft.Project{Dir: dir}, pages: map[string]bool{}, written: map[string]bool{}}
	v.walk(".", buildOutput, &v.Files)
	v.sheets = shipped.Find(v.Project, v.generated)
	isData := map[string]bool{}
	for _, sheet := range v.sheets {
		isData[sheet.Path()] = true
		for _, image := range sheet.Pictures() {
			v.pages[image] = true
		}
	}
	for _, file := range v.Files {
		switch ext := strings.ToLower(path.Ext(file)); {
		case strings.HasPrefix(path.Base(file), "."), isData[file]:
		case slices.Contains(spec.SourceExtensions, ext) || draft.PaintedKinds[ext] != "":
			v.pictures = append(v.pictures, picture{path: file})
		}
	}
	parallel.For(len(v.pictures), func(i int) { v.pictures[i].size = measure(filepath.Join(dir, v.pictures[i].path)) })
	return v
}

// walk adds the files in and below a folder to a list, but for packrat's own outputs.
func (v *inventory) walk(dir, buildOutput string, files *[]string) {
	entries, _ := os.ReadDir(filepath.Join(v.Dir, dir))
	for ledger := range publish.ReadAll(filepath.Join(v.Dir, dir), entries) {
		for name := range ledger.Hashes {
			v.written[path.Join(dir, name)] = true
		}
	}
	// Below the top and beside no build script, "build" or "target" may well be a sprite's name.
	isModule := dir == "." || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "build.gradle" || e.Name() == "package.json" })
	for _, e := range entries {
		name, file := e.Name(), path.Join(dir, e.Name())
		isNamed := func(names []string) bool { return isModule && slices.Contains(names, strings.ToLower(name)) }
		switch {
		case v.written[file]:
		case !e.IsDir():
			*files = append(*files, file)
		case strings.HasPrefix(name, "."), name == "__MACOSX":
		case name == "node_modules", file == buildOutput, isNamed(borrowed):
			v.Skipped = append(v.Skipped, file)
		case isNamed(generated):
			v.Skipped = append(v.Skipped, file)
			v.walk(file, buildOutput, &v.generated)
		default:
			v.walk(file, buildOutput, files)
		}
	}
}

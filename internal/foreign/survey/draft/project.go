package draft

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// Project is the files among which a reader of another tool's settings looks.
type Project struct {
	Dir string
	// Files are relative to Dir, in the order of a walk. Those in hidden folders, and in folders of other
	// people's files or generated ones, are left out.
	Files []string
	// Skipped lists those folders, but for the hidden ones.
	Skipped []string
	// InBrowser says that the game runs in one, which heeds a picture's colour space. Other engines draw its numbers.
	InBrowser bool
}

// Read returns the bytes of a file, unless there are more than limit.
func (p *Project) Read(file string, limit int64) ([]byte, error) {
	data, _, err := disk.Read(filepath.Join(p.Dir, file), limit)
	return data, disk.Cause(err)
}

// Exists reports whether there is a file or a folder at a path.
func (p *Project) Exists(file string) bool {
	_, err := os.Stat(filepath.Join(p.Dir, file))
	return err == nil
}

// Settings is what the settings of one tool ask for.
type Settings struct {
	// Tables each take just the kinds of file that the tool took.
	Tables []*Atlas
	// Index holds the keys of an [[index]] table, if the tool wrote a list of all its outputs.
	Index []Key
	// NotCarried holds what belongs to no one table, such as a file that cannot be used at all.
	NotCarried spec.Problems
}

// Unusable records why a whole file of settings is passed over.
func (s *Settings) Unusable(file string, err error) {
	s.NotCarried = append(s.NotCarried, spec.Problemf(file, "the whole file: %v", err))
}

// KeepTo excludes each kind of source below an atlas's root but for those with some extensions.
func (p *Project) KeepTo(a *Atlas, extensions ...string) {
	for _, file := range p.Files {
		rel, inside := Below(a.Root, file)
		ext := strings.ToLower(path.Ext(file))
		isOther := slices.Contains(spec.SourceExtensions, ext) && !slices.Contains(extensions, ext)
		if kind := "**/*" + ext; inside && isOther && a.Includes(rel) && !slices.Contains(a.Exclude, kind) {
			a.Exclude = append(a.Exclude, kind)
		}
	}
}

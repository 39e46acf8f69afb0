//go:build unix

package main

import (
	"bytes"
	"image/png"
	"log"
	"os"
	"path/filepath"
)

// debianAtlas is the PNG files below one folder of a Debian package.
type debianAtlas struct{ name, pkg, folder string }

// debianProject is art that anyone can fetch, and that packrat's repository need not hold.
type debianProject struct {
	atlases []debianAtlas
	edited  string // the default of -edit
}

// The published figures are from the packages of Debian 12. Tune on painted, and keep the others for reports.
var debianProjects = map[string]debianProject{
	"painted": {edited: "sky", atlases: []debianAtlas{
		{"sky", "endless-sky-data", "usr/share/games/endless-sky/images"},
		{"creatures", "supertux-data", "usr/share/games/supertux2/images/creatures"},
		{"species", "freeorion-data", "usr/share/games/freeorion/default/data/art/species"},
		{"galaxies", "freeorion-data", "usr/share/games/freeorion/default/data/art/galaxy_decoration"},
	}},
	"mixed": {edited: "pingus", atlases: []debianAtlas{
		{"pingus", "pingus-data", "usr/share"},
		{"bubble", "frozen-bubble-data", "usr/share"},
		{"adwaita", "adwaita-icon-theme", "usr/share"},
	}},
	"shipped": {edited: "portraits,units", atlases: []debianAtlas{
		{"portraits", "wesnoth-1.16-data", "usr/share/games/wesnoth/1.16/data/core/images/portraits/humans"},
		{"units", "wesnoth-1.16-data", "usr/share/games/wesnoth/1.16/data/core/images/units"},
		{"city", "lincity-ng-data", "usr/share/games/lincity-ng/images/tiles"},
		{"cartoon", "hedgewars-data", "usr/share/games/hedgewars/Data/Graphics"},
	}},
}

// debianConfig has the settings that the peers are given.
const debianConfig = `[defaults]
max_size = 2048
padding = 2
rotate = true
animations = "none"
density = 1

[[atlas]]
each = "art/*"
`

// assemble returns the project's folder in the user's cache, and fills it the first time.
func (p debianProject) assemble(name string) string {
	parent := filepath.Join(must(os.UserCacheDir()), "packrat-bench")
	dir := filepath.Join(parent, name)
	_, err := os.Stat(dir)
	if err == nil {
		return dir
	}
	check(os.MkdirAll(parent, 0o777))
	work := must(os.MkdirTemp(parent, "unpacking"))
	defer os.RemoveAll(work)
	project := filepath.Join(work, "project")
	for _, atlas := range p.atlases {
		files := unpack(atlas.pkg, filepath.Join(work, atlas.pkg))
		movePNGs(filepath.Join(project, "art", atlas.name), filepath.Join(files, atlas.folder))
	}
	check(os.WriteFile(filepath.Join(project, "packrat.toml"), []byte(debianConfig), 0o666))
	// The folder appears only when it is whole, so an interrupted run is not taken for a project.
	check(os.Rename(project, dir))
	return dir
}

// unpack returns a folder below dir with the files of a package. It installs nothing.
func unpack(pkg, dir string) string {
	files := filepath.Join(dir, "files")
	_, err := os.Stat(files)
	if err == nil {
		return files
	}
	log.Printf("downloading %s", pkg)
	check(os.MkdirAll(dir, 0o777))
	run(dir, "apt-get", "download", pkg)
	archive := must(os.ReadDir(dir))[0].Name()
	run(dir, "dpkg-deb", "--extract", archive, files)
	return files
}

// movePNGs leaves behind links, which may point into other packages, and pictures too large for a page.
func movePNGs(to, from string) {
	for _, path := range pngFiles(from) {
		if !must(os.Lstat(path)).Mode().IsRegular() || !fitsPage(path) {
			continue
		}
		target := filepath.Join(to, must(filepath.Rel(from, path)))
		check(os.MkdirAll(filepath.Dir(target), 0o777))
		check(os.Rename(path, target))
	}
}

func fitsPage(path string) bool {
	const pageSide = 2048
	header := must(png.DecodeConfig(bytes.NewReader(must(os.ReadFile(path)))))
	return max(header.Width, header.Height) <= pageSide
}

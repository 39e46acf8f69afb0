package client

import (
	"cmp"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// origin is what an atlas was loaded from.
type origin struct {
	file   string   // the manifest's absolute path, if it is a file on disk
	hashes []string // of the pages
}

func originOf(fsys fs.FS, name string, pages []page) *origin {
	o := new(origin)
	for _, p := range pages {
		hash, _, _ := strings.Cut(path.Base(p.blob), ".")
		o.hashes = append(o.hashes, hash)
	}
	f, err := fsys.Open(name)
	if err != nil {
		return o
	}
	defer f.Close()
	if onDisk, ok := f.(*os.File); ok {
		o.file, _ = filepath.Abs(onDisk.Name())
	}
	return o
}

// evidenceOf returns the query by which a daemon tells whether the game is of its project.
func evidenceOf(atlases map[string]*Atlas) url.Values {
	query := url.Values{}
	var file string
	for _, name := range slices.Sorted(maps.Keys(atlases)) {
		o := cmp.Or(atlases[name].origin, new(origin))
		file = cmp.Or(file, o.file)
		for _, hash := range o.hashes {
			query.Add("has", hash+":"+name)
		}
	}
	folder, _ := os.Getwd()
	program, _ := os.Executable()
	query["in"] = []string{file, folder, program}
	return query
}

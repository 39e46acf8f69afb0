package client

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path"

	"github.com/packrat-build/packrat/internal/spec"
)

// colour stands where a companion map has its suffix, for the pages that hold the art itself.
const colour = ""

// page is a decoded image with the name that the daemon has for it, or "" once it has been patched.
type page struct {
	blob   string
	pixels *image.NRGBA
}

// layers holds the pages of the art, and those of each companion map by its suffix.
type layers map[string][]page

// decodable lists the encodings that can become an image.Image, in the order they are tried.
var decodable = []string{spec.ImageWebPLossy, spec.ImagePNG8, spec.ImageWebP, spec.ImageJPEG, spec.ImagePNG}

// candidates returns the files that hold one page. Every other encoding is wanted more than the
// fallback, so that comes last.
func candidates(byEncoding map[string]string, fallback string) []string {
	var files []string
	for _, encoding := range decodable {
		if file := byEncoding[encoding]; file != "" && file != fallback {
			files = append(files, file)
		}
	}
	return append(files, fallback)
}

// loadLayers leaves out a companion map that the game did not ship.
func loadLayers(fsys fs.FS, dir string, m *manifest) (layers, error) {
	all := layers{}
	for suffix, files := range m.files {
		pages, err := loadPages(fsys, dir, files, m.sizes)
		switch {
		case err == nil:
			all[suffix] = pages
		case suffix == colour || !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	return all, nil
}

func loadPages(fsys fs.FS, dir string, files [][]string, sizes []image.Point) ([]page, error) {
	pages := make([]page, len(sizes))
	for i, size := range sizes {
		var err error
		pages[i], err = loadPage(fsys, dir, files[i], size)
		if err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// loadPage takes the first of the files that the game shipped and has a decoder for.
func loadPage(fsys fs.FS, dir string, files []string, size image.Point) (page, error) {
	failure := fs.ErrNotExist
	for _, file := range files {
		file = path.Join(dir, file)
		data, err := fs.ReadFile(fsys, file)
		if errors.Is(err, fs.ErrNotExist) {
			failure = err
			continue
		}
		if err != nil {
			return page{}, err
		}
		pixels, err := decodePage(data, size)
		if err == nil {
			return page{blobName(data, path.Ext(file)), pixels}, nil
		}
		failure = fmt.Errorf("%s: %w", file, err)
		if !errors.Is(err, errNoDecoder) {
			break
		}
	}
	return page{}, failure
}

package pack

import (
	"errors"
	"image"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/sprite"
	"github.com/packrat-build/packrat/pack/internal/svg"
)

// DrawingSize returns the size of an SVG at scale 1, or zero if it cannot be read.
func DrawingSize(data []byte) image.Point { return svg.Size(data) }

// drawings returns those of a unit's files that are SVG.
func (u *unit) drawings() (files []*File) {
	for _, picture := range u.images {
		if picture.file != nil && spec.IsDrawing(picture.file.Path) {
			files = append(files, picture.file)
		}
		for _, m := range picture.maps {
			if m != nil && spec.IsDrawing(m.Path) {
				files = append(files, m)
			}
		}
	}
	return files
}

// mayLink reports whether a path from the root lies in the root or in the project. A drawing that
// somebody was sent must not put any other file of the machine on a page.
func (r *request) mayLink(file string) bool { return fs.ValidPath(file) || fs.ValidPath(r.path(file)) }

// attachLinks gives each unit the files that its drawings show. Those stay sources in their own right.
func (s *selector) attachLinks(r *request) (hasAny bool) {
	for i := range s.units {
		u := &s.units[i]
		for _, drawing := range u.drawings() {
			for _, need := range drawing.Needs {
				link := findPicture(r.Files, need)
				if !r.mayLink(need) {
					link = nil
				}
				u.links, hasAny = append(u.links, link), true
			}
		}
	}
	return hasAny
}

// drawingsOf returns what a unit's drawings are drawn with.
func (l *loader) drawingsOf(u *unit) sprite.Drawings {
	own := u.drawings()
	if len(own) == 0 {
		return sprite.Drawings{}
	}
	open := func(drawing, link string) ([]byte, error) {
		from := own[slices.IndexFunc(own, func(f *File) bool { return l.path(f.Path) == drawing })]
		file := path.Join(path.Dir(from.Path), link)
		at := slices.IndexFunc(u.links, func(f *File) bool { return f != nil && f.Path == file })
		switch {
		case !l.mayLink(file):
			return nil, errors.New("it lies outside the project; move it in, or embed it")
		case at < 0:
			return nil, errors.New("it is missing, or is an output; restore it, correct the link, or embed it")
		}
		return l.Store.Source(u.links[at])
	}
	var faces []svg.Face
	read := sync.OnceValues(func() (fonts [][]byte, err error) {
		fonts, faces, err = l.svgFonts()
		return fonts, err
	})
	fonts := func() ([][]byte, []svg.Face, error) {
		files, err := read()
		return files, faces, err
	}
	return sprite.Drawings{Render: l.Render, Fonts: fonts, Open: open}
}

// svgFonts returns the files of svg_fonts, and their faces.
func (l *loader) svgFonts() (fonts [][]byte, faces []svg.Face, err error) {
	for i, f := range l.SVGFonts {
		data, err := l.Store.Source(&f)
		if err != nil {
			return nil, nil, spec.ProblemsOf(l.Options.SVGFonts[i], err)
		}
		own := svg.FacesOf(data)
		if len(own) == 0 {
			return nil, nil, spec.Problemf(l.Options.SVGFonts[i], "it is no TrueType or OpenType file, and resvg reads no other font; convert it, or take it out of `svg_fonts`")
		}
		fonts, faces = append(fonts, data), append(faces, own...)
	}
	return fonts, faces, nil
}

// Package evidence works out, from a packed sheet and a project's pictures, the atlas that makes the sheet again.
// It guesses freely, since package proof checks the result.
package evidence

import (
	"image"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/likeness"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/spritename"
	"github.com/packrat-build/packrat/pack/pixels"
)

// Library is the pictures that sheets may have been made from. It decodes only those that a frame's
// name or size points to, and each once. It is safe for concurrent use.
type Library struct {
	*draft.Project
	sources  []*source
	byName   map[string]*shelf // by looseName
	bySize   map[image.Point]*shelf
	byFolder map[string][]*source
	aseprite *shelf
}

// source is a file of art.
type source struct {
	path      string
	stem      string // the path, as packrat begins a name
	backwards string // the stem
	look      func() *look
}

// look is what a source shows. It has no frames if the file cannot be read.
type look struct {
	frames []*likeness.Print
	tags   []pixels.Tag
	// guided is a nine-patch with its guides, which its frame lacks.
	guided *likeness.Print
	// convertedBy is the narrowest value of the key `color` that changes it, or "".
	convertedBy string
}

// NewLibrary takes the size of each picture by its path. That is zero where it is not known.
func NewLibrary(p *draft.Project, paths []string, sizes map[string]image.Point) *Library {
	l := &Library{Project: p, byName: map[string]*shelf{}, bySize: map[image.Point]*shelf{}, byFolder: map[string][]*source{}}
	for _, file := range paths {
		s := l.newSource(file, nil, spec.ColorStored)
		size, name := sizes[file], looseName(s.stem)
		if spritename.HasGuides(file) {
			size = size.Sub(image.Pt(2, 2))
		}
		l.sources, l.byFolder[dirOf(file)] = append(l.sources, s), append(l.byFolder[dirOf(file)], s)
		l.byName[name], l.bySize[size] = l.byName[name].with(s), l.bySize[size].with(s)
		if s.isAseprite() {
			l.aseprite = l.aseprite.with(s)
		}
	}
	return l
}

func (l *Library) newSource(file string, layers []string, color string) *source {
	stem := spritename.Stem(file)
	return &source{path: file, stem: stem, backwards: backwards(stem), look: sync.OnceValue(func() *look { return l.lookAt(file, layers, color) })}
}

func (l *Library) lookAt(file string, layers []string, color string) *look {
	seen := &look{}
	data, err := l.Read(file, spec.MaxFileBytes)
	if err != nil {
		return seen
	}
	info, err := pixels.Each(file, data, layers, color, func(m *image.NRGBA) {
		if inner := m.Rect.Inset(1); spritename.HasGuides(file) && !inner.Empty() {
			seen.guided, m = likeness.Of(m), m.SubImage(inner).(*image.NRGBA)
		}
		seen.frames = append(seen.frames, likeness.Of(m))
	})
	if err != nil {
		return &look{}
	}
	seen.tags, seen.convertedBy = info.Tags, info.ConvertedBy
	return seen
}

func (s *source) ext() string { return strings.ToLower(path.Ext(s.path)) }

func (s *source) isAseprite() bool { return slices.Contains([]string{".ase", ".aseprite"}, s.ext()) }

// looseName returns the last part of a name without all that tools change: case, separators and leading zeros.
func looseName(stem string) string {
	var name []rune
	for _, c := range strings.ToLower(path.Base(strings.TrimSuffix(stem, ".9"))) {
		leadsNumber := c == '0' && (len(name) == 0 || !unicode.IsDigit(name[len(name)-1]))
		if !leadsNumber && (unicode.IsLetter(c) || unicode.IsDigit(c)) {
			name = append(name, c)
		}
	}
	return string(name)
}

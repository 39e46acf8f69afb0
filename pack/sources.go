package pack

import (
	"slices"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/parallel"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/wire"
	"github.com/packrat-build/packrat/pack/internal/naming"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sheet"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// decodeShare is the part of a build's progress that decoding stands for.
const decodeShare = 0.4

// source is a decoded file, without its pixels.
type source struct {
	path string
	key  raster.Digest
	*sprite.Source
	companions []string // the other files it was made from; not stored
}

func (s *source) code(c *wire.Codec) {
	c.String(&s.path)
	c.Fixed(s.key[:])
	if s.Source == nil {
		s.Source = new(sprite.Source)
	}
	s.Code(c)
}

// loader decodes the units of one build, and holds their pictures until they are drawn.
type loader struct {
	*request
	units    []unit
	decoded  []atomic.Bool // by unit
	pictures *pictures
}

func newLoader(r *request, units []unit) *loader {
	return &loader{request: r, units: units, decoded: make([]atomic.Bool, len(units)), pictures: newPictures(r.Budget)}
}

// decodedCount returns how many units have been decoded at least once.
func (l *loader) decodedCount() int {
	count := 0
	for i := range l.decoded {
		if l.decoded[i].Load() {
			count++
		}
	}
	return count
}

// loadSources returns the source of each unit, decoding only those the previous result lacks.
func (l *loader) loadSources() ([]source, advice, error) {
	if len(l.units) > spec.MaxAtlasFrames {
		return nil, advice{}, naming.TooManyFrames(l.Root)
	}
	sources, todo, frames := l.reuseSources()

	var total, done atomic.Int64
	total.Store(int64(frames))
	failures := make([]error, len(todo))
	parallel.For(len(todo), func(n int) {
		if l.ctx.Err() != nil || total.Load() > spec.MaxAtlasFrames {
			return
		}
		s := &sources[todo[n]]
		s.Source, failures[n] = l.load(todo[n], l.pictures.offer)
		if s.Source != nil {
			total.Add(int64(len(s.Frames)))
		}
		l.progress(0, decodeShare, int(done.Add(1)), len(todo))
	})
	if total.Load() > spec.MaxAtlasFrames {
		return nil, advice{}, naming.TooManyFrames(l.Root)
	}
	var errs spec.Problems
	for n, err := range failures {
		errs = append(errs, spec.ProblemsOf(l.path(sources[todo[n]].path), err)...)
	}
	if len(errs) > 0 {
		return nil, advice{}, slices.Compact(errs)
	}
	if l.ctx.Err() != nil {
		return nil, advice{}, l.ctx.Err()
	}
	return sources, adviseOnSources(l.request, sources), nil
}

// reuseSources takes what it can from the previous result, and returns the units that are left.
func (l *loader) reuseSources() (sources []source, todo []int, frames int) {
	var codec wire.Codec
	pixels := pixelKey(l.Options)
	old := l.old.sources
	var byKey map[raster.Digest]*sprite.Source
	next := 0 // both lists are sorted by path, so most units meet their old selves here
	sources = make([]source, len(l.units))
	for i := range l.units {
		s := &sources[i]
		s.path, s.key = l.units[i].file.Path, l.units[i].key(&codec, pixels)
		s.companions = l.units[i].companions()
		for next < len(old) && old[next].path < s.path {
			next++
		}
		if next < len(old) && old[next].key == s.key {
			s.Source = old[next].Source
		} else {
			if byKey == nil {
				byKey = make(map[raster.Digest]*sprite.Source, len(old))
				for _, o := range old {
					byKey[o.key] = o.Source
				}
			}
			s.Source = byKey[s.key]
		}
		// A result without a plan came from a cache, and is checked before it is believed.
		if s.Source == nil || l.old.plan == nil && !s.Fits(l.Options) {
			todo = append(todo, i)
		} else {
			frames += len(s.Frames)
		}
	}
	return sources, todo, frames
}

func adviseOnSources(r *request, sources []source) advice {
	var said advice
	transparent := false
	for _, s := range sources {
		for _, w := range s.Warnings {
			said.warnings = append(said.warnings, spec.Problem{File: r.path(s.path), Message: w})
		}
		for _, note := range s.Notes {
			said.notes = append(said.notes, spec.Problem{File: r.path(s.path), Message: note})
		}
		if !s.Opaque && !transparent {
			transparent = true
			said.warnings = append(said.warnings, spec.Problemf(r.path(s.path),
				`it has transparent pixels, which JPEG pages turn black; set image = "png" or "webp" to keep them`))
		}
	}
	return said
}

// load decodes the unit at position i.
func (l *loader) load(i int, keep sprite.Keep) (*sprite.Source, error) {
	u := &l.units[i]
	var errs spec.Problems
	read := func(f *File) *sprite.File {
		if f == nil {
			return nil
		}
		data, err := l.Store.Source(f)
		errs = append(errs, spec.ProblemsOf(l.path(f.Path), err)...)
		return &sprite.File{Path: l.path(f.Path), Data: data}
	}
	var files sprite.Files
	if u.image() != u.file {
		files.Sheet = read(u.file)
	}
	image := read(u.image())
	for _, m := range u.maps {
		files.Maps = append(files.Maps, read(m))
	}
	if len(errs) > 0 {
		return nil, errs
	}
	if image == nil {
		if _, err := sheet.Parse(files.Sheet.Data); err != nil {
			return nil, spec.ProblemsOf(files.Sheet.Path, err)
		}
		missing := ""
		if needs := u.file.needs(); len(needs) > 0 {
			missing = needs[0]
		}
		return nil, spec.Problemf(files.Sheet.Path,
			"its texture %s is missing, or is not source art; restore the image or correct \"texture\"", l.path(missing))
	}
	files.Image = *image
	l.decoded[i].Store(true)
	return guard(l.path(u.file.Path), "decoding it", func() (*sprite.Source, error) {
		return sprite.Load(files, l.Options, &u.file.Options, keep)
	})
}

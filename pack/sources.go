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

// loadSources gives every unit its source, decoding only those the previous result lacks.
func (b *builder) loadSources() error {
	b.findUnits()
	if len(b.units) > spec.MaxAtlasFrames {
		return naming.TooManyFrames(b.Root)
	}
	todo, frames := b.reuseSources()

	var total, done atomic.Int64
	total.Store(int64(frames))
	failures := make([]error, len(todo))
	parallel.For(len(todo), func(n int) {
		if b.ctx.Err() != nil || total.Load() > spec.MaxAtlasFrames {
			return
		}
		s := &b.sources[todo[n]]
		if s.Source, failures[n] = b.load(todo[n], b.pictures.offer); s.Source != nil {
			total.Add(int64(len(s.Frames)))
		}
		b.progress(0, decodeShare, int(done.Add(1)), len(todo))
	})
	if total.Load() > spec.MaxAtlasFrames {
		return naming.TooManyFrames(b.Root)
	}
	var errs spec.Problems
	for n, err := range failures {
		errs = append(errs, spec.ProblemsOf(b.path(b.sources[todo[n]].path), err)...)
	}
	if len(errs) > 0 || b.ctx.Err() != nil {
		return slices.Compact(errs).Err()
	}
	b.warnOfSources()
	return nil
}

// reuseSources takes what it can from the previous result, and returns the units that are left.
func (b *builder) reuseSources() (todo []int, frames int) {
	var codec wire.Codec
	pixels := pixelKey(b.Options)
	old := b.old.sources
	var byKey map[raster.Digest]*sprite.Source
	next := 0 // both lists are sorted by path, so most units meet their old selves here
	b.sources = make([]source, len(b.units))
	for i := range b.units {
		s := &b.sources[i]
		s.path, s.key = b.units[i].file.Path, b.units[i].key(&codec, pixels)
		s.companions = b.units[i].companions()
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
		if s.Source == nil || b.old.plan == nil && !s.Fits(b.Options) {
			todo = append(todo, i)
		} else {
			frames += len(s.Frames)
		}
	}
	return todo, frames
}

func (b *builder) warnOfSources() {
	transparent := false
	for _, s := range b.sources {
		for _, w := range s.Warnings {
			b.Warnings = append(b.Warnings, spec.Problem{File: b.path(s.path), Message: w})
		}
		if !s.Opaque && !transparent {
			transparent = true
			b.Warnings = append(b.Warnings, spec.Problemf(b.path(s.path),
				`it has transparent pixels, which JPEG pages turn black; set image = "png" or "webp" to keep them`))
		}
	}
}

// load decodes the unit at position i.
func (b *builder) load(i int, keep sprite.Keep) (*sprite.Source, error) {
	u := &b.units[i]
	var errs spec.Problems
	read := func(f *File) *sprite.File {
		if f == nil {
			return nil
		}
		data, err := b.Store.Source(f)
		errs = append(errs, spec.ProblemsOf(b.path(f.Path), err)...)
		return &sprite.File{Path: b.path(f.Path), Data: data}
	}
	var files sprite.Files
	if u.image != u.file {
		files.Sheet = read(u.file)
	}
	image := read(u.image)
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
		return nil, spec.Problemf(files.Sheet.Path,
			"its texture %s is missing, or is not source art; restore the image or correct \"texture\"", b.path(u.file.Texture))
	}
	files.Image = *image
	u.decoded.Store(true)
	return sprite.Load(files, b.Options, &u.file.Options, keep)
}

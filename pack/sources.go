package pack

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/font"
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
	selection
	edited   []int           // the only units that can differ from the previous result's, given Input.Edited
	decoded  []atomic.Uint64 // a bit for each unit
	decoding sync.Map        // by unit, a mutex that is held while it is decoded for a page
	sources  sourceList      // by unit, once they are loaded
	cost     sprite.Cost     // of those
	reused   int64           // the bytes of the pictures that have been cut from old pages
	pictures *pictures
	openFont []func() (*font.Font, error)
}

// newLoader chooses the units of a build.
func newLoader(r *request) (l *loader, err error) {
	l = &loader{request: r, pictures: newPictures(r.Budget, r.Scratch), openFont: fontOpeners(r)}
	if len(r.Edited) > 0 {
		l.selection, l.edited, err = editUnits(r)
	} else {
		var typefaces []typeface
		typefaces, err = l.readTypefaces()
		l.selection = findUnits(r, typefaces)
	}
	l.decoded = make([]atomic.Uint64, l.units.Len()/64+1)
	return l, err
}

// decodedCount returns how many units have been decoded at least once.
func (l *loader) decodedCount() int {
	count := 0
	for i := range l.decoded {
		count += bits.OnesCount64(l.decoded[i].Load())
	}
	return count
}

// loadSources finds the source of each unit, decoding only those the previous result lacks.
//
// Stills are decoded as they are met. Files of several frames are only counted at first, so that
// an atlas past a limit is refused before any of them has been decoded.
func (l *loader) loadSources() error {
	if l.units.Len() > spec.MaxAtlasFrames {
		return naming.TooManyFrames(l.Root)
	}
	defer l.pictures.loaded()
	sources, todo := l.reuseSources()
	costs := &tally{costs: make(map[int]sprite.Cost, len(todo)), total: l.cost}

	var done atomic.Int64
	made, failures := make([]*sprite.Source, len(todo)), make([]error, len(todo))
	decode := func(n int, in sprite.Input, keep sprite.Keep) {
		l.awaitRoom()
		made[n], failures[n] = l.decode(todo[n], in, keep)
		if made[n] != nil {
			costs.set(todo[n], made[n].Cost())
		}
		l.progress(0, decodeShare, int(done.Add(1)), len(todo))
	}
	// Every file is counted, even past a limit, so that the error does not depend on the order of work.
	waiting := make([]bool, len(todo))
	parallel.For(len(todo), func(n int) {
		var in sprite.Input
		in, failures[n] = l.read(todo[n])
		if failures[n] != nil {
			return
		}
		// A file that makes the estimate panic gets its error when it is decoded.
		cost, _ := guard("", "", func() (sprite.Cost, error) { return sprite.Estimate(in), nil })
		costs.set(todo[n], cost)
		waiting[n] = cost.Frames > 1 || cost.Steps > 1
		if !waiting[n] && !costs.exceeded() {
			decode(n, in, l.keeper(in.Document != nil || in.Sprite.Grid != nil))
		}
	})
	parallel.For(len(todo), func(n int) {
		if !waiting[n] || costs.exceeded() {
			return
		}
		var in sprite.Input
		in, failures[n] = l.read(todo[n])
		if failures[n] == nil {
			decode(n, in, l.keeper(true))
		}
	})
	l.sources, l.cost = sources.Edit(todo, func(n int, s *source) { s.Source = made[n] }), costs.total
	if err := cmp.Or(l.ctx.Err(), l.checkLimits(costs)); err != nil {
		return err
	}
	var errs spec.Problems
	for n, err := range failures {
		if err != nil {
			errs = append(errs, spec.ProblemsOf(l.path(sources.At(todo[n]).path), err)...)
		}
	}
	return slices.Compact(errs).Err()
}

// keeper returns what takes the pictures of a source when it is first decoded. A still that does
// not fit the budget is cheap to decode again, but one frame among many is not.
func (l *loader) keeper(manyFrames bool) sprite.Keep {
	if manyFrames {
		return l.pictures.keep
	}
	return func(d raster.Digest, m *raster.Image) { l.pictures.offer(d, m) }
}

// reuseSources takes what it can from the previous result, and returns the units that are left.
// It sets l.cost to that of the others.
func (l *loader) reuseSources() (_ sourceList, todo []int) {
	if len(l.Edited) > 0 {
		return l.editSources(l.edited)
	}
	keys := newSourceKeys(l)
	old := l.old.sources.Slice()
	var byKey map[raster.Digest]*sprite.Source
	next := 0 // both lists are sorted by path, so most units meet their old selves here
	sources := make([]source, l.units.Len())
	for i, u := range l.units.All() {
		s := &sources[i]
		s.path, s.key = u.file.Path, keys.of(u)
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
			s.Source, todo = nil, append(todo, i)
		} else {
			l.cost = l.cost.Plus(s.Cost())
		}
	}
	return listOf(sources), todo
}

// read fetches the files of the unit at position i.
func (l *loader) read(i int) (sprite.Input, error) {
	u := l.units.At(i)
	if parallel.Yield(l.ctx) != nil {
		return sprite.Input{}, l.ctx.Err()
	}
	if u.glyph != nil {
		return l.readGlyph(u.glyph)
	}
	var errs spec.Problems
	read := func(f *File) *sprite.File {
		if f == nil {
			return nil
		}
		data, err := l.Store.Source(f)
		file := &sprite.File{Path: l.path(f.Path), Data: data}
		errs = append(errs, spec.ProblemsOf(file.Path, err)...)
		return file
	}
	in := sprite.Input{
		Foreign: u.foreign, Options: l.Options, Sprite: &u.file.Options, Resize: l.resizing(u), Drawings: l.drawingsOf(u),
		NinePatch: func(part string) bool { return l.mayBeNinePatch(u.file) && l.nameOf(u.file, part).NinePatch },
	}
	if u.isDocument() {
		in.Document = read(u.file)
	}
	missing := slices.IndexFunc(u.images, func(image unitImage) bool { return image.file == nil })
	if len(errs) == 0 && (missing >= 0 || len(u.images) == 0) {
		return in, l.explainMissing(u, in.Document, missing)
	}
	for _, image := range u.images {
		if len(errs) > 0 {
			break
		}
		files := sprite.Image{File: *read(image.file)}
		for _, m := range image.maps {
			files.Maps = append(files.Maps, read(m))
		}
		in.Images = append(in.Images, files)
	}
	return in, errs.Err()
}

// explainMissing returns the error for a document that is broken, or that lacks the image at the
// given position of its Needs.
func (l *loader) explainMissing(u *unit, document *sprite.File, missing int) error {
	_, err := guard(document.Path, "reading it", func() (any, error) {
		if u.foreign {
			return sheetfile.Parse(document.Path, document.Data)
		}
		return sheet.Parse(document.Data)
	})
	switch {
	case err != nil && kindOf(u.file.Path).foreign && !sheetfile.Recognise(document.Data):
		problems := spec.ProblemsOf(document.Path, err)
		problems[0].Message += "; if it is no sheet, add it to `exclude`"
		return problems
	case err != nil:
		return spec.ProblemsOf(document.Path, err)
	case missing < 0:
		return spec.Problemf(document.Path, "the sheet names no image; export it again, or add it to `exclude`")
	case u.foreign:
		return spec.Problemf(document.Path, "its page %s is missing, or is not source art; restore the image, or add the sheet to `exclude`",
			l.path(u.file.Needs[missing]))
	}
	return spec.Problemf(document.Path, "its texture %s is missing, or is not source art; restore the image or correct \"texture\"",
		l.path(u.file.Needs[missing]))
}

// decode makes the source of the unit at position i from its files.
func (l *loader) decode(i int, in sprite.Input, keep sprite.Keep) (*sprite.Source, error) {
	l.decoded[i/64].Or(1 << (i % 64))
	return guard(l.path(l.units.At(i).file.Path), "decoding it", func() (*sprite.Source, error) { return sprite.Load(in, keep) })
}

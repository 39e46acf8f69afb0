// Package sprite turns one source file into sprites: decoded, cut out, scaled, trimmed and named
// by their pixels.
package sprite

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Source is everything known about a source file except its pixels. It never changes once made.
type Source struct {
	Frames []Frame
	// Parts are the layers, slices or regions that the file is split into, if it is. Each has the
	// same number of Frames, which follow each other.
	Parts []Part
	// Runs are an Aseprite file's tags, or a sheet's sequences. Each holds for every part, and
	// counts from that part's first frame.
	Runs []Run
	// SheetRuns are the animations and tags of another tool's sheet. They count its parts.
	SheetRuns []Run
	// Settings has one item for each scale if the source is a glyph, and none otherwise.
	Settings []Setting
	// Timeline is a spec.Timeline in JSON, or empty if the file has none or the atlas needs none.
	Timeline string
	Tagged   bool // the runs are tags: each owns, and names, the frames it spans
	Numbered bool // a lone frame is named like the first of several
	Loop     *bool
	Warnings []string
	Notes    []string
	// Shape covers all of the above but the pictures: sources with one shape give the same
	// names, layout and manifest.
	Shape raster.Digest
	// Opaque says that no pixel is transparent. It is worked out only for JPEG pages.
	Opaque bool
}

// Part is a piece of a file that is named like a file of its own.
type Part struct {
	Name      string
	Extension string // what a sheet had after the name, such as ".png"
}

// PartFrames returns the number of frames in each part, or in a file that is not split.
func (s *Source) PartFrames() int { return len(s.Frames) / max(1, len(s.Parts)) }

// Frame is one sprite of a source.
type Frame struct {
	Label    string // its name in a packed sheet
	Duration int    // milliseconds; 0 when the file has no timing
	Rotate   bool
	Extrude  int
	Ring     bool
	Sampling spec.Sampling
	Pivot    *spec.Pivot
	Cuts     []Cut // one for each scale
}

// Cut is a frame at one scale.
type Cut struct {
	Source spec.Size
	Rect   spec.Rect // what trimming left of Source
	Marks
	// Pictures names the pixels of Rect: the sprite's own, then each companion map's. The
	// digest of a missing map is zero.
	Pictures []raster.Digest
}

// Run is an animation that a source defines over its own frames.
type Run struct {
	Name      string
	From, To  int   // the frames a tag spans, inclusive
	Order     []int // frames as played
	Durations []int // of each step; only in SheetRuns
	FPS       float64
	Loop      *bool
	Next      string
	Passes    *spec.Passes
}

// Sum returns the digest of data.
func Sum(data []byte) raster.Digest {
	var d raster.Digest
	h := xxh3.Hash128(data)
	binary.LittleEndian.PutUint64(d[:], h.Lo)
	binary.LittleEndian.PutUint64(d[8:], h.Hi)
	return d
}

// Code reads or writes s.
func (s *Source) Code(c *wire.Codec) {
	s.codeShape(c)
	c.Fixed(s.Shape[:])
	c.Bool(&s.Opaque)
	for i := range s.Frames {
		for j := range s.Frames[i].Cuts {
			wire.List(c, &s.Frames[i].Cuts[j].Pictures, CodeDigest)
		}
	}
}

// CodeDigest reads or writes d.
func CodeDigest(d *raster.Digest, c *wire.Codec) { c.Fixed(d[:]) }

func codeBool(b *bool, c *wire.Codec) { c.Bool(b) }

// SameNames reports whether two sources at one path give the same frame keys and animations.
func (s *Source) SameNames(other *Source) bool {
	return s.Shape == other.Shape || bytes.Equal(wire.Encode(s.codeNames), wire.Encode(other.codeNames))
}

func (s *Source) codeShape(c *wire.Codec) {
	s.codeNames(c)
	for i := range s.Frames {
		f := &s.Frames[i]
		wire.Int(c, &f.Extrude)
		wire.Int(c, &f.Sampling)
		c.Bool(&f.Rotate)
		c.Bool(&f.Ring)
		wire.Optional(c, &f.Pivot, wire.Pivot)
		wire.List(c, &f.Cuts, func(cut *Cut, c *wire.Codec) {
			wire.Size(&cut.Source, c)
			wire.Int(c, &cut.Rect.X, &cut.Rect.Y, &cut.Rect.Width, &cut.Rect.Height)
			cut.code(c)
		})
	}
	wire.List(c, &s.Settings, (*Setting).code)
	c.Strings(&s.Warnings)
	c.Strings(&s.Notes)
}

func (s *Source) codeNames(c *wire.Codec) {
	wire.List(c, &s.Frames, func(f *Frame, c *wire.Codec) {
		c.String(&f.Label)
		wire.Int(c, &f.Duration)
	})
	wire.List(c, &s.Parts, func(p *Part, c *wire.Codec) {
		c.String(&p.Name)
		c.String(&p.Extension)
	})
	wire.List(c, &s.Runs, (*Run).code)
	wire.List(c, &s.SheetRuns, (*Run).code)
	c.String(&s.Timeline)
	c.Bool(&s.Tagged)
	c.Bool(&s.Numbered)
	wire.Optional(c, &s.Loop, codeBool)
}

func (r *Run) code(c *wire.Codec) {
	c.String(&r.Name)
	wire.Int(c, &r.From, &r.To)
	c.Ints(&r.Order)
	c.Ints(&r.Durations)
	c.Float(&r.FPS)
	wire.Optional(c, &r.Loop, codeBool)
	c.String(&r.Next)
	wire.Optional(c, &r.Passes, func(p *spec.Passes, c *wire.Codec) {
		wire.Int(c, &p.Length, &p.Repeat)
		c.Bool(&p.Yoyo)
	})
}

// Fits reports whether s, which may come from a cache, is sound for an atlas with options o:
// nothing that indexes it can go out of range.
func (s *Source) Fits(o *spec.Options) bool {
	within := func(n, low, high int) bool { return low <= n && n <= high }
	last := s.PartFrames() - 1
	for _, f := range s.Frames {
		if len(f.Cuts) != len(o.Scales) || !within(f.Extrude, 0, spec.MaxSide) {
			return false
		}
		for _, cut := range f.Cuts {
			if len(cut.Pictures) != 1+len(o.Maps) || !within(cut.Rect.Width, 1, spec.MaxSide) || !within(cut.Rect.Height, 1, spec.MaxSide) {
				return false
			}
		}
	}
	for _, r := range s.Runs {
		if !within(r.From, 0, last) || !within(r.To, r.From, last) || len(r.Order) == 0 || r.Passes != nil && !within(r.Passes.Length, 1, len(r.Order)) {
			return false
		}
		for _, n := range r.Order {
			if !within(n, 0, last) || s.Tagged && !within(n, r.From, r.To) {
				return false
			}
		}
	}
	for _, r := range s.SheetRuns {
		timed := len(r.Durations) == 0 || len(r.Durations) == len(r.Order)
		if len(r.Order) == 0 || !timed || last != 0 || slices.Min(r.Order) < 0 || slices.Max(r.Order) >= len(s.Parts) {
			return false
		}
	}
	return last >= 0 && len(s.Settings)%len(o.Scales) == 0 && len(s.Frames)%max(1, len(s.Parts)) == 0
}

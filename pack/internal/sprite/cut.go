package sprite

import (
	"fmt"
	"image"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// cut makes the frame of a piece of m, at every scale. It notes in p what a companion map needs
// in order to be cut alike.
func (l *loader) cut(m *raster.Image, p *piece) (Frame, error) {
	v := p.view(m)
	if p.guides {
		guides, err := decode.NinePatch(v.image, v.area)
		if err != nil {
			return Frame{}, err
		}
		for _, note := range guides.Notes {
			l.note(l.about(p, note))
		}
		inner := v.bounds().Inset(1)
		p.crop(v.size(), inner)
		p.marks.NineSlice, p.marks.Padding, p.marks.Unmarked = guides.NineSlice, guides.Padding, guides.Unmarked
		v = v.part(inner)
	}
	so := l.Sprite
	stretches := p.guides || p.marks.NineSlice != nil || so.NineSlice != nil
	on := func(s spec.Switch) bool { return s == spec.On || s == spec.OnDefault && !stretches }

	p.turn(v.size(), so.Turn)
	v = v.turned(so.Turn)
	p.kept = v.bounds()
	if on(so.Crop) {
		p.kept = orOnePixel(v.visible(l.Options.TrimThreshold))
		p.crop(v.size(), p.kept)
		v = v.part(p.kept)
	}
	if err := p.applyRules(so, v.size()); err != nil {
		return Frame{}, err
	}

	f := Frame{
		Label: p.label, Rotate: on(so.Rotate) && !p.guides, Extrude: so.Extrude, Pivot: p.pivot,
		Cuts: make([]Cut, len(l.Options.Scales)),
	}
	for i := range f.Cuts {
		s := l.scaling(v, p, i)
		if err := l.checkSize(v, &s, on(so.Trim), f.Rotate); err != nil {
			return Frame{}, err
		}
		f.Cuts[i] = l.cutAt(v, &s, on(so.Trim))
		f.Cuts[i].Marks = p.marks.scaled(&s)
	}
	return f, nil
}

// orOnePixel stands in for the visible part of a frame that has none.
func orOnePixel(visible image.Rectangle) image.Rectangle {
	if visible.Empty() {
		return image.Rect(0, 0, 1, 1)
	}
	return visible
}

func (l *loader) scaling(v view, p *piece, scale int) scaling {
	return newScaling(v.size(), p.marks.NineSlice, l.Options.Scales[scale], l.Options.ScaleFilter == spec.FilterSmooth)
}

// checkSize refuses to enlarge a picture that no page could hold, since that may take gigabytes.
// The layout, which knows the room on a page exactly, refuses the rest.
func (l *loader) checkSize(v view, s *scaling, trim, rotate bool) error {
	size := s.size()
	if max(size.X, size.Y) > spec.MaxSide {
		return fmt.Errorf("at scale %v it is %dx%d, past the limit of %d pixels a side; use a smaller scale", s.factor, size.X, size.Y, spec.MaxSide)
	}
	const cheapPixels = 1 << 20
	fits := func(size image.Point) bool {
		w, h := l.Options.MaxWidth, l.Options.MaxHeight
		return size.X <= w && size.Y <= h || rotate && size.Y <= w && size.X <= h
	}
	if s.factor <= 1 || size.X*size.Y <= cheapPixels || fits(size) {
		return nil
	}
	if trim {
		size = s.leastTrimmed(v, l.Options.TrimThreshold)
	}
	if fits(size) {
		return nil
	}
	return fmt.Errorf("it needs at least %dx%d pixels at scale %v, but a page is at most %dx%d; raise max_size, use a smaller scale, or add it to `exclude`",
		size.X, size.Y, s.factor, l.Options.MaxWidth, l.Options.MaxHeight)
}

// cutAt scales and trims a frame, and hands its picture over.
func (l *loader) cutAt(v view, s *scaling, trim bool) Cut {
	whole := image.Rectangle{Max: s.size()}
	kept := whole
	if trim {
		kept = s.reach(v)
	}
	resized := s.resize(v, kept)
	if trim {
		visible := resized.visible(l.Options.TrimThreshold)
		resized, kept = resized.part(visible), visible.Add(kept.Min)
	}
	if kept.Empty() {
		kept = orOnePixel(kept)
		resized = s.resize(v, kept)
	}
	picture := resized.copy()
	if l.checksOpacity && (kept != whole || !picture.Opaque()) {
		l.source.Opaque = false
	}
	c := Cut{
		Source:   spec.Size{Width: whole.Dx(), Height: whole.Dy()},
		Rect:     spec.Rect{X: kept.Min.X, Y: kept.Min.Y, Width: kept.Dx(), Height: kept.Dy()},
		Pictures: make([]raster.Digest, 1+len(l.Options.Maps)),
	}
	c.Pictures[0] = l.finish(picture, l.Options.Alpha)
	return c
}

// finish gives pic the pixels it will have on the page, and hands it over.
func (l *loader) finish(pic *raster.Image, alpha string) raster.Digest {
	switch alpha {
	case spec.AlphaClear:
		pic.ClearHidden()
	case spec.AlphaPremultiply:
		pic.Premultiply()
	case spec.AlphaBleed:
		pic = pic.Bleed()
	}
	digest := pic.Digest()
	l.keep(digest, pic)
	return digest
}

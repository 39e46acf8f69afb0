package sprite

import (
	"cmp"
	"image"

	"github.com/packrat-build/packrat/internal/base/alloc"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// cut makes the frame of a piece of a picture, at every scale. It notes in p what a companion map needs
// in order to be cut alike.
func (l *loader) cut(whole view, p *piece) (Frame, error) {
	v, err := p.view(whole)
	if err != nil {
		return Frame{}, err
	}
	if p.guides && (len(l.source.Parts) > 0 || !l.Options.KeepsGuides(l.Images[0].Path)) {
		drawn := v.pixels()
		guides, err := decode.NinePatch(drawn.canvas, drawn.area)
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
	trims := func(mode spec.TrimMode) bool { return so.Trim == mode && (so.TrimByRule || !stretches) }
	rotates := so.Rotate && (so.RotateByRule || !stretches)

	p.turn(v.size(), so.Turn)
	v, err = v.turned(so.Turn)
	if err != nil {
		return Frame{}, err
	}
	p.kept = v.bounds()
	if trims(spec.TrimCrop) {
		p.kept = orOnePixel(v.visible(l.Options.TrimThreshold))
		p.crop(v.size(), p.kept)
		v = v.part(p.kept)
	}
	if err := p.applyRules(so, v.size()); err != nil {
		return Frame{}, err
	}

	f := Frame{
		Label: p.label, Rotate: rotates && !p.guides, Extrude: so.Extrude, Ring: so.Ring, Sampling: so.Sampling, Pivot: p.pivot,
		Cuts: make([]Cut, len(l.Options.Scales)),
	}
	for i := range f.Cuts {
		s := l.scaling(v, p, i)
		window, err := l.window(v, &s, trims(spec.TrimEdges), f.Rotate)
		if err != nil {
			return Frame{}, err
		}
		if err := l.spendOn(window, &s, func() { f.Cuts[i] = l.cutAt(v, &s, window, trims(spec.TrimEdges)) }); err != nil {
			return Frame{}, err
		}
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
	factor := l.Options.Scales[scale] * cmp.Or(l.Sprite.Scale, 1) * cmp.Or(l.Resize, 1)
	return newScaling(v.size(), p.marks.NineSlice, factor, l.Options.ScaleFilter == spec.FilterSmooth)
}

// spendOn calls cut, which makes the picture of a window, if there is memory for it.
func (l *loader) spendOn(window image.Rectangle, s *scaling, cut func()) error {
	bytesPerPixel := int64(4)
	if !s.unchanged() {
		bytesPerPixel += 4
	}
	if l.Options.Alpha == spec.AlphaBleed && l.Options.UsesMipmaps() {
		bytesPerPixel += 5
	}
	return alloc.Spend(bytesPerPixel*int64(window.Dx()*window.Dy()), cut)
}

// cutAt scales a window of a frame, trims it, and hands its picture over.
func (l *loader) cutAt(v view, s *scaling, window image.Rectangle, trim bool) Cut {
	whole, kept := image.Rectangle{Max: s.size()}, window
	resized := s.resize(v, kept)
	if trim {
		visible := resized.visible(l.Options.TrimThreshold)
		resized, kept = resized.part(visible), visible.Add(kept.Min)
	}
	if margin := l.Options.TrimMargin; kept.Empty() || trim && margin > 0 {
		kept = orOnePixel(kept).Inset(-margin).Intersect(whole)
		resized = s.resize(v, kept)
	}
	picture := resized.sketch(&l.room.cut)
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
		if l.Options.UsesMipmaps() {
			pic = pic.Flood()
		} else {
			pic = pic.Bleed(&l.room.bled)
		}
	}
	digest := pic.Digest()
	l.keep(digest, pic)
	return digest
}

package pixels

import (
	"bytes"
	"context"
	"image"

	"github.com/packrat-build/packrat/internal/base/alloc"
	"github.com/packrat-build/packrat/internal/foreign/recut"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/cutout"
	"github.com/packrat-build/packrat/pack/internal/encode"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Size returns that of a picture, upright, or zero if it cannot be read.
func Size(name string, data []byte) image.Point {
	if header, _, err := image.DecodeConfig(bytes.NewReader(data)); err == nil {
		return UprightSize(name, data, image.Pt(header.Width, header.Height))
	}
	m, err := First(name, data)
	if err != nil {
		return image.Point{}
	}
	return m.Rect.Size()
}

// Page is a picture that other files cut by position.
type Page struct {
	picture *raster.Image
	Values  spec.Values
}

// ReadPage decodes one. color is a value of the key of that name. ValuesUnstated becomes ValuesPremultiplied
// if the pixels show that.
func ReadPage(name string, data []byte, values spec.Values, color string) (*Page, error) {
	m, err := Shown(name, data, color)
	if err != nil {
		return nil, err
	}
	p := &Page{&raster.Image{W: m.Rect.Dx(), H: m.Rect.Dy(), Pix: m.Pix}, values}
	if values == spec.ValuesUnstated && p.looksPremultiplied() {
		p.Values = spec.ValuesPremultiplied
	}
	return p, nil
}

// looksPremultiplied reports whether there is colour at many degrees of transparency, and none is
// brighter than its alpha. Straight art with soft edges has such pixels at nearly every edge.
func (p *Page) looksPremultiplied() bool {
	const noise, manyDegrees = 16, 32 // a palette or a lossy encoding leaves some noise
	var seen [256]bool
	degrees := 0
	for pix := p.picture.Pix; len(pix) > 0; pix = pix[4:] {
		brightest, alpha := max(pix[0], pix[1], pix[2]), pix[3]
		if int(brightest) > int(alpha)+noise {
			return false
		}
		if brightest > 0 && !seen[alpha] {
			seen[alpha] = true
			degrees++
		}
	}
	return degrees >= manyDegrees
}

// Recut returns the page in a layout, as a PNG.
func (p *Page) Recut(l *recut.Layout, smooth bool) (file []byte, err error) {
	err = alloc.Spend(4*int64(l.Size.X)*int64(l.Size.Y)+int64(len(p.picture.Pix)), func() {
		out := raster.New(l.Size.X, l.Size.Y)
		draw := func(from *Page, piece recut.Piece, at image.Point, extrude int) {
			paste(out, at, from.resize(from.cut(piece), piece.Size, smooth), extrude, 0)
		}
		switch {
		case l.Backdrop:
			draw(p, recut.Piece{From: p.picture.Bounds(), Around: p.picture.Bounds(), Size: l.Size}, image.Point{}, 0)
		case l.Extrude == 0:
			gaps := p.without(l)
			for piece, at := range l.Pieces() {
				for part, shift := range piece.Ring() {
					draw(gaps, part, at.Add(shift), 0)
				}
			}
		}
		for piece, at := range l.Pieces() {
			draw(p, piece, at, l.Extrude)
		}
		file = encode.Patch(out)
	})
	return file, err
}

// without returns what lies between the pieces of a layout, so that none takes a part of its neighbour along.
func (p *Page) without(l *recut.Layout) *Page {
	gaps := raster.New(p.picture.W, p.picture.H)
	copy(gaps.Pix, p.picture.Pix)
	for piece := range l.Pieces() {
		area := piece.From.Intersect(gaps.Bounds())
		for y := area.Min.Y; y < area.Max.Y; y++ {
			clear(gaps.Pix[4*(y*gaps.W+area.Min.X):][:4*area.Dx()])
		}
	}
	return &Page{gaps, p.Values}
}

// cut returns the pixels of a piece with its margins. Those are empty, in the way that suits the page's values.
func (p *Page) cut(piece recut.Piece) *raster.Image {
	from := piece.From.Intersect(p.picture.Bounds())
	if from == piece.Around {
		return p.picture.Crop(from)
	}
	out := raster.New(piece.Around.Dx(), piece.Around.Dy())
	if from.Empty() {
		return out
	}
	repeated, hidden := 0, 0
	switch reach := max(out.W, out.H); p.Values {
	case spec.ValuesField:
		repeated = reach
	case spec.ValuesColours, spec.ValuesUnstated:
		hidden = reach
	}
	paste(out, from.Min.Sub(piece.Around.Min), p.picture.Crop(from), repeated, hidden)
	return out
}

// paste draws a picture, then repeats its edges, and then repeats only their colour.
func paste(out *raster.Image, at image.Point, m *raster.Image, repeated, hidden int) {
	raster.Draw(out, at.X, at.Y, m, raster.Upright)
	raster.Surround{Solid: raster.AllRound(repeated), Whole: raster.AllRound(repeated + hidden)}.Draw(out, at.X, at.Y, m, raster.Upright)
}

// resize weights colour by alpha only where that is what they are.
func (p *Page) resize(m *raster.Image, size image.Point, smooth bool) *raster.Image {
	switch {
	case size == m.Bounds().Size():
		return m
	case !smooth || p.Values == spec.ValuesKeyed:
		return m.Scale(size.X, size.Y, false)
	case p.Values < spec.ValuesPremultiplied:
		return m.Scale(size.X, size.Y, true)
	}
	canvas := raster.CanvasOf(m)
	return canvas.ScaleData(m.Bounds(), size, image.Rectangle{Max: size})
}

// Straightened returns a premultiplied picture as a PNG with straight alpha.
func Straightened(name string, data []byte) ([]byte, error) {
	p, err := ReadPage(name, data, spec.ValuesPremultiplied, spec.ColorStored)
	if err != nil {
		return nil, err
	}
	canvas, all := raster.CanvasOf(p.picture), p.picture.Bounds()
	m, err := cutout.Frame(&canvas, &sheetfile.Page{Premultiplied: true, Frames: []sheetfile.Frame{{Area: all, Size: all.Size()}}}, 0)
	if err != nil {
		return nil, err
	}
	return encode.Patch(m.Picture()), nil
}

// JPEG returns a picture as one, of a quality from 1 to 100.
func JPEG(name string, data []byte, quality int) ([]byte, error) {
	p, err := ReadPage(name, data, spec.ValuesColours, spec.ColorStored)
	if err != nil {
		return nil, err
	}
	file, _, err := encode.JPEG(context.Background(), p.picture, quality)
	return file, err
}

// LiesAsWritten reports whether the frames of an atlas's page fit its art as they are, whatever size the atlas states.
func (p *Page) LiesAsWritten(s *sheetfile.Sheet, page int) bool {
	canvas := raster.CanvasOf(p.picture)
	_, warning, err := cutout.Fit(&canvas, s, &s.Pages[page])
	return err == nil && warning == ""
}

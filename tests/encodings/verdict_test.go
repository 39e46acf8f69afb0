package encodings_test

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/bits"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

// page is an encoded file, and a plain PNG of the pixels that it was made from.
type page struct {
	recipe
	file, want *batchFile
	data       bool // it is a companion map
	frames     []image.Rectangle
	loose      bool // it is a group's picture
	smooth     bool // it shows one smooth picture
}

func (r *round) checkPages(kind string, pages []page) (sound bool) {
	sound = true
	for _, p := range pages {
		if err := p.check(); err != nil {
			r.t.Errorf("%s: %v", p.file.label, err)
			sound = false
		}
		r.checked.add(kind+" in "+p.Name, 1)
		r.checked.add("smaller mip levels", len(p.file.levels)-1)
	}
	return sound
}

func (p page) check() error {
	want, got := p.want.levels[0], p.file.levels[0]
	if p.loose && p.Block > 0 && want.Rect.In(got.Rect) {
		// A loose texture may be padded on the right and below.
		want = paint(got.Rect.Dx(), got.Rect.Dy(), want.NRGBAAt)
	}
	if got.Rect != want.Rect {
		return fmt.Errorf("it is %v, want %v", got.Rect.Size(), want.Rect.Size())
	}
	if p.Lossless || p.Name == spec.ImagePNG8 && countColours(want) <= 256 {
		if !slices.Equal(got.Pix, want.Pix) {
			return errors.New("it is not exact")
		}
		return nil
	}
	levels := 1
	if p.mipmaps && p.Block > 0 {
		levels = bits.Len(uint(max(want.Rect.Dx(), want.Rect.Dy())))
	}
	if len(p.file.levels) != levels {
		return fmt.Errorf("it has %d levels, want %d", len(p.file.levels), levels)
	}
	covered := p.covered()
	for level, got := range p.file.levels {
		d := p.measure(want, got)
		if level == 0 && d.spoiled > 0 {
			return fmt.Errorf("%d pixels are no longer fully transparent or opaque", d.spoiled)
		}
		// A few pixels can be far off at little cost, so a tiny picture may lose as much as one of 16x16.
		d.visible = max(d.visible, 256)
		if d.psnr() < p.leastPSNR() {
			return fmt.Errorf("level %d keeps %.1f dB, want %v", level, d.psnr(), p.leastPSNR())
		}
		want, covered = p.halve(want, covered)
	}
	return nil
}

// leastPSNR lies a few decibels below the worst that sound files give. Noise is beyond any lossy
// encoding, so smooth pictures are the sharper test.
func (p page) leastPSNR() float64 {
	var noisy, smooth float64
	switch {
	case p.Block > 0:
		noisy, smooth = 12, 35
	case p.Name == spec.ImageJPEG && p.quality >= 50:
		noisy, smooth = 10, 16
	case p.Name == spec.ImageJPEG:
		noisy, smooth = 7, 12
	case p.quality >= 90:
		noisy, smooth = 25, 32
	case p.quality >= 50:
		noisy, smooth = 19, 27
	default:
		noisy, smooth = 9, 16
	}
	if p.smooth {
		return smooth
	}
	return noisy
}

// checkReport compares what a build says of its pages with what the outside decoders show.
func (r *round) checkReport(label string, pages []page, report spec.EncodingReport) {
	var all difference
	for _, p := range pages {
		d := p.measure(p.want.levels[0], p.file.levels[0])
		if d.changed > 0 || p.Name == spec.ImageJPEG {
			d.squared = max(d.squared, 1)
		}
		all.squared += d.squared
		all.visible += d.visible
		all.changed += d.changed
	}
	if report.PSNR == nil {
		r.checked.add("atlases reported as exact in "+report.Encoding, 1)
		if all.changed > 0 {
			r.t.Errorf("%s is reported as exact, and %d pixels differ", label, all.changed)
		}
		return
	}
	// Unlike other decoders, libjpeg does not interpolate the chroma of a picture this narrow.
	narrow := func(p page) bool { return p.want.levels[0].Rect.Dx() <= 4 }
	if report.Encoding == spec.ImageJPEG && slices.ContainsFunc(pages, narrow) {
		return
	}
	// The report is rounded to a hundredth of a decibel.
	levels := func(psnr float64) float64 { return 255 * math.Pow(10, -psnr/20) }
	if math.Abs(*report.PSNR-all.psnr()) > 0.01 && math.Abs(levels(*report.PSNR)-levels(all.psnr())) > pages[0].decoderSlack() {
		r.t.Errorf("%s is reported at %.2f dB, and has %.2f", label, *report.PSNR, all.psnr())
	}
}

// decoderSlack is the mean error, in levels of a channel, by which two right decoders may differ.
func (r recipe) decoderSlack() float64 {
	if r.Name == spec.ImageJPEG || r.Name == spec.ImageASTC && spec.IsKTX2(r.container) {
		return 1
	}
	return 0
}

// difference is what an encoding did to a picture.
type difference struct {
	squared float64 // the error of premultiplied RGBA
	visible int
	changed int // pixels that differ at all, except in hidden colour that was to be cleared
	spoiled int // pixels that were fully transparent or opaque, and no longer are
}

func (d difference) psnr() float64 {
	return 10 * math.Log10(255*255*4*float64(max(d.visible, 1))/d.squared)
}

// multiplies reports whether colour is still to be multiplied by alpha when the page is drawn.
func (p page) multiplies() bool { return !p.data && p.alpha != spec.AlphaPremultiply }

func (p page) measure(want, got *image.NRGBA) (d difference) {
	keepsHidden := p.data || p.alpha != spec.AlphaClear
	for y := range want.Rect.Dy() {
		for x := range want.Rect.Dx() {
			a, b := want.NRGBAAt(x, y), got.NRGBAAt(x, y)
			if a != b && (a.A|b.A != 0 || keepsHidden) {
				d.changed++
			}
			if a.A > 0 {
				d.visible++
			}
			if p.Name == spec.ImageJPEG {
				b.A = a.A // it has no alpha, and its colour already lies over black
			} else if p.multiplies() {
				b = premultiply(b)
			}
			if p.multiplies() {
				a = premultiply(a)
			}
			// Premultiplied colour glows if it is left in a transparent pixel.
			glows := a.A == 0 && a != b && !p.data && p.Name != spec.ImageJPEG
			if glows || (a.A == 0 || a.A == 255) && a.A != b.A {
				d.spoiled++
			}
			if a.A|b.A != 0 {
				d.squared += square(a.R, b.R) + square(a.G, b.G) + square(a.B, b.B) + square(a.A, b.A)
			}
		}
	}
	return d
}

func square(a, b uint8) float64 { return (float64(a) - float64(b)) * (float64(a) - float64(b)) }

func premultiply(c color.NRGBA) color.NRGBA {
	times := func(v uint8) uint8 { return uint8(math.Round(float64(v) * float64(c.A) / 255)) }
	return color.NRGBA{times(c.R), times(c.G), times(c.B), c.A}
}

// stored returns the visible pixels of a source as a page of this recipe holds them.
func (r recipe) stored(m *image.NRGBA) *image.NRGBA {
	if r.alpha != spec.AlphaPremultiply {
		return m
	}
	return paint(m.Rect.Dx(), m.Rect.Dy(), func(x, y int) color.NRGBA { return premultiply(m.NRGBAAt(x, y)) })
}

func countColours(m *image.NRGBA) int {
	colours := map[[4]byte]bool{}
	for pixel := range slices.Chunk(m.Pix, 4) {
		colours[[4]byte(pixel)] = true
	}
	return len(colours)
}

// cover says how much of each texel lies on a frame.
type cover map[image.Point]float64

func (p page) covered() cover {
	covered := cover{}
	for _, r := range p.frames {
		for i := 0; p.data && i < r.Dx()*r.Dy(); i++ {
			covered[r.Min.Add(image.Pt(i%r.Dx(), i/r.Dx()))] = 1
		}
	}
	return covered
}

// halve returns the next mip level, in which a texel is the mean of the area that it covers.
// In a map, only what lies on frames counts.
func (p page) halve(m *image.NRGBA, covered cover) (*image.NRGBA, cover) {
	halved := cover{}
	w, h := max(m.Rect.Dx()/2, 1), max(m.Rect.Dy()/2, 1)
	across, down := float64(m.Rect.Dx())/float64(w), float64(m.Rect.Dy())/float64(h)
	overlap := func(pixel, texel int, span float64) float64 {
		return max(min(float64(pixel+1), float64(texel+1)*span)-max(float64(pixel), float64(texel)*span), 0)
	}
	return paint(w, h, func(x, y int) color.NRGBA {
		var r, g, b, a, area, weights float64
		for v := int(float64(y) * down); float64(v) < float64(y+1)*down; v++ {
			for u := int(float64(x) * across); float64(u) < float64(x+1)*across; u++ {
				c, weight := m.NRGBAAt(u, v), overlap(u, x, across)*overlap(v, y, down)
				if p.data {
					weight *= covered[image.Pt(u, v)] + 1e-7 // or all alike, where no frame lies
					halved[image.Pt(x, y)] += covered[image.Pt(u, v)] * overlap(u, x, across) * overlap(v, y, down)
				}
				a, area = a+weight*float64(c.A), area+weight
				if p.multiplies() {
					weight *= float64(c.A)
				}
				r, g, b = r+weight*float64(c.R), g+weight*float64(c.G), b+weight*float64(c.B)
				weights += weight
			}
		}
		mean := func(sum, total float64) uint8 { return uint8(math.Round(sum / max(total, 1e-9))) }
		return color.NRGBA{mean(r, weights), mean(g, weights), mean(b, weights), mean(a, area)}
	}), halved
}

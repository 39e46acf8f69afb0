package sprite

import (
	"image"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// scaling resizes one frame to one scale. The nine parts of a nine-slice are resized apart, so
// that no edge blurs into the centre and a centre of one pixel survives.
type scaling struct {
	factor       float64
	smooth       bool
	across, down axis
}

// axis holds the spans of one direction before and after scaling.
type axis struct{ from, to spans }

// spans are the lengths of the first edge, the centre and the second edge. A picture that is no
// nine-slice is all centre.
type spans [3]int

func (s spans) length() int { return s[0] + s[1] + s[2] }

func newScaling(size image.Point, nine *spec.NineSlice, factor float64, smooth bool) scaling {
	var n spec.NineSlice
	if nine != nil {
		n = *nine
	}
	return scaling{factor, smooth, newAxis(size.X, n.Left, n.Right, factor), newAxis(size.Y, n.Top, n.Bottom, factor)}
}

// newAxis leaves each span that had a pixel at least one, even if the whole then grows.
func newAxis(length, first, second int, factor float64) axis {
	a := axis{from: spans{first, length - first - second, second}}
	for i, span := range a.from {
		if span > 0 {
			a.to[i] = max(1, scaled(span, factor))
		}
	}
	if a.from[1] > 0 {
		a.to[1] = max(1, scaled(length, factor)-a.to[0]-a.to[2])
	}
	return a
}

func (s *scaling) size() image.Point { return image.Pt(s.across.to.length(), s.down.to.length()) }

func (s *scaling) edges() spec.NineSlice {
	return spec.NineSlice{Left: s.across.to[0], Right: s.across.to[2], Top: s.down.to[0], Bottom: s.down.to[2]}
}

func (s *scaling) unchanged() bool { return s.across.from == s.across.to && s.down.from == s.down.to }

func (s *scaling) inParts() bool {
	return s.across.from[1] < s.across.from.length() || s.down.from[1] < s.down.from.length()
}

// resize returns the part of the scaled picture that lies in window. It may share v's pixels.
func (s *scaling) resize(v view, window image.Rectangle) view {
	if s.unchanged() {
		return v.part(window)
	}
	if !s.inParts() {
		return viewOfPicture(v.scaled(s.size(), s.smooth, window))
	}
	out := raster.New(window.Dx(), window.Dy())
	for i := range 9 {
		from, to := cell(s.across.from, s.down.from, i), cell(s.across.to, s.down.to, i)
		shown := to.Intersect(window)
		if shown.Empty() {
			continue
		}
		part := v.part(from).scaled(to.Size(), s.smooth, shown.Sub(to.Min))
		raster.Draw(out, shown.Min.X-window.Min.X, shown.Min.Y-window.Min.Y, part, raster.Upright)
	}
	return viewOfPicture(out)
}

// cell returns one of the nine parts, counted along the rows.
func cell(across, down spans, i int) image.Rectangle {
	xs := [4]int{0, across[0], across[0] + across[1], across.length()}
	ys := [4]int{0, down[0], down[0] + down[1], down.length()}
	return image.Rect(xs[i%3], ys[i/3], xs[i%3+1], ys[i/3+1])
}

// spreads reports whether the pixels of v tell where the scaled picture has any.
func (s *scaling) spreads(v view) bool { return !s.inParts() && v.vector == nil }

// reach returns a part of the scaled picture outside which every pixel is transparent, so that a
// small sprite on a large canvas costs no more to scale than the sprite alone.
func (s *scaling) reach(v view) image.Rectangle {
	if s.unchanged() || !s.spreads(v) {
		return image.Rectangle{Max: s.size()}
	}
	r := v.visible(0)
	if r.Empty() {
		return image.Rect(0, 0, 1, 1)
	}
	return s.spread(v, r)
}

// spread returns the part of a plain scaled picture that the pixels in r can colour.
func (s *scaling) spread(v view, r image.Rectangle) image.Rectangle {
	from, to := v.size(), s.size()
	r = r.Inset(-1) // Interpolation spreads a pixel towards its neighbours.
	return image.Rect(r.Min.X*to.X/from.X, r.Min.Y*to.Y/from.Y, r.Max.X*to.X/from.X+1, r.Max.Y*to.Y/from.Y+1).Intersect(image.Rectangle{Max: to})
}

// trimmed returns what trimming leaves of the scaled picture, without holding that whole.
func (s *scaling) trimmed(v view, threshold int) image.Rectangle {
	if s.unchanged() {
		return v.visible(threshold)
	}
	if v.vector != nil {
		return s.resize(v, image.Rectangle{Max: s.size()}).visible(threshold) // It is drawn whole in any case.
	}
	if s.inParts() {
		return s.visibleIn(v, image.Rectangle{Max: s.size()}, threshold)
	}
	var found image.Rectangle
	for y := 0; y < v.size().Y; y += raster.TileSide {
		band := image.Rect(0, y, v.size().X, y+raster.TileSide).Intersect(v.bounds())
		if art := v.part(band).visible(0).Add(band.Min); !art.Empty() {
			found = found.Union(s.visibleIn(v, s.spread(v, art), threshold))
		}
	}
	return found
}

// visibleIn trims a window of the scaled picture, a few rows at a time.
func (s *scaling) visibleIn(v view, window image.Rectangle, threshold int) image.Rectangle {
	const stripRows = 32
	var found image.Rectangle
	for y := window.Min.Y; y < window.Max.Y; y += stripRows {
		strip := image.Rect(window.Min.X, y, window.Max.X, y+stripRows).Intersect(window)
		found = found.Union(s.resize(v, strip).visible(threshold).Add(strip.Min))
	}
	return found
}

// leastTrimmed returns a size that the picture has at least, once it is enlarged and then trimmed.
// It is zero where that cannot be told without scaling.
func (s *scaling) leastTrimmed(v view, threshold int) image.Point {
	if s.factor < 2 || !s.spreads(v) {
		return image.Point{}
	}
	// At twice the size or more, the centre of some scaled pixel lies within a quarter of a pixel of
	// each source pixel's on both axes, and so gets 9/16 of its alpha or more.
	solid := v.visible(min(255, (16*threshold+8)/9)).Size()
	from, to := v.size(), s.size()
	return image.Pt(max(0, solid.X-1)*to.X/from.X, max(0, solid.Y-1)*to.Y/from.Y)
}

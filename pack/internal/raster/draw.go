package raster

import "image"

// Turn is a quarter turn, or none.
type Turn uint8

// The ways a picture can lie on a page.
const (
	Upright Turn = iota
	Clockwise
	CounterClockwise
)

// Draw copies src, turned, to four-byte dst without blending, so that the turned picture's top left
// lands on x, y. Around it go `extrude` rings that repeat its edge pixels, corners included, and then
// `halo` rings that repeat the edge colour with alpha 0. What falls outside dst is skipped at no cost.
func Draw(dst *Image, x, y int, src *Image, turn Turn, extrude, halo int) {
	if src.W == 0 || src.H == 0 {
		return
	}
	v := place(src, x, y, turn)
	if inside := v.rect.Intersect(dst.Bounds()); !inside.Empty() {
		v.copyTo(dst, inside)
	}
	if extrude+halo > 0 {
		v.surround(dst, extrude, halo)
	}
}

// placed is a turned picture in the coordinates of the picture it is drawn on.
type placed struct {
	src  *Image
	rect image.Rectangle
	// The source pixel at the top left, and the distances to those to the right of it and below it.
	origin, right, down int
}

func place(src *Image, x, y int, turn Turn) placed {
	w, h := src.W, src.H
	switch turn {
	case Clockwise:
		return placed{src, image.Rect(x, y, x+h, y+w), (h - 1) * w, -w, 1}
	case CounterClockwise:
		return placed{src, image.Rect(x, y, x+h, y+w), w - 1, w, -1}
	default:
		return placed{src, image.Rect(x, y, x+w, y+h), 0, 1, w}
	}
}

// index returns the source pixel that lands on x, y.
func (v *placed) index(x, y int) int {
	return v.origin + (x-v.rect.Min.X)*v.right + (y-v.rect.Min.Y)*v.down
}

func (v *placed) copyTo(dst *Image, r image.Rectangle) {
	// A turned picture goes in strips, so that the source rows a strip crosses stay in the cache.
	strip := 64
	if v.right == 1 {
		strip = r.Dx()
	}
	for x := r.Min.X; x < r.Max.X; x += strip {
		end := min(x+strip, r.Max.X)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			v.read(dst.span(y, x, end), v.index(x, y))
		}
	}
}

// read fills row with source pixel i and those that land to the right of it.
func (v *placed) read(row []byte, i int) {
	pix, palette, step := v.src.Pix, v.src.Palette, v.right
	switch {
	case step == 1 && palette == nil:
		copy(row, pix[4*i:])
	case step == 1:
		palette.expand(row, pix[i:i+len(row)/4])
	case palette == nil:
		for x := 0; x+4 <= len(row); x, i = x+4, i+step {
			*(*[4]byte)(row[x : x+4]) = [4]byte(pix[4*i : 4*i+4])
		}
	default:
		for x := 0; x+4 <= len(row); x, i = x+4, i+step {
			le.PutUint32(row[x:x+4], palette[pix[i]])
		}
	}
}

func (v *placed) surround(dst *Image, extrude, halo int) {
	solid := v.rect.Inset(-extrude)
	outer := solid.Inset(-halo).Intersect(dst.Bounds())
	for y := outer.Min.Y; y < outer.Max.Y; y++ {
		edgeY := min(max(y, v.rect.Min.Y), v.rect.Max.Y-1)
		for x := outer.Min.X; x < outer.Max.X; x++ {
			edgeX := min(max(x, v.rect.Min.X), v.rect.Max.X-1)
			if x == edgeX && y == edgeY {
				x = v.rect.Max.X - 1
				continue
			}
			c := v.src.colour(v.index(edgeX, edgeY))
			if !image.Pt(x, y).In(solid) {
				c &^= alphaMask
			}
			le.PutUint32(dst.Pix[4*(y*dst.W+x):], c)
		}
	}
}

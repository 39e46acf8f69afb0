package raster

import "image"

// Turn is a number of quarter turns.
type Turn uint8

// The ways a picture can lie on a page.
const (
	Upright Turn = iota
	Clockwise
	CounterClockwise
	UpsideDown // only on other tools' pages
)

// back returns the turn that undoes t.
func (t Turn) back() Turn {
	switch t {
	case Clockwise:
		return CounterClockwise
	case CounterClockwise:
		return Clockwise
	}
	return t
}

// move returns where r lies once frame has been turned, counted from the turned frame's top left.
func (t Turn) move(r, frame image.Rectangle) image.Rectangle {
	r = r.Sub(frame.Min)
	w, h := frame.Dx(), frame.Dy()
	switch t {
	case Clockwise:
		return image.Rect(h-r.Max.Y, r.Min.X, h-r.Min.Y, r.Max.X)
	case CounterClockwise:
		return image.Rect(r.Min.Y, w-r.Max.X, r.Max.Y, w-r.Min.X)
	case UpsideDown:
		return image.Rect(w-r.Max.X, h-r.Max.Y, w-r.Min.X, h-r.Min.Y)
	}
	return r
}

// Draw copies src, turned, to four-byte dst without blending, so that the turned picture's top left
// lands on x, y. What falls outside dst is skipped at no cost.
func Draw(dst *Image, x, y int, src *Image, turn Turn) {
	if src.W == 0 || src.H == 0 {
		return
	}
	v := place(src, x, y, turn)
	if inside := v.rect.Intersect(dst.Bounds()); !inside.Empty() {
		v.copyTo(dst, inside)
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
	case UpsideDown:
		return placed{src, image.Rect(x, y, x+w, y+h), w*h - 1, -1, -w}
	default:
		return placed{src, image.Rect(x, y, x+w, y+h), 0, 1, w}
	}
}

// index returns the source pixel that lands on x, y.
func (v *placed) index(x, y int) int {
	return v.origin + (x-v.rect.Min.X)*v.right + (y-v.rect.Min.Y)*v.down
}

func (v *placed) copyTo(dst *Image, r image.Rectangle) {
	y := r.Min.Y
	if v.right != 1 && v.right != -1 {
		for ; v.src.Palette != nil && r.Dx() >= 8 && y+8 <= r.Max.Y; y += 8 {
			v.turnIndexedRows(dst, y, r.Min.X, r.Max.X)
		}
		for ; y+4 <= r.Max.Y; y += 4 {
			v.turnRows(dst, y, r.Min.X, r.Max.X)
		}
	}
	for ; y < r.Max.Y; y++ {
		v.read(dst.span(y, r.Min.X, r.Max.X), v.index(r.Min.X, y))
	}
}

// turnRows fills four rows of dst from a turned picture. The pixels of each of their columns lie
// side by side in the source, so each step to another of its rows yields four.
func (v *placed) turnRows(dst *Image, y, x0, x1 int) {
	a, b, c, d := dst.span(y, x0, x1), dst.span(y+1, x0, x1), dst.span(y+2, x0, x1), dst.span(y+3, x0, x1)
	i := v.index(x0, y)
	if v.down < 0 {
		a, b, c, d, i = d, c, b, a, i-3
	}
	b, c, d = b[:len(a)], c[:len(a)], d[:len(a)]
	pix, palette, step := v.src.Pix, v.src.Palette, v.right
	if palette != nil {
		for x := 0; x+4 <= len(a); x, i = x+4, i+step {
			column := (*[4]byte)(pix[i : i+4])
			le.PutUint32(a[x:x+4], palette[column[0]])
			le.PutUint32(b[x:x+4], palette[column[1]])
			le.PutUint32(c[x:x+4], palette[column[2]])
			le.PutUint32(d[x:x+4], palette[column[3]])
		}
		return
	}
	done := turnVector(a, b, c, d, pix, i, step)
	for x, i := 4*done, i+done*step; x+4 <= len(a); x, i = x+4, i+step {
		column := (*[16]byte)(pix[4*i : 4*i+16])
		le.PutUint32(a[x:x+4], le.Uint32(column[0:]))
		le.PutUint32(b[x:x+4], le.Uint32(column[4:]))
		le.PutUint32(c[x:x+4], le.Uint32(column[8:]))
		le.PutUint32(d[x:x+4], le.Uint32(column[12:]))
	}
}

// read fills row with source pixel i and those that land to the right of it.
func (v *placed) read(row []byte, i int) {
	pix, palette, step := v.src.Pix, v.src.Palette, v.right
	switch {
	case step == 1 && palette == nil:
		copy(row, pix[4*i:])
	case step == 1:
		palette.Expand(row, pix[i:i+len(row)/4])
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

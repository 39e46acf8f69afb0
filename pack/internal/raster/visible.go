package raster

import "image"

// Visible returns the smallest rectangle within r that holds every pixel of r whose alpha is above
// threshold. It is empty when there is no such pixel.
func (m *Image) Visible(r image.Rectangle, threshold uint8) image.Rectangle {
	r = r.Intersect(m.Bounds())
	s := newScanner(m.Palette, threshold)
	top, bottom := r.Min.Y, r.Max.Y
	for top < bottom && s.leading(m.span(top, r.Min.X, r.Max.X)) == r.Dx() {
		top++
	}
	if top == bottom {
		return image.Rectangle{}
	}
	for s.leading(m.span(bottom-1, r.Min.X, r.Max.X)) == r.Dx() {
		bottom--
	}
	// Only the margins outside the box found so far can widen it.
	left, right := r.Max.X, r.Min.X
	for y := top; y < bottom && (left > r.Min.X || right < r.Max.X); y++ {
		left = r.Min.X + s.leading(m.span(y, r.Min.X, left))
		right = r.Max.X - s.trailing(m.span(y, right, r.Max.X))
	}
	return image.Rect(left, top, right, bottom)
}

// scanner measures runs of hidden pixels, those with alpha at or below a threshold.
type scanner struct {
	palette *Palette
	limit   uint32 // the greatest hidden colour
	// Eight bytes w are all hidden if w&mask == blank. That holds for nearly every margin; the
	// rest are looked at a pixel at a time.
	mask, blank uint64
}

func newScanner(palette *Palette, threshold uint8) scanner {
	s := scanner{palette: palette, limit: uint32(threshold)<<24 | 0xffffff, mask: alphaMask<<32 | alphaMask}
	if palette != nil {
		s.mask, s.blank = 0, 1 // matches nothing until a hidden index is met
	}
	return s
}

// hiddenIndex reports whether index is hidden, and if so expects more of the same.
func (s *scanner) hiddenIndex(index byte) bool {
	if s.palette[index] > s.limit {
		return false
	}
	s.mask, s.blank = ^uint64(0), uint64(index)*0x0101010101010101
	return true
}

// leading counts the hidden pixels at the start of row.
func (s *scanner) leading(row []byte) int {
	i := 0
	for {
		i += skipForwardVector(row[i:], s.mask, s.blank)
		for i+8 <= len(row) && le.Uint64(row[i:])&s.mask == s.blank {
			i += 8
		}
		if s.palette != nil {
			if i == len(row) || !s.hiddenIndex(row[i]) {
				return i
			}
			i++
		} else {
			if i == len(row) || le.Uint32(row[i:]) > s.limit {
				return i / 4
			}
			i += 4
		}
	}
}

// trailing counts the hidden pixels at the end of row.
func (s *scanner) trailing(row []byte) int {
	i := len(row)
	for {
		i -= skipBackwardVector(row[:i], s.mask, s.blank)
		for i >= 8 && le.Uint64(row[i-8:])&s.mask == s.blank {
			i -= 8
		}
		if s.palette != nil {
			if i == 0 || !s.hiddenIndex(row[i-1]) {
				return len(row) - i
			}
			i--
		} else {
			if i == 0 || le.Uint32(row[i-4:]) > s.limit {
				return (len(row) - i) / 4
			}
			i -= 4
		}
	}
}

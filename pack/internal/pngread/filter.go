package pngread

import "github.com/packrat-build/packrat/internal/spec"

const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// zeroRow is what the filters see above the first row. It is never written.
var zeroRow [8 * spec.MaxSide]byte

// Unfilterer keeps its working memory from one picture to the next. The zero value is ready.
type Unfilterer struct {
	wave []byte
}

// Rows fills dst with four-byte pixels from h filtered rows of w pixels, each of 2 to 4 channels of eight
// bits. It may spoil rows. With four channels, the two may start at the same byte.
func (u *Unfilterer) Rows(dst, rows []byte, w, h, channels int) error {
	stride := w * channels
	for y := range h {
		if filter := rows[y*(1+stride)]; filter > filterPaeth {
			return unknownFilter(filter)
		}
	}
	if !u.unfilterVector(dst, rows, w, h, channels) {
		unfilterPortable(dst, rows, w, h, channels)
	}
	return nil
}

func unfilterPortable(dst, rows []byte, w, h, channels int) {
	stride := w * channels
	above := zeroRow[:stride]
	for y := range h {
		filter, row, pixels := rows[y*(1+stride)], rows[y*(1+stride)+1:][:stride], dst[4*w*y:][:4*w]
		if channels == 4 {
			row = pixels[:copy(pixels, row)]
		}
		unfilterRow(row, above, filter, channels)
		if channels < 4 {
			widen(pixels, row, channels)
		}
		above = row
	}
}

// unfilter undoes the filters of h rows of stride bytes in place, and returns them closed up over
// their filter bytes. The pixel to the left of a byte is step bytes back.
func unfilter(rows []byte, stride, h, step int) ([]byte, error) {
	above := zeroRow[:stride]
	for y := range h {
		stored, row := rows[y*(stride+1):], rows[y*stride:][:stride]
		filter := stored[0]
		copy(row, stored[1:])
		if !unfilterRow(row, above, filter, step) {
			return nil, unknownFilter(filter)
		}
		above = row
	}
	return rows[: h*stride : h*stride], nil
}

func unknownFilter(filter byte) error { return damaged("a row has the unknown filter %d", filter) }

// unfilterRow undoes a filter in place, and reports whether PNG has such a filter.
func unfilterRow(row, above []byte, filter byte, step int) bool {
	switch filter {
	case filterNone:
	case filterSub:
		undoSub(row, step)
	case filterUp:
		undoUp(row, above)
	case filterAverage:
		undoAverage(row, above, step)
	case filterPaeth:
		undoPaeth(row, above, step)
	default:
		return false
	}
	return true
}

// addBytes adds eight bytes to eight others, with no carry between them.
func addBytes(a, b uint64) uint64 {
	const high = 0x8080808080808080
	return (a&^high + b&^high) ^ (a^b)&high
}

func undoSub(row []byte, step int) {
	switch step {
	case 3:
		var r, g, b byte
		for ; len(row) >= 3; row = row[3:] {
			r, g, b = r+row[0], g+row[1], b+row[2]
			row[0], row[1], row[2] = r, g, b
		}
	case 4:
		var left uint64
		for ; len(row) >= 4; row = row[4:] {
			left = addBytes(left, uint64(le.Uint32(row)))
			le.PutUint32(row, uint32(left))
		}
	default:
		for lane := range step {
			var left byte
			for i := lane; i < len(row); i += step {
				left += row[i]
				row[i] = left
			}
		}
	}
}

func undoUp(row, above []byte) {
	for ; len(row) >= 16 && len(above) >= 16; row, above = row[16:], above[16:] {
		le.PutUint64(row, addBytes(le.Uint64(row), le.Uint64(above)))
		le.PutUint64(row[8:], addBytes(le.Uint64(row[8:]), le.Uint64(above[8:])))
	}
	for i := range row {
		row[i] += above[i]
	}
}

func undoAverage(row, above []byte, step int) {
	if step == 4 {
		var left uint32
		for ; len(row) >= 4 && len(above) >= 4; row, above = row[4:], above[4:] {
			up := le.Uint32(above)
			mean := left&up + (left^up)&0xfefefefe>>1
			left = uint32(addBytes(uint64(mean), uint64(le.Uint32(row))))
			le.PutUint32(row, left)
		}
		return
	}
	above = above[:len(row)]
	for lane := range step {
		var left byte
		for i := lane; i < len(row); i += step {
			left = row[i] + byte((uint(left)+uint(above[i]))/2)
			row[i] = left
		}
	}
}

// undoPaethFrom undoes the filter from byte `start` on, which begins a pixel.
func undoPaethFrom(row, above []byte, step, start int) {
	above = above[:len(row)]
	for lane := start; lane < start+step; lane++ {
		var left, corner int
		if start > 0 {
			left, corner = int(row[lane-step]), int(above[lane-step])
		}
		for i := lane; i < len(row); i += step {
			up := int(above[i])
			toLeft, toUp, toCorner := abs(up-corner), abs(left-corner), abs(left+up-2*corner)
			guess := up
			if toCorner < toUp {
				guess = corner
			}
			if toLeft <= min(toUp, toCorner) {
				guess = left
			}
			left, corner = (guess+int(row[i]))&0xff, up
			row[i] = byte(left)
		}
	}
}

func abs(v int) int { return max(v, -v) }

package raster

// turnedRun is how many columns of a turned picture are gathered at a time.
const turnedRun = 256

// turnIndexedRows fills eight rows of dst, at least eight pixels wide, from a turned picture that
// has a palette. It turns the indices, which are a quarter of the bytes, and then expands whole rows.
func (v *placed) turnIndexedRows(dst *Image, y, x0, x1 int) {
	var rows [8][turnedRun]byte
	for x := x0; x < x1; x += turnedRun {
		x = min(x, x1-8) // a run or a block that would be too short overlaps the one before
		width := min(turnedRun, x1-x)
		first := min(v.index(x, y), v.index(x, y+7))
		for at := transposeVector(&rows, v.src.Pix, first, v.right, width); at < width; at += 8 {
			at = min(at, width-8)
			transpose(&rows, at, v.src.Pix, first+at*v.right, v.right)
		}
		for i := range rows {
			row := y + i
			if v.down < 0 {
				row = y + 7 - i
			}
			v.src.Palette.Expand(dst.span(row, x, x+width), rows[i][:width])
		}
	}
}

// transpose makes columns of rows, from at on, out of eight runs of eight bytes that lie step apart in pix.
func transpose(rows *[8][turnedRun]byte, at int, pix []byte, from, step int) {
	load := func(n int) uint64 {
		i := from + n*step
		return le.Uint64(pix[i : i+8 : i+8])
	}
	const bytes, pairs, halves = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff
	a, b := exchange(load(0), load(1), 8, bytes)
	c, d := exchange(load(2), load(3), 8, bytes)
	e, f := exchange(load(4), load(5), 8, bytes)
	g, h := exchange(load(6), load(7), 8, bytes)
	a, c = exchange(a, c, 16, pairs)
	b, d = exchange(b, d, 16, pairs)
	e, g = exchange(e, g, 16, pairs)
	f, h = exchange(f, h, 16, pairs)
	store := func(row int, top, bottom uint64) {
		top, bottom = exchange(top, bottom, 32, halves)
		le.PutUint64(rows[row][at:at+8], top)
		le.PutUint64(rows[row+4][at:at+8], bottom)
	}
	store(0, a, e)
	store(1, b, f)
	store(2, c, g)
	store(3, d, h)
}

// exchange swaps the fields of b under mask with the fields of a that lie shift bits higher.
func exchange(a, b uint64, shift uint, mask uint64) (uint64, uint64) {
	differing := (a>>shift ^ b) & mask
	return a ^ differing<<shift, b ^ differing
}

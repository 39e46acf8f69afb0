package encode

import (
	"cmp"
	"slices"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// forUnfiltered returns m, or a copy in which the first so many entries of its palette have an order that suits
// rows with no filter.
//
// Such a row starts with a zero, so a run of index 0 goes on from one row to the next: the background comes
// first. Opaque entries stay last. Common ones come before rare ones, which shortens the list of their codes.
func forUnfiltered(m *raster.Image, entries int) *raster.Image {
	const mostPixels = 1 << 16 // beside more, that list is nothing
	var runs [256]int
	if len(m.Pix) <= mostPixels {
		for i, index := range m.Pix {
			if i == 0 || index != m.Pix[i-1] {
				runs[index]++
			}
		}
	}
	first := background(m)
	group := func(index int) int {
		if index == first {
			return -1
		}
		return int(m.Palette[index] >> 24 / 255)
	}
	order := make([]int, entries)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(group(a)-group(b), runs[b]-runs[a]) })
	if slices.IsSorted(order) {
		return m
	}
	out := &raster.Image{W: m.W, H: m.H, Pix: make([]byte, len(m.Pix)), Palette: new(raster.Palette)}
	var moved [256]byte
	for place, index := range order {
		out.Palette[place], moved[index] = m.Palette[index], byte(place)
	}
	for i, index := range m.Pix {
		out.Pix[i] = moved[index]
	}
	return out
}

// background returns the index that most often both ends a row and starts the next, or -1 if none does in one row of four.
func background(m *raster.Image) int {
	var counts [256]int
	for i := m.W; i < len(m.Pix); i += m.W {
		if m.Pix[i-1] == m.Pix[i] {
			counts[m.Pix[i]]++
		}
	}
	if most := slices.Max(counts[:]); most > m.H/4 {
		return slices.Index(counts[:], most)
	}
	return -1
}

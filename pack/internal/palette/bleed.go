package palette

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// exactWhereVisible is Exact for a picture that has too many colours only under alpha 0. The commonest
// of those take the entries that are left, so that bleeding never costs a visible pixel its colour.
func exactWhereVisible(m *raster.Image, s *space) *raster.Image {
	visible, counts := map[uint32]bool{}, map[uint32]int{}
	for i := range m.W * m.H {
		if c := colourAt(m, i); kindOf(c) == hidden {
			counts[c]++
		} else if visible[c] = true; len(visible) == maxColours {
			return nil
		}
	}
	colours := slices.SortedFunc(maps.Keys(counts), func(a, b uint32) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	kept := colours[:min(len(colours), maxColours-len(visible))]
	nearest := make(map[uint32]uint32, len(colours))
	for _, c := range colours {
		p := s.point(c)
		nearest[c] = slices.MinFunc(kept, func(a, b uint32) int { return cmp.Compare(s.point(a).distance(p), s.point(b).distance(p)) })
	}
	fewer := m.Crop(m.Bounds())
	for i := range m.W * m.H {
		if c := colourAt(m, i); kindOf(c) == hidden {
			binary.LittleEndian.PutUint32(fewer.Pix[4*i:], nearest[c])
		}
	}
	return Exact(fewer)
}

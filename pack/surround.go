package pack

import (
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// A filtered sample at a frame's edge takes in the pixel beyond it. In a loose picture that is the edge
// again, or else the transparent pixel that trimming cut off. The padding around a frame stands in for both.
// Each sprite paints only its own half of a gap, so cells never overlap and no place depends on this.

// addRings gives each slot the ring that its frames want. One that frames share gets all of their
// rings, since a missing ring is a seam, and a spare one is half a pixel of a harder edge.
func (a *arranger) addRings(scale int, v *variant) {
	if layoutRules(a.Options).Padding < 2 {
		return
	}
	var cell spec.Size // of a grid, within which a game sees all that lies beside a smaller frame
	if a.Options.Layout == spec.LayoutGrid {
		for _, s := range v.slots {
			size := a.piece(s.frame, scale).size()
			cell = spec.Size{Width: max(cell.Width, size.Width), Height: max(cell.Height, size.Height)}
		}
	}
	for i, n := range v.slotOf {
		p := a.piece(i, scale)
		ring := p.ring
		if int(p.w) < cell.Width {
			ring.Right = 0
		}
		if int(p.h) < cell.Height {
			ring.Bottom = 0
		}
		v.slots[n].ring = v.slots[n].ring.Union(ring)
	}
}

// ringOf returns a pixel on each side where a frame reaches its source's edge.
func ringOf(c *sprite.Cut) raster.Margins {
	oneIf := func(reaches bool) int16 {
		if reaches {
			return 1
		}
		return 0
	}
	r := c.Rect
	return raster.Margins{
		Left:   oneIf(r.X == 0),
		Top:    oneIf(r.Y == 0),
		Right:  oneIf(r.X+r.Width == c.Source.Width),
		Bottom: oneIf(r.Y+r.Height == c.Source.Height),
	}
}

// surrounder returns the function that says what goes around the cell of a slot, in one layer.
func (v *variant) surrounder(o *spec.Options, layer int) func(*slot, *cell) raster.Surround {
	room, isMap, mipmaps := layoutRules(o).Padding/2, layer > 0, o.UsesMipmaps()
	return func(s *slot, c *cell) raster.Surround {
		extrude := int(s.extrude)
		solid := s.ring.Turned(c.turn).Union(raster.AllRound(extrude))
		switch {
		case !isMap && o.Alpha != spec.AlphaBleed:
			return raster.Surround{Solid: solid, Whole: solid}
		case !mipmaps:
			return raster.Surround{Solid: solid, Whole: solid.Union(raster.AllRound(min(room, 1))), Sparse: !isMap}
		}
		before := int16(v.lead(extrude) + room)
		after := func(side int) int16 { return int16(v.extent(side, extrude) - v.lead(extrude) - side + room) }
		return raster.Surround{Solid: solid, Whole: raster.Margins{Left: before, Top: before, Right: after(c.w), Bottom: after(c.h)}}
	}
}

// widestRing returns how far any sprite reaches visibly into the padding: 0 or 1.
func (v *variant) widestRing() int {
	if slices.ContainsFunc(v.slots, func(s slot) bool { return s.ring != raster.Margins{} }) {
		return 1
	}
	return 0
}

package pack

import (
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/layout"
)

// The layout knows nothing of alignment. It puts each item against the border or the padding of
// other items, so places are aligned whenever the border, the padding and all sizes are.

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func layoutRules(o *spec.Options) layout.Rules {
	align := o.Alignment()
	return layout.Rules{
		MaxW: o.MaxWidth, MaxH: o.MaxHeight, Padding: roundUp(o.Padding, align), Border: roundUp(o.Border, align),
		PowerOfTwo: o.PowerOfTwo, Square: o.Square, MultipleOf: o.SideMultiple(),
		Multipack: o.Multipack, StrictGroups: o.WholeRuns, Columns: o.Columns,
	}
}

// lead returns the distance from the corner of a slot to its picture, which leaves room for extrusion.
func (v *variant) lead(extrude int) int { return roundUp(extrude, v.align) }

// extent returns the side of a slot that holds a picture's side of n pixels.
func (v *variant) extent(n, extrude int) int { return v.lead(extrude) + roundUp(n+extrude, v.align) }

// safeMipLevels returns how many times a page can be halved before a filtered sample at the edge
// of one sprite takes colour from another.
func safeMipLevels(o *spec.Options) int {
	gap := layoutRules(o).Padding
	for level := 1; ; level++ {
		// Such a sample reaches one texel past the sprite, or two if texels straddle its edges.
		texel := 1 << level
		reach := 2 * texel
		if o.PowerOfTwo && o.Alignment()%texel == 0 {
			reach = texel
		}
		if reach > gap {
			return level - 1
		}
	}
}

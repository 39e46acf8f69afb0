package pack

import (
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/layout"
)

// The layout puts each item against the edge of a page's room or the padding of another item, so places
// are aligned whenever the room, the border, the padding and all sizes are.

func roundUp(n, multiple int) int {
	if multiple == 1 { // as it nearly always is, and a division takes long
		return n
	}
	return (n + multiple - 1) / multiple * multiple
}

func layoutRules(o *spec.Options) layout.Rules {
	align := o.Alignment()
	return layout.Rules{
		MaxW: o.MaxWidth, MaxH: o.MaxHeight, Padding: roundUp(o.Padding, align), Border: roundUp(o.Border, align),
		PowerOfTwo: o.PowerOfTwo, Square: o.Square, MultipleOf: o.SideMultiple(),
		Multipack: o.Multipack, StrictGroups: o.WholeRuns, Columns: o.Columns,
		Align: align, Fixed: o.Layout == spec.LayoutFixed,
	}
}

// lead returns the distance from the corner of a slot to its picture, which leaves room for extrusion.
func (v *variant) lead(extrude int) int { return roundUp(extrude, v.align) }

// extent returns the side of a slot that holds a picture's side of n pixels.
func (v *variant) extent(n, extrude int) int { return v.lead(extrude) + roundUp(n+extrude, v.align) }

// safeMipLevels returns how many times a page can be halved before one sprite can take colour
// from another, either through a filtered sample at its edge or by sharing a block.
// A ring that is so many pixels wide narrows the gap.
func safeMipLevels(o *spec.Options, ring int) int {
	level := 0
	for gapForMipLevel(o, level+1) <= layoutRules(o).Padding-ring {
		level++
	}
	return level
}

// gapForMipLevel returns the pixels between sprites that keep them apart at a level below the largest.
func gapForMipLevel(o *spec.Options, level int) int {
	texel, align := 1<<level, o.Alignment()
	block := o.Block() * texel
	if !o.PowerOfTwo {
		// An odd side does not halve evenly, so texels can lie anywhere among the sprites.
		return block + texel
	}
	// A texel or block ends up to this far past a sprite's last pixel.
	overhang := func(span int) int {
		step := span
		for align%step != 0 {
			step /= 2
		}
		return span - step
	}
	return max(overhang(texel)+texel, overhang(block))
}

// alignForMipLevel returns the value of `align` that keeps sprites apart at a level, given sides
// that are powers of two and any padding at all.
func alignForMipLevel(o *spec.Options, level, ring int) int {
	return max(1, o.Block()/2) << (level + ring)
}

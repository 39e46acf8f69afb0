package linefit

import "slices"

// fine is the number of parts into which a line is divided before a position is rounded to a step.
const fine = 256

// Positions holds, for each pixel of a block, how far along its line it is, from 0 to 64.
type Positions [16]uint8

// Steps is the positions that a format can store.
type Steps struct {
	relief  int64 // out of 256: the share of the error of rounding that is left once the ends are fitted again
	gap     int   // between steps, out of fine
	nearest [fine + 1]uint8
	miss    [fine + 1]uint16 // the squared distance to the nearest step
}

// NewSteps returns the steps at the given positions, which may be in any order and include 0 and 64.
func NewSteps(positions []uint8) *Steps {
	n := len(positions)
	s := &Steps{gap: fine / (n - 1), relief: int64(256 * (n - 1) * (n - 1) / (n * n))}
	for at := range s.nearest {
		s.miss[at] = fine * fine / 2
		for _, position := range positions {
			distance := at - int(position)*fine/64
			if distance*distance < int(s.miss[at]) {
				s.miss[at] = uint16(distance * distance)
				s.nearest[at] = position
			}
		}
	}
	return s
}

// Grid is the values that a format can store for one channel of one end. Its index is twice the
// value wanted, rounded down, and its element the nearest value that can be stored.
type Grid [512]uint8

// NewGrid returns the grid of the given values, which may be in any order.
func NewGrid(values []uint8) *Grid {
	sorted := slices.Sorted(slices.Values(values))
	g := new(Grid)
	for halves := range g {
		for len(sorted) > 1 && halves >= int(sorted[0])+int(sorted[1]) {
			sorted = sorted[1:]
		}
		g[halves] = sorted[0]
	}
	return g
}

// Nearest returns the stored value nearest to halves/2.
func (g *Grid) Nearest(halves int32) int32 {
	return int32(g[min(max(halves, 0), 511)])
}

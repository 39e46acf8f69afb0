package palette

import (
	"context"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// cell stands for the pixels of one colour, or of a few that are close.
type cell struct {
	at     point
	count  int32
	starts int32 // the pixels that differ from the one before and the one above, and so cost bits
	kind   kind
	entry  uint8 // the nearest entry so far
}

const (
	gridBits = 16
	maxCells = 1 << (gridBits - 1)
)

// grid gathers points in cubes, which double in size whenever there are too many.
type grid struct {
	shift uint
	slots [1 << gridBits]uint16 // by hash, a place in cubes + 1
	cubes []cube
}

type cube struct {
	key uint64
	mass
	starts int32
	kind   kind
}

// histogram returns at most maxCells cells that cover the pixels of m.
func histogram(ctx context.Context, m *raster.Image, s *space) []cell {
	g := &grid{shift: 3}
	for y := 0; y < m.H && (y == 0 || parallel.Yield(ctx) == nil); y++ {
		for i, end := y*m.W, (y+1)*m.W; i < end; {
			c := colourAt(m, i)
			run := 1
			for i+run < end && colourAt(m, i+run) == c {
				run++
			}
			for len(g.cubes) == maxCells {
				g.coarsen()
			}
			p := s.point(c)
			into := g.find(p, kindOf(c))
			into.add(p, int64(run))
			if y == 0 || colourAt(m, i-m.W) != c {
				into.starts++
			}
			i += run
		}
	}
	cells := make([]cell, len(g.cubes))
	for i, c := range g.cubes {
		cells[i] = cell{at: c.centre(), count: int32(c.count), starts: c.starts, kind: c.kind}
	}
	return cells
}

func (g *grid) find(p point, k kind) *cube {
	shift := g.shift & 31
	key := uint64(p.r>>shift) | uint64(p.g>>shift)<<12 | uint64(p.b>>shift)<<24 | uint64(p.a>>shift)<<36 | uint64(k)<<48
	slot := uint16(key * 0x9e3779b97f4a7c15 >> (64 - gridBits))
	for ; g.slots[slot] != 0; slot++ {
		c := &g.cubes[g.slots[slot]-1]
		if c.key == key {
			return c
		}
	}
	g.cubes = append(g.cubes, cube{key: key, kind: k})
	g.slots[slot] = uint16(len(g.cubes))
	return &g.cubes[len(g.cubes)-1]
}

// coarsen works in place, since a cube is read before its place can be taken.
func (g *grid) coarsen() {
	old := g.cubes
	g.shift++
	g.cubes = g.cubes[:0]
	clear(g.slots[:])
	for _, c := range old {
		into := g.find(c.centre(), c.kind)
		into.add(c.centre(), c.count)
		into.starts += c.starts
	}
}

package palette

import "sync"

const gridBits = 14

// grid gathers points in cubes, which double in size whenever there are too many.
type grid struct {
	shift uint
	limit int                   // of cubes
	slots [1 << gridBits]uint16 // by hash, a place in cubes + 1
	cubes []cube
}

type cube struct {
	key uint64
	mass
	starts int32
	kind   kind
}

var grids = sync.Pool{New: func() any { return &grid{cubes: make([]cube, 0, maxCells/shares)} }}

func (g *grid) add(runs []run, s *space) {
	for _, r := range runs {
		for len(g.cubes) == g.limit {
			g.coarsen()
		}
		at := s.point(r.colour)
		into := g.find(at, kindOf(r.colour))
		into.add(at, int64(r.count))
		into.starts += int32(r.starts)
	}
}

func (g *grid) find(p point, k kind) *cube {
	shift := g.shift & 15
	key := uint64(p.r>>shift) | uint64(p.g>>shift)<<12 | uint64(p.b>>shift)<<24 | uint64(p.a>>shift)<<36 | uint64(k)<<48
	slot := uint16(key * wordHash >> (64 - gridBits))
	for ; g.slots[slot] != 0; slot = (slot + 1) % (1 << gridBits) {
		c := &g.cubes[g.slots[slot]-1]
		if c.key == key {
			return c
		}
	}
	g.cubes = append(g.cubes, cube{key: key, kind: k})
	g.slots[slot] = uint16(len(g.cubes))
	return &g.cubes[len(g.cubes)-1]
}

func (g *grid) reset(shift uint) {
	g.shift, g.cubes = shift, g.cubes[:0]
	clear(g.slots[:])
}

// coarsen works in place, since a cube is read before its place can be taken.
func (g *grid) coarsen() {
	old := g.cubes
	g.reset(g.shift + 1)
	for _, c := range old {
		into := g.find(c.centre(), c.kind)
		into.merge(&c.mass, 1)
		into.starts += c.starts
	}
}

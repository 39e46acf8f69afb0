package palette

import (
	"context"
	"math/bits"
	"sync"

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
	maxCells = 1 << 15

	// A picture is read in short spans. Each group of them gives the same number.
	spanPixels = 64
	groupBits  = 5
	groupSpans = 1 << groupBits
)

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

var grids = sync.Pool{New: func() any { return &grid{cubes: make([]cube, 0, maxCells)} }}

// histogram returns at most maxCells cells that stand for the pixels of m, with some of every kind that it has.
func histogram(ctx context.Context, m *raster.Image, s *space) []cell {
	g := grids.Get().(*grid)
	defer grids.Put(g)
	g.reset(3)
	g.limit = min(max(m.W*m.H/32, maxCells/2), maxCells)
	// The first span of each group tells how many can be afforded. Flat art is read whole, and busy art in part.
	affordable := min(20_000+m.W*m.H/6, 200_000)
	taken := min(max(affordable/(1+g.addSpans(ctx, m, s, 0, 1)), 1), groupSpans)
	g.addSpans(ctx, m, s, 1, taken)
	if taken < groupSpans {
		g.addMissingKinds(m, s)
	}
	cells := make([]cell, len(g.cubes))
	whole := func(n int64) int32 { return int32(min(n*groupSpans/int64(taken), int64(m.W*m.H))) }
	for i := range g.cubes {
		c := &g.cubes[i]
		cells[i] = cell{at: c.centre(), count: whole(c.count), starts: whole(int64(c.starts)), kind: c.kind}
	}
	return cells
}

// addSpans adds some spans of each group, from the first up to the last in an order that spreads them
// out, and returns how many runs of one colour they have.
func (g *grid) addSpans(ctx context.Context, m *raster.Image, s *space, first, last int) (runs int) {
	for group := 0; group*groupSpans*spanPixels < m.W*m.H && (group%64 != 1 || parallel.Yield(ctx) == nil); group++ {
		// The hash keeps the spans from lining up with rows or tiles.
		turn := int(uint32(group*group) * colourHash >> (32 - groupBits))
		for span := range groupSpans {
			if rank := int(bits.Reverse8(uint8(span+turn)) >> (8 - groupBits)); first <= rank && rank < last {
				start := (group*groupSpans + span) * spanPixels
				runs += g.addSpan(m, s, start, min(start+spanPixels, m.W*m.H))
			}
		}
	}
	return runs
}

// addSpan adds the pixels from start up to end, and returns how many runs of one colour they are.
func (g *grid) addSpan(m *raster.Image, s *space, start, end int) (runs int) {
	pixels := m.Pix[:4*end]
	for i := start; i < end; runs++ {
		c, next := colourAt(pixels, i), runEnd(pixels, i)
		into := g.add(s.point(c), kindOf(c), next-i)
		if i < m.W || colourAt(pixels, i-m.W) != c && colourAt(pixels, i-1) != c {
			into.starts++
		}
		i = next
	}
	return runs
}

// addMissingKinds adds the pixels of each kind that the spans did not meet.
func (g *grid) addMissingKinds(m *raster.Image, s *space) {
	var met [kinds]bool
	for i := range g.cubes {
		met[g.cubes[i].kind] = true
	}
	if met == [kinds]bool{true, true, true} {
		return
	}
	var missing [256]bool
	for alpha := range missing {
		missing[alpha] = !met[kindOf(uint32(alpha)<<24)]
	}
	for i := 3; i < len(m.Pix); i += 4 {
		if missing[m.Pix[i]] {
			c := colourAt(m.Pix, i/4)
			g.add(s.point(c), kindOf(c), 1)
		}
	}
}

func (g *grid) add(p point, k kind, count int) *cube {
	for len(g.cubes) == g.limit {
		g.coarsen()
	}
	into := g.find(p, k)
	into.add(p, int64(count))
	return into
}

func (g *grid) find(p point, k kind) *cube {
	shift := g.shift & 15
	key := uint64(p.r>>shift) | uint64(p.g>>shift)<<12 | uint64(p.b>>shift)<<24 | uint64(p.a>>shift)<<36 | uint64(k)<<48
	slot := uint16(key * wordHash >> (64 - gridBits))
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

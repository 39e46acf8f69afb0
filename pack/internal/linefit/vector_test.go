//go:build amd64 && !purego

package linefit

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/pack/internal/texel"
	"github.com/packrat-build/packrat/pack/internal/texel/texeltest"
)

func TestVectorsAgreeWithTheirTwins(t *testing.T) {
	if !useAVX2 {
		t.Skip("the processor has no AVX2")
	}
	defer func() { useAVX2 = true }()
	random := rand.New(rand.NewPCG(2, 6))
	for round := range 24 {
		o := []texel.Options{{}, {Premultiplied: true}, {Data: true}}[round%3]
		blocks := texeltest.Invented(37 * (round + 1))[37*round:]
		for range 1 + round {
			var b texel.Block
			for i := range b {
				b[i] = []byte{0, 255, 1, 254}[random.IntN(2+round%4/2*2)]
			}
			blocks = append(blocks, b)
		}
		if round%6 == 1 {
			blocks = texeltest.Premultiplied(blocks)
		}
		useAVX2 = true
		got := trace(blocks, o, uint64(round))
		useAVX2 = false
		want := trace(blocks, o, uint64(round))
		for i := range min(len(got), len(want)) {
			if got[i] != want[i] {
				t.Fatalf("round %d: the vectors give %v, and their twins %v", round, got[i], want[i])
			}
		}
		if len(got) != len(want) {
			t.Fatalf("round %d: %d results, and the twins have %d", round, len(got), len(want))
		}
	}
}

type result struct {
	name  string
	value any
}

// trace searches for a made-up format, and returns all that each routine worked out.
func trace(blocks []texel.Block, o texel.Options, seed uint64) (results []result) {
	random := rand.New(rand.NewPCG(seed, 0))
	note := func(name string, value any) { results = append(results, result{name, value}) }
	var kinds []Steps
	for _, positions := range [][]uint8{{0, 64}, {0, 32, 64}, {0, 21, 43, 64}, {0, 12, 25, 39, 52, 64}} {
		kinds = append(kinds, NewSteps(positions))
	}
	try := func(b *Batch) {
		var steps LaneSteps
		for lane := range Width {
			steps.Set(lane, &kinds[random.IntN(len(kinds))])
		}
		bits := 5 + random.IntN(4)
		even, odd, all := NewGrid(bits, 0, 2), NewGrid(bits, 1, 2), NewGrid(bits, 0, 1)
		var terms Terms
		for i := range b.Fitted() {
			l := &b.Lines[i]
			l.AddStepErrors(b.Lanes, kinds[random.IntN(3):][:2], terms[1+i:])
			l.Forget()
			l.Round(b.Lanes, &steps, Margins{3*random.Float32() - 0.5, float32(random.IntN(9) - 1)})
			for _, lanes := range []Lanes{b.Lanes, b.Lanes & Lanes(random.Uint32())} {
				l.Solve(lanes)
				l.Snap(lanes, []Grids{{{even, odd}, {even, odd}}, {{odd, odd}, {odd, odd}}, {{all, all}, {all, all}}})
				l.Place(lanes, &steps)
			}
			for lane := range b.Lanes.Each {
				note("fit", [...]float32{l.Residual[lane], l.Sensitivity[lane], terms[1+i][lane]})
				note("place", l.Best.Error[lane])
			}
		}
		choices := []Choice{{[4]uint8{1, 2, 3}, 0, 0}, {[4]uint8{0, 2, 3}, 1, 1}, {[4]uint8{1}, 3, 0}, {[4]uint8{0, 0, 2, 1}, 0.5, 0}}
		var best [2][Width]Ranked
		terms.Choose(b.Lanes, choices, &b.Lines[0].Sensitivity, &best)
		for lane := range b.Lanes.Each {
			before := b.Blocks[lane].Error
			b.Blocks[lane].Error = Impossible
			b.Keep(lane, 0)
			b.Blocks[lane].Error = min(b.Blocks[lane].Error, before)
			var plain, wide texel.Block
			b.Blocks[lane].Paint(&plain, false)
			b.Blocks[lane].Paint(&wide, true)
			note("choose", [...]Ranked{best[0][lane], best[1][lane]})
			note("lead", min(b.Blocks[lane].leads[0].estimate, before))
			note("keep", b.Blocks[lane].Painting)
			note("paint", [...]texel.Block{plain, wide})
		}
	}
	var some []*texel.Block
	for i := range blocks {
		some = append(some, &blocks[i])
	}
	s := new(Search)
	s.Start(some, o)
	step := Step{Good: -1, Try: try}
	s.OneLine(step)
	s.AlphaPlane(step)
	s.ColorPlane(step)
	for subsets := 2; subsets <= 3; subsets++ {
		s.Partitions(Ranking{Among: randomPartitions(random, subsets), Weighed: 4 << random.IntN(4), Fitted: 1 + random.IntN(4), ByOpacity: subsets == 2}, step)
	}
	return results
}

func randomPartitions(random *rand.Rand, subsets int) *Partitions {
	all := make([]Partition, 1+random.IntN(512))
	for i := range all {
		for slices.Contains(all[i].Sets[:subsets], 0) {
			all[i] = Partition{ID: uint32(i)}
			for pixel := range 16 {
				all[i].Sets[random.IntN(subsets)] |= 1 << pixel
			}
		}
	}
	return NewPartitions(all)
}

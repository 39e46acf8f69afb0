package astc

import (
	"sync"

	"github.com/packrat-build/packrat/pack/internal/linefit"
)

const (
	maxNumbers = 18 // that the ends of a block may take
	seeds      = 1024
)

// scale relates the stored numbers of a precision to what they stand for.
type scale struct {
	valueOf  []uint8
	numberOf [256]uint8
}

func newScale(values []uint8) scale {
	s := scale{valueOf: values}
	for number, value := range values {
		s.numberOf[value] = uint8(number)
	}
	return s
}

type formatTables struct {
	ends    [len(precisions)]scale
	grids   [len(precisions)]*linefit.Grid
	noise   [len(precisions)]int64 // the mean squared error of rounding an end, in 256ths
	weights [weightPrecisions]scale
	steps   [weightPrecisions]*linefit.Steps

	// finest gives the precision of the ends, by their pairs of numbers and the bits left for them.
	// It is 0 where they do not fit.
	finest [maxNumbers/2 + 1][128]uint8

	sets     [4][seeds][3]linefit.Set // by the number of subsets, and the seed
	distinct [4][]linefit.Partition   // without repeats, and without empty subsets
}

// tables are made on first use, so that a program that encodes no block does not pay for them.
var tables = sync.OnceValue(func() *formatTables {
	t := new(formatTables)
	for i, p := range precisions[:weightPrecisions] {
		t.weights[i] = newScale(p.positions())
		t.steps[i] = linefit.NewSteps(t.weights[i].valueOf)
	}
	for i := coarsestEnds; i < len(precisions); i++ {
		p := precisions[i]
		t.ends[i] = newScale(p.endValues())
		t.grids[i] = linefit.NewGrid(t.ends[i].valueOf)
		t.noise[i] = int64(256 * 255 * 255 / (12 * (p.values() - 1) * (p.values() - 1)))
		for pairs := range t.finest {
			for room := p.size(2 * pairs); room < len(t.finest[pairs]); room++ {
				t.finest[pairs][room] = uint8(i)
			}
		}
	}
	t.sets[1][0][0] = linefit.All
	for subsets := 2; subsets <= 3; subsets++ {
		for seed := range seeds {
			t.sets[subsets][seed] = partitionSets(subsets, seed)
		}
		t.distinct[subsets] = distinctPartitions(subsets, &t.sets[subsets])
	}
	return t
})

package astc

import (
	"sync"

	"github.com/packrat-build/packrat/pack/internal/linefit"
)

const (
	maxNumbers = 18 // that the ends of a block may take
	seeds      = 1024
)

type formatTables struct {
	ends    [len(precisions)]*sequence
	grids   [len(precisions)]*grid
	weights [weightPrecisions]*sequence
	steps   [weightPrecisions]linefit.Steps

	// finest gives the precision of the ends, by their pairs of numbers and the bits left for them.
	// It is 0 where they do not fit.
	finest [maxNumbers/2 + 1][128]uint8

	layouts []layout
	menus   [4][3]menu // by the number of subsets, and of planes

	sets     [4][seeds][3]linefit.Set // by the number of subsets, and the seed
	distinct [4]*linefit.Partitions   // without repeats, and without empty subsets
}

// tables are made on first use, so that a program that encodes no block does not pay for them.
var tables = sync.OnceValue(newTables)

func newTables() *formatTables {
	t := new(formatTables)
	for i, p := range precisions[:weightPrecisions] {
		positions := p.positions()
		t.weights[i], t.steps[i] = newSequence(p, positions), linefit.NewSteps(positions)
	}
	for i := coarsestEnds; i < len(precisions); i++ {
		p := precisions[i]
		values := p.endValues()
		t.ends[i], t.grids[i] = newSequence(p, values), newGrid(values)
		for pairs := range t.finest {
			for room := p.size(2 * pairs); room < len(t.finest[pairs]); room++ {
				t.finest[pairs][room] = uint8(i)
			}
		}
	}
	t.addMenu(1, 1)
	t.addMenu(1, 2)
	for subsets := 2; subsets <= 3; subsets++ {
		t.addMenu(subsets, 1)
		for seed := range seeds {
			t.sets[subsets][seed] = partitionSets(subsets, seed)
		}
		t.distinct[subsets] = distinctPartitions(subsets, &t.sets[subsets])
	}
	return t
}

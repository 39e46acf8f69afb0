package bc7

import (
	"sync"

	"github.com/packrat-build/packrat/pack/internal/linefit"
)

// parity counts, for each line, the lowest bits that all the channels of an end share.
type parity int

const (
	noParity parity = iota
	parityPerLine
	parityPerEnd
)

// mode is one of the format's eight layouts. Sizes are in bits.
type mode struct {
	number, subsets                    int
	partitionBits, rotationBits        int
	selectorBits, colorBits, alphaBits int
	parity                             parity
	indexBits, secondIndexBits         int
}

var modes = [8]mode{
	{number: 0, subsets: 3, partitionBits: 4, colorBits: 4, parity: parityPerEnd, indexBits: 3},
	{number: 1, subsets: 2, partitionBits: 6, colorBits: 6, parity: parityPerLine, indexBits: 3},
	{number: 2, subsets: 3, partitionBits: 6, colorBits: 5, indexBits: 2},
	{number: 3, subsets: 2, partitionBits: 6, colorBits: 7, parity: parityPerEnd, indexBits: 2},
	{number: 4, subsets: 1, rotationBits: 2, selectorBits: 1, colorBits: 5, alphaBits: 6, indexBits: 2, secondIndexBits: 3},
	{number: 5, subsets: 1, rotationBits: 2, colorBits: 7, alphaBits: 8, indexBits: 2, secondIndexBits: 2},
	{number: 6, subsets: 1, colorBits: 7, alphaBits: 7, parity: parityPerEnd, indexBits: 4},
	{number: 7, subsets: 2, partitionBits: 6, colorBits: 5, alphaBits: 5, parity: parityPerEnd, indexBits: 2},
}

// positionOf gives the position of each index, by the size of an index.
var positionOf = [5][]uint8{
	2: {0, 21, 43, 64},
	3: {0, 9, 18, 27, 37, 46, 55, 64},
	4: {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
}

// widen makes 8 bits of a value of the given size, by repeating its top bits.
func widen(value, size int) uint32 {
	return uint32(value<<(8-size) | value>>(2*size-8))
}

func (m *mode) planes() int {
	if m.secondIndexBits > 0 {
		return 2
	}
	return 1
}

// indexBitsOf returns the size of the indices of a plane. The selector is 1 if the loose channel
// takes the smaller ones.
func (m *mode) indexBitsOf(plane, selector int) int {
	if plane == selector {
		return m.indexBits
	}
	return m.secondIndexBits
}

// valueBits returns the size of the ends of a plane, without parity.
func (m *mode) valueBits(plane int) int { return [2]int{m.colorBits, m.alphaBits}[plane] }

// grids lists the ways in which a line of one plane can store its ends.
func (m *mode) grids(plane int) (choices []linefit.Grids) {
	if m.parity == noParity {
		g := linefit.NewGrid(m.valueBits(plane), 0, 1)
		return []linefit.Grids{{{g, g}, {g, g}}}
	}
	for parities := range 4 {
		low, high := parities&1, parities>>1
		if m.parity == parityPerLine && low != high {
			continue
		}
		color := [2]linefit.Grid{linefit.NewGrid(m.colorBits+1, low, 2), linefit.NewGrid(m.colorBits+1, high, 2)}
		alpha := color
		if m.alphaBits == 0 {
			alpha = [2]linefit.Grid{linefit.NewGrid(8, 0, 1), linefit.NewGrid(8, 0, 1)}
		}
		choices = append(choices, linefit.Grids{color, alpha})
	}
	return choices
}

// searchTables is what only the encoder needs.
type searchTables struct {
	steps      [5]linefit.Steps       // by the size of an index
	laneSteps  [5]linefit.LaneSteps   // the same in every lane
	grids      [8][2][]linefit.Grids  // by mode and plane
	flat       [256][2]linefit.Color  // ends of mode 5 that give each value exactly at index 1
	partitions [4]*linefit.Partitions // by the number of subsets
}

// tables are made on first use, so that a program that encodes no block does not pay for them.
var tables = sync.OnceValue(func() *searchTables {
	t := new(searchTables)
	for size := 2; size <= 4; size++ {
		t.steps[size] = linefit.NewSteps(positionOf[size])
		for lane := range linefit.Width {
			t.laneSteps[size].Set(lane, &t.steps[size])
		}
	}
	for number := range modes {
		for plane := range modes[number].planes() {
			t.grids[number][plane] = modes[number].grids(plane)
		}
	}
	at := uint32(positionOf[2][1])
	for distance := 3; distance >= 0; distance-- {
		for from := range 128 - distance {
			low, high := widen(from, 7), widen(from+distance, 7)
			t.flat[(high*(64-at)+low*at+32)>>6] = [2]linefit.Color{high, low}
			t.flat[(low*(64-at)+high*at+32)>>6] = [2]linefit.Color{low, high}
		}
	}
	for subsets := 2; subsets <= 3; subsets++ {
		var all []linefit.Partition
		for _, s := range shapes()[subsets] {
			all = append(all, s.Partition)
		}
		t.partitions[subsets] = linefit.NewPartitions(all)
	}
	return t
})

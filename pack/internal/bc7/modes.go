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

// indexOf is the inverse of positionOf.
func indexOf(position uint8, size int) int {
	return (int(position)*(1<<size-1) + 32) >> 6
}

// widen makes 8 bits of a value of the given size, by repeating its top bits.
func widen(value, size int) int32 {
	return int32(value<<(8-size) | value>>(2*size-8))
}

func interpolate(low, high int32, position uint8) uint8 {
	return uint8(low + ((high-low)*int32(position)+32)>>6)
}

// searchTables is what only the encoder needs.
type searchTables struct {
	steps      [5]*linefit.Steps   // by the size of an index
	plain      [9]*linefit.Grid    // by the size of a value
	withParity [8][2]*linefit.Grid // by the size of a value without its parity, and the parity
	flat       [256][2]int32       // ends of mode 5 that give each value exactly at index 1
}

// tables are made on first use, so that a program that encodes no block does not pay for them.
var tables = sync.OnceValue(func() *searchTables {
	t := new(searchTables)
	for size := 2; size <= 4; size++ {
		t.steps[size] = linefit.NewSteps(positionOf[size])
	}
	for size := 5; size <= 8; size++ {
		t.plain[size] = gridOf(size, 0, 1)
		t.withParity[size-1] = [2]*linefit.Grid{gridOf(size, 0, 2), gridOf(size, 1, 2)}
	}
	for distance := 3; distance >= 0; distance-- {
		for from := range 128 - distance {
			low, high := widen(from, 7), widen(from+distance, 7)
			t.flat[interpolate(high, low, positionOf[2][1])] = [2]int32{high, low}
			t.flat[interpolate(low, high, positionOf[2][1])] = [2]int32{low, high}
		}
	}
	return t
})

func gridOf(size, first, stride int) *linefit.Grid {
	var values []uint8
	for value := first; value < 1<<size; value += stride {
		values = append(values, uint8(widen(value, size)))
	}
	return linefit.NewGrid(values)
}

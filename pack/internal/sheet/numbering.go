package sheet

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// engineOrder returns the positions of packed frames in the order that the engine numbers them.
// That is the order of a JavaScript object: names that are array indexes come first, ascending,
// and then the others as they are written.
func engineOrder(frames []*value) []int {
	ranks := make([]uint64, len(frames))
	order := make([]int, len(frames))
	for i, f := range frames {
		order[i] = i
		ranks[i] = math.MaxUint32
		if n, ok := arrayIndex(f.key); ok {
			ranks[i] = n
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	return order
}

// arrayIndex reads a number that is spelt as JavaScript spells it: "7", but not "07".
func arrayIndex(name string) (uint64, bool) {
	n, err := strconv.ParseUint(name, 10, 32)
	return n, err == nil && n < math.MaxUint32 && strconv.FormatUint(n, 10) == name
}

// position returns the place in the file of the frame with the engine's number n. A number past
// the end is returned as it is, for the caller to report.
func (p *parser) position(n int) int {
	if n < len(p.numbered) {
		return p.numbered[n]
	}
	return n
}

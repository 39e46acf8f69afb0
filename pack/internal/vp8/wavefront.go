package vp8

import (
	"context"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

// batch is macroblocks that do not depend on each other, one in each of the first n lanes.
type batch struct {
	n             int
	columns, rows [laneCount]int
	at            starts // in the plane
}

// sweep visits every macroblock of p after those to its left, above it, and above to its right.
// Each is offered to alone, and if that declines, is given to together in a batch. It stops early
// if ctx is done.
func (p *plane) sweep(ctx context.Context, alone func(column, row int) bool, together func(*batch)) {
	done := make([]int, p.rows) // how many macroblocks of each row
	ready := func(row int) bool {
		return done[row] < p.columns && (row == 0 || done[row-1] >= min(done[row]+2, p.columns))
	}
	b := new(batch)
	for top, round := 0, 0; top < p.rows; round++ {
		if round%8 == 0 && parallel.Yield(ctx) != nil {
			return
		}
		b.n = 0
		for row := top; row < p.rows && b.n < laneCount && (row == 0 || done[row-1] > 0); row++ {
			for ready(row) && alone(done[row], row) {
				done[row]++
			}
			if ready(row) {
				b.columns[b.n], b.rows[b.n], b.at[b.n] = done[row], row, int32(p.start(done[row], row))
				b.n++
			} else if row == top && done[row] == p.columns {
				top++
				break // so that a blank picture heeds ctx too
			}
		}
		if b.n == 0 {
			continue
		}
		for l := b.n; l < laneCount; l++ {
			b.at[l] = b.at[0]
		}
		together(b)
		for _, row := range b.rows[:b.n] {
			done[row]++
		}
	}
}

package vp8

import (
	"context"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

// batch is macroblocks that do not depend on each other, one in each of the first n lanes.
type batch struct {
	n             int
	columns, rows [laneCount]int
	at            starts // in the plane
}

// strip is some columns of a plane's macroblocks. It depends only on the strip to its left, so
// they can be swept at once, each a few rows behind the one before.
type strip struct {
	from, to int
	// Each of these carries a signal for every row that is finished. The first strip has no before.
	before <-chan struct{}
	after  chan struct{}
}

// strips cuts p into so many.
func (p *plane) strips(n int) []strip {
	strips := make([]strip, n)
	var before chan struct{}
	for i := range strips {
		strips[i] = strip{p.columns * i / n, p.columns * (i + 1) / n, before, make(chan struct{}, p.rows)}
		before = strips[i].after
	}
	return strips
}

// stripCount keeps strips large, since batches are part empty in narrow ones and at each end.
func (p *plane) stripCount() int {
	const leastColumns, leastMacroblocks = 48, 4000
	return max(min(p.columns/leastColumns, p.columns*p.rows/leastMacroblocks), 1)
}

// sweep visits every macroblock of a strip after those to its left, above it, and above to its right
// within the strip. Each is offered to alone, and if that declines, is given to together in a batch.
// The batches do not depend on how fast other strips go. It stops early if ctx is done.
func (p *plane) sweep(ctx context.Context, s strip, alone func(column, row int) bool, together func(*batch)) {
	defer close(s.after)
	done := slices.Repeat([]int{s.from}, p.rows) // the next column of each row
	begun := 0                                   // rows
	ready := func(row int) bool {
		return done[row] < s.to && (row == 0 || done[row-1] >= min(done[row]+2, s.to))
	}
	b := new(batch)
	for top, round := 0, 0; top < p.rows; round++ {
		if round%8 == 0 && parallel.Yield(ctx) != nil {
			return
		}
		b.n = 0
		for row := top; row < p.rows && b.n < laneCount && (row == 0 || done[row-1] > s.from); row++ {
			if row == begun && s.before != nil {
				if _, finished := <-s.before; !finished {
					return
				}
				begun++
			}
			for ready(row) && alone(done[row], row) {
				done[row]++
			}
			if ready(row) {
				b.columns[b.n], b.rows[b.n], b.at[b.n] = done[row], row, int32(p.start(done[row], row))
				b.n++
			} else if row == top && done[row] == s.to {
				s.after <- struct{}{}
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

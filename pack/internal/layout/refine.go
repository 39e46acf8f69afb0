package layout

import (
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

const (
	// manyItems is the fewest for two searches. With fewer, one long search ends tighter than two short ones.
	manyItems = 100
	// manyPages is the fewest of which each half leaves enough choice to be refined alone.
	manyPages = 6
	// Pages get the whole effort if they waste a pixel for each loose that they cover.
	loose = 32
)

// refine looks for fewer or smaller pages. It does so as two searches, however many cores there are:
// each has half of many pages, or its own copy of a few.
func (p *packer) refine(pages []page, effort int64) []page {
	if len(p.items) < manyItems {
		return p.refineAlone(pages, effort)
	}
	effort = p.worthwhile(pages, effort)
	isSplit := len(pages) >= manyPages
	var halves [2][]page
	for k, g := range pages {
		if isSplit {
			side := (len(pages) - k) % 2 // the last page stays the last
			halves[side] = append(halves[side], g)
		} else {
			halves[0], halves[1] = append(halves[0], g), append(halves[1], g.clone())
		}
	}
	forks := [2]*packer{p.fork(), p.fork()}
	parallel.For(len(forks), func(i int) { halves[i] = forks[i].refineAlone(halves[i], effort/2) })
	p.steps += forks[0].steps + forks[1].steps
	switch a, b := halves[0], halves[1]; {
	case isSplit:
		return slices.Concat(a, b)
	case len(b) < len(a) || len(b) == len(a) && p.costOfAll(b) < p.costOfAll(a):
		return b
	default:
		return a
	}
}

// worthwhile returns the part of an effort that pays. Pages that waste little have little to gain.
func (p *packer) worthwhile(pages []page, effort int64) int64 {
	var waste, covered int64
	for k := range pages {
		waste, covered = waste+p.waste(&pages[k]), covered+pages[k].covered
	}
	return share(effort, min(max(waste*loose, covered/4), covered), covered)
}

func (p *packer) refineAlone(pages []page, effort int64) []page {
	if len(pages) == 1 {
		p.shrink(&pages[0], effort)
		return pages
	}
	p.shrinkAll(pages, effort*2/15)
	pages = p.rebalance(pages, effort*11/15)
	p.shrinkAll(pages, effort*2/15)
	return pages
}

// fork returns a packer that can work beside p, and draws other numbers.
func (p *packer) fork() *packer {
	other := newPacker(p.items, p.Rules)
	other.group, other.rng = p.group, random(p.rng.below(1<<30))
	return other
}

func (p *packer) costOfAll(pages []page) (sum int64) {
	for k := range pages {
		sum += p.cost(&pages[k])
	}
	return sum
}

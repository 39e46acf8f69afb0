package vp8l

import (
	"context"
	"runtime"

	"github.com/packrat-build/packrat/pack/internal/huffman"
)

const maxCacheBits = 10

// stream is a picture on its way to becoming prefix-coded symbols.
type stream struct {
	w, h    int
	pix     []uint32
	indexed bool // only green varies

	matches   [][]match // for each piece, in order; all other pixels stand alone
	cacheBits int
	cached    []uint64 // a bit for each pixel that the colour cache holds when its turn comes

	groups tiling      // each tile's place in counts
	counts []histogram // for each group of codes
}

func newStream(w, h int) *stream {
	return &stream{w: w, h: h, pix: make([]uint32, w*h)}
}

// compress chooses the copies, the cache and the codes. Only the main picture may be grouped.
// Once ctx is done, every step stops early and what s writes is of no use.
func (s *stream) compress(ctx context.Context, grouped bool) {
	s.collect()
	f := newFinder(ctx, s)
	s.parse(ctx, f, (*parser).greedy)
	s.chooseCache(ctx)
	s.group(ctx, grouped)
	// A second round saves up to 4% of the bytes for half as much time again, so only small pictures get it.
	rounds := 1
	if len(s.pix) <= 1<<16 {
		rounds = 2
	}
	for range rounds {
		s.collect()
		s.parse(ctx, f, (*parser).cheapest)
		s.group(ctx, grouped)
	}
}

// collect frees what the step before left behind, if s is large. The heap is mostly pixels, so that
// takes a few milliseconds, and left alone the garbage would add a good deal to a build's peak memory.
func (s *stream) collect() {
	if len(s.pix) > 1<<21 {
		runtime.GC()
	}
}

// estimate returns about how many bits s takes, closely enough to compare recipes.
func (s *stream) estimate(ctx context.Context) int64 {
	s.parse(ctx, newFinder(ctx, s), (*parser).greedy)
	s.chooseCache(ctx)
	s.group(ctx, true)
	var size int64
	for _, h := range s.counts {
		size += h.size()
	}
	return size
}

func cacheSlot(p uint32, cacheBits int) uint32 { return p * 0x1e35a7bd >> (32 - cacheBits) }

// chooseCache sizes the colour cache. Every pixel enters it, copied or not, so what it holds does
// not depend on the parse.
func (s *stream) chooseCache(ctx context.Context) {
	s.cacheBits = 0
	if s.indexed {
		return // A place in the cache would be no shorter than the index itself.
	}
	sizes := [...]int{4, 7, maxCacheBits}
	var caches [len(sizes)][1 << maxCacheBits]uint32
	var counts [len(sizes)]histogram
	for i, cacheBits := range sizes {
		counts[i] = newHistogram(cacheBits)
	}
	without := newHistogram(0)
	s.walk(ctx, func(t *token) {
		without.addToken(t)
		for i, cacheBits := range sizes {
			first := s.pix[t.at]
			slot := cacheSlot(first, cacheBits)
			if t.length == 0 && caches[i][slot] == first {
				counts[i][firstCached+slot]++
				continue
			}
			counts[i].addToken(t)
			for _, p := range s.pix[t.at:][:max(t.length, 1)] {
				caches[i][cacheSlot(p, cacheBits)] = p
			}
		}
	})
	// Groups of codes capture much of what a cache does, so a small gain here is none in the end.
	least := without.size() * 97 / 100
	for i, h := range counts {
		size := h.size()
		if size < least {
			s.cacheBits, least = sizes[i], size
		}
	}
	if s.cacheBits == 0 {
		return
	}
	var cache [1 << maxCacheBits]uint32
	s.cached = make([]uint64, len(s.pix)/64+1)
	for i, p := range s.pix {
		slot := cacheSlot(p, s.cacheBits)
		if cache[slot] == p {
			s.cached[i/64] |= 1 << (i % 64)
		}
		cache[slot] = p
	}
}

func (s *stream) isCached(at int) bool {
	return s.cacheBits > 0 && s.cached[at>>6]>>(at&63)&1 != 0
}

func (s *stream) tileAt(x, y int) int { return y>>s.groups.bits*s.groups.w + x>>s.groups.bits }

// write appends the codes and the symbols that compress chose.
func (s *stream) write(ctx context.Context, w *huffman.Writer, grouped bool) {
	putFlag(w, s.cacheBits > 0)
	if s.cacheBits > 0 {
		w.Put(uint64(s.cacheBits), 4)
	}
	if grouped {
		putFlag(w, len(s.counts) > 1)
	}
	if len(s.counts) > 1 {
		numbers := newTiling(s, s.groups.bits)
		for i, group := range s.groups.pix {
			numbers.pix[i] = group << 8
		}
		numbers.write(ctx, w)
	}
	codes := make([]codebook, len(s.counts))
	for i, h := range s.counts {
		codes[i] = writeCodes(w, h)
	}
	s.walk(ctx, func(t *token) {
		c := &codes[s.groups.pix[s.tileAt(t.x, t.y)]]
		for i, symbol := range t.symbols[:t.count] {
			w.Put(uint64(c.codes[symbol]), uint(c.lengths[symbol]))
			if t.length > 0 {
				w.Put(uint64(t.extra[i]), uint(t.extraBits[i]))
			}
		}
	})
}

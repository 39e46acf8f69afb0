package encode

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/deflate"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// indexedPlan is how much work goes into an indexed PNG.
type indexedPlan struct {
	effort  deflate.Effort
	filters []byte // those that are tried beside none; the rest only where the first comes near it
	band    int    // rows of up to so many bytes share a filter
	share   int    // filters are tried on about one row in so many
	margin  int    // the percent that a filter must win by, against indexes that were chosen to suit none
}

var (
	everyFilter = []byte{filterPaeth, filterSub, filterUp, filterAverage}

	quickIndexed = indexedPlan{effort: deflate.Quick, filters: []byte{filterUp}, band: math.MaxInt, share: 48, margin: 10}
	exactIndexed = indexedPlan{effort: deflate.Careful, filters: everyFilter, band: pieceBytes, share: 48}
	bestIndexed  = indexedPlan{effort: deflate.Thorough, filters: everyFilter, band: pieceBytes, share: 2}
)

var indexCompressors = sync.Pool{New: func() any { return new(deflate.Indexes) }}

// IndexedOptions say how hard Indexed searches.
type IndexedOptions struct {
	// Best searches several times as long.
	Best bool
	// Exact says that the indexes were not chosen to suit deflate. Filters and a deeper search then gain more.
	Exact bool
}

// Indexed returns m, whose pixels index its palette, as a PNG with that palette. Zeros at the palette's end
// are left out, so no pixel may have one.
func Indexed(ctx context.Context, m *raster.Image, o IndexedOptions) ([]byte, error) {
	plan := quickIndexed
	switch {
	case o.Best:
		plan = bestIndexed
	case o.Exact:
		plan = exactIndexed
	default:
		plan.effort = plan.effort.Among(pieceCount(len(m.Pix)))
	}
	f := form{colourType: typeIndexed, palette: m.Palette[:]}
	for len(f.palette) > 1 && f.palette[len(f.palette)-1] == 0 {
		f.palette = f.palette[:len(f.palette)-1]
	}
	f.depth = depthFor(len(f.palette))
	rows := indexRows{f.convert(m), f.shape(m.W)}
	bands := min((len(rows.packed)-1)/plan.band+1, m.H)
	filters := make([]byte, bands)
	parallel.For(bands, func(i int) {
		filters[i] = plan.chooseFilter(ctx, rows, m.H*i/bands, m.H*(i+1)/bands)
	})
	if slices.Max(filters) == filterNone {
		if other := forUnfiltered(m, len(f.palette)); other != m {
			f.palette, rows.packed = other.Palette[:len(f.palette)], f.convert(other)
		}
	}
	filtered := make([]byte, 0, m.H*rows.shape.Stride)
	for i, filter := range filters {
		filtered = rows.appendFiltered(filtered, m.H*i/bands, m.H*(i+1)/bands, filter)
	}
	return finish(ctx, f.head(m.W, m.H), filtered, rows.shape, func(_ *struct{}, src []byte, history int, shape deflate.Shape) []byte {
		x := indexCompressors.Get().(*deflate.Indexes)
		defer indexCompressors.Put(x)
		piece := x.Append(nil, src, history, shape, plan.effort)
		if o.Best {
			// This gains about 2% on busy art, and loses far more on flat art.
			if other := deflateOptimally(new(deflate.Optimal), src, history, shape); len(other) < len(piece) {
				return other
			}
		}
		return piece
	})
}

// indexRows is the rows of a picture, without their filters' bytes.
type indexRows struct {
	packed []byte
	shape  deflate.Shape
}

// appendFiltered appends the rows from start up to end.
func (r indexRows) appendFiltered(dst []byte, start, end int, filter byte) []byte {
	n := r.shape.Stride - 1
	dst = slices.Grow(dst, (end-start)*r.shape.Stride)
	for y := start; y < end; y++ {
		at := len(dst)
		dst = dst[:at+r.shape.Stride]
		filterRow(dst[at:], r.packed[y*n:][:n], r.packed[max(y-1, 0)*n:y*n], filter, 1)
	}
	return dst
}

// leastSample is in bytes. Fewer would seem to take fewer bits than they do, the more so the more they vary.
const leastSample = 8 << 10

// chooseFilter returns the filter under which the rows from start up to end seem to compress best. That is
// seldom any but none: only art that is smooth and of one hue has indexes that are worth subtracting. So a
// filter that wins on little evidence is tried again on more.
func (p *indexedPlan) chooseFilter(ctx context.Context, rows indexRows, start, end int) byte {
	const enoughBits, nearPercent = 1 << 14, 110
	for share := p.share; ; share = max(share/4, 1) {
		size := func(filter byte) int { return rows.sampleSize(ctx, start, end, share, filter) }
		plain := size(filterNone)
		best, least := byte(filterNone), plain-plain*p.margin/100
		for i, filter := range p.filters {
			bits := size(filter)
			if bits < least {
				best, least = filter, bits
			}
			if i == 0 && bits > plain*nearPercent/100 {
				break
			}
		}
		if best == filterNone || least >= enoughBits || share == 1 || (end-start)*rows.shape.Stride <= leastSample {
			return best
		}
	}
}

// sampleSize returns about how many bits some strips take, which hold one in share of the rows from start up to end.
func (r indexRows) sampleSize(ctx context.Context, start, end, share int, filter byte) int {
	const strips, leastRows = 4, 2
	height := end - start
	if height*r.shape.Stride <= leastSample {
		// So few rows can be tried in full, with the header that weighs so much in them.
		x := indexCompressors.Get().(*deflate.Indexes)
		defer indexCompressors.Put(x)
		return 8 * len(x.Append(nil, r.appendFiltered(nil, start, end, filter), 0, r.shape, deflate.Quick))
	}
	tried := min(max(height/(strips*share), leastRows, leastSample/strips/r.shape.Stride), (height+strips-1)/strips)
	// Unfiltered rows gain the most from the rows before them, so the trial must have some too.
	before := min(deflate.Window/r.shape.Stride+1, 8*tried)
	var bits atomic.Int64
	parallel.For(strips, func(strip int) {
		if parallel.Yield(ctx) != nil {
			return
		}
		x := indexCompressors.Get().(*deflate.Indexes)
		defer indexCompressors.Put(x)
		y := start + min(max(height*(2*strip+1)/(2*strips)-tried/2, 0), height-tried)
		first := max(y-before, 0)
		bits.Add(int64(x.Size(r.appendFiltered(nil, first, y+tried, filter), (y-first)*r.shape.Stride, r.shape)))
	})
	return int(bits.Load())
}

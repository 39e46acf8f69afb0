package encode

import (
	"context"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/deflate"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// indexedPlan is how much work goes into an indexed PNG.
type indexedPlan struct {
	effort  deflate.Effort
	filters []byte // those that are tried beside none
	share   int    // they are tried on about one row in so many
}

var (
	quickIndexed = indexedPlan{effort: deflate.Quick, filters: []byte{filterUp}, share: 48}
	bestIndexed  = indexedPlan{effort: deflate.Thorough, filters: []byte{filterSub, filterUp, filterPaeth}, share: 2}
)

var indexCompressors = sync.Pool{New: func() any { return new(deflate.Indexes) }}

// IndexedOptions say how hard Indexed searches.
type IndexedOptions struct {
	// Best searches several times as long.
	Best bool
	// Exact says that the indexes were not chosen to suit deflate. A deeper search then gains more.
	Exact bool
}

// Indexed returns m, whose pixels index its palette, as a PNG with that palette in that order. Zeros at the
// palette's end are left out, so no pixel may have one.
func Indexed(ctx context.Context, m *raster.Image, o IndexedOptions) ([]byte, error) {
	plan := quickIndexed
	switch {
	case o.Best:
		plan = bestIndexed
	case o.Exact:
		plan.effort = deflate.Careful
	default:
		plan.effort = plan.effort.Among(pieceCount(len(m.Pix)))
	}
	f := form{colourType: typeIndexed, palette: m.Palette[:]}
	for len(f.palette) > 1 && f.palette[len(f.palette)-1] == 0 {
		f.palette = f.palette[:len(f.palette)-1]
	}
	f.depth = depthFor(len(f.palette))
	rows := indexRows{f.convert(m), f.shape(m.W)}
	filtered := rows.filter(0, m.H, plan.chooseFilter(ctx, rows, m.H))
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

// filter returns the rows from start up to end, filtered.
func (r indexRows) filter(start, end int, filter byte) []byte {
	n := r.shape.Stride - 1
	out := make([]byte, (end-start)*r.shape.Stride)
	for y := start; y < end; y++ {
		filterRow(out[(y-start)*r.shape.Stride:], r.packed[y*n:][:n], r.packed[max(y-1, 0)*n:y*n], filter, 1)
	}
	return out
}

// chooseFilter returns the filter under which some strips of the rows compress best. That is seldom any
// but none: only smooth art of one hue has indexes that are worth subtracting. So a filter that
// wins on little evidence is tried again on more.
func (p *indexedPlan) chooseFilter(ctx context.Context, rows indexRows, height int) byte {
	const enoughBits = 1 << 16
	for share := p.share; ; share /= 8 {
		filter, bits := p.tryFilters(ctx, rows, height, max(share, 1))
		if filter == filterNone || bits >= enoughBits || share <= 1 {
			return filter
		}
	}
}

// tryFilters returns the filter that wins on one row in share, and the bits that those rows took.
func (p *indexedPlan) tryFilters(ctx context.Context, rows indexRows, height, share int) (best byte, least int) {
	const strips, leastRows = 4, 2
	tried := min(max(height/(strips*share), leastRows), height)
	// Unfiltered rows gain the most from the rows before them, so the trial must have some too.
	before := min(deflate.Window/rows.shape.Stride+1, 8*tried)
	filters := append([]byte{filterNone}, p.filters...)
	sizes := make([][strips]int, len(filters))
	parallel.For(len(filters)*strips, func(i int) {
		if parallel.Yield(ctx) != nil {
			return
		}
		x := indexCompressors.Get().(*deflate.Indexes)
		defer indexCompressors.Put(x)
		filter, strip := i/strips, i%strips
		y := min(max(height*(2*strip+1)/(2*strips)-tried/2, 0), height-tried)
		start := max(y-before, 0)
		sizes[filter][strip] = x.Size(rows.filter(start, y+tried, filters[filter]), (y-start)*rows.shape.Stride, rows.shape)
	})
	for i, filter := range filters {
		size := 0
		for _, n := range sizes[i] {
			size += n
		}
		if filter == filterNone {
			// A sample can mislead, so a filter must win clearly.
			least = size - size*min(1+share, 10)/100
		} else if size < least {
			best, least = filter, size
		}
	}
	return best, least
}

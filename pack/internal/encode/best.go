package encode

import (
	"context"
	"encoding/binary"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/deflate"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Work is cut at fixed sizes, so the number of cores does not show in the file.
const (
	trialBytes = 128 << 10 // rows of about this size share a filter
	pieceBytes = 512 << 10
)

// Best returns m as the smallest lossless PNG it can find: grey, indexed or without alpha where
// that loses nothing. It uses every core. The file is not banded.
func Best(ctx context.Context, m *raster.Image) ([]byte, error) {
	var head, filtered []byte
	var shape deflate.Shape
	least := 0
	for i, f := range forms(m) {
		h := f.head(m.W, m.H)
		rows, size := filterByTrial(ctx, m, &f)
		size += len(h)
		if i == 0 || size < least {
			head, filtered, least, shape = h, rows, size, f.shape(m.W)
		}
	}
	return finish(ctx, head, filtered, shape, deflateOptimally)
}

func deflateOptimally(o *deflate.Optimal, src []byte, history int, shape deflate.Shape) []byte {
	return o.Append(nil, src, history, shape)
}

// pieceCount returns how many equal pieces so many bytes are compressed in. It is one, or else even, to suit two cores.
func pieceCount(bytes int) int {
	if bytes < pieceBytes/2 {
		return 1
	}
	return 2 * ((bytes-1)/(2*pieceBytes) + 1)
}

// finish returns a new file: a copy of head, the filtered rows compressed in pieces, and the end. Each
// call of compress deflates src[history:], which follows src[:history] in the stream, up to a whole byte.
func finish[Scratch any](ctx context.Context, head, filtered []byte, shape deflate.Shape, compress func(s *Scratch, src []byte, history int, shape deflate.Shape) []byte) ([]byte, error) {
	wholeRows := func(bytes int) int { return (bytes + shape.Stride - 1) / shape.Stride * shape.Stride }
	size := wholeRows((len(filtered)-1)/pieceCount(len(filtered)) + 1)
	pieces := make([][]byte, (len(filtered)+size-1)/size)
	inParallel(ctx, len(pieces), func(s *Scratch, i int) {
		start := i * size
		history := min(start, wholeRows(deflate.Window))
		shape := shape
		shape.Last = i == len(pieces)-1
		pieces[i] = compress(s, filtered[start-history:min(start+size, len(filtered))], history, shape)
	})
	if parallel.Yield(ctx) != nil {
		return nil, ctx.Err()
	}
	pieces = append([][]byte{[]byte(zlibHeader)}, pieces...)
	pieces = append(pieces, binary.BigEndian.AppendUint32(nil, adler(filtered)))
	room := len(head) + 2*chunkFrame
	for _, piece := range pieces {
		room += len(piece)
	}
	file := append(make([]byte, 0, room), head...)
	return appendChunk(appendChunk(file, "IDAT", pieces...), "IEND"), nil
}

// filterByTrial returns m in form f, each strip under the filter that compresses it best, and an
// estimate of the compressed size.
func filterByTrial(ctx context.Context, m *raster.Image, f *form) (filtered []byte, size int) {
	n := f.rowBytes(m.W)
	height := max(trialBytes/n, 8)
	filtered = make([]byte, m.H*(n+1))
	var total atomic.Int64
	inParallel(ctx, (m.H+height-1)/height, func(e *deflate.Estimator, i int) {
		y := i * height
		h, extra := min(height, m.H-y), min(y, 1)
		rows, out := f.convert(strip(m, y-extra, h+extra)), filtered[y*(n+1):][:h*(n+1)]
		apply := func(filter byte, h int) {
			above := rows[:extra*n]
			for r := range h {
				row := rows[(extra+r)*n:][:n]
				filterRow(out[r*(n+1):], row, above, filter, f.step())
				above = row
			}
		}
		// Half of a strip tells as much as the whole.
		tried := max(h/2, min(h, 4))
		best, least := byte(filterNone), 0
		for filter := range byte(filterPaeth + 1) {
			apply(filter, tried)
			size := e.Size(out[:tried*(n+1)], f.shape(m.W))
			if filter == filterNone || size < least {
				best, least = filter, size
			}
		}
		apply(best, h)
		total.Add(int64(least) * int64(h) / int64(tried))
	})
	return filtered, int(total.Load())
}

// inParallel calls do for each i below n, on all cores, with a scratch value that no other call
// is using. It starts no call once ctx is done.
func inParallel[Scratch any](ctx context.Context, n int, do func(s *Scratch, i int)) {
	scratches := sync.Pool{New: func() any { return new(Scratch) }}
	parallel.For(n, func(i int) {
		if parallel.Yield(ctx) != nil {
			return
		}
		s := scratches.Get().(*Scratch)
		do(s, i)
		scratches.Put(s)
	})
}

package encode

import (
	"bytes"
	"context"
	"slices"

	"github.com/klauspost/compress/flate"

	"github.com/packrat-build/packrat/pack/internal/deflate"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Indexed returns m, whose pixels index its palette, as a PNG with that palette in that order.
// With best it searches as hard as Best does.
func Indexed(ctx context.Context, m *raster.Image, best bool) ([]byte, error) {
	f := form{colourType: typeIndexed, palette: m.Palette[:1+int(slices.Max(m.Pix))]}
	f.depth = depthFor(len(f.palette))
	head, shape := f.head(m.W, m.H), f.shape(m.W)
	level := quickLevel
	if best {
		level = flate.BestCompression
	}

	// The trial's estimate often prefers a filter that breaks up runs of indexes. So its result
	// and the unfiltered rows are both compressed, and the smaller wins.
	rows := make([]byte, 0, m.H*shape.Stride)
	for row := range slices.Chunk(f.convert(m), shape.Stride-1) {
		rows = append(append(rows, filterNone), row...)
	}
	file, err := finish(ctx, head, rows, shape, deflateAt(level))
	if err != nil {
		return nil, err
	}
	filtered, _ := filterByTrial(ctx, m, &f)
	if !bytes.Equal(filtered, rows) {
		other, err := finish(ctx, head, filtered, shape, deflateAt(level))
		if err != nil {
			return nil, err
		}
		if len(other) < len(file) {
			file, rows = other, filtered
		}
	}
	if best {
		return finish(ctx, head, rows, shape, deflateOptimally)
	}
	return file, nil
}

// quickLevel is the last before time grows much faster than bytes shrink.
const quickLevel = 8

func deflateAt(level int) func(_ *struct{}, src []byte, history int, _ deflate.Shape) []byte {
	return func(_ *struct{}, src []byte, history int, _ deflate.Shape) []byte {
		// Nothing here can fail: the level is valid, and a buffer takes any write.
		var out bytes.Buffer
		w, _ := flate.NewWriterDict(&out, level, src[:history])
		_, _ = w.Write(src[history:])
		_ = w.Flush()
		return out.Bytes()
	}
}

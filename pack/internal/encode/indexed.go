package encode

import (
	"bytes"
	"context"
	"slices"

	"github.com/klauspost/compress/flate"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Indexed returns m, whose pixels index its palette, as a PNG with that palette in that order.
// With best it searches as hard as Best does.
func Indexed(ctx context.Context, m *raster.Image, best bool) ([]byte, error) {
	f := form{colourType: typeIndexed, palette: m.Palette[:1+int(slices.Max(m.Pix))]}
	f.depth = depthFor(len(f.palette))
	filtered, _ := filterByTrial(ctx, m, &f)
	head, stride := f.head(m.W, m.H), 1+f.rowBytes(m.W)
	if best {
		return finish(ctx, head, filtered, stride, deflateOptimally)
	}
	return finish(ctx, head, filtered, stride, deflateQuickly)
}

// quickLevel is the last before time grows much faster than bytes shrink.
const quickLevel = 8

func deflateQuickly(_ *struct{}, src []byte, history, _ int) []byte {
	// Nothing here can fail: the level is valid, and a buffer takes any write.
	var out bytes.Buffer
	w, _ := flate.NewWriterDict(&out, quickLevel, src[:history])
	_, _ = w.Write(src[history:])
	_ = w.Flush()
	return out.Bytes()
}

//go:build !purego

package encode_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path"
	"testing"

	"github.com/klauspost/compress/flate"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
	"github.com/packrat-build/packrat/pack/internal/encode"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// BenchmarkCompressors compresses every band of the reference project's pages on one core. The
// library is given the rows already filtered, and is spared the checksums.
func BenchmarkCompressors(b *testing.B) {
	config, err := os.ReadFile(need.Shared(b, "packrat.toml"))
	p := testproject.New(b, b.TempDir(), string(config), nil)
	p.Must(err)
	p.Must(os.CopyFS(p.Path("art"), os.DirFS(need.Shared(b, "art"))))
	p.Build()
	var bands []*raster.Image
	var filtered [][]byte
	const framing = 12 // a chunk's length, type and CRC
	for name, data := range p.Outputs() {
		if path.Ext(name) != ".png" {
			continue
		}
		page, err := testart.Decode(data)
		p.Must(err)
		for y := 0; y < page.Rect.Dy(); y += encode.BandRows {
			h := min(encode.BandRows, page.Rect.Dy()-y)
			band := &raster.Image{W: page.Rect.Dx(), H: h, Pix: page.Pix[y*page.Stride:][:h*page.Stride]}
			rows := make([]byte, len(band.Pix)+h)
			_, err := io.ReadFull(flate.NewReader(bytes.NewReader(encode.Deflate(band).Chunk[8:])), rows)
			p.Must(err)
			bands, filtered = append(bands, band), append(filtered, rows)
		}
	}
	measure := func(name string, compress func(i int) int) {
		b.Run(name, func(b *testing.B) {
			var size int
			for b.Loop() {
				size = 0
				for i := range bands {
					size += compress(i)
				}
			}
			b.ReportMetric(float64(size), "bytes")
		})
	}
	measure("packrat", func(i int) int { return len(encode.Deflate(bands[i]).Chunk) - framing })
	for _, level := range []int{1, 6, 7} {
		var out bytes.Buffer
		w, err := flate.NewWriter(&out, level)
		p.Must(err)
		measure(fmt.Sprint("klauspost-", level), func(i int) int {
			out.Reset()
			w.Reset(&out)
			_, _ = w.Write(filtered[i])
			p.Must(w.Flush())
			return out.Len()
		})
	}
}

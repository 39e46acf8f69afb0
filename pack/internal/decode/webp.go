package decode

import (
	"bytes"
	"errors"
	"image"

	"golang.org/x/image/webp"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

func (d *Decoder) readWebP(data []byte) (*raster.Image, error) {
	const animationFlag = 0x02
	if len(data) > 20 && (signature{12, "VP8X"}).in(data) && data[20]&animationFlag != 0 {
		return nil, errors.New("the file is an animated WebP, which packrat does not read; export it as APNG, GIF or numbered PNG files")
	}
	if int64(le.Uint32(data[4:])) > int64(len(data)-8) {
		return nil, formatWebP.CutOff()
	}
	config, err := webp.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, formatWebP.Damaged("%v", err)
	}
	if err := formatWebP.CheckSize(config.Width, config.Height, 1); err != nil {
		return nil, err
	}
	src, err := webp.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, formatWebP.Damaged("%v", err)
	}

	w, h := src.Bounds().Dx(), src.Bounds().Dy()
	switch s := src.(type) {
	case *image.NRGBA:
		return &raster.Image{W: w, H: h, Pix: s.Pix[:4*w*h]}, nil
	case *image.YCbCr:
		return d.lossyColours(s), nil
	case *image.NYCbCrA:
		m := d.lossyColours(&s.YCbCr)
		for y := range h {
			for x, a := range s.A[y*s.AStride:][:w] {
				m.Pix[4*(y*w+x)+3] = a
			}
		}
		return m, nil
	}
	return nil, formatWebP.Unsupported("an unusual colour model")
}

// lossyColours converts limited-range BT.601 with 4:2:0 chroma. image.YCbCr would take the data
// for full-range. The weights and the interpolation give the same bytes as browsers show.
func (d *Decoder) lossyColours(s *image.YCbCr) *raster.Image {
	m := d.picture(s.Rect.Dx(), s.Rect.Dy())
	// neighbour is the chroma sample second nearest to pixel i of n.
	neighbour := func(i, n int) int { return min(max(i/2+i%2*2-1, 0), (n-1)/2) }
	channel := func(v int) uint8 { return uint8(min(max(v>>6, 0), 255)) }
	for y := range m.H {
		near, far := y/2*s.CStride, neighbour(y, m.H)*s.CStride
		for x := range m.W {
			x0, x1 := x/2, neighbour(x, m.W)
			chroma := func(plane []byte) int {
				return (9*int(plane[near+x0]) + 3*int(plane[near+x1]) + 3*int(plane[far+x0]) + int(plane[far+x1]) + 8) >> 4
			}
			luma, u, v := int(s.Y[y*s.YStride+x])*19077>>8, chroma(s.Cb), chroma(s.Cr)
			le.PutUint32(m.Pix[4*(y*m.W+x):], rgba(
				channel(luma+v*26149>>8-14234),
				channel(luma-u*6419>>8-v*13320>>8+8708),
				channel(luma+u*33050>>8-17685),
				255))
		}
	}
	return m
}

package decode

import (
	"bytes"
	"image"

	"golang.org/x/image/webp"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

func (d *Decoder) readWebP(data []byte) (*raster.Image, error) {
	if int64(le.Uint32(data[4:])) > int64(len(data)-8) {
		return nil, formatWebP.CutOff()
	}
	data = withTrueAlphaFlag(data)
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

// withTrueAlphaFlag returns data, or a copy whose header says rightly whether lossy pixels come with
// alpha. libwebp takes that flag for a hint, but golang.org/x/image refuses a file that has it wrong.
func withTrueAlphaFlag(data []byte) []byte {
	if !(signature{riffHeader, "VP8X"}).in(data) {
		return data
	}
	var flag byte
	for name := range riffChunks(data[riffHeader:]) {
		switch name {
		case "ALPH":
			flag = webpAlphaFlag
		case "VP8 ":
			if data[webpFlagsAt]&webpAlphaFlag != flag {
				data = bytes.Clone(data)
				data[webpFlagsAt] ^= webpAlphaFlag
			}
			return data
		}
	}
	return data
}

// lossyColours converts limited-range BT.601 with 4:2:0 chroma. image.YCbCr would take the data
// for full-range. The weights and the interpolation give the same bytes as browsers show.
func (d *Decoder) lossyColours(s *image.YCbCr) *raster.Image {
	m := d.picture(s.Rect.Dx(), s.Rect.Dy())
	channel := func(v int) uint8 { return uint8(min(max(v>>6, 0), 255)) }
	for y := range m.H {
		for x := range m.W {
			cb, cr := chromaAt(s, x, y)
			luma, u, v := int(s.Y[y*s.YStride+x])*19077>>8, int(cb), int(cr)
			le.PutUint32(m.Pix[4*(y*m.W+x):], rgba(
				channel(luma+v*26149>>8-14234),
				channel(luma-u*6419>>8-v*13320>>8+8708),
				channel(luma+u*33050>>8-17685),
				255))
		}
	}
	return m
}

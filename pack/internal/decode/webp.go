package decode

import (
	"bytes"
	"image"

	"golang.org/x/image/webp"

	"github.com/packrat-build/packrat/internal/base/alloc"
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
	if tooShortForLossy(data, config.Width, config.Height) {
		return nil, formatWebP.Damaged("it holds too little data for %dx%d pixels", config.Width, config.Height)
	}
	const bytesPerPixel = 6 // four, and at most half as many again for packed indices or lossy colour
	var src image.Image
	if full := alloc.Spend(bytesPerPixel*int64(config.Width*config.Height), func() { src, err = webp.Decode(bytes.NewReader(data)) }); full != nil {
		return nil, full
	}
	if err != nil {
		return nil, formatWebP.Damaged("%v", err)
	}

	w, h := src.Bounds().Dx(), src.Bounds().Dy()
	switch s := src.(type) {
	case *image.NRGBA:
		return &raster.Image{W: w, H: h, Pix: s.Pix[:4*w*h]}, nil
	case *image.YCbCr:
		return d.lossyColours(s)
	case *image.NYCbCrA:
		m, err := d.lossyColours(&s.YCbCr)
		if err != nil {
			return nil, err
		}
		for y := range h {
			for x, a := range s.A[y*s.AStride:][:w] {
				m.Pix[4*(y*w+x)+3] = a
			}
		}
		return m, nil
	}
	return nil, formatWebP.Unsupported("an unusual colour model")
}

// tooShortForLossy reports whether lossy pixels have less than a bit for each block of 16x16, whose
// modes alone take more. Lossless pixels have no such bound: one colour can fill any size.
func tooShortForLossy(data []byte, w, h int) bool {
	for name, body := range riffChunks(data[riffHeader:]) {
		if name == "VP8 " {
			return len(body) < w*h/(16*16*8)
		}
	}
	return false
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
func (d *Decoder) lossyColours(s *image.YCbCr) (*raster.Image, error) {
	m, err := d.picture(s.Rect.Dx(), s.Rect.Dy())
	if err != nil {
		return nil, err
	}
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
	return m, nil
}

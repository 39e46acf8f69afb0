package decode

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"io"

	"github.com/packrat-build/packrat/internal/base/alloc"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Each scan of a progressive JPEG costs a pass over the picture however few bytes it has.
// Encoders write about ten.
const maxScans = 100

func (d *Decoder) readJPEG(data []byte) (*raster.Image, error) {
	outline := outlineJPEG(data)
	if outline.arithmetic {
		return nil, formatJPEG.Unsupported("arithmetic coding")
	}
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, jpegError(err)
	}
	w, h := config.Width, config.Height
	if err := formatJPEG.CheckSize(w, h, 1); err != nil {
		return nil, err
	}
	// A block of 8x8 pixels takes at least one bit.
	if !outline.complete || w*h/(64*8) > len(data) {
		return nil, formatJPEG.CutOff()
	}
	if !outline.huffman {
		return nil, formatJPEG.Unsupported("the built-in Huffman tables of Motion JPEG video")
	}
	if outline.scans > maxScans {
		return nil, formatJPEG.Unsupported("%d progressive scans (the limit is %d)", outline.scans, maxScans)
	}
	var src image.Image
	if full := alloc.Spend(int64(w*h)*outline.bytesPerPixel(config), func() { src, err = jpeg.Decode(bytes.NewReader(data)) }); full != nil {
		return nil, full
	}
	if err != nil {
		return nil, jpegError(err)
	}
	m, err := d.picture(w, h)
	if err != nil {
		return nil, err
	}
	return m, PaintJPEG(m, src)
}

// paintedRows is how many rows of a JPEG one core converts at a time.
const paintedRows = 128

// PaintJPEG fills m with the colours that libjpeg gives for what image/jpeg has decoded.
func PaintJPEG(m *raster.Image, src image.Image) error {
	rgb, err := jpegColours(src)
	if err != nil {
		return err
	}
	parallel.For((m.H+paintedRows-1)/paintedRows, func(n int) {
		for y := n * paintedRows; y < min(m.H, (n+1)*paintedRows); y++ {
			for x := range m.W {
				p := m.Pix[4*(y*m.W+x):][:4]
				p[0], p[1], p[2] = rgb(x, y)
				p[3] = 255
			}
		}
	})
	return nil
}

// jpegColours returns a reader of src's pixels that uses integers only.
func jpegColours(src image.Image) (func(x, y int) (r, g, b uint8), error) {
	switch s := src.(type) {
	case *image.YCbCr:
		return func(x, y int) (r, g, b uint8) {
			cb, cr := chromaAt(s, x, y)
			return color.YCbCrToRGB(s.Y[s.YOffset(x, y)], cb, cr)
		}, nil
	case *image.Gray:
		return func(x, y int) (r, g, b uint8) {
			v := s.Pix[s.PixOffset(x, y)]
			return v, v, v
		}, nil
	case *image.CMYK:
		return func(x, y int) (r, g, b uint8) {
			p := s.Pix[s.PixOffset(x, y):]
			return color.CMYKToRGB(p[0], p[1], p[2], p[3])
		}, nil
	case *image.RGBA:
		return func(x, y int) (r, g, b uint8) {
			p := s.Pix[s.PixOffset(x, y):]
			return p[0], p[1], p[2]
		}, nil
	}
	return nil, formatJPEG.Unsupported("an unusual colour model")
}

func jpegError(err error) error {
	var unsupported jpeg.UnsupportedError
	var damaged jpeg.FormatError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return formatJPEG.CutOff()
	case errors.As(err, &unsupported):
		return formatJPEG.Unsupported("a rare variant (%s)", string(unsupported))
	case errors.As(err, &damaged):
		return formatJPEG.Damaged("%s", string(damaged))
	}
	return formatJPEG.Damaged("%v", err)
}

// jpegOutline is what the markers of a JPEG file tell without decoding it.
type jpegOutline struct {
	exif                exif
	components          int
	scans               int
	profileParts        [][]byte // each of more than two bytes
	huffman, arithmetic bool     // it has tables for that way of coding
	progressive         bool
	complete            bool // the end marker is there
}

// bytesPerPixel bounds what image/jpeg takes: a byte for each sample, four for a picture that it
// converts, and four for each coefficient of a progressive file.
func (o *jpegOutline) bytesPerPixel(config image.Config) int64 {
	samples, converted := int64(4), int64(4)
	switch config.ColorModel {
	case color.GrayModel:
		samples, converted = 1, 0
	case color.YCbCrModel:
		samples, converted = 3, 0
	}
	if o.progressive {
		samples *= 5
	}
	return samples + converted
}

func outlineJPEG(data []byte) jpegOutline {
	var o jpegOutline
	for {
		i := bytes.IndexByte(data, 0xff)
		if i < 0 || i+1 >= len(data) {
			return o
		}
		marker := data[i+1]
		switch {
		case marker == 0xff: // padding
			data = data[i+1:]
			continue
		case marker == 0xd9:
			o.complete = true
			return o
		case marker == 0 || marker >= 0xd0 && marker <= 0xd8: // no segment follows
			data = data[i+2:]
			continue
		}
		data = data[i+2:]
		if len(data) < 2 || int(be.Uint16(data)) > len(data) {
			return o
		}
		n := max(2, int(be.Uint16(data)))
		switch marker {
		case 0xda:
			o.scans++
		case 0xc0, 0xc1, 0xc2:
			const componentsAt = 7
			o.progressive = o.progressive || marker == 0xc2
			if n > componentsAt {
				o.components = int(data[componentsAt])
			}
		case 0xc4:
			o.huffman = true
		case 0xcc:
			o.arithmetic = true
		}
		if tiff, ok := bytes.CutPrefix(data[2:n], []byte(exifPrefix)); ok && marker == 0xe1 && o.exif == nil {
			o.exif = tiff
		}
		if part, ok := bytes.CutPrefix(data[2:n], []byte("ICC_PROFILE\x00")); ok && marker == 0xe2 && len(part) > 2 {
			o.profileParts = append(o.profileParts, part)
		}
		data = data[n:]
	}
}

package decode

import (
	"bytes"
	"compress/zlib"
	"errors"
	"image/color"
	"io"

	"github.com/packrat-build/packrat/internal/base/alloc"
	"github.com/packrat-build/packrat/pack/internal/inflate"
	"github.com/packrat-build/packrat/pack/internal/pngread"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// The ways in which the flattened picture of a Photoshop document is compressed.
const (
	psdRaw = iota
	psdPackBits
	psdZip
	psdZipPredicted
)

// readPSD takes the high byte of each sample, unless it is given narrow for a file that isDeep.
func (d *Decoder) readPSD(data []byte, narrow pngread.Narrow) (*raster.Image, error) {
	f, err := parsePSD(data)
	if err != nil {
		return nil, err
	}
	colours, alpha := psdColourChannels[f.mode], f.alphaChannel()
	channels := max(colours, alpha+1)
	if alloc.Outsized(4*int64(f.w*f.h), len(f.picture)) {
		if err := f.checkRows(channels * f.h); err != nil {
			return nil, err
		}
	}
	nextRow, err := f.rows()
	if err != nil {
		return nil, err
	}
	m, err := d.picture(f.w, f.h)
	if err != nil {
		return nil, err
	}
	makeOpaque(m)
	var low []byte // the low byte of each sample, laid out like m
	if narrow != nil {
		if low, err = alloc.Bytes(len(m.Pix)); err != nil {
			return nil, err
		}
	}
	row := make([]byte, f.rowBytes())
	for channel := range channels {
		// Black ink waits in the place of alpha, and is mixed in before that is read.
		place := min(channel, 3)
		if channel >= colours {
			place = 3
		}
		for y := range f.h {
			if err := nextRow(row); err != nil {
				return nil, err
			}
			if channel < colours || channel == alpha {
				f.spread(m.Pix[4*y*f.w+place:], row)
				if low != nil {
					f.spread(low[4*y*f.w+place:], row[1:])
				}
			}
		}
		if channel == colours-1 {
			f.toRGB(m)
		}
	}
	switch matted := alpha >= 0 && hasWhiteMatte(m); {
	case narrow != nil:
		f.narrowColours(m, low, matted, narrow)
	case matted:
		removeWhiteMatte(m)
	}
	return m, nil
}

// narrowColours joins the bytes of each sample, takes any white matte off, and leaves in m what narrow makes of them.
func (f *psdFile) narrowColours(m *raster.Image, low []byte, matted bool, narrow pngread.Narrow) {
	const full = 1<<16 - 1
	last := psdColourChannels[f.mode] - 1
	for at := 0; at < len(m.Pix); at += 4 {
		sample := func(i int) int64 { return int64(m.Pix[at+i])<<8 | int64(low[at+i]) }
		var rgb [3]uint16
		for i := range rgb {
			v := sample(min(i, last))
			if alpha := sample(3); matted && alpha > 0 {
				v = (max(v+alpha-full, 0)*full + alpha/2) / alpha
			}
			rgb[i] = uint16(v)
		}
		le.PutUint32(m.Pix[at:], narrow(rgb[0], rgb[1], rgb[2])|uint32(m.Pix[at+3])<<24)
	}
}

// checkRows reads so many rows, and keeps none.
func (f *psdFile) checkRows(count int) error {
	nextRow, err := f.rows()
	row := make([]byte, f.rowBytes())
	for i := 0; i < count && err == nil; i++ {
		err = nextRow(row)
	}
	return err
}

func (f *psdFile) rowBytes() int { return (f.w*f.depth + 7) / 8 }

// spread puts a row of one channel into every fourth byte of dst.
func (f *psdFile) spread(dst, row []byte) {
	for x := range f.w {
		if f.depth == 1 { // a set bit is black
			dst[4*x] = 255 * (1 - row[x/8]>>(7-x%8)&1)
		} else {
			dst[4*x] = row[x*f.depth/8]
		}
	}
}

// toRGB turns the colour channels in m into red, green and blue.
func (f *psdFile) toRGB(m *raster.Image) {
	transparent := -1
	if index := f.resources[psdTransparentIndex]; len(index) >= 2 {
		transparent = int(be.Uint16(index))
	}
	for p := m.Pix; len(p) > 0 && f.mode != psdRGB; p = p[4:] {
		switch f.mode {
		case psdCMYK: // 255 is no ink
			p[0], p[1], p[2] = color.CMYKToRGB(255-p[0], 255-p[1], 255-p[2], 255-p[3])
			p[3] = 255
		case psdIndexed:
			index := int(p[0])
			p[0], p[1], p[2] = f.palette[index], f.palette[256+index], f.palette[512+index]
			if index == transparent {
				p[3] = 0
			}
		default:
			p[1], p[2] = p[0], p[0]
		}
	}
}

// hasWhiteMatte reports whether the flattened picture is blended with white, as Photoshop's is. Some other
// programs store straight colours, which shows in a pixel too dark to be such a blend.
func hasWhiteMatte(m *raster.Image) bool {
	const rounding = 8
	for p := m.Pix; len(p) > 0; p = p[4:] {
		if alpha := int(p[3]); alpha > 0 && int(min(p[0], p[1], p[2]))+rounding < 255-alpha {
			return false
		}
	}
	return true
}

func removeWhiteMatte(m *raster.Image) {
	for p := m.Pix; len(p) > 0; p = p[4:] {
		if alpha := int(p[3]); alpha > 0 && alpha < 255 {
			for i := range 3 {
				p[i] = widen(uint64(max(int(p[i])+alpha-255, 0)), uint64(alpha))
			}
		}
	}
}

// rows returns a function that reads the picture's rows, one channel after the other. It refuses
// data that is too short for the picture, so that no memory is taken for one that is not there.
func (f *psdFile) rows() (func(row []byte) error, error) {
	c := &cursor{data: f.picture}
	compression := c.number(2)
	count, rowBytes := uint64(f.channels*f.h), uint64(f.rowBytes())
	if c.short {
		return nil, formatPSD.CutOff()
	}
	switch compression {
	case psdRaw:
		if uint64(len(c.data)) < count*rowBytes {
			return nil, formatPSD.CutOff()
		}
		return func(row []byte) error {
			copy(row, c.bytes(rowBytes))
			return nil
		}, nil
	case psdPackBits:
		return f.packedRows(c)
	case psdZip, psdZipPredicted:
		if uint64(len(c.data))*inflate.MaxRatio < count*rowBytes {
			return nil, formatPSD.CutOff()
		}
		return f.zippedRows(c.data, compression == psdZipPredicted)
	}
	return nil, formatPSD.Unsupported("compression %d", compression)
}

// packedRows reads rows that follow a table of their lengths.
func (f *psdFile) packedRows(c *cursor) (func(row []byte) error, error) {
	const longestRun = 128
	lengthBytes := f.lengthBytes() / 2
	lengths := cursor{data: c.bytes(uint64(f.channels*f.h) * lengthBytes)}
	var total uint64
	for table := lengths; len(table.data) > 0; {
		total += table.number(lengthBytes)
	}
	if c.short || total > uint64(len(c.data)) {
		return nil, formatPSD.CutOff()
	}
	damaged := formatPSD.Damaged("a row of its flattened picture has the wrong length")
	if total*longestRun/2 < uint64(f.channels*f.h)*uint64(f.rowBytes()) {
		return nil, damaged
	}
	return func(row []byte) error {
		if !unpackBits(row, c.bytes(lengths.number(lengthBytes))) {
			return damaged
		}
		return nil
	}, nil
}

// unpackBits reports whether the runs in src fill dst.
func unpackBits(dst, src []byte) bool {
	for len(dst) > 0 && len(src) >= 2 {
		code := int(int8(src[0]))
		src = src[1:]
		switch {
		case code >= len(src):
			return false
		case code >= 0:
			dst = dst[copy(dst, src[:code+1]):]
			src = src[code+1:]
		case code > -128:
			run := min(1-code, len(dst))
			for i := range run {
				dst[i] = src[0]
			}
			dst, src = dst[run:], src[1:]
		}
	}
	return len(dst) == 0
}

// zippedRows reads one zlib stream. When predicted, each sample is its difference from the one before.
func (f *psdFile) zippedRows(data []byte, predicted bool) (func(row []byte) error, error) {
	stream, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, formatPSD.Damaged("%v", err)
	}
	return func(row []byte) error {
		_, err := io.ReadFull(stream, row)
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return formatPSD.CutOff()
		case errors.Is(err, io.EOF):
			return formatPSD.Damaged("its flattened picture has too few rows")
		case err != nil:
			return formatPSD.Damaged("%v", err)
		case predicted && f.depth == 16:
			for i := 2; i < len(row); i += 2 {
				be.PutUint16(row[i:], be.Uint16(row[i:])+be.Uint16(row[i-2:]))
			}
		case predicted:
			for i := 1; i < len(row); i++ {
				row[i] += row[i-1]
			}
		}
		return nil
	}, nil
}

package pngread

import "github.com/packrat-build/packrat/pack/internal/raster"

const (
	opaque     = 0xff000000
	greyToRGB  = 0x010101
	colourBits = 0x00ffffff
)

// fillPalette sets every entry of p. An index past the file's palette is black, as in image/png.
func (f *file) fillPalette(p *raster.Palette) {
	*p = blackPalette
	if f.colourType == grey {
		top := uint32(1)<<f.depth - 1
		step := 255 / top * greyToRGB
		for i := range top + 1 {
			p[i] |= i * step
		}
		if len(f.transparency) > 0 {
			p[uint32(f.transparency[1])&top] &= colourBits
		}
		return
	}
	for i, b := 0, f.palette; len(b) >= 3; i, b = i+1, b[3:] {
		p[byte(i)] = uint32(le.Uint16(b)) | uint32(b[2])<<16 | opaque
	}
	for i, alpha := range f.transparency {
		p[byte(i)] = p[byte(i)]&colourBits | uint32(alpha)<<24
	}
}

var blackPalette = func() (p raster.Palette) {
	for i := range p {
		p[i] = opaque
	}
	return p
}()

// convert turns one unfiltered row into the pixels of dst.
func (f *file) convert(dst, src []byte) {
	switch {
	case f.storedAsDecoded():
		copy(dst, src)
	case f.depth < 8:
		unpack(dst, src, f.depth)
	case f.depth == 16:
		f.convert16(dst, src)
	case f.colourType == greyAlpha:
		widen(dst, src, 2)
	default:
		convertRGB(dst, src, f.transparency)
	}
}

// widen makes four-byte pixels of those with 2 to 4 channels of eight bits.
func widen(dst, src []byte, channels int) {
	switch channels {
	case 2:
		for ; len(src) >= 2 && len(dst) >= 4; src, dst = src[2:], dst[4:] {
			le.PutUint32(dst, uint32(src[0])*greyToRGB|uint32(src[1])<<24)
		}
	case 3:
		convertRGB(dst, src, nil)
	default:
		copy(dst, src)
	}
}

// unpack gives each sample of 1, 2 or 4 bits a byte of its own.
func unpack(dst, src []byte, depth int) {
	// Eight samples at a time, by halving the group three times.
	d := uint(depth) & 7
	fours, twos, ones := uint64(1)<<(4*d)-1, (uint64(1)<<(2*d)-1)*(1<<32|1), (uint64(1)<<d-1)*0x0001000100010001
	for ; len(dst) >= 8 && len(src) >= 4; dst, src = dst[8:], src[d:] {
		v := uint64(be.Uint32(src)) >> (32 - 8*d)
		v = v>>(4*d) | v&fours<<32
		v = v>>(2*d)&twos | v&twos<<16
		le.PutUint64(dst, v>>d&ones|v&ones<<8)
	}
	for i := range dst {
		bit := uint(i) * d
		dst[i] = src[bit/8] << (bit % 8) >> (8 - d)
	}
}

func convertRGB(dst, src, transparency []byte) {
	var key uint32 // without transparency, equal to no opaque colour
	if t := transparency; len(t) > 0 {
		key = uint32(t[1]) | uint32(t[3])<<8 | uint32(t[5])<<16 | opaque
	} else {
		done := widenRGBVector(dst, src)
		for src, dst = src[3*done:], dst[4*done:]; len(src) >= 13 && len(dst) >= 16; src, dst = src[12:], dst[16:] {
			le.PutUint32(dst, le.Uint32(src)|opaque)
			le.PutUint32(dst[4:], le.Uint32(src[3:])|opaque)
			le.PutUint32(dst[8:], le.Uint32(src[6:])|opaque)
			le.PutUint32(dst[12:], le.Uint32(src[9:])|opaque)
		}
	}
	for ; len(src) >= 3 && len(dst) >= 4; src, dst = src[3:], dst[4:] {
		c := uint32(le.Uint16(src)) | uint32(src[2])<<16 | opaque
		if c == key {
			c &= colourBits
		}
		le.PutUint32(dst, c)
	}
}

func (f *file) convert16(dst, src []byte) {
	size, green, blue := 2*f.channels, 0, 0
	if f.channels >= 3 {
		green, blue = 2, 4
	}
	for ; len(dst) >= 4; src, dst = src[size:], dst[4:] {
		c := uint32(src[0]) | uint32(src[green])<<8 | uint32(src[blue])<<16
		if f.narrow != nil {
			c = f.narrow(be.Uint16(src), be.Uint16(src[green:]), be.Uint16(src[blue:]))
		}
		if f.colourType == greyAlpha || f.colourType == rgba {
			c |= uint32(src[size-2]) << 24
		} else if string(src[:size]) != string(f.transparency) {
			c |= opaque
		}
		le.PutUint32(dst, c)
	}
}

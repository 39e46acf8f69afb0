package decode

import (
	"image"
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// The ways a BMP stores its pixels.
const (
	bmpPlain = iota
	bmpRLE8
	bmpRLE4
	bmpMasks
	bmpAlphaMasks = 6
)

const bmpFileHeaderSize = 14

// bmp is a BMP file's headers. golang.org/x/image refuses the 16-bit, run-length and masked
// files that paint programs write, and drops the alpha of some others.
type bmp struct {
	w, h, depth int
	topDown     bool
	compression uint32
	masks       [4]uint32 // R, G, B, A
	palette     raster.Palette
	pixels      []byte
}

func (d *Decoder) readBMP(data []byte) (raster.Canvas, error) {
	b, err := parseBMP(data)
	if err != nil {
		return raster.Canvas{}, err
	}
	if b.compression == bmpRLE8 || b.compression == bmpRLE4 {
		return b.paintRuns()
	}
	m, err := d.bmpRows(b)
	if err != nil {
		return raster.Canvas{}, err
	}
	if !b.topDown {
		flip(m)
	}
	return raster.CanvasOf(m), nil
}

func parseBMP(data []byte) (*bmp, error) {
	if len(data) < bmpFileHeaderSize+4 || int(le.Uint32(data[bmpFileHeaderSize:])) > len(data)-bmpFileHeaderSize {
		return nil, formatBMP.CutOff()
	}
	info := data[bmpFileHeaderSize:]
	b, size, entrySize := &bmp{}, int(le.Uint32(info)), 4
	switch size {
	case 12:
		b.w, b.h, b.depth, entrySize = int(le.Uint16(info[4:])), int(le.Uint16(info[6:])), int(le.Uint16(info[10:])), 3
	case 40, 52, 56, 64, 108, 124:
		b.w, b.h, b.depth = int(int32(le.Uint32(info[4:]))), int(int32(le.Uint32(info[8:]))), int(le.Uint16(info[14:]))
		b.compression = le.Uint32(info[16:])
	default:
		return nil, formatBMP.Unsupported("a header of %d bytes", size)
	}
	b.topDown = b.h < 0
	if b.topDown {
		b.h = -b.h
	}
	if err := formatBMP.CheckSize(b.w, b.h, 1); err != nil {
		return nil, err
	}
	start := int64(le.Uint32(data[10:]))
	if start > int64(len(data)) {
		return nil, formatBMP.CutOff()
	}
	if start < int64(bmpFileHeaderSize+size) {
		return nil, formatBMP.Damaged("its pixels start inside its header")
	}
	b.pixels, info = data[start:], data[bmpFileHeaderSize:start]

	switch kind := [2]int{int(b.compression), b.depth}; kind {
	case [2]int{bmpPlain, 1}, [2]int{bmpPlain, 2}, [2]int{bmpPlain, 4}, [2]int{bmpPlain, 8}, [2]int{bmpRLE4, 4}, [2]int{bmpRLE8, 8}:
		for i := range b.palette {
			b.palette[i] = rgba(0, 0, 0, 255)
			if at := size + i*entrySize; at+3 <= len(info) {
				b.palette[i] = rgba(info[at+2], info[at+1], info[at], 255)
			}
		}
	case [2]int{bmpPlain, 16}:
		b.masks = [4]uint32{0x7c00, 0x03e0, 0x001f, 0}
	case [2]int{bmpPlain, 24}:
		b.masks = [4]uint32{0xff0000, 0xff00, 0xff, 0}
	case [2]int{bmpPlain, 32}:
		b.masks = [4]uint32{0xff0000, 0xff00, 0xff, 0xff000000}
	case [2]int{bmpMasks, 16}, [2]int{bmpMasks, 32}, [2]int{bmpAlphaMasks, 16}, [2]int{bmpAlphaMasks, 32}:
		count := 3
		if size >= 56 || b.compression == bmpAlphaMasks {
			count = 4
		}
		if len(info) < 40+4*count {
			return nil, formatBMP.Damaged("its channel masks are missing")
		}
		for i := range count {
			b.masks[i] = le.Uint32(info[40+4*i:])
		}
	default:
		return nil, formatBMP.Unsupported("compression %d with %d bits a pixel", b.compression, b.depth)
	}
	return b, nil
}

func (d *Decoder) bmpRows(b *bmp) (*raster.Image, error) {
	used := (b.w*b.depth + 7) / 8
	stride := (used + 3) &^ 3
	if len(b.pixels) < stride*(b.h-1)+used {
		return nil, formatBMP.CutOff()
	}
	m, err := d.picture(b.w, b.h)
	if err != nil {
		return nil, err
	}
	for y := range b.h {
		row, out := b.pixels[y*stride:], m.Pix[4*y*b.w:]
		for x := range b.w {
			at := x * b.depth
			if b.depth <= 8 {
				le.PutUint32(out[4*x:], b.palette[row[at/8]<<(at%8)>>(8-b.depth)])
				continue
			}
			var stored [4]byte
			copy(stored[:b.depth/8], row[at/8:])
			for i, mask := range b.masks {
				out[4*x+i] = masked(le.Uint32(stored[:]), mask)
			}
		}
	}
	// Without an alpha mask, a fourth byte is alpha to some programs and zero padding to others.
	if b.depth > 8 && (b.masks[3] == 0 || b.compression == bmpPlain && invisible(m)) {
		makeOpaque(m)
	}
	return m, nil
}

func masked(v, mask uint32) uint8 {
	shift := bits.TrailingZeros32(mask)
	switch top := mask >> shift; top {
	case 0:
		return 0
	case 255:
		return uint8(v >> shift)
	default:
		return widen(uint64(v&mask>>shift), uint64(top))
	}
}

func (b *bmp) paintRuns() (raster.Canvas, error) {
	// A dry run finds a broken file before memory is taken for it.
	if err := b.runs(func(image.Point, int, []byte) error { return nil }); err != nil {
		return raster.Canvas{}, err
	}
	canvas := raster.NewCanvas(b.w, b.h)
	var pixels [4 * 255]byte
	err := b.runs(func(at image.Point, n int, source []byte) error {
		for i := range n {
			bit := i * b.depth
			le.PutUint32(pixels[4*i:], b.palette[source[bit/8%len(source)]<<(bit%8)>>(8-b.depth)])
		}
		if !b.topDown {
			at.Y = b.h - 1 - at.Y
		}
		return canvas.PaintRow(at, pixels[:4*n], raster.Replace)
	})
	return *canvas, err
}

// runs calls paint for each run of n pixels, which take their bytes from source over and over.
// The pixels that no run gives stay transparent.
func (b *bmp) runs(paint func(at image.Point, n int, source []byte) error) error {
	const endOfRow, endOfPicture, jump = 0, 1, 2
	x, y := 0, 0
	put := func(n int, source []byte) error {
		at := image.Pt(x, y)
		x = min(x+n, b.w)
		return paint(at, x-at.X, source)
	}
	for data := b.pixels; y < b.h; {
		if len(data) < 2 {
			return formatBMP.CutOff()
		}
		count, code, size := int(data[0]), int(data[1]), 2
		var err error
		switch {
		case count > 0:
			err = put(count, data[1:2])
		case code == endOfRow:
			x, y = 0, y+1
		case code == endOfPicture:
			return nil
		case code == jump:
			size += 2
			if len(data) < size {
				return formatBMP.CutOff()
			}
			x, y = min(x+int(data[2]), b.w), y+int(data[3])
		default:
			size += (code*b.depth + 15) / 16 * 2
			if len(data) < size {
				return formatBMP.CutOff()
			}
			err = put(code, data[2:size])
		}
		if err != nil {
			return err
		}
		data = data[size:]
	}
	return nil
}

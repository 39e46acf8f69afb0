package decode

import (
	"github.com/packrat-build/packrat/internal/base/alloc"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	tgaHeaderSize = 18
	tgaFooterSize = 26
	tgaSignature  = "TRUEVISION-XFILE.\x00"

	tgaMapped = 1
	tgaColour = 2
	tgaGrey   = 3
	tgaRLE    = 8 // added to any of the three
)

// isTGA accepts a plausible header when the file has the footer of TGA 2.0 or is named as a TGA.
func isTGA(data []byte, named bool) bool {
	if len(data) < 3 || !named && !hasTGAFooter(data) {
		return false
	}
	kind := data[2] &^ tgaRLE
	return data[1] <= 1 && kind >= tgaMapped && kind <= tgaGrey
}

func hasTGAFooter(data []byte) bool {
	return len(data) >= tgaHeaderSize+tgaFooterSize && signature{len(data) - len(tgaSignature), tgaSignature}.in(data)
}

func (d *Decoder) readTGA(data []byte) (*raster.Image, error) {
	if len(data) < tgaHeaderSize+int(data[0]) {
		return nil, formatTGA.CutOff()
	}
	w, h, descriptor := int(le.Uint16(data[12:])), int(le.Uint16(data[14:])), data[17]
	if err := formatTGA.CheckSize(w, h, 1); err != nil {
		return nil, err
	}
	if descriptor&0xc0 != 0 {
		return nil, formatTGA.Unsupported("interleaved rows")
	}
	pixels, body, err := tgaPixelsOf(data)
	if err != nil {
		return nil, err
	}
	rle := data[2]&tgaRLE != 0
	least := w * h * pixels.size
	if rle {
		least = w * h / 128 * (1 + pixels.size)
	}
	if len(body) < least || rle && alloc.Outsized(4*int64(w*h), len(body)) && !tgaPacketsFill(body, w*h, pixels.size) {
		return nil, formatTGA.CutOff()
	}

	m, err := d.picture(w, h)
	if err != nil {
		return nil, err
	}
	for out := m.Pix; len(out) > 0; {
		count, repeat := len(out)/4, 1
		if rle {
			if len(body) == 0 {
				return nil, formatTGA.CutOff()
			}
			count = min(count, int(body[0]&0x7f)+1)
			if body[0]&0x80 != 0 {
				count, repeat = 1, count
			}
			body = body[1:]
		}
		if len(body) < count*pixels.size {
			return nil, formatTGA.CutOff()
		}
		for range count {
			c, ok := pixels.colour(body)
			if !ok {
				return nil, formatTGA.Damaged("a pixel is outside its colour map")
			}
			body = body[pixels.size:]
			for range repeat {
				le.PutUint32(out, c)
				out = out[4:]
			}
		}
	}
	settleTGAAlpha(m, data)
	if descriptor&0x10 != 0 {
		mirror(m)
	}
	if descriptor&0x20 == 0 {
		flip(m)
	}
	return m, nil
}

// tgaPacketsFill reports whether run-length packets give so many pixels, of size bytes each.
func tgaPacketsFill(body []byte, pixels, size int) bool {
	for pixels > 0 && len(body) > 0 {
		count := min(pixels, int(body[0]&0x7f)+1)
		length := 1 + count*size
		if body[0]&0x80 != 0 {
			length = 1 + size
		}
		if len(body) < length {
			return false
		}
		body, pixels = body[length:], pixels-count
	}
	return pixels == 0
}

// tgaPixels says how to read one stored pixel.
type tgaPixels struct {
	kind     byte
	size     int // in bytes
	alphaBit bool
	first    int // the index of colours[0]
	colours  []uint32
}

// tgaPixelsOf reads the colour map, and also returns what follows it.
func tgaPixelsOf(data []byte) (tgaPixels, []byte, error) {
	depth := int(data[16])
	p := tgaPixels{kind: data[2] &^ tgaRLE, size: (depth + 7) / 8, alphaBit: data[17]&0x0f != 0}
	body := data[tgaHeaderSize+int(data[0]):]
	isColour := func(bits int) bool { return bits == 15 || bits == 16 || bits == 24 || bits == 32 }
	if p.kind == tgaColour && !isColour(depth) || p.kind != tgaColour && depth != 8 && depth != 16 {
		return p, nil, formatTGA.Unsupported("%d bits a pixel", depth)
	}
	if data[1] == 0 {
		return p, body, nil
	}
	count, bits := int(le.Uint16(data[5:])), int(data[7])
	entry := tgaPixels{kind: tgaColour, size: (bits + 7) / 8, alphaBit: p.alphaBit}
	if len(body) < count*entry.size {
		return p, nil, formatTGA.CutOff()
	}
	if p.kind == tgaMapped {
		if !isColour(bits) {
			return p, nil, formatTGA.Unsupported("a colour map of %d bits", bits)
		}
		p.first, p.colours = int(le.Uint16(data[3:])), make([]uint32, count)
		for i := range p.colours {
			p.colours[i], _ = entry.colour(body[i*entry.size:])
		}
	}
	return p, body[count*entry.size:], nil
}

func (p *tgaPixels) colour(b []byte) (c uint32, ok bool) {
	switch {
	case p.kind == tgaMapped:
		i := int(b[0]) - p.first
		if p.size == 2 {
			i += int(b[1]) << 8
		}
		if i < 0 || i >= len(p.colours) {
			return 0, false
		}
		return p.colours[i], true
	case p.size == 1:
		return rgba(b[0], b[0], b[0], 255), true
	case p.kind == tgaGrey:
		return rgba(b[0], b[0], b[0], b[1]), true
	case p.size == 3:
		return rgba(b[2], b[1], b[0], 255), true
	case p.size == 4:
		return rgba(b[2], b[1], b[0], b[3]), true
	}
	v, alpha := uint64(le.Uint16(b)), uint8(255)
	if p.alphaBit && v&0x8000 == 0 {
		alpha = 0
	}
	return rgba(widen(v>>10&31, 31), widen(v>>5&31, 31), widen(v&31, 31), alpha), true
}

// settleTGAAlpha applies what the file says its fourth channel means. Many writers leave the
// header's count of alpha bits at zero, so alpha is dropped on that ground only when it is all zero.
func settleTGAAlpha(m *raster.Image, data []byte) {
	const extensionSize, ignored, premultiplied = 495, 2, 4
	meaning := -1
	if hasTGAFooter(data) {
		if at := int64(le.Uint32(data[len(data)-tgaFooterSize:])); at != 0 && at+extensionSize <= int64(len(data)) {
			meaning = int(data[at+extensionSize-1])
		}
	}
	switch {
	case meaning == premultiplied:
		unpremultiply(m)
	case meaning == 1 || meaning == ignored, data[17]&0x0f == 0 && invisible(m):
		makeOpaque(m)
	}
}

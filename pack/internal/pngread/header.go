package pngread

import (
	"fmt"

	"github.com/packrat-build/packrat/internal/spec"
)

// The colour types.
const (
	grey      = 0
	rgb       = 2
	paletted  = 3
	greyAlpha = 4
	rgba      = 6
)

type header struct {
	width, height int
	depth         int // bits a sample
	channels      int
	colourType    byte
	interlaced    bool
}

func parseHeader(b []byte) (header, error) {
	if len(b) != 13 {
		return header{}, damaged("its header has %d bytes instead of 13", len(b))
	}
	w, h := be.Uint32(b), be.Uint32(b[4:])
	if w == 0 || h == 0 {
		return header{}, damaged("its size is %dx%d", w, h)
	}
	if w > spec.MaxSide || h > spec.MaxSide {
		return header{}, fmt.Errorf("the PNG is %dx%d, over the limit of %d pixels a side; scale it down or split it", w, h, spec.MaxSide)
	}
	hd := header{width: int(w), height: int(h), depth: int(b[8]), colourType: b[9], interlaced: b[12] == 1}
	least, most := 8, 16
	switch hd.colourType {
	case grey:
		hd.channels, least = 1, 1
	case paletted:
		hd.channels, least, most = 1, 1, 8
	case greyAlpha:
		hd.channels = 2
	case rgb:
		hd.channels = 3
	case rgba:
		hd.channels = 4
	}
	if hd.channels == 0 || hd.depth < least || hd.depth > most || hd.depth&(hd.depth-1) != 0 {
		return header{}, damaged("there is no colour type %d of depth %d", hd.colourType, hd.depth)
	}
	if b[10] != 0 || b[11] != 0 || b[12] > 1 {
		return header{}, damaged("its compression, filter or interlace method is unknown")
	}
	return hd, nil
}

func (h *header) indexed() bool { return h.channels == 1 && h.depth <= 8 }

// pixelSize is the bytes of a decoded pixel.
func (h *header) pixelSize() int {
	if h.indexed() {
		return 1
	}
	return 4
}

// storedAsDecoded reports whether unfiltered rows need no conversion.
func (h *header) storedAsDecoded() bool {
	return h.depth == 8 && (h.channels == 1 || h.channels == 4)
}

func (h *header) rowBytes(pixels int) int { return (pixels*h.channels*h.depth + 7) / 8 }

// filterStep is how many bytes back a filter finds the pixel to the left.
func (h *header) filterStep() int { return h.rowBytes(1) }

// pass is the pixels at x + i*dx, y + j*dy, stored as a picture of their own.
type pass struct{ x, y, dx, dy int }

var (
	wholePicture = []pass{{0, 0, 1, 1}}
	adam7        = []pass{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}
)

func (h *header) passes() []pass {
	if h.interlaced {
		return adam7
	}
	return wholePicture
}

func (p pass) size(h *header) (width, height int) {
	return (h.width - p.x + p.dx - 1) / p.dx, (h.height - p.y + p.dy - 1) / p.dy
}

// storedBytes is the length of the filtered rows of every pass.
func (h *header) storedBytes() (n int64) {
	for _, p := range h.passes() {
		if width, height := p.size(h); width > 0 {
			n += int64(height) * int64(1+h.rowBytes(width))
		}
	}
	return n
}

package raster

import (
	"image"
	"math/bits"
	"slices"
	"sync"
)

const (
	// unitBytes is how much of a picture is left out at once, if it repeats what is before it.
	unitBytes = 32
	// leastCompacted is the fewest bytes of which any are worth leaving out.
	leastCompacted = 2 << 10
	// rowsAhead is how early a row is fetched.
	rowsAhead = 12
)

type unit = [unitBytes]byte

// Compact is a picture that waits to be drawn, without most of its clear and flat stretches. Any part of
// it is nearly as quick to reach as an Image's. It never changes once made.
type Compact struct {
	kept  Image // its Pix has only the units that differ from the one before, unless index is nil
	index []stretch
}

// stretch describes 64 units.
type stretch struct {
	fresh  uint64 // a bit for each that is kept, lowest first
	before int    // how many earlier ones are
}

// AsCompact returns a picture as it is, without a copy.
func (m *Image) AsCompact() *Compact { return &Compact{kept: *m} }

// Compact returns a copy of m, or nil if admit, which is told of its bytes, refuses them. A picture that is too
// large to lie in a Sketch may be shared instead, and must not change afterwards.
func (m *Image) Compact(admit func(bytes int64) bool) *Compact {
	c := &Compact{kept: Image{W: m.W, H: m.H, Palette: m.Palette}}
	size := len(m.Pix)
	if size >= leastCompacted {
		if index, units := indexUnits(m.Pix); units*unitBytes < worthCopying(size) {
			c.index, size = index, units*unitBytes
		}
	}
	if !admit(c.bytesWith(size)) {
		return nil
	}
	if m.Palette != nil {
		c.kept.Palette = new(*m.Palette)
	}
	if c.index == nil {
		c.kept.Pix = m.Pix
		if size <= largestSketch {
			c.kept.Pix = slices.Clone(m.Pix)
		}
		return c
	}
	c.kept.Pix = make([]byte, size)
	rest := c.kept.Pix
	for n, s := range c.index {
		for fresh := s.fresh; fresh != 0; {
			first := bits.TrailingZeros64(fresh)
			end := first + bits.TrailingZeros64(^(fresh >> first))
			rest = rest[copy(rest, m.Pix[(64*n+first)*unitBytes:min((64*n+end)*unitBytes, len(m.Pix))]):]
			fresh &^= 1<<end - 1
		}
	}
	return c
}

// worthCopying returns the bytes that a picture of some size must come under. A huge one is not worth
// being in memory nearly twice.
func worthCopying(size int) int {
	const huge = 32 << 20
	if size > huge {
		return size / 8
	}
	return size - size/8
}

// indexUnits returns which units of pix must be kept, and how many. The first must, and a last one that is short.
func indexUnits(pix []byte) (index []stretch, kept int) {
	index = make([]stretch, (len(pix)+64*unitBytes-1)/(64*unitBytes))
	for n := range index {
		start := max(64*n, 1)
		whole := min(64*n+64, len(pix)/unitBytes) - start
		fresh := differingUnits(pix[(start-1)*unitBytes:][:(whole+1)*unitBytes])
		if whole*unitBytes < len(pix)-start*unitBytes {
			fresh |= 1 << whole
		}
		if n == 0 {
			fresh = fresh<<1 | 1
		}
		index[n] = stretch{fresh, kept}
		kept += bits.OnesCount64(fresh)
	}
	return index, kept
}

// differingUnitsPortable returns a bit for each unit after the first, up to 64, that differs from the one before.
func differingUnitsPortable(pix []byte) (differing uint64) {
	for at := len(pix) - 2*unitBytes; at >= 0; at -= unitBytes {
		p := (*[2 * unitBytes]byte)(pix[at : at+2*unitBytes])
		x := le.Uint64(p[0:]) ^ le.Uint64(p[32:]) | (le.Uint64(p[8:]) ^ le.Uint64(p[40:])) |
			(le.Uint64(p[16:]) ^ le.Uint64(p[48:])) | (le.Uint64(p[24:]) ^ le.Uint64(p[56:]))
		differing = differing<<1 | (x|-x)>>63
	}
	return differing
}

// Bytes returns the memory that c takes.
func (c *Compact) Bytes() int64 { return c.bytesWith(len(c.kept.Pix)) }

func (c *Compact) bytesWith(pixels int) int64 {
	if c.kept.Palette != nil {
		pixels += 4 * len(c.kept.Palette)
	}
	return int64(pixels + 16*len(c.index))
}

// keptBefore returns the bytes that are kept of the units before the one at a position.
func (c *Compact) keptBefore(position int) int {
	s := &c.index[position>>6]
	return (s.before + bits.OnesCount64(s.fresh&(1<<(position&63)-1))) * unitBytes
}

// fetch has the processor start to load the picture's bytes from start up to end. The rows of a
// turned picture lie too far apart for it to guess them.
func (c *Compact) fetch(start, end int) {
	from := c.keptBefore(start / unitBytes)
	prefetch(c.kept.Pix[from:min(from+end-start+unitBytes, len(c.kept.Pix))])
}

// expand fills dst with whole units, from the one at a position on.
func (c *Compact) expand(dst []byte, first int) {
	for len(dst) > 0 {
		count := min(64-first&63, len(dst)/unitBytes)
		at, fresh, pix := c.keptBefore(first)-unitBytes, c.index[first>>6].fresh>>(first&63), c.kept.Pix
		for to := dst[:count*unitBytes]; len(to) >= unitBytes; to, fresh = to[unitBytes:], fresh>>1 {
			at += int(fresh&1) * unitBytes
			from := (*unit)(pix[at : at+unitBytes])
			*(*[16]byte)(to), *(*[16]byte)(to[16:]) = [16]byte(from[:]), [16]byte(from[16:])
		}
		dst, first = dst[count*unitBytes:], first+count
	}
}

// span returns the picture's bytes from start up to end, in room, which must have two units to spare.
func (c *Compact) span(room []byte, start, end int) []byte {
	first := start / unitBytes
	c.expand(room[:((end+unitBytes-1)/unitBytes-first)*unitBytes], first)
	return room[start%unitBytes:][:end-start]
}

// part returns the pixels in r. They lie in room, which grows if it must.
func (c *Compact) part(r image.Rectangle, room *[]byte) Image {
	m := Image{W: r.Dx(), H: r.Dy(), Palette: c.kept.Palette}
	size := m.pixelSize()
	stride, width := c.kept.W*size, m.W*size
	*room = slices.Grow((*room)[:0], (m.H+1)*width+2*unitBytes)
	all := (*room)[:cap(*room)]
	if m.W == c.kept.W {
		m.Pix = c.span(all, r.Min.Y*stride, r.Max.Y*stride)
		return m
	}
	m.Pix = all[:m.H*width]
	for y := range m.H {
		start := (r.Min.Y+y)*stride + r.Min.X*size
		if y+rowsAhead < m.H {
			c.fetch(start+rowsAhead*stride, start+rowsAhead*stride+width)
		}
		copy(m.Pix[y*width:], c.span(all[len(m.Pix):], start, start+width))
	}
	return m
}

var partRooms = sync.Pool{New: func() any { return new([]byte) }}

// partRows is how many rows of dst are drawn from one part, which then stays in the processor's cache.
const partRows = 64

// Draw does what the function Draw does, and then what around.Draw does.
func (c *Compact) Draw(dst *Image, x, y int, turn Turn, around Surround) {
	if c.index == nil {
		Draw(dst, x, y, &c.kept, turn)
		around.Draw(dst, x, y, &c.kept, turn)
		return
	}
	room := partRooms.Get().(*[]byte)
	defer partRooms.Put(room)
	frame := place(&c.kept, x, y, turn).rect
	painted := around.Whole.Around(frame).Intersect(dst.Bounds())
	for top := painted.Min.Y; top < painted.Max.Y; top += partRows {
		rows := dst.Rows(top, min(top+partRows, painted.Max.Y))
		// What goes around looks a row further, and past the frame's ends it repeats their rows.
		wanted := frame
		wanted.Min.Y = min(max(top-1, frame.Min.Y), frame.Max.Y-1)
		wanted.Max.Y = max(min(top+rows.H+1, frame.Max.Y), frame.Min.Y+1)
		part := c.part(turn.back().move(wanted, frame), room)
		Draw(&rows, x, wanted.Min.Y-top, &part, turn)
		around.Draw(&rows, x, wanted.Min.Y-top, &part, turn)
	}
}

package encode

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/pack/internal/deflate"
	"github.com/packrat-build/packrat/pack/internal/inflate"
	"github.com/packrat-build/packrat/pack/internal/pngread"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// BandRows is the height of every band of a page but the last.
const BandRows = 32

// patchPixels is about how much of a patch is compressed at once: a block's header is worth
// sharing, but the work should stay in the processor's cache.
const patchPixels = 1 << 16

// Band is up to BandRows rows of a page, compressed.
type Band struct {
	Chunk []byte // one whole IDAT chunk: length, type, data and CRC
	Adler uint32 // of the band's filtered bytes
}

var errDamagedBand = errors.New("damaged band of a PNG page")

type compressor struct {
	rows   deflate.Rows
	sample []byte
	out    []byte
}

type decompressor struct {
	decoder    inflate.Decoder
	unfilterer pngread.Unfilterer
	filtered   []byte
}

var (
	compressors   = sync.Pool{New: func() any { return new(compressor) }}
	decompressors = sync.Pool{New: func() any { return new(decompressor) }}
)

// Deflate compresses one band. It is safe for concurrent use, and the result does not depend on
// where in a page the rows lie.
func Deflate(rows *raster.Image) Band { return (*Shelf)(nil).Deflate(rows) }

// Deflate is like the function, for a band that is valid until s is cleared.
func (s *Shelf) Deflate(rows *raster.Image) Band {
	c := compressors.Get().(*compressor)
	defer compressors.Put(c)
	c.out = beginChunk(c.out[:0], "IDAT")
	sum := c.add(rows)
	c.out = endChunk(c.out, 0)
	return Band{s.keep(c.out), sum}
}

// Patch returns m as an 8-bit RGBA PNG, quickly.
func Patch(m *raster.Image) []byte {
	c := compressors.Get().(*compressor)
	defer compressors.Put(c)
	c.out = append(c.out[:0], zlibHeader...)
	sum, step := uint32(1), max(BandRows, patchPixels/max(m.W, 1))
	for y := 0; y < m.H; y += step {
		part := strip(m, y, step)
		sum = combineAdler(sum, c.add(part), part.H*(1+4*m.W))
	}
	c.out = binary.BigEndian.AppendUint32(append(c.out, finalBlock...), sum)
	file := appendHeader(make([]byte, 0, headSize+len(c.out)+chunkFrame), m.W, m.H, 8, typeRGBA)
	return appendChunk(appendChunk(file, "IDAT", c.out), "IEND")
}

// add appends m, filtered and compressed, to c.out and returns the filtered bytes' Adler-32.
func (c *compressor) add(m *raster.Image) uint32 { return c.addBy(c.choose(m), m) }

func (c *compressor) addBy(how method, m *raster.Image) uint32 {
	filtered, n := c.rows.Load(m.W, m.H), 4*m.W
	var above []byte
	for y := range m.H {
		row := m.Pix[y*n:][:n]
		filterRow(filtered[y*(n+1):], row, above, how.filter, 4)
		above = row
	}
	c.out = c.rows.Append(c.out, how.shortest)
	return adler(filtered)
}

// strip returns up to h rows of m from row y on, without copying them.
func strip(m *raster.Image, y, h int) *raster.Image {
	return new(m.Rows(y, min(y+h, m.H)))
}

// Inflate fills rows, which must have the band's size, from a chunk that Deflate made. It is safe
// for concurrent use.
func Inflate(chunk []byte, rows *raster.Image) error {
	size, ok := idatSize(chunk)
	if !ok || size != len(chunk) || crc32.ChecksumIEEE(chunk[4:size-4]) != binary.BigEndian.Uint32(chunk[size-4:]) {
		return errDamagedBand
	}
	d := decompressors.Get().(*decompressor)
	defer decompressors.Put(d)
	n := 4 * rows.W
	d.filtered = slices.Grow(d.filtered[:0], rows.H*(n+1))[:rows.H*(n+1)]
	if err := d.decoder.Raw(d.filtered, chunk[8:size-4]); err != nil {
		return fmt.Errorf("%w: %w", errDamagedBand, err)
	}
	looksOutside := d.filtered[0] > filterSub
	if looksOutside || d.unfilterer.Rows(rows.Pix, d.filtered, rows.W, rows.H, 4) != nil {
		return errDamagedBand
	}
	return nil
}

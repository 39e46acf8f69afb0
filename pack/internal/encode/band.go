package encode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// BandRows is the height of every band of a page but the last.
const BandRows = 32

// Band is up to BandRows rows of a page, compressed.
type Band struct {
	Chunk []byte // one whole IDAT chunk: length, type, data and CRC
	Adler uint32 // of the band's filtered bytes
}

var errDamagedBand = errors.New("damaged band of a PNG page")

type bandScratch struct {
	filtered []byte
	out      bytes.Buffer
	w        *flate.Writer
}

var bandPool = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, 6)
	return &bandScratch{w: w}
}}

// Deflate compresses one band. It is safe for concurrent use, and the result does not depend on
// where in a page the rows lie.
func Deflate(rows *raster.Image) Band {
	s := bandPool.Get().(*bandScratch)
	defer bandPool.Put(s)
	s.filtered = s.filtered[:0]
	for y := range rows.H {
		s.filtered = append(append(s.filtered, 0), rows.Pix[4*rows.W*y:][:4*rows.W]...)
	}
	s.out.Reset()
	s.w.Reset(&s.out)
	_, _ = s.w.Write(s.filtered)
	_ = s.w.Flush()
	return Band{appendChunk(make([]byte, 0, chunkFrame+s.out.Len()), "IDAT", s.out.Bytes()), adler32.Checksum(s.filtered)}
}

// Inflate fills rows, which must have the band's size, from a chunk that Deflate made.
func Inflate(chunk []byte, rows *raster.Image) error {
	n, ok := idatSize(chunk)
	if !ok || n != len(chunk) || crc32.ChecksumIEEE(chunk[4:n-4]) != binary.BigEndian.Uint32(chunk[n-4:]) {
		return errDamagedBand
	}
	r := flate.NewReader(io.MultiReader(bytes.NewReader(chunk[8:n-4]), strings.NewReader(finalBlock)))
	var kind [1]byte
	for y := range rows.H {
		if _, err := io.ReadFull(r, kind[:]); err != nil || kind[0] != 0 {
			return errDamagedBand
		}
		if _, err := io.ReadFull(r, rows.Pix[4*rows.W*y:][:4*rows.W]); err != nil {
			return errDamagedBand
		}
	}
	return nil
}

// Patch returns m as a PNG, quickly.
func Patch(m *raster.Image) []byte {
	var bands []Band
	for y := 0; y < m.H; y += BandRows {
		h := min(BandRows, m.H-y)
		bands = append(bands, Deflate(&raster.Image{W: m.W, H: h, Pix: m.Pix[4*m.W*y:][:4*m.W*h]}))
	}
	return Assemble(m.W, m.H, bands)
}

// Best returns m as the smallest PNG it can find.
func Best(m *raster.Image) []byte {
	var b bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&b, &image.NRGBA{Pix: m.Pix, Stride: 4 * m.W, Rect: image.Rect(0, 0, m.W, m.H)})
	return b.Bytes()
}

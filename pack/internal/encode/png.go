// Package encode turns four-byte pictures into PNG and JPEG files. Its output depends only
// on the pixels.
//
// A page is a banded PNG: every BandRows rows are filtered and deflated on their own and stored in
// their own IDAT chunk. Any reader takes it for an ordinary PNG, yet bands compress in parallel
// and an edit replaces only the bands it touches.
//
// Each band ends with a sync flush, and chooses its filter and its shortest match by trying up to five pairs
// on a sample of its own pixels.
package encode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/packrat-build/packrat/internal/spec"
)

const (
	signature  = "\x89PNG\r\n\x1a\n"
	zlibHeader = "\x78\x9c"
	finalBlock = "\x01\x00\x00\xff\xff" // stored and empty

	chunkFrame = 12 // length, type and CRC
	headSize   = len(signature) + chunkFrame + 13 + chunkFrame + len(zlibHeader)
	tailSize   = chunkFrame + len(finalBlock) + 4 + chunkFrame
)

// PNG colour types.
const (
	typeGrey      = 0
	typeRGB       = 2
	typeIndexed   = 3
	typeGreyAlpha = 4
	typeRGBA      = 6
)

var errNotBanded = errors.New("not a banded PNG page")

// Assemble returns the pieces of the 8-bit RGBA PNG made of bands, which run from top to bottom and
// hold BandRows rows each, the last one whatever remains. The pieces are a head, each band's own
// chunk, and a tail.
func Assemble(w, h int, bands []Band) [][]byte {
	parts := append(make([][]byte, 0, len(bands)+2), appendHead(nil, w, h))
	sum := uint32(1)
	for i, b := range bands {
		parts = append(parts, b.Chunk)
		sum = combineAdler(sum, b.Adler, min(BandRows, h-i*BandRows)*(1+4*w))
	}
	return append(parts, appendTail(nil, sum))
}

// Split returns the chunks of the bands in a file that Assemble's pieces make. They alias file, and their
// content is not checked: Inflate does that.
func Split(file []byte) ([][]byte, error) {
	if len(file) < headSize+tailSize {
		return nil, errNotBanded
	}
	w, h := binary.BigEndian.Uint32(file[16:]), binary.BigEndian.Uint32(file[20:])
	if w == 0 || h == 0 || w > spec.MaxSide || h > spec.MaxSide {
		return nil, errNotBanded
	}
	end := len(file) - tailSize
	sum := binary.BigEndian.Uint32(file[end+8+len(finalBlock):])
	if !bytes.Equal(file[:headSize], appendHead(nil, int(w), int(h))) || !bytes.Equal(file[end:], appendTail(nil, sum)) {
		return nil, errNotBanded
	}
	chunks := make([][]byte, (h+BandRows-1)/BandRows)
	rest := file[headSize:end]
	for i := range chunks {
		n, ok := idatSize(rest)
		if !ok {
			return nil, errNotBanded
		}
		chunks[i], rest = rest[:n:n], rest[n:]
	}
	if len(rest) > 0 {
		return nil, errNotBanded
	}
	return chunks, nil
}

// idatSize returns the size of the whole IDAT chunk that b starts with.
func idatSize(b []byte) (int, bool) {
	if len(b) < chunkFrame || string(b[4:8]) != "IDAT" {
		return 0, false
	}
	n := uint64(binary.BigEndian.Uint32(b)) + chunkFrame
	return int(n), n <= uint64(len(b))
}

func appendHead(file []byte, w, h int) []byte {
	return appendChunk(appendHeader(file, w, h, 8, typeRGBA), "IDAT", []byte(zlibHeader))
}

func appendTail(file []byte, adler uint32) []byte {
	var sum [4]byte
	binary.BigEndian.PutUint32(sum[:], adler)
	return appendChunk(appendChunk(file, "IDAT", []byte(finalBlock), sum[:]), "IEND")
}

// appendHeader appends the signature and the IHDR chunk.
func appendHeader(file []byte, w, h int, depth, colourType byte) []byte {
	ihdr := [13]byte{8: depth, 9: colourType}
	binary.BigEndian.PutUint32(ihdr[0:], uint32(w))
	binary.BigEndian.PutUint32(ihdr[4:], uint32(h))
	return appendChunk(append(file, signature...), "IHDR", ihdr[:])
}

// appendChunk appends one chunk whose data is parts, joined.
func appendChunk(file []byte, kind string, parts ...[]byte) []byte {
	start := len(file)
	file = beginChunk(file, kind)
	for _, p := range parts {
		file = append(file, p...)
	}
	return endChunk(file, start)
}

func beginChunk(file []byte, kind string) []byte { return append(append(file, 0, 0, 0, 0), kind...) }

// endChunk gives the chunk that was begun at start its length and its CRC.
func endChunk(file []byte, start int) []byte {
	binary.BigEndian.PutUint32(file[start:], uint32(len(file)-start-8))
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start+4:]))
}

package pngread

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/packrat-build/packrat/pack/internal/inflate"
)

const (
	signature     = "\x89PNG\r\n\x1a\n"
	chunkOverhead = 12 // length, name and checksum
)

var (
	be = binary.BigEndian
	le = binary.LittleEndian
)

// file is the chunks that decide the pixels.
type file struct {
	header
	palette      []byte
	transparency []byte
	compressed   []byte
	apple        bool // see appleChunk
	narrow       Narrow
}

// parse walks the chunks up to IEND. It checks those that decide the pixels and skips the others
// unread, so damage to a comment or a profile does no harm.
func (d *Decoder) parse(data []byte) (f file, err error) {
	if n := min(len(data), len(signature)); string(data[:n]) != signature[:n] {
		return f, errors.New("the file is not a PNG; save or export it again")
	}
	f.narrow = d.Narrow
	var firstData, dataSize int
	for at := len(signature); ; {
		if len(data)-at < chunkOverhead || int64(be.Uint32(data[at:])) > int64(len(data)-at-chunkOverhead) {
			return f, fmt.Errorf("the PNG is cut off after %d bytes; save or export it again", len(data))
		}
		name, body, next := chunkAt(data, at)
		if at == len(signature) && string(name) == appleChunk {
			f.apple = true
			at = next
			continue
		}
		if (f.width == 0) != (string(name) == "IHDR") {
			return f, damaged("it does not start with exactly one header")
		}
		critical := name[0]&0x20 == 0
		if (critical || string(name) == "tRNS") && crc32.ChecksumIEEE(data[at+4:next-4]) != be.Uint32(data[next-4:]) {
			return f, damaged("the checksum of its %q chunk is wrong", name)
		}
		switch string(name) {
		case "IHDR":
			f.header, err = parseHeader(body)
			if err != nil {
				return f, err
			}
		case "PLTE":
			f.palette = body
		case "tRNS":
			f.transparency = body
		case "IDAT":
			if dataSize == 0 {
				firstData, f.compressed = at, body
			}
			dataSize += len(body)
		case "IEND":
			if dataSize > len(f.compressed) {
				f.compressed, err = d.compressed.get(dataSize)
				if err != nil {
					return f, err
				}
				joinData(f.compressed, data, firstData)
			}
			return f, f.check()
		default:
			if critical {
				return f, fmt.Errorf("the PNG needs a non-standard %q chunk to be understood; export it as a standard PNG", name)
			}
		}
		at = next
	}
}

func chunkAt(data []byte, at int) (name, body []byte, next int) {
	end := at + 8 + int(be.Uint32(data[at:]))
	return data[at+4 : at+8], data[at+8 : end], end + 4
}

// joinData fills dst from the IDAT chunks that start at data[at].
func joinData(dst, data []byte, at int) {
	for len(dst) > 0 {
		name, body, next := chunkAt(data, at)
		if string(name) == "IDAT" {
			dst = dst[copy(dst, body):]
		}
		at = next
	}
}

// check judges the chunks by the colour type. A palette or transparency that the type has no use
// for is ignored, as browsers ignore it.
func (f *file) check() error {
	switch {
	case len(f.compressed) == 0:
		return damaged("it has no pixel data")
	case f.colourType == paletted:
		if n := len(f.palette); n == 0 || n%3 != 0 || n > 3*256 {
			return damaged("its palette is missing or has the wrong length")
		}
		if len(f.transparency) > 256 {
			return damaged("its transparency chunk has the wrong length")
		}
	case f.colourType == grey || f.colourType == rgb:
		if n := len(f.transparency); n != 0 && n != 2*f.channels {
			return damaged("its transparency chunk has the wrong length")
		}
	}
	if f.storedBytes() > int64(len(f.compressed))*inflate.MaxRatio {
		return damaged("it holds too little data for %dx%d pixels", f.width, f.height)
	}
	return nil
}

package tiled

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/packrat-build/packrat/internal/base/alloc"
)

// samples has the number in a pixel, by a PNG's colour type.
var samples = map[byte]int64{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}

// checkPixels refuses a PNG that is too short for a large size, for which image/png would take the
// memory first. It returns the most that image/png takes. The header must have been found sound.
func checkPixels(data []byte) (decoded int64, err error) {
	const headerAt = 16
	header := data[headerAt:]
	w, h := int64(binary.BigEndian.Uint32(header)), int64(binary.BigEndian.Uint32(header[4:]))
	depth, colourType, interlaced := int64(header[8]), header[9], header[12] != 0
	decoded = w * h * 4 * max(1, depth/8)
	if interlaced {
		decoded *= 2 // each pass is a picture of its own at first
	}
	if !alloc.Outsized(decoded, len(data)) {
		return decoded, nil
	}
	rows, err := zlib.NewReader(pixelData(data))
	if err == nil {
		_, err = io.CopyN(io.Discard, rows, h+w*h*samples[colourType]*depth/8)
	}
	if err != nil {
		return 0, fmt.Errorf("the PNG is cut off or damaged: it holds too little data for %dx%d pixels; save or export it again", w, h)
	}
	return decoded, nil
}

// pixelData joins the IDAT chunks of a PNG, up to the first chunk that is not whole.
func pixelData(data []byte) io.Reader {
	const signatureBytes, overhead = 8, 12 // a chunk has a length, a name and a checksum
	var joined bytes.Buffer
	for rest := data[signatureBytes:]; len(rest) >= overhead; {
		length := int64(binary.BigEndian.Uint32(rest))
		if length > int64(len(rest)-overhead) {
			break
		}
		if string(rest[4:8]) == "IDAT" {
			joined.Write(rest[8:][:length])
		}
		rest = rest[overhead+length:]
	}
	return &joined
}

// Package inflate decompresses DEFLATE data (RFC 1951) from one buffer into another of known size.
// With both in memory it needs no window, no reader and no allocation.
package inflate

import (
	"encoding/binary"
	"errors"
)

// MaxRatio bounds how many bytes one compressed byte can stand for.
const MaxRatio = 1032

// The ways decompression fails.
var (
	ErrCorrupt = errors.New("the compressed data is not valid")
	ErrShort   = errors.New("the compressed data ends too soon")
	ErrLong    = errors.New("the compressed data holds more than it should")
)

var le = binary.LittleEndian

// Decoder holds the code tables. The zero value is ready; it serves one goroutine at a time.
type Decoder struct {
	literals, distances, lengths table
}

// Raw fills dst exactly from the deflate blocks in src. They end with a final block, after which
// src is ignored, or with src itself at the end of a block, as they do after a sync flush.
func (d *Decoder) Raw(dst, src []byte) error {
	s := stream{src: src, dst: dst}
	for final := false; !final && s.bitsLeft() > 0; {
		s.refill()
		final = s.take(1) == 1
		var err error
		switch s.take(2) {
		case 0:
			err = s.stored()
		case 1:
			fixed := fixedCodes()
			err = s.block(&fixed.literals, &fixed.distances)
		case 2:
			err = d.readCodes(&s)
			if err == nil {
				err = s.block(&d.literals, &d.distances)
			}
		default:
			err = ErrCorrupt
		}
		if s.bitsLeft() < 0 {
			return ErrShort
		}
		if err != nil {
			return err
		}
	}
	if s.out < len(dst) {
		return ErrShort
	}
	return nil
}

// Zlib fills dst exactly from a zlib stream (RFC 1950). It does not verify the Adler-32 sum: it is
// for containers that have a checksum of their own.
func (d *Decoder) Zlib(dst, src []byte) error {
	if len(src) < 2 {
		return ErrShort
	}
	const deflate, presetDictionary = 8, 0x20
	if src[0]&0x0f != deflate || src[0]>>4 > 7 || src[1]&presetDictionary != 0 || binary.BigEndian.Uint16(src)%31 != 0 {
		return ErrCorrupt
	}
	return d.Raw(dst, src[2:])
}

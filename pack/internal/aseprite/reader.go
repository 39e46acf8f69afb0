package aseprite

import (
	"encoding/binary"
	"strings"
)

var le = binary.LittleEndian

// reader takes the fields of a chunk in order. Past the end it gives zeros and sets short.
type reader struct {
	data  []byte
	short bool
}

func (r *reader) bytes(n int) []byte {
	if n < 0 || n > len(r.data) {
		r.data, r.short = nil, true
		return nil
	}
	b := r.data[:n]
	r.data = r.data[n:]
	return b
}

func (r *reader) skip(n int) { r.bytes(n) }

func (r *reader) unsigned(size int) uint32 {
	var field [4]byte
	copy(field[:], r.bytes(size))
	return le.Uint32(field[:])
}

func (r *reader) u8() int     { return int(r.unsigned(1)) }
func (r *reader) u16() int    { return int(r.unsigned(2)) }
func (r *reader) u32() uint32 { return r.unsigned(4) }
func (r *reader) i16() int    { return int(int16(r.unsigned(2))) }
func (r *reader) i32() int    { return int(int32(r.unsigned(4))) }

func (r *reader) text() string {
	return strings.ToValidUTF8(string(r.bytes(r.u16())), "\uFFFD")
}

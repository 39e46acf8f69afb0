// Package wire is the binary encoding of cached records and of the inputs of keys. One function
// describes a type for both directions, so its reader and writer cannot drift apart.
//
// The encoding describes nothing about itself: whoever stores it must record which version of
// the code wrote it.
package wire

import (
	"encoding/binary"
	"errors"
	"math"
	"reflect"
)

// ErrMalformed reports bytes that are not an encoding of the type asked for.
var ErrMalformed = errors.New("malformed record")

// Codec reads or writes the values it is shown. The zero Codec writes. Writing never modifies a
// value, so values shared between goroutines may be written.
type Codec struct {
	buf     []byte
	reading bool
	failed  bool
}

// Encode returns the encoding of whatever code shows to the codec.
func Encode(code func(*Codec)) []byte {
	c := Codec{buf: make([]byte, 0, 64)} // most are short, and would grow several times
	code(&c)
	return c.buf
}

// Decode fills whatever code shows to the codec from data, all of which must be used.
func Decode(data []byte, code func(*Codec)) error {
	c := Codec{buf: data, reading: true}
	code(&c)
	if c.failed || len(c.buf) > 0 {
		return ErrMalformed
	}
	return nil
}

// Take returns what was written, valid until the next write, and starts afresh.
func (c *Codec) Take() []byte {
	written := c.buf
	c.buf = c.buf[:0]
	return written
}

// reserve makes room for n more bytes. Unlike slices.Grow it does not write to that room, so what is left
// over costs no memory.
func (c *Codec) reserve(n int) {
	if cap(c.buf)-len(c.buf) < n {
		c.buf = append(make([]byte, 0, 2*len(c.buf)+n), c.buf...)
	}
}

func (c *Codec) fail() { c.failed, c.buf = true, nil }

// Integer is any type that Int can code.
type Integer interface {
	~int | ~int16 | ~int64 | ~uint8 | ~uint32 | ~uint64
}

// Int codes integers.
func Int[T Integer](c *Codec, values ...*T) {
	for _, v := range values {
		if !c.reading {
			c.buf = binary.AppendVarint(c.buf, int64(*v))
			continue
		}
		if len(c.buf) > 0 && c.buf[0] < 0x80 { // most are small
			*v, c.buf = T(int64(c.buf[0]>>1)^-int64(c.buf[0]&1)), c.buf[1:]
			continue
		}
		x, n := binary.Varint(c.buf)
		if n <= 0 {
			c.fail()
			return
		}
		*v, c.buf = T(x), c.buf[n:]
	}
}

// Bool codes a boolean.
func (c *Codec) Bool(v *bool) {
	switch {
	case !c.reading && *v:
		c.buf = append(c.buf, 1)
	case !c.reading:
		c.buf = append(c.buf, 0)
	case len(c.buf) == 0:
		c.fail()
	default:
		*v, c.buf = c.buf[0] != 0, c.buf[1:]
	}
}

// Float codes a number exactly.
func (c *Codec) Float(v *float64) {
	bits := math.Float64bits(*v)
	Int(c, &bits)
	if c.reading {
		*v = math.Float64frombits(bits)
	}
}

// Fixed codes bytes whose length both sides know.
func (c *Codec) Fixed(v []byte) {
	switch {
	case !c.reading:
		c.buf = append(c.buf, v...)
	case len(c.buf) < len(v):
		c.fail()
	default:
		c.buf = c.buf[copy(v, c.buf):]
	}
}

// length codes a count of things that take a byte or more each, which bounds what a damaged
// count can make a reader allocate.
func (c *Codec) length(n int) int {
	Int(c, &n)
	if c.reading && (c.failed || n < 0 || n > len(c.buf)) {
		c.fail()
		return 0
	}
	return n
}

// String codes a string.
func (c *Codec) String(v *string) {
	if c.reading && len(c.buf) > 0 && c.buf[0] == 0 { // most are empty
		*v, c.buf = "", c.buf[1:]
		return
	}
	n := c.length(len(*v))
	if c.reading {
		*v, c.buf = string(c.buf[:n]), c.buf[n:]
	} else {
		c.buf = append(c.buf, *v...)
	}
}

// Strings codes a list of strings.
func (c *Codec) Strings(v *[]string) {
	List(c, v, func(s *string, c *Codec) { c.String(s) })
}

// Ints codes a list of integers.
func (c *Codec) Ints(v *[]int) {
	List(c, v, func(n *int, c *Codec) { Int(c, n) })
}

// An item in memory can be far larger than its least encoding, so a damaged count is believed only as far
// as its items would take this many times the bytes that are left.
const growth = 16

// List codes a slice. An empty one reads back as nil.
func List[T any](c *Codec, v *[]T, item func(*T, *Codec)) {
	switch { // most are empty
	case !c.reading && len(*v) == 0:
		c.buf = append(c.buf, 0)
		return
	case c.reading && len(c.buf) > 0 && c.buf[0] == 0:
		*v, c.buf = nil, c.buf[1:]
		return
	}
	n := c.length(len(*v))
	if !c.reading {
		const sample = 16 // items from which a long list's size is foreseen, so that it is not copied again and again
		start := len(c.buf)
		for i := range *v {
			if i == sample {
				c.reserve(min((len(c.buf)-start)/sample, 256) * (n + n/4))
			}
			item(&(*v)[i], c)
		}
		return
	}
	*v = nil
	if n > 0 {
		*v = make([]T, 0, min(n, growth*len(c.buf)/max(int(reflect.TypeFor[T]().Size()), 1)))
	}
	for i := 0; i < n && !c.failed; i++ {
		var zero T
		*v = append(*v, zero)
		item(&(*v)[i], c)
	}
}

// Optional codes a pointer that may be nil.
func Optional[T any](c *Codec, v **T, item func(*T, *Codec)) {
	present := *v != nil
	c.Bool(&present)
	if !present {
		return
	}
	if c.reading {
		*v = new(T)
	}
	item(*v, c)
}

// Package deflate compresses filtered PNG rows into RFC 1951 blocks. Rows is the fast encoder, which
// knows where the pixels are, and Optimal the thorough one. Both use only integer arithmetic and
// forget everything between calls, so their output depends on nothing but their input.
//
// Indexes is for rows of palette indexes.
//
// Output ends on a byte boundary and has no final block, unless Shape.Last asks for one: pieces can be joined in any number.
//
// Rows looks for matches only at whole pixels. One pass links each pixel to where its next one, two and four
// were last seen, and a second parses four rows at once. Painted art takes only long matches, and has a
// sparse parse of its own. Optimal searches deeper, and prices each 32 KiB by the symbols before it.
package deflate

import (
	"encoding/binary"
	"math/bits"
)

const (
	// Window is how many bytes back a match can reach.
	Window = 32768

	minMatch = 3
	maxMatch = 258

	endOfBlock  = 256
	litLenCodes = 286
	distCodes   = 30
)

// A token is a match or up to two literals, laid out so that all are counted and written without
// a branch.
//
//	bits 0-8    the head: a literal, or 256 + length - minMatch
//	bits 9-17   the tail: a literal, 256 + the distance code, or noTail
//	bits 18-30  the distance's extra bits
type token uint32

const noTail = 256 + distCodes

func (t token) head() uint32      { return uint32(t) & 511 }
func (t token) tail() uint32      { return uint32(t) >> 9 & 511 }
func (t token) distExtra() uint32 { return uint32(t) >> 18 }

// size returns how many bytes t stands for.
func (t token) size() int {
	switch {
	case t.head() >= 256:
		return int(t.head()) - 256 + minMatch
	case t.tail() == noTail:
		return 1
	}
	return 2
}

func literal(a byte) token     { return token(a) | noTail<<9 }
func literals(a, b byte) token { return token(a) | token(b)<<9 }

func match(length, dist int) token {
	d := uint32(dist - 1)
	extra := uint32(bits.Len32(d|2)-2) & 31
	return token(uint32(length+256-minMatch) | (256+2*extra+d>>extra)<<9 | d&(1<<extra-1)<<18)
}

// firstPart returns how much of a match goes in one token, and leaves no rest too short for another.
func firstPart(length int) int {
	if maxMatch < length && length < maxMatch+minMatch {
		return maxMatch / 2
	}
	return min(length, maxMatch)
}

// distExtraBits returns how many extra bits follow a distance code.
func distExtraBits(code int) int { return max(code/2-1, 0) }

// lengthCodes gives, for each length - minMatch, its symbol and the extra bits that follow.
var lengthCodes = func() (table [256]struct {
	symbol           uint16
	extra, extraBits uint8
}) {
	for i := range table {
		n := max(bits.Len(uint(i))-3, 0)
		table[i].symbol, table[i].extra, table[i].extraBits = uint16(257+4*n+i>>n), uint8(i&(1<<n-1)), uint8(n)
	}
	table[255].symbol, table[255].extra, table[255].extraBits = 285, 0, 0
	return table
}()

func load32(b []byte, i int) uint32 { return binary.LittleEndian.Uint32(b[i : i+4 : i+4]) }
func load64(b []byte, i int) uint64 { return binary.LittleEndian.Uint64(b[i : i+8 : i+8]) }

// matchLength returns how many bytes at from equal those at at, stopping at end.
func matchLength(b []byte, from, at, end int) int {
	n := 0
	for ; at+n+8 <= end; n += 8 {
		if x := load64(b, from+n) ^ load64(b, at+n); x != 0 {
			return n + bits.TrailingZeros64(x)/8
		}
	}
	for at+n < end && b[from+n] == b[at+n] {
		n++
	}
	return n
}

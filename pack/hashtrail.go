package pack

import (
	"bytes"
	"crypto/sha256"
	"encoding"
	"slices"
)

// trailStride is how many bytes lie between two points of a trail.
const trailStride = 32 << 10

// hashTrail holds the state of SHA-256 after each trailStride bytes of a file. With it, the next
// version of the file is hashed only from its first difference on. It never changes once made.
type hashTrail [][]byte

// hash returns the hash of file, and its trail. before is the file that t was made from.
func (t hashTrail) hash(file, before []byte) (Hash, hashTrail) {
	strides := min(len(t), len(file)/trailStride, len(before)/trailStride)
	shared := 0
	for shared < strides && bytes.Equal(stride(file, shared), stride(before, shared)) {
		shared++
	}
	// Package sha256 promises that its state can be saved and restored, so neither can fail.
	sum := sha256.New()
	if shared > 0 {
		_ = sum.(encoding.BinaryUnmarshaler).UnmarshalBinary(t[shared-1])
	}
	trail := slices.Clone(t[:shared])
	for len(trail) < len(file)/trailStride {
		sum.Write(stride(file, len(trail)))
		state, _ := sum.(encoding.BinaryMarshaler).MarshalBinary()
		trail = append(trail, state)
	}
	sum.Write(file[len(trail)*trailStride:])
	return Hash(sum.Sum(nil)), trail
}

func stride(file []byte, n int) []byte { return file[n*trailStride:][:trailStride] }

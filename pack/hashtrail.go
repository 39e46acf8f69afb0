package pack

import (
	"bytes"
	"crypto/sha256"
	"encoding"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

// trailStride is the size of the pieces into which a file that has none of its own is cut.
const trailStride = 32 << 10

// hashTrail holds the state of SHA-256 after each piece of a file. With it, the next version of the
// file is hashed only from its first different piece on. It never changes once made.
type hashTrail [][]byte

// hash returns the hash of the file that some pieces make, and its trail. before holds the pieces
// that t was made from.
func (t hashTrail) hash(pieces, before [][]byte) (spec.Hash, hashTrail) {
	shared := 0
	for shared < min(len(t), len(pieces), len(before)) && bytes.Equal(pieces[shared], before[shared]) {
		shared++
	}
	// Package sha256 promises that its state can be saved and restored, so neither can fail.
	sum := sha256.New()
	if shared > 0 {
		_ = sum.(encoding.BinaryUnmarshaler).UnmarshalBinary(t[shared-1])
	}
	trail := slices.Clone(t[:shared])
	for _, piece := range pieces[shared:] {
		sum.Write(piece)
		state, _ := sum.(encoding.BinaryMarshaler).MarshalBinary()
		trail = append(trail, state)
	}
	return spec.Hash(sum.Sum(nil)), trail
}

func strides(file []byte) [][]byte { return slices.Collect(slices.Chunk(file, trailStride)) }

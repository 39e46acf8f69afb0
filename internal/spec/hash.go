// Package spec is the vocabulary that every other package shares: atlas options, what each
// output format can express, the native manifest, daemon messages, problems and limits.
package spec

import (
	"crypto/sha256"
	"encoding/hex"
)

// Hash names bytes: it is their SHA-256.
type Hash [sha256.Size]byte

// Key names a piece of work: it is the SHA-256 of everything that decides the result.
type Key [sha256.Size]byte

// Sum returns the hash of data.
func Sum(data []byte) Hash { return sha256.Sum256(data) }

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

func (k Key) String() string { return hex.EncodeToString(k[:]) }

// ParseHash reads the form that Hash.String writes.
func ParseHash(s string) (Hash, bool) {
	var h Hash
	if len(s) != 2*len(h) {
		return h, false
	}
	_, err := hex.Decode(h[:], []byte(s))
	return h, err == nil
}

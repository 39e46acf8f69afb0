package cache

import "github.com/packrat-build/packrat/internal/spec"

type (
	// Hash names a blob: it is the SHA-256 of its bytes, so Hash(sha256.Sum256(data)) makes one.
	Hash = spec.Hash
	// Key names a piece of work: it is the SHA-256 of everything that decides the result.
	Key = spec.Key
)

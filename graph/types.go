package graph

import "github.com/packrat-build/packrat/internal/spec"

// These are the same types as in every other package of packrat that has them.
type (
	// Hash names bytes: it is their SHA-256.
	Hash = spec.Hash
	// Key names a piece of work: it is the SHA-256 of everything that decides the result.
	Key = spec.Key
	// Stamp is what the file system says about a file without its being read.
	Stamp = spec.Stamp
	// EncodingReport gives the bytes and fidelity of an atlas's pages in one encoding.
	EncodingReport = spec.EncodingReport
	// OutputRole says what an output is.
	OutputRole = spec.OutputRole
	// Problem is an error, a warning or a note.
	Problem = spec.Problem
	// Problems is a list of them.
	Problems = spec.Problems
)

package config

import "github.com/packrat-build/packrat/internal/spec"

// These are the same types as in package pack, which also names the types of their fields.
type (
	// Format declares what one output format can express.
	Format = spec.Format
	// Options is every setting of an atlas that can change its bytes.
	Options = spec.Options
	// SpriteOptions is what an atlas and its sprite rules say about one source.
	SpriteOptions = spec.SpriteOptions
	// Problem is an error or a warning, with the line that it concerns.
	Problem = spec.Problem
	// Problems is a list of them, and an error.
	Problems = spec.Problems
)

// Package graph remembers what each target was last made from, and says why it is stale. A target
// is an atlas, a group of files or an index.
//
// The graph only ever saves work. Every fact in it is checked against the disk before it is
// used, so losing it, or restoring an old copy, costs a rebuild and never a wrong output.
//
// The package is packrat's own, and makes no promise of compatibility.
package graph

import (
	"slices"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
)

// Record is the last good build of one target. It never changes once made.
type Record struct {
	Name     string
	Out      string // relative to the project, with forward slashes
	Basename string
	Inputs
	Result
	Reasons []string // why that build was made
}

// Inputs is everything that a target's outputs depend on.
type Inputs struct {
	Version  string // of packrat
	Settings spec.Key
	Root     string    // relative to the project, with forward slashes
	Files    Files     // the sources
	Extras   Files     // inputs that no rule takes: textures of sheets, templates, a program and its depends
	Lock     spec.Hash // of the target's lines in the lock; zero if it has none
}

// Sum returns the key that names these inputs. It depends on no stamp.
func (in Inputs) Sum() spec.Key {
	return spec.Key(spec.Sum(wire.Encode(func(c *wire.Codec) {
		in.codeSettings(c)
		in.Files.codeSums(c)
		in.Extras.codeSums(c)
	})))
}

// Result is what a step made: a whole target, or a part of one. The stamps of its outputs are all that
// it holds of the machine, and caches leave those out.
type Result struct {
	Key spec.Key // of the inputs, with the lock as the step left it
	// Asked is the key with the lock as the step found it, which gives this result too.
	Asked   spec.Key
	Outputs []spec.Output // pages before manifests

	// The rest is set for an atlas.
	Places         spec.Hash // the blob of its lines in the lock; zero if it has none
	State          spec.Hash // the blob that lets the next build start from this one
	Manifests      spec.Key  // of all that its outputs other than pages follow from, or zero
	Repacked       string    // why the places of the lock that it found were given up
	Frames, Pages  int
	Area, Covered  int64
	Warnings       spec.Problems
	Notes          spec.Problems
	UnmatchedRules []int
	Encodings      []spec.EncodingReport
}

// Keys returns those that give the result.
func (r *Result) Keys() []spec.Key {
	if r.Asked == r.Key || r.Asked == (spec.Key{}) {
		return []spec.Key{r.Key}
	}
	return []spec.Key{r.Key, r.Asked}
}

// Equal reports whether storing r in place of another record, which may be nil, would change nothing.
func (r *Record) Equal(other *Record) bool {
	return other != nil && r.Key == other.Key && r.State == other.State && r.Out == other.Out &&
		slices.Equal(r.Reasons, other.Reasons) && slices.Equal(r.Outputs, other.Outputs) &&
		r.Files.equal(other.Files) && r.Extras.equal(other.Extras)
}

// DoubtStamps has each file of a record that was just read hashed once more.
func (r *Record) DoubtStamps() {
	for i := range r.Outputs {
		r.Outputs[i].Stamp = r.Outputs[i].Stamp.Doubted()
	}
	for _, files := range []Files{r.Files, r.Extras} {
		for _, f := range files.All() {
			f.Stamp = f.Stamp.Doubted()
		}
	}
}

// Package pack turns source bytes into page and manifest bytes. It touches no disk, clock or
// database: whatever it reads or makes goes through the caller's Store.
//
// Unless Input.Live is set, the bytes depend only on the files and the options. A previous
// result saves work and changes nothing.
package pack

import (
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/export"
)

// Formats returns the declarations of the built-in output formats.
func Formats() []spec.Format { return export.Formats() }

// Store is a build's way to the outside. Its methods are called from several goroutines, and
// neither side changes bytes that it has handed over or been handed.
type Store interface {
	// Source returns the bytes that have f's hash.
	Source(f *File) ([]byte, error)
	// Get returns a page of the previous result. Failing costs time and nothing else.
	Get(h spec.Hash) ([]byte, error)
	// Put takes a finished file.
	Put(h spec.Hash, data []byte)
}

// Input describes one build of one atlas.
type Input struct {
	Options   *spec.Options
	Root      string   // what messages put before a file's path
	Files     []File   // sorted by Path
	Templates [][]byte // the text of each of Options.Templates
	Store     Store

	// Previous is any earlier result, or nil.
	Previous *Atlas
	// Edited, if it is not empty, takes the place of Files, and saves going through them. It says
	// that they are the files of Previous, except that these have other bytes; their Needs and
	// Options are as they were. Previous must be a result of Build for the same Options and Root,
	// whose Files the caller has not changed since.
	Edited []File
	// Live leaves sprites where Previous has them when it can, compresses for speed, and
	// works out patches.
	Live bool
	// Finish makes a live build encode what it would otherwise put off; see Atlas.Deferred.
	Finish bool
	// Repaint says that the files of Previous are lost, so that none may be counted on.
	Repaint bool
	// Budget bounds the pixels held between decoding and drawing. Nil is no bound.
	Budget *Budget
	// Scratch, if set, opens a temporary file for sprites that are past Budget and too costly to
	// decode again, such as the frames of a long animation. Without it they stay in memory, compressed.
	Scratch func() (Scratch, error)
	// Progress, if set, hears the part done so far, from 0 to 1, on any goroutine.
	Progress func(done float64)
}

// Atlas is the result of a build. It never changes once made.
type Atlas struct {
	Outputs []Output          // pages before manifests
	Roles   []spec.OutputRole // one for each of Outputs
	Views   []View            // the main variant first

	// Deferred says that a live build has put off its slow encodings: Views are ready for games,
	// but there are no Outputs. A live Build of the same files with Finish set and this result as
	// Previous makes them, and its Views have the same pages and manifests.
	Deferred bool
	// Kept lists the files besides Outputs that Views name or that the next build may ask the
	// Store for. Their bytes went to Store.Put, in this build or an earlier one.
	Kept []Output
	// Encodings has the bytes and fidelity of the pages in Outputs, most wanted encoding first.
	Encodings []spec.EncodingReport

	Frames, Pages int
	Area, Covered int64 // pixels of the main variant's pages, and those that sprites cover
	// Live says that the outputs differ, or may differ, from those of a build without Input.Live.
	Live     bool
	Warnings spec.Problems
	Notes    spec.Problems // advice about art that builds correctly
	// Skipped maps the Path of a file that gives no frame to the reason, such as another that wins over it.
	Skipped        map[string]string
	UnmatchedRules []int // positions in Options.AnimationRules

	Decoded, PagesEncoded, BlocksEncoded int // the work this build did

	state
}

// Output is a file for the output folder. Its bytes went to Store.Put, in this build or an
// earlier one.
type Output struct {
	Name string
	Hash spec.Hash
	Size int64
}

// View is one scale of an atlas, or one companion map, as a running game sees it.
type View struct {
	Scale        float64
	Map          string
	Manifest     []byte // in the native format
	ManifestHash spec.Hash
	// Pages are what games load. For an atlas with a list of encodings or a slow one they are
	// lossless PNGs, which need not be among the outputs.
	Pages []Output
	// Outputs are the same pages as the manifests name them, in the fallback encoding. A deferred
	// result has none.
	Outputs []Output
	// Patches turn the pages of Input.Previous into these; nil when that is not worth doing.
	Patches []Patch
}

// Patch is a PNG that replaces the rectangle at X, Y of a page.
type Patch struct {
	Page, X, Y int
	Image      []byte
}

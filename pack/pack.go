// Package pack turns source bytes into page and manifest bytes. It touches no disk, clock or
// database: whatever it reads or makes goes through the caller's Store.
//
// An atlas is made in three steps: Draw gives its pages, each of its Encodings turns one of those
// into another kind of file, and Write names them all and adds the manifests. The bytes depend only
// on the files, the options and the lock. An earlier result saves work and changes nothing.
//
// The package is packrat's own, and makes no promise of compatibility.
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
	// Get returns a page. To Draw, a failure costs time and nothing else.
	Get(h spec.Hash) ([]byte, error)
	// Put takes a finished file.
	Put(h spec.Hash, data []byte)
}

// Input describes one build of one atlas.
type Input struct {
	Options   *spec.Options
	Root      string      // what messages put before a file's path
	Files     []File      // sorted by Path
	Templates [][]byte    // the text of each of Options.Templates
	Fonts     []FontFiles // one for each of Options.Fonts
	SVGFonts  []File      // one for each of Options.SVGFonts
	Store     Store
	Render    spec.Renderer // for an atlas that reads SVG; it is called from several goroutines

	// Lock is what packrat.lock says of the atlas, as package places reads it. Without it the
	// sprites are packed afresh.
	Lock []byte
	// KeepsWaste says that its places are not given up to save area. It is for a result with no Previous.
	KeepsWaste bool

	// Previous is any earlier result whose pages the Store has, or nil.
	Previous *Atlas
	// Edited, if it is not empty, takes the place of Files, and saves going through them. It says
	// that they are the files of Previous, except that these have other bytes; their Needs and
	// Options are as they were, and so are the Fonts. Previous must be a result of Draw for the same Options and Root,
	// whose Files the caller has not changed since.
	Edited []File

	// Encode, if set, is called by Draw for an atlas that IsStaged, as soon as that has its places. It takes
	// the steps of the atlas's Encodings, through Each, and uses nothing else of it. Only the pages that
	// are then encoded, or are outputs themselves, are drawn, so the result cannot be shown to games.
	Encode func(*Atlas) error
	// IsLast says that no build will start from the result, so Encode's pages need no lossless files.
	IsLast bool

	// Budget bounds the pixels held between decoding and drawing. Nil is no bound.
	Budget *Budget
	// Scratch, if set, opens a temporary file for sprites that are past Budget and too costly to
	// decode again, such as the frames of a long animation. Without it they stay in memory, compressed.
	Scratch func() (Scratch, error)
	// Progress, if set, hears the part done so far, from 0 to 1, on any goroutine.
	Progress func(done float64)
}

// Atlas is the result of Draw. It never changes once made.
type Atlas struct {
	Views []View // the main scale first
	// Lock is the lines of the places that the sprites now have. Given those, Draw gives this result.
	Lock []byte
	// Repacked says why the places of Input.Lock were given up, if they were.
	Repacked string

	Frames, Pages int
	Area, Covered int64 // pixels of the main scale's pages, and those that sprites cover

	Warnings spec.Problems
	Notes    spec.Problems // advice about art that builds correctly
	// Skipped maps the Path of a file that gives no frame to the reason, such as another that wins over it.
	Skipped        map[string]string
	UnmatchedRules []int // positions in Options.AnimationRules

	Decoded, PagesDrawn int // the work that Draw did

	state
	options *spec.Options
	root    string
	urgent  bool   // it follows a result in memory, as a save does
	easel   *easel // while Input.Encode runs
}

// View is one scale of an atlas, or one companion map, as a running game sees it.
type View struct {
	Scale float64 // as its manifest states it
	Map   string
	// Manifest returns the native manifest and its hash.
	Manifest func() ([]byte, spec.Hash)
	HasFonts bool
	// LibGDX is the same for one of the atlas's libGDX formats, or else for its first. The text is nil if there is none.
	LibGDX func(format string) ([]byte, spec.Hash)
	// Pages are what games load. Where the atlas has Encodings they are lossless PNGs, which need not
	// be among the outputs. Their bytes went to Store.Put, in this Draw or an earlier one.
	Pages []spec.Output
	// Patches turn the pages of Input.Previous into these; nil when that is not worth doing.
	Patches []Patch
}

// Patch is a PNG that replaces the rectangle at X, Y of a page.
type Patch struct {
	Page, X, Y int
	Image      []byte
}

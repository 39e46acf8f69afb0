// Package pack turns source bytes into page and manifest bytes. It touches no disk, clock or
// database: whatever it reads or makes goes through the caller's Store.
//
// Unless Input.Live is set, the bytes depend only on the files and the options. A previous
// result saves work and changes nothing.
package pack

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/export"
	"github.com/packrat-build/packrat/pack/internal/naming"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sheet"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// Formats returns the declarations of the built-in output formats.
func Formats() []spec.Format { return export.Formats() }

// File is one input of an atlas.
type File struct {
	Path    string // below the root, with forward slashes
	Hash    spec.Hash
	Options spec.SpriteOptions
	Texture string // for a sheet document, the Path of its image
	Support bool   // not a source in its own right
}

// IsSheet reports whether a file's name makes it a sheet document.
func IsSheet(file string) bool { return strings.EqualFold(path.Ext(file), ".atlas") }

// Texture returns the path of the image that a sheet document cuts up; it is empty when the
// document is broken. Foreign says that the file is some other tool's, and no source at all.
func Texture(file string, data []byte) (texture string, foreign bool) {
	if sheet.Foreign(data) {
		return "", true
	}
	document, err := sheet.Parse(data)
	if err != nil {
		return "", false
	}
	return path.Join(path.Dir(file), document.Texture), false
}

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
	// Live leaves sprites where Previous has them when it can, compresses for speed, and
	// works out patches.
	Live bool
	// Repaint says that the files of Previous are lost, so that none may be counted on.
	Repaint bool
	// Budget bounds the pixels held between decoding and drawing. Nil is no bound.
	Budget *Budget
	// Progress, if set, hears the part done so far, from 0 to 1, on any goroutine.
	Progress func(done float64)
}

// Atlas is the result of a build. It never changes once made.
type Atlas struct {
	Outputs []Output // pages before manifests
	Views   []View   // the main variant first

	Frames, Pages int
	Area, Covered int64 // pixels of the main variant's pages, and those that sprites cover
	// Live says that the outputs differ, or may differ, from those of a build without Input.Live.
	Live           bool
	Warnings       spec.Problems
	UnmatchedRules []int // positions in Options.AnimationRules

	Decoded, PagesEncoded int // the work this build did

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
	Pages        []Output
	// Patches turn the pages of Input.Previous into these; nil when that is not worth doing.
	Patches []Patch
}

// Patch is a PNG that replaces the rectangle at X, Y of a page.
type Patch struct {
	Page, X, Y int
	Image      []byte
}

// builder holds the state of one Build.
type builder struct {
	Input
	ctx      context.Context
	old      *state // never nil
	units    []unit
	pictures *pictures
	// sameShapes says that frames, their sizes and the options are those of the previous result.
	sameShapes bool
	encoded    atomic.Int64
	Atlas
}

// Build packs an atlas. An error about its input is spec.Problems and lists every file at fault.
func Build(ctx context.Context, in Input) (*Atlas, error) {
	b := &builder{Input: in, ctx: ctx, old: &state{}}
	if in.Previous != nil {
		b.old = &in.Previous.state
	}
	b.pictures = newPictures(in.Budget)
	defer b.pictures.release()
	settings, err := json.Marshal(in.Options)
	if err != nil {
		return nil, err
	}
	b.settings = sprite.Sum(append(settings, in.Root...))

	for _, step := range []func() error{b.loadSources, b.name, b.arrange, b.paint, b.write} {
		if err := step(); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			return nil, err
		}
	}
	for i := range b.units {
		if b.units[i].decoded.Load() {
			b.Decoded++
		}
	}
	b.PagesEncoded = int(b.encoded.Load())
	atlas := b.Atlas // a copy, so that the result does not hold on to the one before it
	return &atlas, nil
}

func (b *builder) path(file string) string { return path.Join(b.Root, file) }

func (b *builder) progress(from, to float64, done, total int) {
	if b.Progress != nil {
		b.Progress(from + (to-from)*float64(done)/float64(total))
	}
}

// name gives every frame its key.
func (b *builder) name() (err error) {
	sameNames := b.old.plan != nil && b.old.settings == b.settings &&
		slices.EqualFunc(b.old.sources, b.sources, func(was, now source) bool { return was.path == now.path && was.SameNames(now.Source) })
	b.sameShapes = sameNames && slices.EqualFunc(b.old.sources, b.sources, func(was, now source) bool { return was.Shape == now.Shape })
	if b.plan = b.old.plan; !sameNames {
		files := make([]naming.File, len(b.sources))
		for i, s := range b.sources {
			files[i] = naming.File{Path: s.path, Source: s.Source}
		}
		if b.plan, err = naming.Make(files, b.Options, b.Root); err != nil {
			return err
		}
	}
	b.Frames, b.UnmatchedRules = len(b.plan.Frames), b.plan.Unmatched
	b.Warnings = append(b.Warnings, b.plan.Warnings...)
	if b.Frames == 0 {
		b.Warnings = append(b.Warnings, spec.Problemf(b.Root,
			"the atlas %q has no sprites; add some here, or check its `include` and `exclude`", b.Options.Name))
	}
	return nil
}

func digestList(list []raster.Digest) raster.Digest {
	if len(list) == 1 {
		return list[0]
	}
	var all []byte
	for _, d := range list {
		all = append(all, d[:]...)
	}
	return sprite.Sum(all)
}

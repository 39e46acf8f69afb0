package pack

import (
	"iter"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/layout"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// state is what one build leaves for the next. Each part carries the key of its inputs and is
// reused only when that key comes up again, so any state is safe as the start of any build.
type state struct {
	frameSet
	arrangement

	// The rest is cheap to work out again, and is not stored.
	selection selection
	cost      sprite.Cost // of all the sources
	settings  raster.Digest
}

// arrangement is the places of an atlas's frames, and how they came about.
type arrangement struct {
	variants []variant // one for each scale
	// The places follow from frames of this key, with either of the two locks.
	key, lockGiven, lockMade raster.Digest
	repacked                 string // why those of lockGiven were given up
}

// variant is an atlas at one scale.
type variant struct {
	placement
	layers [][]page // the sprites' pages, then those of each companion map

	// Not stored.
	slotting
	onPage  [][]int // the slots of each page, once it has been composed
	unmoved bool    // frames lie where they lay in the previous result
	// follows says that the previous result has the same plan. Only the differing frames can then have
	// another source, slot or place.
	follows   bool
	differing []int
	shown     *shownManifest
	libGDX    libGDXTexts
}

// placement is a layout, and the frames that share each of its places.
type placement struct {
	layout.Layout
	sharing sharing
	columns []int // by page, for a grid
}

// page is one image and what was drawn on it.
type page struct {
	size    spec.Size
	cells   []cell
	files   []int           // the source of each cell; not stored
	bands   []raster.Digest // what lies in each band
	content raster.Digest   // all of them together
	// file is what games are shown, and what the next build takes pixels from. Unless the atlas is
	// staged, it is also the only output.
	file pageFile
}

// pageFile is a page in one encoding. It is zero if its bytes are lost.
type pageFile struct {
	recipe recipe
	hash   spec.Hash
	bytes  int64
	adlers []uint32  // by band, when the recipe is banded
	sums   pieceSums // of a banded file that was made by this process; not stored
	loss   spec.Loss
}

func (f *pageFile) output() spec.Output {
	return spec.Output{Hash: f.hash, Size: f.bytes, Origin: spec.Origin{Loss: f.loss}}
}

// cell is a picture at its place. Equal cells put equal pixels on a page.
type cell struct {
	x, y, w, h int // of the picture as it lies on the page
	around     raster.Surround
	turn       raster.Turn
	picture    raster.Digest
}

// position says which page of an atlas is meant.
type position struct{ scale, layer, page int }

// everyPage yields the pages in the order of the outputs.
func (s *state) everyPage() iter.Seq2[position, *page] {
	return func(yield func(position, *page) bool) {
		for scale, v := range s.variants {
			for layer, pages := range v.layers {
				for i := range pages {
					if !yield(position{scale, layer, i}, &pages[i]) {
						return
					}
				}
			}
		}
	}
}

// variant returns the variant at position i, or an empty one.
func (s *state) variant(i int) *variant {
	if i < len(s.variants) {
		return &s.variants[i]
	}
	return &variant{}
}

// DrawnPages returns the files, without names, that the next Draw may take pixels from.
func (a *Atlas) DrawnPages() (files []spec.Output) {
	for _, p := range a.everyPage() {
		if p.file.bytes > 0 {
			files = append(files, p.file.output())
		}
	}
	return files
}

// Without returns a as an Input.Previous whose lost pages are drawn again.
func (a *Atlas) Without(isLost func(spec.Hash) bool) *Atlas {
	left := *a
	left.variants = slices.Clone(a.variants)
	for scale := range left.variants {
		v := &left.variants[scale]
		v.layers = slices.Clone(v.layers)
		for layer := range v.layers {
			v.layers[layer] = slices.Clone(v.layers[layer])
		}
	}
	for _, p := range left.everyPage() {
		if isLost(p.file.hash) {
			p.file = pageFile{}
		}
	}
	return &left
}

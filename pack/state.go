package pack

import (
	"slices"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/fidelity"
	"github.com/packrat-build/packrat/pack/internal/layout"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// state is what one build leaves for the next. Each part carries the key of its inputs and is
// reused only when that key comes up again, so any state is safe as the start of any build.
type state struct {
	frameSet
	variants []variant // one for each scale

	// The rest is cheap to work out again, and is not stored.
	selection selection
	cost      sprite.Cost // of all the sources
	settings  raster.Digest
	templates raster.Digest
	manifests []manifests // by scale
	// lastFinished is set in a deferred result. It holds the variants of the latest result that had
	// outputs, whose files and blocks can still be reused.
	lastFinished []variant
	deferred     bool
}

// finished returns the variants of the latest result that had outputs, which may be this one.
func (s *state) finished() []variant {
	if s.deferred {
		return s.lastFinished
	}
	return s.variants
}

// variant is an atlas at one scale.
type variant struct {
	arrangement
	layers [][]page // the sprites' pages, then those of each companion map

	// Not stored.
	align   int // as Options.Alignment gives it
	slots   []slot
	slotOf  []int // by frame
	unmoved bool  // frames lie where they lay in the previous result
}

// arrangement is a layout and how it came about.
type arrangement struct {
	layout.Layout
	key     raster.Digest
	columns []int // by page, for a grid
	// apart says that frames of different animations share no slot.
	apart bool
	// adjusted says that the layout grew out of an earlier one, and is not the canonical one.
	adjusted bool
}

// page is one encoded image and what was drawn on it.
type page struct {
	size    spec.Size
	cells   []cell
	files   []int           // the source of each cell; not stored
	bands   []raster.Digest // what lies in each band
	content raster.Digest   // all of them together
	// working is the file that games are shown and that the next build takes pixels from. Unless
	// the atlas is staged, it is also the only output.
	working pageFile
	outputs []pageFile // one for each of the atlas's encodings; none while they are put off
}

// pageFile is a page in one encoding.
type pageFile struct {
	recipe   recipe
	hash     spec.Hash // zero until the file is made
	bytes    int64
	adlers   []uint32  // by band, when the recipe is banded
	trail    hashTrail // not stored
	loss     fidelity.Loss
	pixelArt bool // the page looks like pixel art; worked out only when something was lost
}

func (f pageFile) made() bool { return f.hash != spec.Hash{} }

// complete reports whether all of p's files are made.
func (p *page) complete() bool {
	return p.working.made() && !slices.ContainsFunc(p.outputs, func(f pageFile) bool { return !f.made() })
}

// fallback returns the output in the last encoding, which every format can name.
func (p *page) fallback() *pageFile { return &p.outputs[len(p.outputs)-1] }

// cell is a picture at its place. Equal cells put equal pixels on a page.
type cell struct {
	x, y, w, h    int // of the picture as it lies on the page
	extrude, halo int
	turn          raster.Turn
	picture       raster.Digest
}

func (s *state) code(c *wire.Codec) {
	wire.Paged(c, &s.sources, (*source).code)
	wire.List(c, &s.variants, func(v *variant, c *wire.Codec) {
		c.Fixed(v.key[:])
		c.Bool(&v.apart)
		c.Bool(&v.adjusted)
		c.Ints(&v.columns)
		wire.List(c, &v.Pages, wire.Size)
		wire.List(c, &v.Places, func(p *layout.Place, c *wire.Codec) {
			wire.Int(c, &p.Page, &p.X, &p.Y)
			c.Bool(&p.Rotated)
		})
		wire.List(c, &v.layers, func(pages *[]page, c *wire.Codec) { wire.List(c, pages, (*page).code) })
	})
}

func (p *page) code(c *wire.Codec) {
	wire.Size(&p.size, c)
	wire.List(c, &p.cells, (*cell).code)
	wire.List(c, &p.bands, sprite.CodeDigest)
	c.Fixed(p.content[:])
	p.working.code(c)
	wire.List(c, &p.outputs, (*pageFile).code)
}

func (f *pageFile) code(c *wire.Codec) {
	f.recipe.code(c)
	c.Fixed(f.hash[:])
	wire.Int(c, &f.bytes, &f.loss.SquaredError, &f.loss.Visible)
	wire.List(c, &f.adlers, func(a *uint32, c *wire.Codec) { wire.Int(c, a) })
	c.Bool(&f.pixelArt)
}

func (e *cell) code(c *wire.Codec) {
	wire.Int(c, &e.x, &e.y, &e.w, &e.h, &e.extrude, &e.halo)
	wire.Int(c, &e.turn)
	c.Fixed(e.picture[:])
}

// sound reports whether nothing that indexes s, or allocates by it, can go out of range.
func (s *state) sound() bool {
	side := func(n int) bool { return 0 <= n && n <= spec.MaxSide }
	size := func(s spec.Size) bool { return side(s.Width-1) && side(s.Height-1) }
	ok := true
	for _, v := range s.variants {
		ok = ok && (v.columns == nil || len(v.columns) == len(v.Pages))
		for _, p := range v.Pages {
			ok = ok && size(p)
		}
		for _, p := range v.Places {
			ok = ok && 0 <= p.Page && p.Page < len(v.Pages) && side(p.X) && side(p.Y)
		}
		for _, pages := range v.layers {
			for _, p := range pages {
				ok = ok && size(p.size) && len(p.bands) == bandCount(p.size)
				for _, f := range append([]pageFile{p.working}, p.outputs...) {
					ok = ok && (f.recipe != banded || len(f.adlers) == len(p.bands))
				}
				for _, c := range p.cells {
					ok = ok && side(c.x) && side(c.y) && size(spec.Size{Width: c.w, Height: c.h}) &&
						c.x+c.w <= p.size.Width && c.y+c.h <= p.size.Height && side(c.extrude) && side(c.halo)
				}
			}
		}
	}
	return ok
}

// Save returns what a later process needs in order to build on a.
func (a *Atlas) Save() []byte { return wire.Encode(a.code) }

// Load reads what Save wrote, in the same version of packrat. The result serves only as
// Input.Previous.
func Load(saved []byte) (*Atlas, error) {
	a := new(Atlas)
	if err := wire.Decode(saved, a.code); err != nil {
		return nil, err
	}
	if !a.sound() {
		return nil, wire.ErrMalformed
	}
	return a, nil
}

// variant returns the variant at position i, or an empty one.
func (s *state) variant(i int) *variant {
	if i < len(s.variants) {
		return &s.variants[i]
	}
	return &variant{}
}

package pack

import (
	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/layout"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// Save returns what a later process needs in order to build on a.
func (a *Atlas) Save() []byte { return wire.Encode(a.code) }

// Load reads what Save wrote, in the same version of packrat. The result serves only as an earlier one.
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

func (s *state) code(c *wire.Codec) {
	wire.Paged(c, &s.sources, (*source).code)
	wire.List(c, &s.typefaces, (*typeface).code)
	for _, d := range []*raster.Digest{&s.key, &s.lockGiven, &s.lockMade} {
		c.Fixed(d[:])
	}
	c.String(&s.repacked)
	wire.List(c, &s.variants, func(v *variant, c *wire.Codec) {
		c.Ints((*[]int)(&v.sharing))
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
	f := &p.file
	f.recipe.code(c)
	c.Fixed(f.hash[:])
	wire.Int(c, &f.bytes)
	wire.List(c, &f.adlers, func(a *uint32, c *wire.Codec) { wire.Int(c, a) })
	wire.Loss(&f.loss, c)
}

func (e *cell) code(c *wire.Codec) {
	wire.Int(c, &e.x, &e.y, &e.w, &e.h)
	for _, m := range []*raster.Margins{&e.around.Solid, &e.around.Whole} {
		wire.Int(c, &m.Left, &m.Top, &m.Right, &m.Bottom)
	}
	c.Bool(&e.around.Sparse)
	wire.Int(c, &e.turn)
	c.Fixed(e.picture[:])
}

// sound reports whether nothing that indexes s, or allocates by it, can go out of range.
func (s *state) sound() bool {
	side := func(n int) bool { return 0 <= n && n <= spec.MaxSide }
	size := func(s spec.Size) bool { return side(s.Width-1) && side(s.Height-1) }
	ok := true
	for _, v := range s.variants {
		ok = ok && (v.columns == nil || len(v.columns) == len(v.Pages)) && v.sharing.fills(len(v.Places))
		for _, p := range v.Pages {
			ok = ok && size(p)
		}
		for _, p := range v.Places {
			ok = ok && 0 <= p.Page && p.Page < len(v.Pages) && side(p.X) && side(p.Y)
		}
	}
	for _, p := range s.everyPage() {
		ok = ok && size(p.size) && len(p.bands) == bandCount(p.size) && (p.file.recipe != banded || len(p.file.adlers) == len(p.bands))
		for _, c := range p.cells {
			ok = ok && side(c.x) && side(c.y) && size(spec.Size{Width: c.w, Height: c.h}) &&
				c.x+c.w <= p.size.Width && c.y+c.h <= p.size.Height && c.around.Whole.Union(raster.Margins{}) == c.around.Whole
		}
	}
	return ok
}

package graph

import (
	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
)

func codeGist(g *spec.Gist, c *wire.Codec) {
	wire.Int(c, &g.Size.Width, &g.Size.Height)
	c.String((*string)(&g.Document))
	wire.List(c, &g.References, codeReference)
	wire.Optional(c, &g.Damage, wire.Problem)
	c.Strings(&g.Mentions)
}

func codeReference(r *spec.Reference, c *wire.Codec) {
	c.String(&r.Path)
	c.String(&r.Key)
	c.Bool(&r.Loose)
	c.Bool(&r.Optional)
	wire.Int(c, &r.Line, &r.Size.Width, &r.Size.Height, &r.Grid.FrameWidth, &r.Grid.FrameHeight, &r.Grid.Margin, &r.Grid.Spacing)
	wire.Int(c, &r.Use)
	wire.Int(c, &r.Values)
}

func codeLinks(l *spec.Links, c *wire.Codec) {
	c.String((*string)(&l.Document))
	c.Strings(&l.Named)
	c.String(&l.Stale)
	c.Bool(&l.Implied)
	c.Fixed(l.Mark[:])
	c.Fixed(l.RawHash[:])
	wire.Int(c, &l.RawSize)
}

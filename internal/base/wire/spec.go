package wire

import "github.com/packrat-build/packrat/internal/spec"

// Size codes a size.
func Size(s *spec.Size, c *Codec) { Int(c, &s.Width, &s.Height) }

// Pivot codes a pivot.
func Pivot(p *spec.Pivot, c *Codec) {
	c.Float(&p.X)
	c.Float(&p.Y)
}

// NineSlice codes a nine-slice.
func NineSlice(n *spec.NineSlice, c *Codec) { Int(c, &n.Left, &n.Top, &n.Right, &n.Bottom) }

// Problem codes a problem.
func Problem(p *spec.Problem, c *Codec) {
	c.String(&p.File)
	Int(c, &p.Line)
	c.String(&p.Message)
}

// Loss codes a loss.
func Loss(l *spec.Loss, c *Codec) {
	Int(c, &l.SquaredError, &l.Visible)
	c.Bool(&l.PixelArt)
}

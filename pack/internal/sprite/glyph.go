package sprite

import (
	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/font"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Glyph is a character of a font, as a source of one frame.
type Glyph struct {
	Path    string // of the font, as messages give it
	Font    *font.Font
	Options *spec.FontOptions
	Char    rune
}

// Setting is how a glyph stands in a line of text, at one scale.
type Setting struct {
	Offset  spec.Point
	Advance int
	Blank   bool // its picture is only there because every frame has one
}

func (s *Setting) code(c *wire.Codec) {
	wire.Int(c, &s.Offset.X, &s.Offset.Y, &s.Advance)
	c.Bool(&s.Blank)
}

// readGlyph draws a glyph afresh at each scale.
func (l *loader) readGlyph() error {
	g, frame := l.Glyph, Frame{}
	for _, scale := range l.Options.Scales {
		drawn, err := g.Font.Draw(g.Char, font.Style{Size: float64(g.Options.SizeAt(scale)), Range: g.Options.Range})
		if err != nil {
			return spec.ProblemsOf(g.Path, err)
		}
		picture := drawn.Picture
		setting := Setting{Offset: spec.Point{X: drawn.X, Y: drawn.Y}, Advance: drawn.Advance, Blank: picture == nil}
		if setting.Blank {
			picture = raster.New(1, 1)
		}
		// It counts as trimmed on every side, since it has no edge that should be repeated.
		cut := Cut{
			Source:   spec.Size{Width: picture.W + 2, Height: picture.H + 2},
			Rect:     spec.Rect{X: 1, Y: 1, Width: picture.W, Height: picture.H},
			Pictures: make([]raster.Digest, 1+len(l.Options.Maps)),
		}
		cut.Pictures[0] = l.finish(picture, l.Options.Alpha)
		frame.Cuts, l.source.Settings = append(frame.Cuts, cut), append(l.source.Settings, setting)
	}
	l.source.Frames = []Frame{frame}
	return nil
}

package build

import (
	"context"
	"errors"
	"fmt"
	"image"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/foreign/recut"
	"github.com/packrat-build/packrat/internal/foreign/reference"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/version"
	"github.com/packrat-build/packrat/pack"
)

// cut is how the documents that name a picture use it.
type cut struct {
	values  spec.Values
	extrude int // 0 unless it has tiles
	block   int // as in recut.Plan
	// key covers the fields above, and all that its layouts depend on. A map's tiles and a PNG's pixels are no part of that.
	key     spec.Key
	layouts map[float64]func() (*recut.Layout, error) // by scale
}

// reshapes reports whether the picture is laid out anew at a scale. c may be nil.
func (c *cut) reshapes(scale float64) bool { return c != nil && (scale != 1 || c.extrude > 0) }

// scales returns those at which the group makes a member, or nil if it makes just one as it is.
func (m *member) scales() []float64 {
	if m == nil || m.treatment.picture == nil {
		return nil
	}
	return m.treatment.picture.Scales
}

func drawsIt(l link) bool { return l.Use >= spec.UseWhole }

// planCuts replaces the treatment of each picture that a document draws from.
func (g *groupJob) planCuts(w *web) {
	w.shareUsesWithCopies()
	for i := range w.members {
		m := &w.members[i]
		if !slices.ContainsFunc(m.uses, drawsIt) {
			continue
		}
		t, hasTiles := m.treatment, slices.ContainsFunc(m.uses, func(l link) bool { return l.Use == spec.UseTiles })
		switch isExtruded := g.group.Extrude > 0 && hasTiles; {
		case t.picture != nil:
			m.cut = g.newCut(m, m.scales(), isExtruded)
			t.picture = t.picture.copy()
			protect(t.picture, m)
			t.key = fileKey(t.key, spec.Hash(m.cut.key), strings.Join(t.picture.ScaleSuffixes, "/")) // the cut decides all else that is protected
			t.do = func(ctx context.Context) ([]spec.Output, error) { return g.convertPage(ctx, m) }
		case isExtruded:
			m.cut = g.newCut(m, []float64{1}, true)
			t.key = fileKey(m.cut.key, t.file.Hash, "extrude")
			t.do = func(context.Context) ([]spec.Output, error) { return g.extrude(m) }
		}
	}
}

// shareUsesWithCopies has a picture cut as another of the same name and bytes is, if the paths that lead to that
// one need not be those that the game loads.
func (w *web) shareUsesWithCopies() {
	type identity struct {
		name string
		hash spec.Hash
	}
	identityOf := func(m *member) identity { return identity{path.Base(m.path), m.treatment.file.Hash} }
	uses := map[identity][]link{}
	for i := range w.members {
		if m := &w.members[i]; slices.ContainsFunc(m.uses, func(l link) bool { return l.Loose && l.Use == spec.UseTiles }) {
			uses[identityOf(m)] = m.uses
		}
	}
	for i := range w.members {
		if m := &w.members[i]; len(uses) > 0 && m.uses == nil {
			m.uses = uses[identityOf(m)]
		}
	}
}

func (g *groupJob) newCut(m *member, scales []float64, isExtruded bool) *cut {
	c := &cut{layouts: map[float64]func() (*recut.Layout, error){}}
	if isExtruded {
		c.extrude = g.group.Extrude
	}
	if p := m.treatment.picture; p != nil {
		c.block = p.Block()
	}
	var uses []string
	for _, l := range m.uses {
		c.values = max(c.values, l.Values)
		if drawsIt(l) {
			uses = append(uses, string(wire.Encode(l.codeUse)))
		}
	}
	slices.Sort(uses)
	uses = slices.Compact(uses)
	c.key = spec.Key(spec.Sum(wire.Encode(func(w *wire.Codec) {
		w.String(new("cut " + version.String()))
		wire.Int(w, &c.values)
		wire.Int(w, &c.extrude, &c.block)
		w.Strings(&uses)
		if m.gist != nil { // Only a PNG's size is known without reading it.
			wire.Int(w, &m.gist.Size.Width, &m.gist.Size.Height)
		} else {
			w.Fixed(m.hash[:])
		}
	})))
	for _, scale := range scales {
		c.layouts[scale] = sync.OnceValues(func() (*recut.Layout, error) { return g.layOut(m, scale) })
	}
	return c
}

// codeUse writes what a document asks of the layout of a picture that it draws.
func (l link) codeUse(c *wire.Codec) {
	wire.Int(c, &l.Use)
	if l.Use == spec.UseFrames {
		c.Fixed(l.from.hash[:])
		wire.Int(c, &l.position)
		return
	}
	wire.Int(c, &l.Grid.FrameWidth, &l.Grid.FrameHeight, &l.Grid.Margin, &l.Grid.Spacing)
	c.Bool(new(reference.Scales(l.from.gist.Document)))
}

// layOut reads the documents that take frames from a picture, and no others.
func (g *groupJob) layOut(m *member, scale float64) (*recut.Layout, error) {
	size := m.size()
	scaled := pack.ScaledSize(spec.Size{Width: size.X, Height: size.Y}, scale)
	plan := recut.Plan{Size: size, Scaled: image.Pt(scaled.Width, scaled.Height), Scale: scale, Extrude: m.cut.extrude, Block: m.cut.block}
	// A document that cannot follow a scale names the picture only at 1.
	uses := slices.DeleteFunc(slices.Clone(m.uses), func(l link) bool { return !drawsIt(l) || scale != 1 && !reference.Scales(l.from.gist.Document) })
	for _, l := range uses {
		switch {
		case l.Use == spec.UseTiles && l.Grid == spec.Grid{}:
			return nil, g.problemAt(l, "the tileset's tilewidth and tileheight must be whole numbers from 1 to %d, and its margin and spacing from 0; correct them", spec.MaxSide)
		case l.Grid != spec.Grid{}:
			if !slices.Contains(plan.Grids, l.Grid) {
				plan.Grids = append(plan.Grids, l.Grid)
			}
		case l.Use == spec.UseFrames:
			d, err := l.from.parsed()
			if err == nil {
				err = d.AddFrames(l.position, &plan)
			}
			if err == nil && m.mayBeResized(l, size) {
				err = spec.Problem{Line: l.Line, Message: fmt.Sprintf("it says that %s is %dx%d, and it is %dx%d, so Spine and libGDX would cut it differently; export both again",
					l.Path, l.Size.Width, l.Size.Height, size.X, size.Y)}
			}
			if err != nil {
				return nil, g.problemOf(l.from, err)
			}
		default:
			plan.Whole = true
		}
	}
	layout, err := recut.Arrange(plan)
	if errors.Is(err, recut.ErrConflict) {
		return nil, g.conflict(m, uses)
	}
	if bad, isGrid := errors.AsType[recut.GridError](err); isGrid {
		l := uses[slices.IndexFunc(uses, func(l link) bool { return l.Grid == bad.Grid })]
		return nil, g.problemAt(l, "%s: %v", m.path, err)
	}
	return layout, g.problemOf(m, err).Err()
}

// conflict names two uses that no one layout suits: one whose parts move, and one that cannot follow them.
func (g *groupJob) conflict(m *member, uses []link) spec.Problems {
	first := func(tests ...func(link) bool) link {
		for _, test := range tests {
			if at := slices.IndexFunc(uses, test); at >= 0 {
				return uses[at]
			}
		}
		return uses[0]
	}
	hasGrid := func(l link) bool { return l.Grid != spec.Grid{} }
	hasFrames := func(l link) bool { return l.Use == spec.UseFrames }
	moved := first(hasGrid, hasFrames)
	other := first(
		func(l link) bool { return !hasGrid(l) && !hasFrames(l) },
		func(l link) bool { return hasGrid(l) && l.Grid != moved.Grid },
		hasFrames,
	)
	place := other.from.path
	if other.Line > 0 {
		place += fmt.Sprint(":", other.Line)
	}
	return g.problemAt(moved, "it %s, and %s %s, so the picture cannot be extruded or scaled for both; "+
		"exclude one of the two if the game does not load it, or else give one a copy of the picture", moved.doesTo(m.path), place, other.doesTo("it"))
}

// doesTo says how a document uses a picture.
func (l link) doesTo(picture string) string {
	switch g := l.Grid; {
	case g != spec.Grid{}:
		return fmt.Sprintf("cuts %s into tiles of %dx%d (margin %d, spacing %d)", picture, g.FrameWidth, g.FrameHeight, g.Margin, g.Spacing)
	case l.Use == spec.UseFrames:
		return "takes rectangles from " + picture
	case l.Use == spec.UseParts:
		return "cuts " + picture + " by figures that packrat does not rewrite in that kind of file"
	}
	return "uses " + picture + " whole"
}

// mayBeResized reports whether a page may have been resized since its atlas was written, which Spine's runtimes
// allow for. Some packers merely state the size before they pad it.
func (m *member) mayBeResized(l link, size image.Point) bool {
	if l.from.gist.Document != spec.DocumentAtlas || l.Size == (spec.Size{}) || size == image.Pt(l.Size.Width, l.Size.Height) {
		return false
	}
	data, _ := l.from.read()
	sheet, err := sheetfile.Parse(l.from.path, data)
	if err != nil || l.position >= len(sheet.Pages) {
		return true
	}
	page, err := m.readPage(spec.ColorStored)
	return err != nil || !page.LiesAsWritten(sheet, l.position)
}

func (m *member) parse() (*reference.Document, error) {
	data, err := m.read()
	if err != nil {
		return nil, err
	}
	return reference.Reread(m.path, data, m.gist)
}

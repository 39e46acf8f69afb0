package build

import (
	"cmp"
	"context"
	"errors"
	"image"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/foreign/recut"
	"github.com/packrat-build/packrat/internal/foreign/reference"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
	"github.com/packrat-build/packrat/pack/pixels"
)

// cut is how the documents that name a picture use it.
type cut struct {
	values  spec.Values
	extrude int // 0 unless it has tiles
	// key covers all that its layouts depend on. A map's tiles and a picture's pixels are no part of that.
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
func (g *groupJob) planCuts(w *web) (errs spec.Problems) {
	for i := range w.members {
		m := &w.members[i]
		if !slices.ContainsFunc(m.uses, drawsIt) {
			continue
		}
		t, tiles := m.treatment, slices.IndexFunc(m.uses, func(l link) bool { return l.Use == spec.UseTiles })
		switch isExtruded := g.group.Extrude > 0 && tiles >= 0; {
		case t.picture != nil:
			m.cut = g.newCut(m, m.scales(), isExtruded)
			protect(t.picture, m)
			t.key = stepKey(t.file.Hash.String(), "page", t.picture.Options, strings.ToLower(path.Ext(m.path)), m.cut.values, m.cut.key)
			t.do = func(ctx context.Context) ([]spec.Output, error) { return g.convertPage(ctx, m) }
		case isExtruded && (m.gist == nil || m.size() == image.Point{}):
			errs = append(errs, g.problemAt(m.uses[tiles], "%s is no PNG, and only those are extruded as they are; save it as one, or set `image` to convert it", m.uses[tiles].Path)...)
		case isExtruded:
			m.cut = g.newCut(m, []float64{1}, true)
			t.key = stepKey(t.file.Hash.String(), "extrude", m.cut.values, m.cut.key)
			t.do = func(context.Context) ([]spec.Output, error) { return g.extrude(m) }
		}
	}
	return append(errs, g.strayUsers(w)...)
}

func (g *groupJob) newCut(m *member, scales []float64, isExtruded bool) *cut {
	c := &cut{layouts: map[float64]func() (*recut.Layout, error){}}
	if isExtruded {
		c.extrude = g.group.Extrude
	}
	var uses []spec.Key
	for _, l := range m.uses {
		c.values = max(c.values, l.Values)
		if l.Use == spec.UseFrames {
			uses = append(uses, stepKey(l.from.treatment.file.Hash, l.position))
		} else if drawsIt(l) {
			uses = append(uses, stepKey(l.Use, l.Grid, reference.Scales(l.from.gist.Document)))
		}
	}
	slices.SortFunc(uses, func(a, b spec.Key) int { return slices.Compare(a[:], b[:]) })
	// Only a PNG's size is known without reading it.
	var size any = m.treatment.file.Hash
	if m.gist != nil {
		size = m.gist.Size
	}
	c.key = stepKey(size, c.extrude, slices.Compact(uses))
	for _, scale := range scales {
		c.layouts[scale] = sync.OnceValues(func() (*recut.Layout, error) { return g.layOut(m, scale) })
	}
	return c
}

// layOut reads the documents that take frames from a picture, and no others.
func (g *groupJob) layOut(m *member, scale float64) (*recut.Layout, error) {
	size := m.size()
	scaled := pack.ScaledSize(spec.Size{Width: size.X, Height: size.Y}, scale)
	plan := recut.Plan{Size: size, Scaled: image.Pt(scaled.Width, scaled.Height), Scale: scale, Extrude: m.cut.extrude}
	// A document that cannot follow a scale names the picture only at 1.
	uses := slices.DeleteFunc(slices.Clone(m.uses), func(l link) bool { return !drawsIt(l) || scale != 1 && !reference.Scales(l.from.gist.Document) })
	for _, l := range uses {
		switch {
		case l.Use == spec.UseTiles && !slices.Contains(plan.Grids, l.Grid):
			plan.Grids = append(plan.Grids, l.Grid)
		case l.Use == spec.UseFrames:
			d, err := l.from.parse()
			if err == nil {
				err = d.AddFrames(l.position, &plan)
			}
			if err != nil {
				return nil, g.problemOf(l.from, err)
			}
		case l.Use != spec.UseTiles:
			plan.Whole = true
		}
	}
	layout, err := recut.Arrange(plan)
	if errors.Is(err, recut.ErrConflict) {
		other := uses[slices.IndexFunc(uses, func(l link) bool { return l.Use != uses[0].Use || l.Grid != uses[0].Grid })]
		return nil, g.problemAt(other, "it cuts %s otherwise than %s does, so the picture cannot be extruded or scaled for both; give one a copy of it", m.path, uses[0].from.path)
	}
	return layout, g.problemOf(m, err).Err()
}

func (m *member) parse() (*reference.Document, error) {
	data, err := m.read()
	if err != nil {
		return nil, err
	}
	return reference.Reread(m.path, data, m.gist)
}

// losslessTwins has an encoding for each lossy one that keeps the extension. The others give way to PNG.
var losslessTwins = map[string]string{spec.ImageWebPLossy: spec.ImageWebP}

// protect drops the settings of a picture that would harm what its documents read from it.
func protect(p *loosePicture, m *member) {
	if m.cut.values >= spec.ValuesKeyed {
		var exact []string
		for _, name := range p.Encodings {
			if !spec.EncodingNamed(name).Lossless {
				name = cmp.Or(losslessTwins[name], spec.ImagePNG)
			}
			exact = append(slices.DeleteFunc(exact, func(earlier string) bool { return earlier == name }), name)
		}
		p.Encodings = exact
	}
	if m.cut.values >= spec.ValuesPremultiplied {
		p.Color = spec.ColorStored
	}
	if m.cut.values != spec.ValuesColours && !premultiplies(p, m.cut.values) {
		p.Alpha = spec.AlphaKeep
	}
	// PixiJS would take a density from the page's name, and read a font's figures in its units.
	isFont := func(l link) bool {
		return l.from.gist.Document == spec.DocumentFont || l.from.gist.Document == spec.DocumentXMLFont
	}
	stated, _ := spec.CutDensityMark(m.path)
	for i, scale := range p.Scales {
		if slices.ContainsFunc(m.uses, isFont) && (scale != 1 || stated == 0) && p.Resolution(i) != 1 {
			p.ScaleSuffixes[i] = "_" + strings.TrimPrefix(p.ScaleSuffixes[i], "@")
		}
	}
}

func premultiplies(p *loosePicture, values spec.Values) bool {
	return p.Alpha == spec.AlphaPremultiply && values < spec.ValuesPremultiplied
}

func (m *member) readPage(color string) (*pixels.Page, error) {
	data, err := m.read()
	if err != nil {
		return nil, err
	}
	if m.cut.values >= spec.ValuesPremultiplied {
		color = spec.ColorStored
	}
	return pixels.ReadPage(m.path, data, m.cut.values, color)
}

func (g *groupJob) extrude(m *member) ([]spec.Output, error) {
	page, err := m.readPage(spec.ColorAuto)
	if err != nil {
		return nil, err
	}
	file, err := m.cut.draw(page, 1, false)
	if err != nil {
		return nil, err
	}
	return []spec.Output{g.keep(m.treatment.extension, file)}, nil
}

func (c *cut) draw(page *pixels.Page, scale float64, smooth bool) ([]byte, error) {
	layout, err := c.layouts[scale]()
	if err != nil {
		return nil, err
	}
	return page.Recut(layout, smooth)
}

// drawnPage is a pack.Store whose one source is in memory.
type drawnPage struct {
	pack.Store
	data []byte
}

func (d drawnPage) Source(*pack.File) ([]byte, error) { return d.data, nil }

// convertPage converts a picture at each scale as a loose one that is drawn at that size.
func (g *groupJob) convertPage(ctx context.Context, m *member) (outputs []spec.Output, err error) {
	p := m.treatment.picture
	var page *pixels.Page
	if slices.ContainsFunc(p.Scales, m.cut.reshapes) || m.cut.values == spec.ValuesUnstated && p.Alpha == spec.AlphaPremultiply {
		if page, err = m.readPage(p.Color); err != nil {
			return nil, err
		}
	}
	for i, scale := range p.Scales {
		one := *p
		one.Scales, one.Density, one.ScaleSuffixes = []float64{1}, p.Resolution(i), p.ScaleSuffixes[i:i+1]
		if page != nil && page.Values == spec.ValuesPremultiplied {
			one.Alpha = spec.AlphaKeep
		}
		file, from := *m.treatment.file, pack.Store(g.stash)
		if m.cut.reshapes(scale) {
			data, err := m.cut.draw(page, scale, p.ScaleFilter != spec.FilterNearest)
			if err != nil {
				return nil, err
			}
			file.Hash, from = spec.Sum(data), drawnPage{from, data}
		}
		made, err := g.convert(ctx, &file, &one, from)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			made[0].Advice = nil // it would repeat that of the first scale
		}
		outputs = append(outputs, made...)
	}
	return outputs, nil
}

// strayUsers refuses a stale path that may well mean a picture which changes its shape: a game that loads
// the two together would show them scrambled.
func (g *groupJob) strayUsers(w *web) (errs spec.Problems) {
	reshaped := map[spec.Size]*member{}
	for i := range w.members {
		m := &w.members[i]
		if m.gist != nil && (m.cut.reshapes(1) || m.scales() != nil && !slices.Contains(m.scales(), 1)) {
			reshaped[m.gist.Size] = m
		}
	}
	for _, d := range w.documents {
		for _, l := range d.links {
			if m := reshaped[l.Size]; m != nil && l.to == nil && l.Loose && l.Use != spec.UseWhole {
				errs = append(errs, g.problemAt(l, "there is no %s in the group, but %s has its size and changes its shape, which this file cannot follow; "+
					"correct the path, add the picture, or exclude this file", l.Path, m.path)...)
			}
		}
	}
	return errs
}

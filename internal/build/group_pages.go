package build

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
	"github.com/packrat-build/packrat/pack/pixels"
)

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

// extrudedQuality loses little more of a JPEG than its first encoding did.
const extrudedQuality = 90

// extrude keeps the format of the picture, and so its name.
func (g *groupJob) extrude(m *member) ([]spec.Output, error) {
	page, err := m.readPage(spec.ColorAuto)
	if err != nil {
		return nil, err
	}
	file, err := m.cut.draw(page, 1, false)
	switch source, _ := m.read(); {
	case err != nil, m.gist != nil:
	case bytes.HasPrefix(source, []byte("\xff\xd8")):
		file, err = pixels.JPEG(m.path, file, extrudedQuality)
	default:
		err = errors.New("it is a tileset in neither PNG nor JPEG, and only those are extruded as they are; save it as one or, if `image` converts it, set that")
	}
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
	p, values := m.treatment.picture, m.cut.values
	var page *pixels.Page
	if slices.ContainsFunc(p.Scales, m.cut.reshapes) || values == spec.ValuesUnstated && (p.Alpha == spec.AlphaPremultiply || p.Mipmaps) {
		if page, err = m.readPage(p.Color); err != nil {
			return nil, err
		}
		values = page.Values
	}
	for i, scale := range p.Scales {
		var data []byte
		if m.cut.reshapes(scale) {
			data, err = m.cut.draw(page, scale, p.ScaleFilter != spec.FilterNearest)
		} else {
			data, err = m.read()
		}
		one := p.copy()
		one.Scales, one.Density, one.ScaleSuffixes = []float64{1}, p.Resolution(i), p.ScaleSuffixes[i:i+1]
		if err == nil && values == spec.ValuesPremultiplied {
			data, err = keepPremultiplied(one, m.path, data)
		}
		if err != nil {
			return nil, err
		}
		made, err := g.convert(ctx, &graph.File{Path: m.path, Hash: spec.Sum(data)}, one, drawnPage{g.stash, data})
		if err != nil {
			return nil, err
		}
		if i > 0 {
			made[0].Advice = nil // it would repeat that of the first scale
		}
		outputs = append(outputs, made...)
	}
	for i := range outputs {
		outputs[i].Ragged = slices.ContainsFunc(outputs, func(o spec.Output) bool { return o.Ragged && o.Encoding == outputs[i].Encoding })
	}
	return outputs, nil
}

// keepPremultiplied returns what to convert so that a premultiplied page stays as it is. Mipmaps are made
// from straight colours, so for those it goes there and back.
func keepPremultiplied(p *loosePicture, name string, data []byte) ([]byte, error) {
	p.Alpha, p.Color = spec.AlphaKeep, spec.ColorStored
	if !p.Mipmaps || p.Block() == 1 {
		return data, nil
	}
	p.Alpha = spec.AlphaPremultiply
	return pixels.Straightened(name, data)
}

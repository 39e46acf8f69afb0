package pack

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/wire"
	"github.com/packrat-build/packrat/pack/internal/export"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// write names the pages and makes the manifests, unless the previous ones still hold.
func (b *builder) write() error {
	o := b.Options
	b.templates = sprite.Sum(wire.Encode(func(c *wire.Codec) {
		for _, text := range b.Templates {
			d := sprite.Sum(text)
			c.Fixed(d[:])
		}
	}))
	var manifests []Output
	for scale := range b.variants {
		v, first := &b.variants[scale], len(b.Views)
		for layer, suffix := range slices.Concat([]string{""}, o.Maps) {
			view := View{Scale: o.Scales[scale], Map: suffix, Patches: b.patches(scale, layer)}
			for i, p := range v.layers[layer] {
				view.Pages = append(view.Pages, Output{Name: b.pageName(scale, suffix, i, p.hash), Hash: p.hash, Size: p.bytes})
			}
			b.Views, b.Outputs = append(b.Views, view), append(b.Outputs, view.Pages...)
		}
		views := b.Views[first:]
		if v.unmoved && b.templates == b.old.templates && !o.HashedNames && !b.Repaint {
			v.manifests = b.old.variants[scale].manifests
			views[0].Manifest, views[0].ManifestHash = b.Previous.Views[first].Manifest, b.Previous.Views[first].ManifestHash
		} else if err := b.export(scale, views); err != nil {
			return err
		}
		for i := range views[1:] {
			views[1+i].Manifest, views[1+i].ManifestHash = views[0].Manifest, views[0].ManifestHash
		}
		manifests = append(manifests, v.manifests...)
	}
	b.Outputs = append(b.Outputs, manifests...)

	// Letter case is ignored, as it is on Windows and macOS.
	seen := map[string]bool{}
	for _, out := range b.Outputs {
		name := strings.ToLower(out.Name)
		if seen[name] {
			return spec.Problemf("", "the atlas %q has two outputs named %s; change its `filenames`, `maps` or template", o.Name, out.Name)
		}
		seen[name] = true
	}
	return nil
}

func scaleSuffix(scale float64) string {
	if scale == 1 {
		return ""
	}
	return "@" + strconv.FormatFloat(scale, 'f', -1, 64) + "x"
}

func (b *builder) pageName(scale int, mapSuffix string, page int, hash spec.Hash) string {
	o := b.Options
	name := o.Basename + scaleSuffix(o.Scales[scale])
	if len(b.variants[scale].Pages) > 1 {
		name += "_" + strconv.Itoa(page+1)
	}
	name += mapSuffix
	if o.HashedNames {
		name += "." + hash.String()[:12]
	}
	if o.Image == spec.ImageJPEG {
		return name + ".jpg"
	}
	return name + "." + o.Image
}

// export writes every format of one scale, whose views are the sprites' and then each map's.
func (b *builder) export(scale int, views []View) error {
	o, v := b.Options, &b.variants[scale]
	atlas := &export.Atlas{Options: o, Suffix: scaleSuffix(o.Scales[scale]), Manifest: b.manifest(scale, views), Grids: b.grids(scale)}
	var files []export.File
	var errs spec.Problems
	for _, format := range o.Formats {
		written, err := export.Write(format, atlas)
		files, errs = append(files, written...), append(errs, spec.ProblemsOf(b.Root, err)...)
		if format == "packrat" && len(written) == 1 {
			views[0].Manifest = written[0].Data
		}
	}
	for i, t := range o.Templates {
		written, err := export.Template(t, b.Templates[i], atlas)
		files, errs = append(files, written...), append(errs, spec.ProblemsOf(t.Source, err)...)
	}
	if len(errs) > 0 {
		return errs
	}
	if views[0].Manifest == nil {
		views[0].Manifest = export.Native(atlas.Manifest)
	}
	views[0].ManifestHash = spec.Sum(views[0].Manifest)
	for _, f := range files {
		out := Output{Name: f.Name, Hash: views[0].ManifestHash, Size: int64(len(f.Data))}
		if !bytes.Equal(f.Data, views[0].Manifest) {
			out.Hash = spec.Sum(f.Data)
		}
		b.Store.Put(out.Hash, f.Data)
		v.manifests = append(v.manifests, out)
	}
	return nil
}

func (b *builder) manifest(scale int, views []View) *spec.Manifest {
	o, v := b.Options, &b.variants[scale]
	m := &spec.Manifest{
		Format: "packrat", Version: 1, Premultiplied: o.Alpha == spec.AlphaPremultiply,
		Pages: make([]spec.Page, len(v.Pages)), Frames: make([]spec.Frame, len(b.plan.Frames)), Animations: b.plan.Animations,
	}
	if o.Scales[scale] != 1 {
		m.Scale = o.Scales[scale]
	}
	for i, size := range v.Pages {
		m.Pages[i] = spec.Page{Image: views[0].Pages[i].Name, Width: size.Width, Height: size.Height}
		for _, view := range views[1:] {
			if m.Pages[i].Maps == nil {
				m.Pages[i].Maps = map[string]string{}
			}
			m.Pages[i].Maps[view.Map] = view.Pages[i].Name
		}
	}
	for i := range m.Frames {
		m.Frames[i] = b.describe(scale, i)
	}
	return m
}

// describe returns the manifest's entry for frame i.
func (s *state) describe(scale, i int) spec.Frame {
	named, f, v := &s.plan.Frames[i], s.frame(i), &s.variants[scale]
	cut, at := &f.Cuts[scale], v.Places[v.slotOf[i]]
	r := spec.Rect{X: at.X + f.Extrude, Y: at.Y + f.Extrude, Width: cut.Rect.Width, Height: cut.Rect.Height}
	trimmed := cut.Source != spec.Size{Width: r.Width, Height: r.Height}
	if at.Rotated {
		r.Width, r.Height = r.Height, r.Width
	}
	return spec.Frame{
		Key: named.Key, Name: named.Name, Index: named.Index, Page: at.Page, Frame: r, Rotated: at.Rotated,
		Source: cut.Source, Offset: spec.Point{X: cut.Rect.X, Y: cut.Rect.Y}, Trimmed: trimmed,
		Pivot: f.Pivot, NineSlice: cut.NineSlice,
	}
}

// grids describes each page of a grid layout. Extrusion shows as wider margins and spacing.
func (b *builder) grids(scale int) []spec.Grid {
	v := &b.variants[scale]
	if v.columns == nil {
		return nil
	}
	var g spec.Grid
	for _, s := range v.slots {
		r, extrude := b.frame(s.frame).Cuts[scale].Rect, int(s.extrude)
		g.FrameWidth, g.FrameHeight = max(g.FrameWidth, r.Width), max(g.FrameHeight, r.Height)
		g.Margin, g.Spacing = max(g.Margin, b.Options.Border+extrude), max(g.Spacing, b.Options.Padding+2*extrude)
	}
	grids := make([]spec.Grid, len(v.Pages))
	for i := range grids {
		grids[i] = g
		grids[i].Columns = max(1, v.columns[i])
	}
	for _, at := range v.Places {
		grids[at.Page].Count++
	}
	for i := range grids {
		grids[i].Rows = (grids[i].Count + grids[i].Columns - 1) / grids[i].Columns
	}
	return grids
}

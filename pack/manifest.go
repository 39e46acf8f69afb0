package pack

import "github.com/packrat-build/packrat/internal/spec"

// describe returns the manifest's entry for frame i.
func (s *state) describe(scale, i int) spec.Frame {
	frame, v := s.unplaced(scale, i), &s.variants[scale]
	at, lead := v.Places[v.slotOf[i]], v.lead(s.frame(i).Extrude)
	frame.Page, frame.Frame.X, frame.Frame.Y, frame.Rotated = at.Page, at.X+lead, at.Y+lead, at.Rotated
	if at.Rotated {
		frame.Frame.Width, frame.Frame.Height = frame.Frame.Height, frame.Frame.Width
	}
	return frame
}

// grids describes each page of a grid layout. Extrusion and alignment show as wider margins and spacing.
func (s *state) grids(o *spec.Options, scale int) []spec.Grid {
	v := &s.variants[scale]
	if v.columns == nil {
		return nil
	}
	var g spec.Grid
	rules, cellWidth := layoutRules(o), 0
	for _, slot := range v.slots {
		r, extrude := s.frame(slot.frame).Cuts[scale].Rect, int(slot.extrude)
		g.FrameWidth, g.FrameHeight = max(g.FrameWidth, r.Width), max(g.FrameHeight, r.Height)
		g.Margin = max(g.Margin, rules.Border+v.lead(extrude))
		cellWidth = max(cellWidth, v.extent(r.Width, extrude)+rules.Padding)
	}
	g.Spacing = cellWidth - g.FrameWidth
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

// manifestWith returns the native manifest of one scale. hashOf gives what a hashed name holds.
func (a *Atlas) manifestWith(scale int, hashOf func(at position, encoding string) spec.Hash) *spec.Manifest {
	m := a.manifestHead(scale, hashOf)
	m.Frames, m.Animations, m.Fonts = make([]spec.Frame, len(a.named())), a.plan.Animations, a.describeFonts(a.options, scale)
	for i := range m.Frames {
		m.Frames[i] = a.describe(scale, i)
	}
	for i := range m.Fonts {
		m.Fonts[i].File = a.fontName(m, scale, i)
	}
	return m
}

// manifestHead is manifestWith without the frames, animations and fonts.
func (a *Atlas) manifestHead(scale int, hashOf func(at position, encoding string) spec.Hash) *spec.Manifest {
	o, v := a.options, &a.variants[scale]
	pages := make([]spec.Page, len(v.Pages))
	for i, size := range v.Pages {
		pages[i] = spec.Page{Width: size.Width, Height: size.Height}
		for layer := range v.layers {
			at, names := position{scale, layer, i}, map[string]string{}
			for _, encoding := range a.options.Encodings {
				names[encoding] = a.options.PagesPath + a.pageName(at, encoding, hashOf(at, encoding))
			}
			nameLayer(&pages[i], a.options, layer, names)
		}
	}
	for n, s := range v.slots {
		pages[v.Places[n].Page].Sampling = s.sampling
	}
	m := &spec.Manifest{
		Format: "packrat", Version: 1, Premultiplied: o.Alpha == spec.AlphaPremultiply,
		Filter: o.Filter, Wrap: o.Wrap, Mipmaps: o.Mipmaps, Pages: pages,
	}
	if o.Resolution(scale) != 1 {
		m.Scale = o.Resolution(scale)
	}
	if o.Density != 1 {
		m.Density = o.Density
	}
	return m
}

// nameLayer enters in page the file names of one of its layers, which are given by encoding.
func nameLayer(page *spec.Page, o *spec.Options, layer int, names map[string]string) {
	listed := len(o.Encodings) > 1
	if layer == 0 {
		page.Image = names[o.Fallback()]
		if listed {
			page.Images = names
		}
		return
	}
	if page.Maps == nil {
		page.Maps = map[string]string{}
	}
	page.Maps[o.Maps[layer-1]] = names[o.Fallback()]
	if listed {
		if page.MapImages == nil {
			page.MapImages = map[string]map[string]string{}
		}
		page.MapImages[o.Maps[layer-1]] = names
	}
}

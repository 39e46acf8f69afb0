package sprite

import (
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/sheet"
)

// Cost is what a source adds towards the limits of its atlas.
type Cost struct {
	Frames int
	Steps  int // frames played by its tags and sequences, repeats included
	Slices int // named slices, over all its frames
}

// Cost returns what s costs.
func (s *Source) Cost() Cost {
	c := Cost{Frames: len(s.Frames)}
	for _, r := range s.Runs {
		c.Steps += len(r.Order) * max(1, len(s.Parts))
	}
	for _, r := range s.SheetRuns {
		c.Steps += len(r.Order)
	}
	for i := range s.Frames {
		c.Slices += len(s.Frames[i].Cuts[0].Slices)
	}
	return c
}

// Plus returns the sum of two costs.
func (c Cost) Plus(other Cost) Cost {
	return Cost{Frames: c.Frames + other.Frames, Steps: c.Steps + other.Steps, Slices: c.Slices + other.Slices}
}

// Minus undoes Plus.
func (c Cost) Minus(other Cost) Cost {
	return Cost{Frames: c.Frames - other.Frames, Steps: c.Steps - other.Steps, Slices: c.Slices - other.Slices}
}

// Estimate returns the frames and steps that Load will find, as far as the files declare them
// ahead of their pixels, and never more. A source that Load will refuse counts as one frame, so
// that the error names it and not its atlas.
func Estimate(in Input) Cost {
	var c Cost
	switch {
	case in.Glyph != nil:
	case in.Foreign:
		c = estimateForeignSheet(in.Document)
	case in.Document != nil:
		c = estimateSheet(in.Document, in.Images[0].File)
	default:
		c = estimateFile(in.Images[0].File, in.Sprite)
	}
	if c.Frames < 1 || c.Frames > spec.MaxFileFrames {
		return Cost{Frames: 1}
	}
	return c
}

func estimateFile(f File, so *spec.SpriteOptions) Cost {
	outline := decode.Survey(f.Path, f.Data)
	file, parts := outline.Aseprite, 0
	if file != nil && so.Split != "" {
		names, _, _ := partNames(file, so)
		parts = len(names)
	}
	c := Cost{Frames: outline.Frames * max(1, parts)}
	if so.Grid != nil && (parts == 0 || so.Split == spec.SplitLayers) {
		cells, _ := sheet.Cells(*so.Grid, outline.Width, outline.Height)
		c.Frames *= max(1, len(cells))
		return c
	}
	if file != nil {
		for _, t := range file.Tags {
			c.Steps += len(t.Order) * max(1, parts)
		}
	}
	return c
}

func estimateSheet(f *File, texture File) Cost {
	document, err := sheet.Parse(f.Data)
	if err != nil {
		return Cost{}
	}
	outline := decode.Survey(texture.Path, texture.Data)
	s, err := document.Resolve(outline.Width, outline.Height)
	if err != nil {
		return Cost{}
	}
	c := Cost{Frames: len(s.Frames)}
	for _, q := range s.Sequences {
		c.Steps += len(q.Frames)
	}
	return c
}

func estimateForeignSheet(f *File) Cost {
	s, err := sheetfile.Parse(f.Path, f.Data)
	if err != nil {
		return Cost{}
	}
	parts := map[Part]bool{}
	for _, page := range s.Pages {
		for i := range page.Frames {
			parts[partOf(&page.Frames[i])] = true
		}
	}
	return Cost{Frames: len(parts)}
}

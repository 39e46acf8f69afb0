package decode

import (
	"github.com/packrat-build/packrat/pack/internal/aseprite"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

func (d *Decoder) readAseprite(data []byte, o Options, frame func(*raster.Canvas) error) (Info, error) {
	f, err := aseprite.Parse(data)
	if err != nil {
		return Info{}, err
	}
	render := f.Render
	if o.SplitLayers {
		render = f.RenderLayers
	}
	verdict := d.verdictOn(asepriteTags(f), o.Color)
	if err := render(o.Layers, converting(verdict.converterFor(o.Color), frame)); err != nil {
		return Info{}, err
	}
	info := Info{Tags: f.Tags, Warnings: f.Warnings, Notes: f.Notes}
	if durations := f.Durations(); len(durations) > 1 {
		info.Durations = durations
	}
	return verdict.tell(info, o.Color), nil
}

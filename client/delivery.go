package client

import (
	"image"
	"slices"
)

// delivery is everything needed to take an atlas from one revision to another.
type delivery struct {
	from, to *contents
	patches  map[string][][]*image.NRGBA // by layer, then by page; their bounds say where they go
}

func (d *delivery) apply(a *Atlas) Change {
	change := Change{Atlas: a}
	for suffix := range d.to.layers {
		regions := d.applyLayer(suffix)
		switch {
		case suffix == colour:
			change.Regions = regions
		case len(regions) == 0:
		case change.MapRegions == nil:
			change.MapRegions = map[string][]Region{suffix: regions}
		default:
			change.MapRegions[suffix] = regions
		}
	}
	a.now = d.to
	return change
}

func (d *delivery) applyLayer(suffix string) []Region {
	var regions []Region
	before := d.from.layers[suffix]
	for i, p := range d.to.layers[suffix] {
		if i >= len(before) || before[i].pixels != p.pixels {
			regions = append(regions, Region{i, p.pixels.Rect})
		}
		for _, patch := range d.patches[suffix][i] {
			paste(p.pixels, patch)
			region := Region{i, patch.Rect}
			if !slices.Contains(regions, region) {
				regions = append(regions, region)
			}
		}
	}
	return regions
}

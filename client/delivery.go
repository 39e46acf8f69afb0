package client

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/spec"
)

// delivery is everything needed to take an atlas from one revision to another.
type delivery struct {
	want     string
	from, to *contents
	patches  map[string][][]*image.NRGBA // by layer, then by page; their bounds say where they go
}

// fetchDelivery fetches and decodes a change to an atlas that holds from.
func (c *connection) fetchDelivery(ctx context.Context, from *contents, change spec.AtlasChange) (*delivery, error) {
	m := from.manifest
	if change.Manifest != "" && change.Manifest != m.blob {
		data, err := c.fetch(ctx, change.Manifest)
		if err != nil {
			return nil, err
		}
		m, err = parseManifest(data)
		if err != nil {
			return nil, err
		}
	}
	d := &delivery{want: change.Want, from: from, to: &contents{m, layers{}}, patches: map[string][][]*image.NRGBA{}}
	for suffix := range m.files {
		images := change.Maps[suffix]
		if suffix == colour {
			images = change.Images
		}
		if err := c.fetchLayer(ctx, d, suffix, images); err != nil {
			return nil, err
		}
	}
	return d, nil
}

var errMisfit = errors.New("the daemon's images do not fit its manifest")

// fetchLayer adds to d the pages of the art or of one map, and their patches.
func (c *connection) fetchLayer(ctx context.Context, d *delivery, suffix string, images []spec.Image) error {
	pages, patches := make([]page, len(d.to.sizes)), make([][]*image.NRGBA, len(d.to.sizes))
	copy(pages, d.from.layers[suffix])
	if slices.ContainsFunc(images, func(m spec.Image) bool { return m.Page < 0 || m.Page >= len(pages) }) {
		return errMisfit
	}
	images = slices.DeleteFunc(images, func(m spec.Image) bool { return m.Whole && m.URL == pages[m.Page].blob })
	pictures, err := c.fetchPictures(ctx, images)
	if err != nil {
		return err
	}
	for i, m := range images {
		if m.Whole {
			pages[m.Page], patches[m.Page] = page{m.URL, pictures[i]}, nil
			continue
		}
		pictures[i].Rect = pictures[i].Rect.Add(image.Pt(m.X, m.Y))
		if pictures[i].Rect.Empty() || !pictures[i].Rect.In(image.Rectangle{Max: d.to.sizes[m.Page]}) {
			return errMisfit
		}
		pages[m.Page].blob = ""
		patches[m.Page] = append(patches[m.Page], pictures[i])
	}
	for i, p := range pages {
		if p.pixels == nil || p.pixels.Rect.Size() != d.to.sizes[i] {
			return errMisfit
		}
	}
	d.to.layers[suffix], d.patches[suffix] = pages, patches
	return nil
}

func (c *connection) fetchPictures(ctx context.Context, images []spec.Image) ([]*image.NRGBA, error) {
	pictures, errs := make([]*image.NRGBA, len(images)), make([]error, len(images))
	parallel.Limit(parallelFetches, len(images), func(i int) {
		var data []byte
		data, errs[i] = c.fetch(ctx, images[i].URL)
		if errs[i] == nil {
			pictures[i], errs[i] = decode(data)
		}
	})
	return pictures, cmp.Or(errs...)
}

// changesAnything is false for a first answer that holds just what the game has loaded.
func (d *delivery) changesAnything() bool {
	for suffix, pages := range d.to.layers {
		isPatched := slices.ContainsFunc(d.patches[suffix], func(patches []*image.NRGBA) bool { return len(patches) > 0 })
		if isPatched || !slices.Equal(pages, d.from.layers[suffix]) {
			return true
		}
	}
	return d.to.manifest != d.from.manifest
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

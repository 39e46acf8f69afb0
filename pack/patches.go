package pack

import (
	"image"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/encode"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Past this many patches, or half the pixels, fetching whole pages is quicker.
const maxPatches = 128

// patches returns the rectangles that turn one layer's previous pages into its new ones.
func patches(l *loader, scale, layer int, v *variant) []Patch {
	old, pages := l.old.variant(scale), v.layers[layer]
	if !l.followsResultInMemory() || layer >= len(old.layers) || !slices.Equal(old.Pages, v.Pages) {
		return nil
	}
	type region struct {
		page  int
		area  image.Rectangle
		added []int
	}
	var regions []region
	var changed, total int64
	for n := range pages {
		was, now := &old.layers[layer][n], &pages[n]
		if !was.file.recipe.lossless() || !now.file.recipe.lossless() {
			return nil
		}
		total += int64(now.size.Width) * int64(now.size.Height)
		if was.content == now.content {
			continue
		}
		added, gone := difference(was, now)
		if max(len(added), len(gone)) > maxPatches {
			return nil
		}
		for _, i := range added {
			gone = append(gone, now.cells[i])
		}
		for _, area := range outermost(gone, now) {
			regions = append(regions, region{n, area, added})
			changed += int64(area.Dx()) * int64(area.Dy())
		}
	}
	if len(regions) == 0 || len(regions) > maxPatches || 2*changed > total {
		return nil
	}

	// A cell that stayed overlaps none that came or went, so the added cells are all there is
	// to draw.
	pictures := make([][]*raster.Compact, len(pages))
	for _, r := range regions {
		if pictures[r.page] == nil {
			fetched, err := l.fetch(&pages[r.page], r.added)
			if err != nil {
				return nil
			}
			pictures[r.page] = fetched
		}
	}
	patches := make([]Patch, len(regions))
	parallel.For(len(regions), func(k int) {
		r := regions[k]
		m := raster.New(r.area.Dx(), r.area.Dy())
		for _, i := range r.added {
			pages[r.page].cells[i].drawAt(m, r.area.Min, pictures[r.page][i])
		}
		patches[k] = Patch{Page: r.page, X: r.area.Min.X, Y: r.area.Min.Y, Image: encode.Patch(m)}
	})
	return patches
}

// outermost returns the footprints of cells, less those that lie within another.
func outermost(cells []cell, p *page) []image.Rectangle {
	var areas []image.Rectangle
	for i := range cells {
		area := cells[i].footprint(p.size)
		if !slices.ContainsFunc(areas, area.In) {
			areas = append(slices.DeleteFunc(areas, func(a image.Rectangle) bool { return a.In(area) }), area)
		}
	}
	return areas
}

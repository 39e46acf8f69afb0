package pack

import (
	"image"
	"slices"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/encode"
	"github.com/packrat-build/packrat/pack/internal/fidelity"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// renderWhole encodes j's page by a recipe that needs all its pixels at once, and records in f
// what was lost.
func (p *painter) renderWhole(j *job, f *pageFile) ([]byte, error) {
	if j.pixels == nil {
		pixels, err := p.pixelsOf(j)
		if err != nil {
			return nil, err
		}
		j.pixels = pixels
	}
	d := drawing{pixels: j.pixels, earlier: func() (*raster.Image, []byte) { return p.earlier(j.finished, f.recipe) }}
	for i := range j.cells {
		d.sprites = append(d.sprites, j.cells[i].footprint(j.size))
	}
	made, err := encoders[f.recipe.encoding].encode(p.ctx, d, f.recipe)
	if err != nil {
		return nil, err
	}
	p.blocks.Add(int64(made.blocks))
	f.loss = made.loss
	f.pixelArt = f.loss.SquaredError > 0 && !f.recipe.data && fidelity.IsPixelArt(j.pixels)
	return made.file, nil
}

// pixelsOf returns j's page. Reading it from its banded file needs no sprite, so is tried first.
func (p *painter) pixelsOf(j *job) (*raster.Image, error) {
	if j.working.recipe == banded {
		if pixels := p.inflate(j.page, j.workingFile); pixels != nil {
			return pixels, nil
		}
	}
	pictures, err := p.fetch(j.page, everyCell(j.page))
	if err != nil {
		return nil, err
	}
	pixels := raster.New(j.size.Width, j.size.Height)
	parallel.For(len(j.cells), func(i int) { j.cells[i].drawAt(pixels, image.Point{}, pictures[i]) })
	return pixels, nil
}

// inflate returns the pixels of a page whose working file is banded, or nil if they cannot be
// read. A nil file is fetched from the store.
func (p *painter) inflate(page *page, file []byte) *raster.Image {
	if file == nil {
		file, _ = p.Store.Get(page.working.hash) // Split refuses what is missing
	}
	chunks, err := encode.Split(file)
	if err != nil || len(chunks) != len(page.bands) {
		return nil
	}
	pixels := raster.New(page.size.Width, page.size.Height)
	var damaged atomic.Bool
	parallel.For(len(chunks), func(n int) {
		stride, rows := 4*pixels.W, page.rows(n)
		band := &raster.Image{W: pixels.W, H: rows, Pix: pixels.Pix[n*encode.BandRows*stride:][:rows*stride]}
		if encode.Inflate(chunks[n], band) != nil {
			damaged.Store(true)
		}
	})
	if damaged.Load() {
		return nil
	}
	return pixels
}

// earlier returns the pixels of a finished page and its file of one recipe, or nil for both.
func (p *painter) earlier(page *page, r recipe) (*raster.Image, []byte) {
	if page == nil || page.working.recipe != banded {
		return nil, nil
	}
	at := slices.IndexFunc(page.outputs, func(f pageFile) bool { return f.recipe == r })
	if at < 0 {
		return nil, nil
	}
	file, err := p.Store.Get(page.outputs[at].hash)
	if err != nil {
		return nil, nil
	}
	pixels := p.inflate(page, nil)
	if pixels == nil {
		return nil, nil
	}
	return pixels, file
}

package pack

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"hash"
	"image"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/encode"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

var errNoBase = errors.New("the previous page cannot be read")

// drawAt paints c on dst, whose top left lies at origin on the page.
func (e *cell) drawAt(dst *raster.Image, origin image.Point, picture *raster.Compact) {
	picture.Draw(dst, e.x-origin.X, e.y-origin.Y, e.turn, e.around)
}

var strips = sync.Pool{New: func() any { return new(raster.Image) }}

// takeStrip returns a picture from the pool, with whatever pixels it last held.
func takeStrip(w, h int) *raster.Image {
	m := strips.Get().(*raster.Image)
	if cap(m.Pix) < 4*w*h {
		m.Pix = make([]byte, 4*w*encode.BandRows)
	}
	m.W, m.H, m.Pix = w, h, m.Pix[:4*w*h]
	return m
}

// renderBanded returns j's page as a banded PNG, drawing all of it if its base cannot be read.
func (l *loader) renderBanded(j *job) ([]byte, error) {
	file, err := l.renderBands(j)
	if errors.Is(err, errNoBase) {
		j.base = nil
		j.compare()
		return l.renderBands(j)
	}
	return file, err
}

// renderBands encodes a banded PNG without ever holding its pixels whole. A band that is as it
// was in the base keeps its compressed bytes; any other starts from the base's pixels, so only
// the sprites that changed are needed.
func (l *loader) renderBands(j *job) (file []byte, _ error) {
	before, err := l.baseBands(j)
	if err != nil {
		return nil, err
	}
	bands := make([]encode.Band, len(j.bands))
	var dirty []int
	for n := range bands {
		if n < len(before) && j.bands[n] == j.base.bands[n] {
			bands[n] = before[n]
		} else {
			dirty = append(dirty, n)
		}
	}
	var shelf encode.Shelf
	defer shelf.Clear()
	// Hashing a page takes longer than drawing a few bands, so it goes on beside that.
	above := encode.Assemble(j.size.Width, j.size.Height, bands)[:1+append(dirty, len(bands))[0]]
	var sums pieceSums
	if j.base != nil && j.base.size == j.size {
		sums = slices.Clone(j.base.file.sums[:min(len(above), len(j.base.file.sums))])
	}
	parallel.Do(func() { err = l.drawBands(j, &shelf, dirty, before, bands) }, func() { sums = sums.through(above) })
	if err != nil {
		return nil, err
	}
	pieces := encode.Assemble(j.size.Width, j.size.Height, bands)
	parallel.Do(func() { j.file.sums = sums.through(pieces) }, func() { file = bytes.Join(pieces, nil) })
	j.file.sums[len(pieces)-1].Sum(j.file.hash[:0])
	j.file.adlers = make([]uint32, len(bands))
	for n, band := range bands {
		j.file.adlers[n] = band.Adler
	}
	return file, nil
}

// pieceSums is the state of a file's hash after each of its pieces. Going on from the last that
// has not changed spares a save a tenth of its time.
type pieceSums []hash.Cloner

// through adds the states after those of a file's pieces that s has not reached.
func (s pieceSums) through(pieces [][]byte) pieceSums {
	for _, piece := range pieces[len(s):] {
		sum := sha256.New().(hash.Cloner)
		if len(s) > 0 {
			sum, _ = s[len(s)-1].Clone() // SHA-256 can always be cloned
		}
		sum.Write(piece)
		s = append(s, sum)
	}
	return s
}

// drawBands fills in the dirty ones among the bands of j's page. before holds those of its base.
func (l *loader) drawBands(j *job, shelf *encode.Shelf, dirty []int, before, bands []encode.Band) error {
	if j.pixels != nil {
		parallel.For(len(bands), func(n int) { bands[n] = shelf.Deflate(j.band(j.pixels, n)) })
		return nil
	}
	pictures, err := l.fetch(j.page, j.draw)
	if err != nil {
		return err
	}
	inBand := j.byBand(j.draw)
	var unreadable atomic.Bool
	parallel.For(len(dirty), func(k int) {
		if parallel.Yield(l.ctx) != nil {
			return
		}
		n := dirty[k]
		strip := takeStrip(j.size.Width, j.rows(n))
		defer strips.Put(strip)
		if n >= len(before) {
			clear(strip.Pix)
		} else if j.restore(strip, n, before[n].Chunk) != nil {
			unreadable.Store(true)
			return
		}
		for _, i := range inBand[n] {
			j.cells[i].drawAt(strip, image.Pt(0, n*encode.BandRows), pictures[i])
		}
		bands[n] = shelf.Deflate(strip)
	})
	if parallel.Yield(l.ctx) != nil {
		return l.ctx.Err()
	}
	if unreadable.Load() {
		return errNoBase
	}
	return nil
}

// baseBands returns the bands of j's base, if it has one.
func (l *loader) baseBands(j *job) ([]encode.Band, error) {
	if j.base == nil {
		return nil, nil
	}
	data, err := l.Store.Get(j.base.file.hash)
	if err != nil {
		return nil, errNoBase
	}
	chunks, err := encode.Split(data)
	if err != nil || len(chunks) != len(j.base.bands) {
		return nil, errNoBase
	}
	bands := make([]encode.Band, len(chunks))
	for n, chunk := range chunks {
		bands[n] = encode.Band{Chunk: chunk, Adler: j.base.file.adlers[n]}
	}
	return bands, nil
}

// restore fills strip with band n of the base, less the cells that are gone.
func (j *job) restore(strip *raster.Image, n int, chunk []byte) error {
	old := strip
	if w, h := j.base.size.Width, j.base.rows(n); w != strip.W || h != strip.H {
		old = takeStrip(w, h)
		defer strips.Put(old)
	}
	if err := encode.Inflate(chunk, old); err != nil {
		return err
	}
	if old != strip {
		clear(strip.Pix)
		raster.Draw(strip, 0, 0, old, raster.Upright)
	}
	for i := range j.erase {
		area := j.erase[i].footprint(j.base.size).Sub(image.Pt(0, n*encode.BandRows)).Intersect(strip.Bounds())
		for y := area.Min.Y; y < area.Max.Y; y++ {
			clear(strip.Pix[4*(y*strip.W+area.Min.X) : 4*(y*strip.W+area.Max.X)])
		}
	}
	return nil
}

// band returns the rows of a page's pixels that one of its bands holds, without copying them.
func (p *page) band(pixels *raster.Image, n int) *raster.Image {
	return new(pixels.Rows(n*encode.BandRows, n*encode.BandRows+p.rows(n)))
}

// drawWhole returns all the pixels of a page.
func (l *loader) drawWhole(p *page) (*raster.Image, error) {
	pictures, err := l.fetch(p, everyCell(p))
	if err != nil {
		return nil, err
	}
	pixels := raster.New(p.size.Width, p.size.Height)
	inBand := p.byBand(everyCell(p))
	parallel.For(len(inBand), func(n int) { // and not by sprites, of which one may fill the page
		for _, i := range inBand[n] {
			p.cells[i].drawAt(p.band(pixels, n), image.Pt(0, n*encode.BandRows), pictures[i])
		}
	})
	return pixels, nil
}

// renderWhole encodes j's page by a recipe that needs all its pixels at once.
func (l *loader) renderWhole(j *job) ([]byte, error) {
	pixels, err := l.drawWhole(j.page)
	if err != nil {
		return nil, err
	}
	made, err := j.file.recipe.encode(l.ctx, j.drawing(pixels))
	j.file.hash, j.file.loss = spec.Sum(made.file), made.loss
	return made.file, err
}

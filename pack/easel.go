package pack

import (
	"cmp"
	"context"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// easel draws the pages of a staged atlas as its encodings ask for them, straight into the pixels that
// those read. A page whose encodings are all in a cache is never drawn, and its sprites are not decoded.
type easel struct {
	*loader
	jobs    []*job
	undrawn map[*page]*job
	// isOutput says that the lossless pages are among the atlas's encodings.
	isOutput bool
}

// paintOnDemand is paint for a request whose caller takes the encodings' steps meanwhile. A page that
// has no lossless file in the end is left as one whose file is lost.
func paintOnDemand(l *loader, a *Atlas) (drawn int, err error) {
	e := &easel{loader: l, jobs: planPages(l.request, &a.state), undrawn: map[*page]*job{}}
	e.isOutput = slices.ContainsFunc(l.Options.Encodings, func(name string) bool { return recipeFor(l.Options, name, 0) == banded })
	for _, j := range e.jobs {
		e.undrawn[j.page] = j
	}
	a.easel = e
	err = l.Encode(a)
	a.easel = nil
	if err != nil {
		return 0, err
	}
	left := slices.DeleteFunc(e.jobs, func(j *job) bool { return j.file.bytes > 0 })
	if e.isOutput {
		return len(e.undrawn), l.paintAll(left)
	}
	for _, j := range left {
		j.file = pageFile{}
	}
	return len(e.undrawn) - len(left), nil
}

// prepare says which pages are about to be asked for.
func (e *easel) prepare(pages []*page) {
	var jobs []*job
	for _, p := range pages {
		if j := e.undrawn[p]; j != nil {
			jobs = append(jobs, j)
		}
	}
	e.expect(jobs)
}

// pixelsOf returns the pixels of a page. If keep is not nil, it makes the page's lossless file of them.
func (e *easel) pixelsOf(ctx context.Context, p *page) (pixels *raster.Image, keep func() error, err error) {
	j := e.undrawn[p]
	if j != nil && p.file.bytes == 0 && j.base != nil {
		// Where the earlier page is at hand, only the sprites that changed are decoded.
		if _, lost := e.Store.Get(j.base.file.hash); lost == nil {
			if err := e.makeFile(j); err != nil {
				return nil, nil, err
			}
		}
	}
	if p.file.bytes > 0 {
		if pixels, err := p.inflate(ctx, e.Store); err == nil {
			return pixels, nil, nil
		}
	}
	pixels, err = e.drawWhole(p)
	e.pictures.drawn(p)
	if err == nil && (e.isOutput || !e.IsLast && e.isWorthKeeping(p)) {
		keep = func() error { return e.makeFile(&job{page: p, pixels: pixels}) }
	}
	return pixels, keep, err
}

// isWorthKeeping reports whether the next build would gain by a page's lossless file. Making that costs about
// as much as decoding plain pictures again, and it costs that for every page.
func (e *easel) isWorthKeeping(p *page) bool {
	if e.Options.Block() > 1 && e.Options.Mipmaps || !slices.Equal(e.Options.Scales, []float64{1}) {
		return true // it tells which blocks of the smaller levels can be copied, or spares resampling
	}
	if e.Options.Compression == spec.CompressionBest {
		return true // beside that search it costs next to nothing
	}
	return e.isSlowToDecode(p)
}

// isSlowToDecode reports whether a page's sources are more than plain pictures of about its own area.
func (l *loader) isSlowToDecode(p *page) bool {
	var decoded int64
	for _, i := range p.files {
		u, s := l.units.At(i), l.sources.At(i)
		isResized := l.resizing(u) != 1 || cmp.Or(u.file.Options.Scale, 1) != 1
		if u.glyph != nil || u.isDocument() || len(u.drawings()) > 0 || !s.isStill() || isResized {
			return true
		}
		untrimmed := s.Frames[0].Cuts[0].Source
		decoded += int64(untrimmed.Width) * int64(untrimmed.Height)
	}
	return decoded > mostDecoded*p.area()
}

// mostDecoded is how many pixels may be decoded again for each that is encoded again.
const mostDecoded = 3

package pack

import (
	"cmp"
	"slices"
	"time"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/base/progress"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// job is a page whose file has to be made.
type job struct {
	*page
	// base is the banded page that was in this one's place, whose pixels and bands are reused.
	base  *page
	draw  []int  // the cells that base lacks
	erase []cell // the cells of base that are gone
	// pixels is the whole page, if that has been drawn already.
	pixels *raster.Image
}

// paint gives the variants of a state their pages, and returns how many the previous result lacked.
func paint(l *loader, s *state) (drawn int, err error) {
	jobs := planPages(l.request, s)
	return len(jobs), l.paintAll(jobs)
}

// expect gets the pictures ready for some jobs, and lets go of each after the last that has it.
func (l *loader) expect(jobs []*job) {
	l.reusePixels(toDraw(slices.DeleteFunc(slices.Clone(jobs), l.prefersSources)))
	if !l.followsResultInMemory() { // or patches are drawn afterwards, from the same pictures
		l.pictures.expect(jobs)
	}
}

// prefersSources reports whether decoding the sources of a page is quicker than reading it back from a WebP file.
// A save still reads only the files that changed.
func (l *loader) prefersSources(j *job) bool {
	return !l.followsResultInMemory() && j.file.recipe != banded && slices.Equal(l.Options.Scales, []float64{1}) && !l.isSlowToDecode(j.page)
}

func (l *loader) paintAll(jobs []*job) error {
	l.expect(jobs)
	// The largest go first, so that the cores run out of work together.
	order := upTo(len(jobs))
	slices.SortStableFunc(order, func(i, k int) int { return cmp.Compare(jobs[k].area(), jobs[i].area()) })
	meter := l.meter(jobs)
	defer meter.Stop()
	failures := make([]error, len(jobs))
	parallel.Limit(PagesInFlight(), len(jobs), func(n int) {
		j := jobs[order[n]]
		defer l.Budget.awaitTurn(l.ctx, j.file.recipe, l.followsResultInMemory())()
		defer meter.Begin(j.area())()
		failures[order[n]] = l.makeFile(j)
		l.pictures.drawn(j.page)
	})
	return cmp.Or(failures...)
}

// meter follows the progress of some jobs, if anybody listens.
func (l *loader) meter(jobs []*job) *progress.Meter {
	if l.Progress == nil {
		return nil
	}
	var total int64
	for _, j := range jobs {
		total += j.area()
	}
	return progress.Start(func(done float64) { l.Progress(decodeShare + (1-decodeShare)*done) }, total, PixelTime)
}

// PixelTime is roughly how long a slow encoding takes for each pixel. It serves only to estimate progress.
const PixelTime = 150 * time.Nanosecond

func (p *page) area() int64 { return int64(p.size.Width) * int64(p.size.Height) }

// planPages composes every page, and returns a job for each whose file the previous result lacks.
func planPages(r *request, s *state) (jobs []*job) {
	type key struct {
		content raster.Digest
		recipe  recipe
	}
	known := map[key]pageFile{}
	for _, p := range r.old.everyPage() {
		known[key{p.content, p.file.recipe}] = p.file
	}
	for scale := range s.variants {
		v := &s.variants[scale]
		for layer := range 1 + len(r.Options.Maps) {
			pages, how := compose(r, &s.frameSet, v, scale, layer), drawnRecipe(r.Options, layer)
			v.layers = append(v.layers, pages)
			for i := range pages {
				file, found := known[key{pages[i].content, how}]
				file.recipe = how
				pages[i].file = file
				if !found {
					jobs = append(jobs, newJob(&pages[i], r.old.variant(scale).page(layer, i)))
				}
			}
		}
	}
	return jobs
}

// newJob plans the work on a page. was is the page that had its place, or nil.
func newJob(p, was *page) *job {
	j := &job{page: p}
	if was != nil && was.file.recipe == banded && p.file.recipe == banded {
		j.base = was
	}
	j.compare()
	return j
}

// compare works out what has to be drawn and erased to turn the base into the page.
func (j *job) compare() {
	if j.base != nil {
		j.draw, j.erase = difference(j.base, j.page)
	}
	if j.base == nil || j.drawsMost() {
		j.base, j.erase, j.draw = nil, nil, everyCell(j.page)
	}
}

// drawsMost reports whether so little of the base stays, by number and by area, that drawing that
// too is quicker than inflating the base and erasing the rest.
func (j *job) drawsMost() bool {
	if 3*len(j.draw) < 2*len(j.cells) {
		return false
	}
	var drawn, all int
	for _, i := range j.draw {
		drawn += j.cells[i].w * j.cells[i].h
	}
	for i := range j.cells {
		all += j.cells[i].w * j.cells[i].h
	}
	return 3*drawn >= 2*all
}

// makeFile completes the file of j's page, and hands it to the store.
func (l *loader) makeFile(j *job) error {
	if err := parallel.Yield(l.ctx); err != nil {
		return err
	}
	file, err := guard(l.Root, "encoding a page as "+j.file.recipe.encoding, func() ([]byte, error) {
		if j.file.recipe == banded {
			return l.renderBanded(j)
		}
		return l.renderWhole(j)
	})
	if err != nil {
		return err
	}
	j.file.bytes = int64(len(file))
	l.Store.Put(j.file.hash, file)
	return nil
}

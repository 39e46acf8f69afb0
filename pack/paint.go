package pack

import (
	"bytes"
	"slices"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// painter draws and encodes pages.
type painter struct {
	*loader
	deferred bool                 // outputs are put off, and only working files are made
	known    map[fileKey]pageFile // the files that earlier builds made
	blocks   atomic.Int64
}

type fileKey struct {
	content raster.Digest
	recipe  recipe
}

// painting is the pages of an atlas.
type painting struct {
	layers      [][][]page // by scale, then as in variant.layers
	encoded     int        // pages of which some file had to be made
	blocks      int        // of block encodings, that had to be encoded
	deferred    bool       // the pages have working files, but no outputs
	provisional bool       // some page is not encoded as a cold build would encode it
}

// job is a page of which some file has to be made. Such a file has a recipe but no hash yet.
type job struct {
	*page
	// base is the banded page that was in this one's place, whose pixels and bands are reused.
	base  *page
	draw  []int  // the cells that base lacks
	erase []cell // the cells of base that are gone
	// finished is the last page in this one's place that had outputs, whose blocks are reused.
	finished *page

	// Held only while the job runs.
	basePieces  [][]byte
	workingFile []byte
	pixels      *raster.Image
}

// paint makes every page, encoding only the files that the previous result lacks.
func paint(r *request, l *loader, frames *frameSet, variants []variant) (*painting, error) {
	p := &painter{loader: l, deferred: r.Live && !r.Finish && isSlow(r.Options), known: knownFiles(r)}
	result := &painting{layers: make([][][]page, len(variants)), deferred: p.deferred, provisional: p.deferred}
	var jobs []*job
	for scale := range variants {
		for layer := range 1 + len(r.Options.Maps) {
			pages := compose(r, frames, &variants[scale], scale, layer)
			result.layers[scale] = append(result.layers[scale], pages)
			canonical := recipeFor(r.Options, r.Options.Image, layer)
			for i := range pages {
				p.chooseFiles(&pages[i], layer)
				if !p.deferred && pages[i].fallback().recipe != canonical {
					result.provisional = true
				}
				if !pages[i].complete() {
					jobs = append(jobs, p.newJob(&pages[i], scale, layer, i))
				}
			}
		}
	}
	p.reusePixels(toDraw(jobs))
	// The patches of a live build are drawn afterwards, from the same pictures.
	if !r.Live || r.old.plan == nil {
		p.pictures.expect(jobs)
	}

	var done atomic.Int64
	failures := make([]error, len(jobs))
	parallel.Limit(pagesInFlight(), len(jobs), func(n int) {
		defer p.awaitTurn()()
		failures[n] = p.run(jobs[n])
		p.pictures.drawn(jobs[n].page)
		p.progress(decodeShare, 1, int(done.Add(1)), len(jobs))
	})
	for _, err := range failures {
		if err != nil {
			return nil, err
		}
	}
	result.encoded, result.blocks = len(jobs), int(p.blocks.Load())
	return result, nil
}

// awaitTurn bounds how many pages the builds that share a budget make at once, since a page in
// flight holds its pixels or its sprites whatever the budget. A save takes no turn, so that it waits
// for no other work.
func (p *painter) awaitTurn() (done func()) {
	turns := p.turns()
	if turns == nil {
		return func() {}
	}
	select {
	case turns <- struct{}{}:
		return func() { <-turns }
	case <-p.ctx.Done():
		return func() {}
	}
}

// turns returns the queue that this build's pages join, if any. Quick pages never wait for slow ones.
func (p *painter) turns() chan struct{} {
	o := p.Options
	switch {
	case p.Budget == nil || p.Live && !p.Finish && p.old.plan != nil:
		return nil
	case p.deferred || !isStaged(o) && recipeFor(o, o.Image, 0) == banded:
		return p.Budget.quickPages
	case o.AnyEncoding(func(e spec.Encoding) bool { return e.Heavy }) && (!p.Live || p.Finish):
		return p.Budget.heavyPages
	}
	return nil
}

// knownFiles lists the files of the previous result, and of the last one that had outputs.
func knownFiles(r *request) map[fileKey]pageFile {
	known := map[fileKey]pageFile{}
	if r.Repaint {
		return known
	}
	for _, v := range slices.Concat(r.old.lastFinished, r.old.variants) {
		for p := range v.allPages() {
			for _, f := range p.outputs {
				known[fileKey{p.content, f.recipe}] = f
			}
			key := fileKey{p.content, p.working.recipe}
			if _, isOutput := known[key]; !isOutput && survives(r, p.working) {
				known[key] = p.working
			}
		}
	}
	return known
}

// survives reports whether a working file that is no output is still in the store. The caller
// vouches for the outputs of a state that it loaded, but a cache may have dropped anything else.
func survives(r *request, f pageFile) bool {
	if r.old.plan != nil {
		return true
	}
	_, err := r.Store.Get(f.hash)
	return err == nil
}

// chooseFiles gives a page the recipes of its files, and those of the files that exist already.
func (p *painter) chooseFiles(page *page, layer int) {
	o := p.Options
	file := func(r recipe) pageFile {
		f := p.known[fileKey{page.content, r}]
		f.recipe = r
		return f
	}
	if !p.deferred {
		for _, name := range o.Encodings() {
			f := file(recipeFor(o, name, layer))
			// Somebody is waiting for this save, and the smallest PNG shows nothing that a quick one does not.
			if p.Live && !p.Finish && name == spec.ImagePNG && !f.made() {
				f = file(banded)
			}
			page.outputs = append(page.outputs, f)
		}
	}
	if isStaged(o) {
		page.working = file(banded)
	} else {
		page.working = page.outputs[0]
	}
}

// newJob plans the work on page i of a layer.
func (p *painter) newJob(page *page, scale, layer, i int) *job {
	j := &job{page: page}
	if !p.Repaint {
		was := p.old.variant(scale).page(layer, i)
		if was != nil && was.working.recipe == banded && page.working.recipe == banded {
			j.base = was
		}
		if finished := p.old.finished(); scale < len(finished) {
			j.finished = finished[scale].page(layer, i)
		}
	}
	if !page.working.made() {
		j.compare()
	}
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

// run makes the files that j's page lacks, and hands them to the store.
func (p *painter) run(j *job) error {
	defer func() { j.basePieces, j.workingFile, j.pixels = nil, nil, nil }()
	if !j.working.made() {
		file, err := p.makeFile(j, &j.working)
		if err != nil {
			return err
		}
		j.workingFile = file
	}
	for i := range j.outputs {
		f := &j.outputs[i]
		if f.recipe == j.working.recipe {
			*f = j.working
		}
		if f.made() {
			continue
		}
		if _, err := p.makeFile(j, f); err != nil {
			return err
		}
	}
	return nil
}

// makeFile completes f, which is one of j's files, and returns its bytes.
func (p *painter) makeFile(j *job, f *pageFile) ([]byte, error) {
	if parallel.Yield(p.ctx) != nil {
		return nil, p.ctx.Err()
	}
	pieces, err := guard(p.Root, "encoding a page as "+f.recipe.encoding, func() ([][]byte, error) {
		if f.recipe == banded {
			return p.renderBanded(j)
		}
		file, err := p.renderWhole(j, f)
		return [][]byte{file}, err
	})
	if err != nil {
		return nil, err
	}
	var trail hashTrail
	if j.base != nil {
		trail = j.base.working.trail
	}
	file := pieces[0]
	parallel.Do(
		func() { f.hash, f.trail = trail.hash(pieces, j.basePieces) },
		func() {
			if len(pieces) > 1 {
				file = bytes.Join(pieces, nil) // which, unlike make, clears no memory first
			}
		},
	)
	f.bytes = int64(len(file))
	p.Store.Put(f.hash, file)
	return file, nil
}

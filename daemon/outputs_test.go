package daemon

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

func TestOutputsAreListedAsTheyAreOnDisk(t *testing.T) {
	p := newProject(t, "formats = ['libgdx']\nrotate = true\nhashed_names = true\nimage = 'png8'\n[[files]]\nroot = 'levels'")
	p.Write("levels/one.json", []byte("1"))
	g := p.start()
	saved := time.Now().Add(-disk.Tick).UnixMilli()
	p.save("a")
	revision := g.until("atlas").Revision

	var listing spec.Listing
	var hero spec.ListedTarget
	p.eventually(func() error {
		listing = spec.Listing{}
		p.getJSON("/outputs", &listing)
		hero = listing.Targets[slices.IndexFunc(listing.Targets, func(t spec.ListedTarget) bool { return t.Name == "hero" })]
		return unless(hero.Revision.Revision == revision.Revision && hero.Revision.Published == nil, "listed %+v", hero.Revision)
	})
	p.Must(unless(listing.Project == p.status().Project && len(listing.Targets) == 2, "listed %+v", listing))
	p.Must(unless(hero.Kind == spec.KindAtlas && hero.CounterClockwise, "listed %+v", hero))

	onDisk := p.Outputs()
	for _, target := range listing.Targets {
		for _, o := range target.Outputs {
			data, found := onDisk[strings.TrimPrefix(o.Path, "dist/")]
			p.Must(unless(found && spec.Sum(data).String() == o.Hash, "%+v is not on disk", o))
			p.Must(unless(o.IsPage == strings.HasSuffix(o.Path, ".png"), "%+v has the wrong role", o))
			p.Must(unless(o.Written <= listing.Now && (!o.IsPage || o.Written >= saved), "%+v was saved at %d", o, saved))
		}
	}
	page := hero.Outputs[slices.IndexFunc(hero.Outputs, func(o spec.ListedOutput) bool { return o.IsPage })]
	p.Must(unless(page.Page == 1 && page.Scale == 1 && page.Encoding == "png8", "the page is %+v", page))
}

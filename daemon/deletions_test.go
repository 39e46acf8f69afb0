package daemon

import (
	"fmt"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func (p *project) lacks(rel string) {
	p.Helper()
	p.Must(unless(!exists(p.Path(rel)), "%s is back", rel))
}

// runClockUntil lets the stopped clock run until check passes.
func (p *project) runClockUntil(check func() error) {
	p.Helper()
	p.eventually(func() error {
		p.clock.Advance(100 * time.Millisecond)
		return check()
	})
}

func TestOutputsReturnOnlyOnceTheirDeletionIsOver(t *testing.T) {
	p := newProject(t, "")
	p.startStopped()
	good := p.Outputs()
	for _, name := range []string{"atlas.json", "atlas.png", ".atlas.packrat"} {
		p.clock.Advance(restoreDelay / 2)
		p.Remove("dist/hero/" + name)
		p.eventually(func() error {
			if p.clock.Waits(verifyDelay) {
				p.clock.Advance(verifyDelay)
			}
			return unless(p.clock.Waits(restoreDelay), "the daemon has not noticed")
		})
	}
	p.Must(os.Remove(p.Path("dist/hero"))) // as `git clean` does, which fails unless it is empty
	p.runClockUntil(p.outputsHold)
	p.awaitOutputs(good)
}

func TestOnlyASaveBringsDeletedOutputsBackAtOnce(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*project){
		"a source is touched": func(p *project) {
			p.clock.Advance(time.Millisecond) // so that the wait which follows is told from the first build's
			p.Remove("dist")
			p.replace(source("a"), testart.PNG(p.art["a"]))
		},
		"a source is deleted": func(p *project) {
			p.discard("a")
			p.awaitTimer(saveGrace)
			p.Remove("dist")
			p.clock.Advance(saveGrace)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "")
			g := p.startStopped()
			change(p)
			p.awaitTimer(restoreDelay)
			p.lacks("dist")
			p.runClockUntil(p.outputsHold)
			g.sync()
		})
	}
	t.Run("a source is saved", func(t *testing.T) {
		p := newProject(t, "")
		g := p.startStopped()
		p.Remove("dist")
		p.put("a", p.sprite(12, 9))
		g.sync()
	})
}

func TestAProjectThatIsDeletedSlowlyStaysDeleted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a folder in use cannot be deleted there")
	}
	p := newProject(t, "")
	g := p.startStopped()
	p.rename(".packrat", "trash")
	for _, key := range []string{"a", "b"} {
		p.discard(key)
		p.awaitTimer(saveGrace)
		p.clock.Advance(claimGrace)
		g.sync()
		p.lacks(".packrat")
	}
	p.Remove(".")
	p.runClockUntil(func() error { return p.noticed("the project was moved or deleted") })
	p.stop()
	p.lacks(".")
}

func TestAStreamOfDeletionsIsWaitedOutUnlessSomethingIsSaved(t *testing.T) {
	const step = saveGrace / 2
	for want, first := range map[time.Duration]spec.Hash{longestDeletion: {1}, 2 * saveGrace: {2}} {
		files := make([]graph.File, 2*longestDeletion/step)
		for i := range files {
			files[i] = graph.File{Path: fmt.Sprintf("%04d.png", i), Hash: spec.Hash{1}}
		}
		listing := scan.NewListing(graph.NewFiles(files), graph.Files{}, nil)
		state := build.State{
			Listing: listing, Record: &graph.Record{Inputs: graph.Inputs{Files: listing.Files}}, Packed: &build.Packed{Inputs: graph.Inputs{Files: listing.Files}},
		}
		saves, began := newHalfSaves(), time.Now()
		var waited time.Duration
		for gone := 1; ; gone++ {
			left := append([]graph.File{{Path: files[0].Path, Hash: first}}, files[1+gone:]...)
			var proceed bool
			state.Listing, proceed = saves.review(&build.Target{}, state, scan.NewListing(graph.NewFiles(left), graph.Files{}, nil), began.Add(waited))
			if proceed {
				break
			}
			waited += step
		}
		if waited < want || waited >= want+step {
			t.Errorf("a build began after %v, want %v", waited, want)
		}
	}
}

func TestDeletedOutputsOfASlowEncodingReturn(t *testing.T) {
	p := newProject(t, "image = 'webp-lossy'")
	p.startStopped()
	p.discard("a")
	p.awaitTimer(saveGrace)
	p.Remove("dist")
	p.runClockUntil(func() error { return unless(exists(p.Path("dist/hero/atlas.webp")), "the page is not put back") })
}

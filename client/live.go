package client

import (
	"context"
	"fmt"
	"image"
	"maps"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
)

// Live keeps atlases on the daemon's newest revision. It fetches and decodes in the background,
// and changes an atlas only inside Update. The methods of a nil *Live do nothing, so a release
// build can just leave out the call to [Follow].
type Live struct {
	mirror        *mirror
	connection    *connection // nil if the URL is malformed, and after Close
	followers     []*follower
	fileFollowers []*fileFollower
	ctx           context.Context // ends at Close
	stop          context.CancelFunc
	running       sync.WaitGroup
	listening     sync.Once
}

// Change says that an atlas has taken a new revision. An engine frees its textures past
// len(Atlas.Pages()), and uploads each region, to a new texture if it has none of the page's size.
type Change struct {
	Atlas *Atlas
	// Regions are the parts of pages that have other pixels. A new or resized page is one whole
	// region. There are none when only frame data or timing changed.
	Regions []Region
	// MapRegions is the same for each companion map that has other pixels, by its suffix.
	MapRegions map[string][]Region
}

// Region is a rectangle on a page.
type Region struct {
	Page int
	Rect image.Rectangle
}

// Problem is a build error, or a reason why the game cannot reload.
type Problem struct {
	Atlas   string // empty when it concerns the config or the connection
	File    string // relative to the project; may be empty
	Line    int    // 0 when it concerns the whole file
	Message string
}

func (p Problem) Error() string {
	return spec.Problem{File: p.File, Line: p.Line, Message: p.Message}.Error()
}

// Follow starts to follow the daemon at url, and returns at once. The keys of atlases are their
// names in packrat.toml.
//
// The url is what `packrat serve` prints, with its ?token= if it has one. When it is empty,
// $PACKRAT_URL is used, or else the ports from 7225 to 7232 are tried. Only the daemon of the game's
// own project is followed. While it does not answer, the atlases stay as they are.
func Follow(url string, atlases map[string]*Atlas) *Live {
	ctx, stop := context.WithCancel(context.Background())
	l := &Live{mirror: &mirror{changed: make(chan struct{})}, ctx: ctx, stop: stop}
	c, err := newConnection(url)
	if err != nil {
		l.mirror.disconnect(err)
		return l
	}
	l.connection = c
	if len(atlases) > 0 {
		l.listen(atlases)
	}
	for _, name := range slices.Sorted(maps.Keys(atlases)) {
		f := &follower{name: name, atlas: atlases[name], connection: c, mirror: l.mirror, ready: make(chan *delivery, 1), taken: make(chan *contents, 1)}
		held := f.atlas.now
		l.followers = append(l.followers, f)
		l.running.Go(func() { f.run(ctx, held) })
	}
	return l
}

// listen starts to look for the daemon, unless that has begun. A game with no atlas begins at its
// next call, since only a group's name tells what it follows.
func (l *Live) listen(atlases map[string]*Atlas, groups ...string) {
	l.listening.Do(func() {
		if c := l.connection; c != nil {
			evidence := evidenceOf(atlases, groups)
			l.running.Go(func() { c.listen(l.ctx, l.mirror, evidence) })
		}
	})
}

// Update puts the revisions that have arrived into their atlases, pixels and frame data
// together, and returns what changed. It also calls the functions given to [Live.OnFile]. It never
// waits. Call it once a frame, on the goroutine that reads the atlases.
func (l *Live) Update() (changes []Change) {
	if l == nil {
		return nil
	}
	l.listen(nil)
	for _, f := range l.followers {
		select {
		case d := <-f.ready:
			// Another Live may have moved the atlas on, and then the patches no longer fit.
			if d.from == f.atlas.now {
				changes = append(changes, d.apply(f.atlas))
			}
			f.taken <- f.atlas.now
		default:
		}
	}
	for _, f := range l.fileFollowers {
		for range len(f.ready) {
			f.changed(<-f.ready)
		}
	}
	return changes
}

// Connected reports whether a daemon is there.
func (l *Live) Connected() bool {
	if l == nil {
		return false
	}
	l.listen(nil)
	connected, _ := l.mirror.status()
	return connected
}

// Problems returns the project's standing build errors, and whatever keeps an atlas from
// reloading, such as a wrong token or name. A daemon that is away is no problem.
func (l *Live) Problems() []Problem {
	if l == nil {
		return nil
	}
	l.listen(nil)
	connected, problems := l.mirror.status()
	if !connected {
		return problems
	}
	for _, f := range l.followers {
		if l.mirror.lacks(f.name) {
			problems = append(problems, Problem{Atlas: f.name, Message: fmt.Sprintf("the daemon has no atlas named %q; `packrat status` lists the names", f.name)})
		} else if p := f.problem.Load(); p != nil {
			problems = append(problems, *p)
		}
	}
	for _, f := range l.fileFollowers {
		if p := f.problem.Load(); p != nil {
			problems = append(problems, *p)
		}
	}
	return problems
}

// Close stops following, and returns once the background work has ended. The atlases keep the
// art they have. Call it on the goroutine that calls Update.
func (l *Live) Close() {
	if l == nil {
		return
	}
	l.stop()
	l.running.Wait()
	l.mirror.disconnect(nil)
	l.connection, l.followers, l.fileFollowers = nil, nil, nil
}

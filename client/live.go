package client

import (
	"context"
	"image"
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
)

// Live keeps atlases on the daemon's newest revision. It fetches and decodes in the background,
// and changes an atlas only inside Update. The methods of a nil *Live do nothing, so a release
// build can just leave out the call to [Follow].
type Live struct {
	follower *follower
	atlases  map[string]*Atlas // by want
	onFile   map[string][]func(File)
	start    func() // has the follower begin, unless it has
	stop     context.CancelFunc
	running  sync.WaitGroup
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

// File is an output of a [[files]] group that has changed.
type File struct {
	Group   string
	Path    string // below the group's output folder, with forward slashes and without what hashed_names adds
	Data    []byte // nil when Removed
	Removed bool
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
	f := &follower{
		evidence: evidenceOf(atlases), interrupt: func() {},
		files: make(chan File, waitingFiles), ready: make(chan []*delivery, 1), taken: make(chan map[string]*contents, 1),
	}
	l := &Live{follower: f, atlases: map[string]*Atlas{}, onFile: map[string][]func(File){}, start: func() {}, stop: stop}
	var err error
	f.connection, err = newConnection(url)
	if err != nil {
		f.setStatus(false, []Problem{{Message: err.Error()}})
		return l
	}
	for name, atlas := range atlases {
		l.atlases[wantOf(name, atlas)] = atlas
	}
	f.held = l.held()
	l.start = sync.OnceFunc(func() { l.running.Go(func() { f.run(ctx) }) })
	// A game with no atlas begins at its next call, since only a group's name tells whose it is.
	if len(atlases) > 0 {
		l.start()
	}
	return l
}

func (l *Live) held() map[string]*contents {
	held := make(map[string]*contents, len(l.atlases))
	for want, atlas := range l.atlases {
		held[want] = atlas.now
	}
	return held
}

// OnFile has Update call changed for each file of a group that is saved, added or removed, from the
// start of the program on. Of several quick saves it may hear only the last. A game that started before
// its daemon hears of every file of the group on connecting, since any may have changed. Call OnFile
// right after [Follow], on the goroutine that calls Update.
func (l *Live) OnFile(group string, changed func(File)) {
	if l == nil {
		return
	}
	l.onFile[group] = append(l.onFile[group], changed)
	l.follower.addGroup(group)
	l.start()
}

// Update puts the revisions that have arrived into their atlases, pixels and frame data
// together, and returns what changed. It also calls the functions given to [Live.OnFile]. It never
// waits. Call it once a frame, on the goroutine that reads the atlases.
func (l *Live) Update() (changes []Change) {
	if l == nil {
		return nil
	}
	l.start()
	f := l.follower
	select {
	case deliveries := <-f.ready:
		for _, d := range deliveries {
			// Another Live may have moved the atlas on, and then the patches no longer fit.
			if atlas := l.atlases[d.want]; d.from == atlas.now {
				changes = append(changes, d.apply(atlas))
			}
		}
		f.taken <- l.held()
	default:
	}
	for range len(f.files) {
		file := <-f.files
		for _, changed := range l.onFile[file.Group] {
			changed(file)
		}
	}
	return changes
}

// Connected reports whether a daemon is there.
func (l *Live) Connected() bool {
	connected, _ := l.status()
	return connected
}

// Problems returns the project's standing build errors, and whatever keeps an atlas from
// reloading, such as a wrong token or name. A daemon that is away is no problem.
func (l *Live) Problems() []Problem {
	_, problems := l.status()
	return problems
}

func (l *Live) status() (connected bool, problems []Problem) {
	if l == nil {
		return false, nil
	}
	l.start()
	return l.follower.status()
}

// Close stops following, and returns once the background work has ended. The atlases keep the
// art they have. Call it on the goroutine that calls Update.
func (l *Live) Close() {
	if l == nil {
		return
	}
	l.stop()
	l.running.Wait()
	l.follower, l.start = &follower{interrupt: func() {}}, func() {}
}

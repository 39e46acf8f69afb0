// Package build brings one target up to date, once: scan, plan, make, publish, record. A check
// compares in place of publishing. `packrat build` and the daemon both run it, and it knows nothing of
// clocks or messages.
//
// The caller holds the project's lock, and updates each target on one goroutine at a time.
package build

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/fault"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/lock"
	"github.com/packrat-build/packrat/internal/build/program"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/version"
	"github.com/packrat-build/packrat/pack"
)

// budgetBytes is what all running builds together hold in memory beside the pages in flight: source files
// between hashing and decoding, sprites between decoding and drawing, and files that wait to be published.
// Each of those makes room for the next.
func budgetBytes() int64 { return 20<<20 + 24<<20*int64(max(2, runtime.GOMAXPROCS(0))) }

// State is what is known of a target between two builds. Nothing it points to ever changes.
type State struct {
	Listing *scan.Listing // may be ahead of Record, while the target fails
	Record  *graph.Record // the last good build, or nil
	Packed  *Packed       // an atlas that is kept in memory, or nil

	// lost says that the last job counted on a file that is in no cache.
	lost bool
	// superseded is an earlier build, some of whose outputs Tidy has yet to remove, or nil.
	superseded *graph.Record
	// placed says that the outputs of Record were on disk when this process last looked.
	placed bool
	// accounted is the number of the last writing whose files Record has, or that are gone.
	accounted int
}

// Builder holds the state of every target of one project. It is safe for concurrent use.
type Builder struct {
	Memory *store.Memory
	Lock   *lock.File

	stateDir string // holds the graph and, unless it is moved, the cache. With none, nothing is kept

	pixels *pack.Budget

	programs   *program.Pool
	writers    writers
	journal    *journal
	unrecorded *unrecorded
	boot       string       // names the last start of the machine
	indexing   sync.RWMutex // each index that is being built holds it for reading

	mu        sync.Mutex
	states    map[string]State
	unsaved   map[string]bool // the targets whose state the graph and the cache may lack
	folders   *publish.Folders
	foldersOf *Project // the last whose output folders were added
	splits    map[string][]scan.Testimony
	splitsOf  *Project // for which formerSplits found those

	flushing sync.Mutex
	graph    *graph.Graph // nil without a StateDir
}

// Open returns a builder that knows what the graph in stateDir does. It is usable even when
// there is an error, which then says that the graph was lost. A project with no config file keeps no lock.
func Open(project *config.Project, stateDir string) (*Builder, error) {
	b := &Builder{
		stateDir: stateDir, Lock: lock.Beside(project.File), Memory: store.NewMemory(), pixels: pack.NewBudget(budgetBytes()),
		programs: program.NewPool(runtime.NumCPU()), journal: openJournal(stateDir), unrecorded: openUnrecorded(stateDir), boot: disk.Boot(),
		states: map[string]State{}, unsaved: map[string]bool{}, folders: publish.NewFolders(),
	}
	if stateDir == "" {
		return b, nil
	}
	var err error
	parallel.Do(func() { b.graph, err = graph.Open(stateDir) }, b.Lock.Refresh)
	// Nothing is synced, so a power failure may have kept a file's stamp and lost its bytes.
	rebooted := b.boot == "" || b.boot != b.journal.Boot
	for _, id := range b.graph.Names() {
		s := State{Record: b.graph.Get(id)}
		if rebooted {
			s.Record.DoubtStamps()
			b.unsaved[id] = true
		}
		if !slices.ContainsFunc(b.journal.placesOf(id), placeOn(s.Record).holdsLedgerOf) {
			b.journal.add(id, placeOn(s.Record))
		}
		if s.Record.Version == version.String() {
			s.Listing = scan.NewListing(s.Record.Files, s.Record.Extras, nil)
		}
		b.states[id] = s
	}
	if len(b.states) == 0 {
		b.journal.Boot = b.boot
	}
	return b, err
}

// OpenCache returns a project's local cache, or nil if it has none. dir, if set, wins over the config.
func OpenCache(project *config.Project, stateDir, dir string) *cache.Cache {
	dir = cmp.Or(dir, project.Cache.Dir)
	if dir == "" && stateDir != "" {
		dir = filepath.Join(stateDir, "cache")
	}
	if dir == "" {
		return nil
	}
	return cache.Open(project.Dir, dir, project.Cache.MaxSize)
}

// OpenStore returns the builder's memory with a project's cache behind it.
func (b *Builder) OpenStore(project *config.Project, cacheDir string, warn func(string)) *store.Store {
	return store.New(b.Memory, OpenCache(project, b.stateDir, cacheDir), warn)
}

// State returns what is known of a target. Its Listing is never nil.
func (b *Builder) State(id string) State {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.states[id]
	if s.Listing == nil {
		s.Listing = &scan.Listing{}
	}
	return s
}

func (b *Builder) setState(id string, s State) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if before := b.states[id]; s.Record != before.Record || s.Packed != before.Packed || s.accounted != before.accounted {
		b.unsaved[id] = true
	}
	if s == (State{}) {
		delete(b.states, id)
	} else {
		b.states[id] = s
	}
}

// folder returns the output folder at a real path, in its nest among those of a project.
func (b *Builder) folder(p *Project, realDir string) *publish.Folder {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.foldersOf != p {
		b.foldersOf = p
		b.folders.Add(b.outputFolders(p))
		for _, x := range p.Indexes() {
			b.folders.At(disk.Real(filepath.Dir(x.File))) // so that a folder above it sees its ledger
		}
	}
	return b.folders.At(realDir)
}

// outputFolders returns the real ones, present and former, but for those of indexes. An index
// writes nothing below its folder, which is often above all the others.
func (b *Builder) outputFolders(p *Project) (dirs []string) {
	for _, t := range p.Targets {
		if !t.Kind.ListsOthers {
			dirs = append(append(dirs, t.RealOut), t.RealOuts...)
		}
	}
	for id, places := range b.journal.all() {
		for _, at := range places {
			if t := p.Target(id); !KindOf(id).ListsOthers && (t == nil || len(places) > 1 || at.Out != p.Relative(t.Out)) {
				dirs = append(dirs, disk.Real(disk.Absolute(p.Dir, at.Out)))
			}
		}
	}
	return dirs
}

// Flush writes to the graph and the cache what builds have left in memory. It may run beside them.
func (b *Builder) Flush(s *store.Store) {
	b.flushing.Lock()
	defer b.flushing.Unlock()
	defer s.Tidy()
	b.mu.Lock()
	unsaved := b.unsaved
	b.unsaved = map[string]bool{}
	b.mu.Unlock()
	if b.graph == nil {
		return
	}
	accounted := map[string]int{}
	for id := range unsaved {
		state := b.State(id)
		accounted[id] = state.accounted
		if record := state.Packed.cache(s, state.Record, s.Get); record != nil {
			b.graph.Put(record)
		} else {
			b.graph.Forget(id)
		}
	}
	fault.Point("before recording")
	if err := b.graph.Save(); err != nil {
		s.Trouble(err)
	} else {
		b.journal.flush(b.boot)
		b.unrecorded.forget(accounted)
	}
}

// Built returns the sources whose products are at hand, so that a build can do without their files.
func (state State) Built() graph.Files {
	switch {
	case state.Packed != nil:
		return state.Packed.Inputs.Files
	case state.Record != nil && KindOf(state.Record.Name).HandsOn:
		return state.Record.Files
	}
	return graph.Files{}
}

// Salvage returns what games can be shown of a target that has failed ever since this process started.
func (b *Builder) Salvage(t *Target) ([]spec.Output, []pack.View) {
	outputs, views := t.maker.salvage(t)
	if r := b.State(t.ID).Record; r != nil && !t.Kind.HasPages {
		outputs = r.Outputs
	}
	b.Memory.Published(t.ID, t.Out, outputs)
	return outputs, views
}

// Package pipeline runs build passes: scan, ask the graph, pack what is stale, publish, record.
// `packrat build` and the daemon run the same passes; the daemon keeps its Pipeline between them.
//
// A Pipeline's methods are called from one goroutine, except where they say otherwise. The
// caller holds the project's lock.
package pipeline

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// What a pass holds in memory beside the pages in flight, however large the project.
const (
	pixelBudget  = 32 << 20 // for each core: sprites between decoding and drawing
	sourceBudget = 56 << 20 // source files between hashing and decoding
	outputBudget = 32 << 20 // finished files that wait to be published
)

// Load reads a config file.
func Load(file string) (*config.Project, error) { return config.Load(file, pack.Formats()) }

// Options says where a pipeline keeps its state and who hears of its work. The functions may be
// nil, and are called from any goroutine.
type Options struct {
	// StateDir holds the graph and, unless it is moved, the cache. With none, nothing is kept.
	StateDir string
	// CacheDir, if set, wins over the config's.
	CacheDir string
	// Daemon keeps each atlas in memory, and makes a Snapshot of each revision.
	Daemon bool

	// Warn hears what never fails a build: trouble with caches, and files kept from harm.
	Warn func(message string)
	// Progress hears how far an atlas is, from 0 to 1, and how many atlases the pass has.
	Progress func(atlas string, done float64, atlases int)
	// Done hears of each atlas as soon as its outputs are on disk, or it has failed.
	Done func(Event)
	// Watch is told which folders matter, before they are first read.
	Watch func([]Target)
}

// Event is the end of one atlas's part in a pass.
type Event struct {
	spec.Report
	// Snapshot is the atlas as games should see it, if it is built and this is a daemon.
	Snapshot *Snapshot
}

// Pipeline builds one project.
type Pipeline struct {
	Options
	project *config.Project
	graph   *graph.Graph // nil without a StateDir
	blobs   *blobs
	pixels  *pack.Budget
	sources allowance
	outputs allowance

	atlases []*atlas // sorted by name
	outs    scan.Outs
	// warnings and errors concern the project and no one atlas.
	warnings, errors spec.Problems

	watching liveState
	folders  sync.Map // real output folder to the mutex of those who publish there
	warnOnce sync.Map
}

// Open returns the pipeline of a project.
func Open(project *config.Project, o Options) *Pipeline {
	p := &Pipeline{Options: o, project: project, pixels: pack.NewBudget(pixelBudget * int64(max(2, runtime.GOMAXPROCS(0))))}
	p.sources.Store(sourceBudget)
	p.outputs.Store(outputBudget)
	p.blobs = newBlobs(p.cacheTrouble)
	p.Reconfigure(project)
	if o.StateDir != "" {
		var err error
		if p.graph, err = graph.Open(o.StateDir); err != nil {
			p.cacheTrouble(err)
		}
	}
	return p
}

// OpenCache returns a project's local cache, or nil if it has none.
func OpenCache(project *config.Project, o Options) *cache.Cache {
	dir := o.CacheDir
	if dir == "" {
		dir = project.Cache.Dir
	}
	if dir == "" && o.StateDir != "" {
		dir = filepath.Join(o.StateDir, "cache")
	}
	if dir == "" {
		return nil
	}
	return cache.Open(dir, project.Cache.MaxSize)
}

// Reconfigure makes the next pass follow another config.
func (p *Pipeline) Reconfigure(project *config.Project) {
	p.project = project
	var memory int64
	if p.Daemon {
		memory = project.Serve.Memory
	}
	p.blobs.configure(OpenCache(project, p.Options), memory)
	p.watching.resolve = true
}

// cacheTrouble warns once of damage, and once of anything else, however often they are met.
func (p *Pipeline) cacheTrouble(err error) {
	message := fmt.Sprintf("the cache cannot be used: %v; builds are slower without it", disk.Cause(err))
	damage := errors.Is(err, graph.ErrDamaged) || errors.Is(err, cache.ErrDamaged)
	if damage {
		p.blobs.suspect.Store(true)
		message = "the build cache is damaged, or from another version of packrat; what it lacks is being rebuilt"
	}
	if _, warned := p.warnOnce.LoadOrStore(damage, true); !warned {
		p.warn(message)
	}
}

func (p *Pipeline) warn(message string) {
	if p.Warn != nil {
		p.Warn(message)
	}
}

// relative returns a path as messages and records give it.
func (p *Pipeline) relative(path string) string { return disk.Relative(p.project.Dir, path) }

// configName is the file that problems with the settings point to.
func (p *Pipeline) configName() string {
	if p.project.File == "" {
		return ""
	}
	return filepath.Base(p.project.File)
}

// Problems returns the errors that concern the project and no one atlas.
func (p *Pipeline) Problems() spec.Problems { return p.errors }

package build

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build/program"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/version"
)

// step is what a group does to one file. It has a key of its own in the caches.
type step struct {
	file      *graph.File
	extension string // of the asset, as an index names it
	key       spec.Key
	// do makes the file's outputs. It is nil for a copy, which has no key and is in no cache.
	do func(context.Context) ([]piece, error)
}

// piece is one output of a step. Its name is only what follows the stem, such as "@0.5x.webp".
type piece struct {
	graph.Output
	origin graph.Origin
}

// mark returns what a hashed name holds. An output that only a program could make has no hash yet.
func (p piece) mark() string {
	if p.Hash == (spec.Hash{}) {
		return "HASH"
	}
	return p.Hash.String()[:12]
}

// stepKey names the work on one file, given all else that decides its result.
func stepKey(f *graph.File, settings ...any) spec.Key {
	data, err := json.Marshal([]any{"step", version.String(), f.Hash.String(), settings})
	if err != nil {
		panic(err) // settings hold only text and finite numbers
	}
	return spec.Key(spec.Sum(data))
}

// trust says how far the outputs of the last build are believed to exist.
type trust uint8

const (
	trustRecord trust = iota
	checkRecord       // one has turned out to be lost
)

// groupJob is a job on a group.
type groupJob struct {
	*job
	how      trust
	recorded map[spec.Key][]piece // by step

	programs         *program.Batch
	ran              atomic.Int64
	worked, restored atomic.Bool

	mu    sync.Mutex
	large map[spec.Hash]string // the files of outputs that are too large for memory and the cache
	// pending holds the results that have yet to be linked to their keys.
	pending        []finished
	lastCheckpoint time.Time
	changed        []string // the dependencies that it found changed
}

func (g *groupJob) discardLarge() {
	for _, file := range g.large {
		_ = os.RemoveAll(filepath.Dir(file))
	}
}

// noteRecorded sorts the outputs of the last build by their steps.
func (g *groupJob) noteRecorded(how trust) {
	g.how, g.recorded = how, map[spec.Key][]piece{}
	record := g.State.Record
	if record == nil || g.goal == Forced {
		return
	}
	g.session.Store.Published(g.Target.ID, g.Target.Out, record.Outputs, record.Stamps)
	for key, result := range stepsOf(&record.Result) {
		g.recorded[key] = piecesOf(result)
	}
}

// stepsOf splits a group's result into those of its steps, as the caches hold them.
func stepsOf(r *graph.Result) map[spec.Key]*graph.Result {
	steps := map[spec.Key]*graph.Result{}
	sources := map[spec.Key]string{} // equal files may share a step
	for i, origin := range r.Origins {
		if origin.Step == (spec.Key{}) {
			continue
		}
		if steps[origin.Step] == nil {
			steps[origin.Step], sources[origin.Step] = &graph.Result{Key: origin.Step}, origin.Source
		}
		if s := steps[origin.Step]; sources[origin.Step] == origin.Source {
			s.Outputs = append(s.Outputs, graph.Output{Name: origin.Ending, Hash: r.Outputs[i].Hash, Size: r.Outputs[i].Size})
			s.Origins = append(s.Origins, graph.Origin{OutputRole: origin.OutputRole})
		}
	}
	return steps
}

func piecesOf(r *graph.Result) []piece {
	pieces := make([]piece, len(r.Outputs))
	for i, o := range r.Outputs {
		pieces[i] = piece{o, r.Origins[i]}
	}
	return pieces
}

// take returns the outputs of one of the steps: from the last build, from a cache, or by doing it.
func (g *groupJob) take(ctx context.Context, steps []step, i int) ([]piece, error) {
	s := &steps[i]
	if s.do == nil {
		return []piece{{Output: graph.Output{Name: s.extension, Hash: s.file.Hash, Size: g.sizeOf(s.file)}}}, nil
	}
	if pieces := g.recorded[s.key]; pieces != nil && g.atHand(pieces) {
		return pieces, nil
	}
	if pieces := g.fromCache(ctx, s); pieces != nil {
		g.restored.Store(true)
		return pieces, nil
	}
	if g.Target.RunsPrograms() && g.session.Programs == Skip {
		return []piece{{Output: graph.Output{Name: s.extension}}}, nil
	}
	pieces, err := s.do(ctx)
	if err != nil {
		return nil, err
	}
	g.worked.Store(true)
	g.noteSource(s.file.Path, madeHere)
	result := &graph.Result{}
	for _, p := range pieces {
		result.Outputs, result.Origins = append(result.Outputs, p.Output), append(result.Origins, p.origin)
	}
	// Each step is cached by itself, so that none is done again after another fails.
	if g.session.Store.SaveOutputs(result, g.stash.Get) {
		g.await(steps, finished{i, result})
	}
	return pieces, nil
}

// sizeOf returns the size of a source. One that was deleted or emptied a moment ago has that of its copy.
func (g *groupJob) sizeOf(f *graph.File) int64 {
	if f.Stamp == scan.StandIn {
		for _, o := range g.State.Record.Outputs {
			if o.Hash == f.Hash {
				return o.Size
			}
		}
	}
	return f.Stamp.Size
}

func (g *groupJob) atHand(pieces []piece) bool {
	return g.how == trustRecord || !slices.ContainsFunc(pieces, func(p piece) bool {
		_, err := g.stash.Get(p.Hash)
		return err != nil
	})
}

// provenance is how a job came by the result of a step, where that matters to a remote cache.
type provenance uint8

const (
	downloaded provenance = iota + 1 // the server has it
	madeHere                         // the server lacks it, or has lost a part, whatever its link says
)

func (g *groupJob) noteSource(rel string, how provenance) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.provenances == nil {
		g.provenances = map[string]provenance{}
	}
	g.provenances[rel] = how
}

func (g *groupJob) fromCache(ctx context.Context, of *step) []piece {
	s, remote, key := g.session.Store, g.session.Remote, of.key
	if g.goal == Forced {
		return nil
	}
	accept := func(r *graph.Result) bool {
		return r.Key == key && len(r.Outputs) > 0 && len(r.Origins) == len(r.Outputs) && !slices.ContainsFunc(r.Outputs, func(o graph.Output) bool {
			return o.Size < 0 || o.Size > maxOutputBytes || strings.ContainsAny(o.Name, `/\`)
		})
	}
	if r := s.Result(key, accept); r != nil && g.atHand(piecesOf(r)) {
		return piecesOf(r)
	}
	if remote == nil {
		return nil
	}
	r := store.RemoteResult(ctx, remote, key, accept)
	if r == nil || !s.FetchOutputs(ctx, remote, r, g.stash.Put) {
		return nil
	}
	s.LinkResult(r)
	g.noteSource(of.file.Path, downloaded)
	return piecesOf(r)
}

// keep holds an output's bytes until it is published.
func (g *groupJob) keep(ending string, data []byte) piece {
	hash := spec.Sum(data)
	g.stash.Put(hash, data)
	return piece{Output: graph.Output{Name: ending, Hash: hash, Size: int64(len(data))}}
}

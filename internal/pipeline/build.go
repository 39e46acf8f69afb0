package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/internal/fault"
	"github.com/packrat-build/packrat/internal/parallel"
	"github.com/packrat-build/packrat/internal/spec"
)

// Request says what a build should do.
type Request struct {
	Atlases       []string // none means all
	Shard, Shards int      // from 1; with Shards, only every Shards-th atlas is built
	Force         bool     // trust no graph and no cache
	Check         bool     // change no output; report what would change
	Strict        bool     // fail on warnings
}

// Outcome is the result of a pass, and the object that `build --json` prints.
type Outcome struct {
	Atlases []spec.Report `json:"atlases"`
	// Removed names the atlases that are gone from the project, whose outputs were removed or,
	// in a check, would be.
	Removed  []string      `json:"removed,omitempty"`
	Warnings spec.Problems `json:"warnings,omitempty"`
	Errors   spec.Problems `json:"errors,omitempty"` // in the config or the command
}

// mode is how one pass treats its atlases.
type mode struct {
	Request
	live   bool          // lay out and compress for speed
	quiet  bool          // a save may be under way, so wait out what may pass
	full   bool          // the atlas is needed in memory, even if nothing is stale
	remote *cache.Remote // to read from, or nil
	count  int           // of atlases in the pass
}

// pass looks at every file of the atlases asked for, and brings their outputs up to date.
func (p *Pipeline) pass(ctx context.Context, m mode) Outcome {
	p.resolve()
	p.watching.resolve = false
	chosen, unknown := p.choose(m.Request)
	out := Outcome{Atlases: []spec.Report{}, Errors: slices.Concat(p.errors, unknown)}
	if len(unknown) > 0 {
		return out
	}
	for _, a := range chosen {
		a.touch("")
	}
	out.Atlases = append(out.Atlases, p.run(ctx, chosen, m)...)
	if len(m.Atlases) == 0 {
		out.Removed = p.removeDeparted(m.Check)
	}
	out.Warnings = slices.Concat(p.warnings, p.unmatched())
	return out
}

// choose returns the atlases that a request names, or what is wrong with it.
func (p *Pipeline) choose(r Request) (chosen []*atlas, unknown spec.Problems) {
	var names []string
	for _, a := range p.atlases {
		if names = append(names, a.Name); len(r.Atlases) == 0 || slices.Contains(r.Atlases, a.Name) {
			chosen = append(chosen, a)
		}
	}
	for _, name := range r.Atlases {
		if !slices.Contains(names, name) {
			unknown = append(unknown, spec.Problem{Message: fmt.Sprintf("no atlas is named %q; this project has: %s", name, strings.Join(names, ", "))})
		}
	}
	if r.Shards > 0 {
		n := -1
		chosen = slices.DeleteFunc(chosen, func(*atlas) bool { n++; return n%r.Shards != r.Shard-1 })
	}
	return chosen, unknown
}

// run updates atlases side by side, and returns the reports of those that have something to say.
func (p *Pipeline) run(ctx context.Context, atlases []*atlas, m mode) []spec.Report {
	m.full, m.count = m.full || p.Daemon && !m.Check, len(atlases)
	reports := make([]spec.Report, len(atlases))
	parallel.For(len(atlases), func(i int) {
		a := atlases[i]
		if ctx.Err() != nil {
			return
		}
		report, ok := p.update(ctx, a, m)
		if !ok {
			return
		}
		if reports[i] = report; p.Done != nil && (!p.Daemon || !m.Check) {
			p.Done(Event{report, a.snapshot})
		}
	})
	for _, a := range atlases {
		if p.graph != nil && a.record != nil && a.record != p.graph.Get(a.Name) && !m.Check {
			p.graph.Put(a.record)
		}
	}
	return slices.DeleteFunc(reports, func(r spec.Report) bool { return r.Name == "" })
}

// Flush writes to the graph and the cache what the passes so far have left in memory.
func (p *Pipeline) Flush() {
	for _, a := range p.atlases {
		if a.uncached {
			p.cacheResult(a, a.packed, p.blobs.get)
			p.graph.Put(a.record)
		}
	}
	fault.Point("before recording")
	if p.graph != nil {
		if err := p.graph.Save(); err != nil {
			p.cacheTrouble(err)
		}
	}
	p.blobs.tidy()
}

// Finish makes every live output canonical, as a daemon does before it exits.
func (p *Pipeline) Finish(ctx context.Context) {
	p.resolve()
	p.run(ctx, slices.DeleteFunc(slices.Clone(p.atlases), func(a *atlas) bool {
		a.touch("")
		return a.cleaned || a.record == nil
	}), mode{})
	p.removeDeparted(false)
	p.Flush()
}

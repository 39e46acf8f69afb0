package build

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// copies judges the old outputs of a group. A copy has its source's hash, so a file with that hash
// may be the source itself, which the user has moved there and has nowhere else.
type copies struct {
	project *Project
	group   *Target // nil if it has left the project
	at      place
	records []*graph.Record // of its earlier builds
	// stems returns the paths of its present sources, each cut at the end of its bare name.
	stems func() map[string]bool
	// origins returns what the builds on record made each output from.
	origins func() map[publish.File]origin
	// sources returns the files that groups have now, by the hashes that their last scans found.
	sources func() map[spec.Hash][]string
}

// origin is the source of an output, as it was when the output was made.
type origin struct {
	graph.File
	root string // absolute
}

// judgeOf returns the judge of what a target wrote at a place, or nil if it hands no file on.
func (b *Builder) judgeOf(p *Project, id string, at place, state State) *copies {
	if !KindOf(id).HandsOn {
		return nil
	}
	own := state.Listing
	records := slices.DeleteFunc([]*graph.Record{state.superseded, state.Record}, func(r *graph.Record) bool { return r == nil })
	c := &copies{project: p, group: p.Target(id), at: at, records: records}
	c.stems = sync.OnceValue(func() map[string]bool {
		stems := map[string]bool{}
		for _, f := range own.Files.All() {
			stems[stemOf(f.Path)] = true
		}
		return stems
	})
	c.origins = sync.OnceValue(func() map[publish.File]origin { return originsOf(p, records) })
	c.sources = sync.OnceValue(func() map[spec.Hash][]string { return b.sourcesOf(p, id, own) })
	return c
}

// whileBuilding returns how to judge for a build. There a file that packrat itself put in place may
// go, since the user has deleted or changed its source. c may be nil.
func (c *copies) whileBuilding() func(publish.Old) publish.Fate {
	if c == nil {
		return nil
	}
	return func(old publish.Old) publish.Fate {
		// A file that a pull has taken off the ledger may be one that somebody now keeps by hand.
		if old.Listed && c.isOwn(old) && (old.Replaced || !c.isLinkedFromRoot(old)) {
			return publish.Discard
		}
		return c.judge(old)
	}
}

// whileWithdrawing returns how to judge when all of a group's outputs go. c may be nil.
func (c *copies) whileWithdrawing() func(publish.Old) publish.Fate {
	if c == nil {
		return nil
	}
	return func(old publish.Old) publish.Fate {
		fate := c.judge(old)
		if fate == publish.Superseded && c.isOwn(old) {
			return publish.Discard
		}
		return fate
	}
}

// isOwn reports whether a file is the very one that packrat wrote. A source that was once an output
// has the mark too, and only a record tells the two apart.
func (c *copies) isOwn(old publish.Old) bool {
	wasSource := func(r *graph.Record) bool {
		source := r.Files.Get(old.Name)
		return source != nil && source.Stamp.Modified == old.Stamp.Modified
	}
	return disk.Marked(old.Stamp, old.Hash) && len(c.records) > 0 && !slices.ContainsFunc(c.records, wasSource)
}

// namesake returns the path of the source that has an output's name.
func (c *copies) namesake(old publish.Old) string {
	return disk.Absolute(disk.Absolute(c.project.Dir, c.at.Root), old.Name)
}

// isLinkedFromRoot reports whether the source has been replaced by a link to its own copy.
func (c *copies) isLinkedFromRoot(old publish.Old) bool {
	return disk.SameFile(c.namesake(old), c.fileOf(old))
}

func originsOf(p *Project, records []*graph.Record) map[publish.File]origin {
	origins := map[publish.File]origin{}
	for _, r := range records {
		root := disk.Absolute(p.Dir, r.Root)
		for _, o := range r.Outputs {
			if source := r.Files.Get(o.Source); source != nil {
				origins[publish.File{Name: o.Name, Hash: o.Hash}] = origin{*source, root}
			}
		}
	}
	return origins
}

// sourceTable is the files of some groups by their hashes. It never changes once made.
type sourceTable struct {
	of     []rootListing
	byHash map[spec.Hash][]string
}

type rootListing struct {
	root string
	*scan.Listing
}

// sourcesOf leaves out the other groups that read outputs, since those may be the very files to go. When
// thousands of groups go at once, they all get the same table.
func (b *Builder) sourcesOf(p *Project, id string, own *scan.Listing) map[spec.Hash][]string {
	var listings []rootListing
	for _, t := range p.Targets {
		listing := own
		if t.ID != id {
			listing = b.State(t.ID).Listing
		}
		if t.Kind.HandsOn && (t.ID == id || t.Feeders == nil) && listing.Files.Len() > 0 {
			listings = append(listings, rootListing{t.Root, listing})
		}
	}
	if last := p.lastSources.Load(); last != nil && slices.Equal(last.of, listings) {
		return last.byHash
	}
	sources := map[spec.Hash][]string{}
	for _, l := range listings {
		for _, f := range l.Files.All() {
			sources[f.Hash] = append(sources[f.Hash], disk.Absolute(l.root, f.Path))
		}
	}
	p.lastSources.Store(&sourceTable{listings, sources})
	return sources
}

func (c *copies) judge(old publish.Old) publish.Fate {
	from, recorded := c.origins()[publish.File{Name: old.Name, Hash: old.Hash}]
	source := c.namesake(old)
	if recorded {
		source = disk.Absolute(from.root, from.Path)
	}
	now, err := disk.Stat(source)
	switch {
	case recorded && from.Hash != old.Hash:
		return publish.Discard // a program or a conversion made it
	case recorded && from.Stamp.SameFile(old.Stamp) && !now.SameFile(old.Stamp):
		return publish.MovedHere
	case recorded && from.Stamp.Vouches(now) && now.Inode != old.Stamp.Inode, c.isElsewhere(old, source):
		return publish.Discard
	case c.isLinkedFromRoot(old):
		return publish.MovedHere
	case recorded && err == nil && disk.LosesMarks(old.Stamp) && from.Stamp.Modified != old.Stamp.Modified:
		return publish.Discard // or each save would be kept; a move would have brought the source's time along
	case old.Replaced || err == nil || !recorded && c.mayHaveSource(old):
		return publish.Superseded
	case c.group == nil && !old.Listed || c.project.hasSourcesAt(c.fileOf(old)):
		return publish.MovedHere
	}
	return publish.OnlyCopy
}

func (c *copies) fileOf(old publish.Old) string {
	return disk.Absolute(c.project.Dir, path.Join(c.at.Out, old.Name))
}

// isElsewhere reports whether a source has an old output's bytes right now.
func (c *copies) isElsewhere(old publish.Old, likeliest string) bool {
	itself := disk.Real(c.fileOf(old))
	has := func(file string) bool {
		return disk.Real(file) != itself && publish.HasHash(file, []spec.Hash{old.Hash})
	}
	if has(likeliest) {
		return true
	}
	for _, file := range c.sources()[old.Hash] {
		if has(file) {
			return true
		}
	}
	return false
}

// mayHaveSource reports whether the group changes the endings of names, and has a source that differs
// from an output only there.
func (c *copies) mayHaveSource(old publish.Old) bool {
	return c.group != nil && c.group.changesEndings && c.stems()[stemOf(old.Name)]
}

// stemOf returns a path less any scale, hash and extension.
func stemOf(rel string) string {
	dir, name := path.Split(rel)
	if end := strings.IndexAny(name, ".@"); end >= 0 {
		name = name[:end]
	}
	return dir + name
}

// hasSourcesAt reports whether a file lies where a target looks for the user's own sources.
func (p *Project) hasSourcesAt(file string) bool {
	file = disk.Real(file)
	for _, t := range p.Targets {
		rel, inside := disk.Below(t.RealRoot, file)
		if t.HasRoot() && inside && t.Feeders == nil && !t.InOut(rel) && t.Takes(rel) {
			return true
		}
	}
	return false
}

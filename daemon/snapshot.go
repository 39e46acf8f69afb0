package daemon

import (
	"path"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// snapshot is one state of a target as games see it. Only an atlas has a revision.
// It never changes once made.
type snapshot struct {
	target *build.Target
	// revision is for a client that holds nothing, and update for one that holds the snapshot before.
	revision spec.Revision
	update   spec.Update

	outputs []spec.Output
	// files returns their hashes by name, and isOutput finds one by its hash.
	files      func() map[string]spec.Hash
	isOutput   func(spec.Hash) bool
	byBaseName func() map[string][]*spec.Output
	// blobs are all that the revision names, and the outputs that came or went with it. Those that the
	// store lacks come with their bytes.
	blobs map[spec.Hash][]byte
	// packed is the atlas that the revision shows, if this daemon has drawn it.
	packed *build.Packed
	// shown is what /follow sends. stored is the same, but that frames are turned as they are on disk.
	shown, stored viewSet
	extras        extras
}

// newSnapshot describes some outputs. before is the snapshot that it follows, or nil.
func newSnapshot(t *build.Target, outputs []spec.Output, before *snapshot) *snapshot {
	s := &snapshot{
		target: t, revision: spec.Revision{Atlas: t.Name}, update: emptyUpdate(),
		outputs: outputs, isOutput: lookupOf(outputs), blobs: map[spec.Hash][]byte{},
	}
	s.files = sync.OnceValue(func() map[string]spec.Hash {
		files := make(map[string]spec.Hash, len(outputs))
		for _, o := range outputs {
			files[o.Name] = o.Hash
		}
		return files
	})
	s.byBaseName = sync.OnceValue(func() map[string][]*spec.Output { return baseNamesOf(outputs) })
	var earlier []spec.Output
	if before != nil {
		earlier = before.outputs
	}
	first, was, is := withoutEqualEnds(earlier, outputs)
	for _, o := range is[first:] {
		s.blobs[o.Hash] = nil
	}
	for _, o := range was[first:] {
		if _, isRecent := before.blobs[o.Hash]; !isRecent {
			s.blobs[o.Hash] = nil
		}
	}
	return s
}

// hashOf returns the hash of the output that has a name, or zero. A page answers in any folder, since
// pages_path may send a loader anywhere.
func (s *snapshot) hashOf(name string) spec.Hash {
	hash, found := s.files()[name]
	for i := 0; !found && s.target.Kind.HasPages && i < len(s.outputs); i++ {
		if o := &s.outputs[i]; o.IsPage() && path.Base(o.Name) == path.Base(name) {
			return o.Hash
		}
	}
	return hash
}

func emptyUpdate() spec.Update {
	none := []string{}
	return spec.Update{Type: "atlas", Added: none, Changed: none, Moved: none, Removed: none}
}

// snapshotOf describes a good result. before is the snapshot that games were last shown, or nil.
func snapshotOf(r *build.Result, before *snapshot) *snapshot {
	var outputs []spec.Output
	if r.State.Record != nil {
		outputs = r.State.Record.Outputs
	}
	s := newSnapshot(r.Target, outputs, before)
	s.packed = r.State.Packed
	if s.packed == nil {
		return s
	}
	s.revision.Warnings = r.Report.Warnings
	if r.Report.Pending {
		s.revision.Published = new(false)
	}
	shown := before.atlas()
	patchable := shown != nil && shown.Serial == s.packed.PatchedFrom
	s.show(s.packed.Shown.Views, s.packed.Pages, patchable)
	s.noteChanges(shown)
	if before == nil {
		before = new(snapshot)
	}
	s.shown = s.viewSetOf(s.packed.Shown.Views, before.shown, patchable)
	s.stored = s.shown
	if s.packed.Shown != s.packed.Atlas {
		s.stored = s.viewSetOf(s.packed.Views, before.stored, patchable)
	}
	return s
}

// keep lists a blob and returns its URL. data is nil if the store has it.
func (s *snapshot) keep(h spec.Hash, extension string, data []byte) string {
	if s.blobs[h] == nil {
		s.blobs[h] = data
	}
	return blobURL(h, extension)
}

// atlas returns s.packed. s may be nil.
func (s *snapshot) atlas() *build.Packed {
	if s == nil {
		return nil
	}
	return s.packed
}

// show names the views in the revision and the update. pages holds the bytes that the store lacks.
func (s *snapshot) show(views []pack.View, pages map[spec.Hash][]byte, patchable bool) {
	if len(views) == 0 {
		return
	}
	var plain, patched []spec.Variant
	var identity []byte
	for _, view := range views {
		manifest, hash := view.Manifest()
		v := spec.Variant{Scale: view.Scale, Map: view.Map, Sheet: spec.Sheet{Manifest: s.keep(hash, ".json", manifest), Pages: []string{}}}
		identity = append(identity, v.Manifest...)
		for i, page := range view.Pages {
			v.Pages = append(v.Pages, s.keep(page.Hash, path.Ext(page.Name), pages[page.Hash]))
			identity = append(identity, v.Pages[i]...)
		}
		plain = append(plain, v)
		for i := 0; patchable && i < len(view.Patches); i++ {
			p := view.Patches[i]
			v.Patches = append(v.Patches, spec.Patch{Page: p.Page, X: p.X, Y: p.Y, URL: s.keep(spec.Sum(p.Image), ".png", p.Image)})
		}
		patched = append(patched, v)
	}
	s.revision.Revision = spec.Sum(identity).String()[:16]
	s.revision.Sheet, s.revision.Variants = plain[0].Sheet, plain[1:]
	s.update.Revision = s.revision
	s.update.Sheet, s.update.Variants = patched[0].Sheet, patched[1:]
}

// origins returns the source file of each frame of an atlas, by its key.
func origins(atlas *build.Packed) map[string]string {
	files := map[string]string{}
	for _, sprite := range atlas.Shown.Sprites() {
		files[sprite.Key] = path.Join(atlas.Inputs.Root, sprite.Files[0])
	}
	return files
}

// noteChanges lists in the update what happened to frames and to source files.
func (s *snapshot) noteChanges(before *build.Packed) {
	u, now := &s.update, s.packed
	if before == nil {
		u.Added = now.Shown.Since(nil).Added
		return
	}
	changes := now.Shown.Since(before.Shown)
	u.Added, u.Changed, u.Moved, u.Removed = changes.Added, changes.Changed, changes.Moved, changes.Removed
	u.Sources = &spec.FileChanges{Added: []string{}, Changed: []string{}, Removed: []string{}}
	lists := map[graph.Change]*[]string{graph.Added: &u.Sources.Added, graph.Changed: &u.Sources.Changed, graph.Removed: &u.Sources.Removed}
	for f, change := range now.Inputs.Files.Since(before.Inputs.Files) {
		*lists[change] = append(*lists[change], path.Join(now.Inputs.Root, f.Path))
	}
	if len(u.Sources.Added)+len(u.Sources.Removed) == 0 || len(u.Changed) == 0 {
		return
	}
	was, is := origins(before), origins(now)
	for _, key := range u.Changed {
		if was[key] != is[key] {
			u.Repointed = append(u.Repointed, spec.Repointed{Key: key, Was: was[key], Now: is[key]})
		}
	}
}

// news returns the messages that take a client from the snapshot before, which may be nil, to s.
// recovered says that the client also has errors to forget.
func (s *snapshot) news(before *snapshot, recovered bool) (messages []any) {
	now, was := s.revision, spec.Revision{}
	if before != nil {
		was = before.revision
	}
	switch {
	case now.Revision == "":
		return nil
	case now.Revision != was.Revision:
		update := s.update
		update.Previous = was.Revision
		messages = append(messages, update)
	case recovered || !slices.Equal(now.Warnings, was.Warnings):
		update := emptyUpdate()
		update.Revision, update.Previous = now, now.Revision
		messages = append(messages, update)
	}
	wasPending := was.Published != nil
	if now.Published == nil && (wasPending || s.target.Slow && now.Revision != was.Revision) {
		messages = append(messages, spec.Publication{Type: "published", Atlas: now.Atlas, Revision: now.Revision})
	}
	return messages
}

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
	// revision is for a client that holds nothing, and update for one that holds the snapshot before.
	revision spec.Revision
	update   spec.Update
	// slow says that the atlas has an encoding whose arrival on disk is announced by itself.
	slow    bool
	outputs []graph.Output
	// files returns their hashes by name.
	files func() map[string]spec.Hash
	// blobs are all that the revision and its outputs name. Those that the store lacks come with
	// their bytes. A group may have thousands, so it lists only those that it gained or lost.
	blobs map[spec.Hash][]byte
	// isOutput is set for a group or an index, and finds the blobs that it does not list.
	isOutput func(spec.Hash) bool
	// groupFile is set for a group. It returns one of the outputs as games are told of it.
	groupFile func(i int) spec.File
	// origins, if set, returns each frame's source file by its key.
	origins func() map[string]string
	root    string // relative to the project
}

func newSnapshot(atlas string, outputs []graph.Output) *snapshot {
	none := []string{}
	s := &snapshot{
		revision: spec.Revision{Atlas: atlas}, outputs: outputs, blobs: map[spec.Hash][]byte{},
		update: spec.Update{Type: "atlas", Added: none, Changed: none, Moved: none, Removed: none},
	}
	s.files = sync.OnceValue(func() map[string]spec.Hash {
		files := make(map[string]spec.Hash, len(outputs))
		for _, o := range outputs {
			files[o.Name] = o.Hash
		}
		return files
	})
	return s
}

func (s *snapshot) addBlobs(outputs []graph.Output) {
	for _, o := range outputs {
		s.blobs[o.Hash] = nil
	}
}

// outputsOf returns those of a target's last good build, if it has had one.
func outputsOf(r *build.Result) []graph.Output {
	if r.State.Record == nil {
		return nil
	}
	return r.State.Record.Outputs
}

// atlasSnapshot describes the result of an atlas. before is the atlas that games were last shown, or nil.
func atlasSnapshot(r *build.Result, before *build.Packed) *snapshot {
	packed := r.State.Packed
	s := newSnapshot(r.Target.Name, outputsOf(r))
	s.addBlobs(s.outputs)
	s.slow = r.Target.Atlas.AnyEncoding(func(e spec.Encoding) bool { return e.Slow })
	s.revision.Warnings = r.Report.Warnings
	if packed.Deferred {
		s.revision.Published = new(false)
	}
	s.show(packed.Shown.Views, packed.Pages, r.Patchable)
	s.root = r.Target.ShownRoot
	s.origins = func() map[string]string { return origins(s.root, packed.Shown) }
	s.noteChanges(before, packed)
	return s
}

// show names the views in the revision and the update. pages holds the bytes that the store lacks.
func (s *snapshot) show(views []pack.View, pages map[spec.Hash][]byte, patchable bool) {
	url := func(h spec.Hash, extension string, data []byte) string {
		if s.blobs[h] == nil {
			s.blobs[h] = data
		}
		return "/blob/" + h.String() + extension
	}
	var plain, patched []spec.Variant
	var identity []byte
	for _, view := range views {
		v := spec.Variant{Scale: view.Scale, Map: view.Map, Sheet: spec.Sheet{Manifest: url(view.ManifestHash, ".json", view.Manifest), Pages: []string{}}}
		identity = append(identity, v.Manifest...)
		for i, page := range view.Pages {
			v.Pages = append(v.Pages, url(page.Hash, path.Ext(page.Name), pages[page.Hash]))
			identity = append(identity, v.Pages[i]...)
		}
		plain = append(plain, v)
		for i := 0; patchable && i < len(view.Patches); i++ {
			p := view.Patches[i]
			v.Patches = append(v.Patches, spec.Patch{Page: p.Page, X: p.X, Y: p.Y, URL: url(spec.Sum(p.Image), ".png", p.Image)})
		}
		patched = append(patched, v)
	}
	s.revision.Revision = spec.Sum(identity).String()[:16]
	s.revision.Sheet, s.revision.Variants = plain[0].Sheet, plain[1:]
	s.update.Revision = s.revision
	s.update.Sheet, s.update.Variants = patched[0].Sheet, patched[1:]
}

func origins(root string, atlas *pack.Atlas) map[string]string {
	files := map[string]string{}
	for _, sprite := range atlas.Sprites() {
		files[sprite.Key] = path.Join(root, sprite.Files[0])
	}
	return files
}

// noteChanges lists in the update what happened to frames and to source files.
func (s *snapshot) noteChanges(before, now *build.Packed) {
	u := &s.update
	if before == nil {
		u.Added = now.Shown.Since(nil).Added
		return
	}
	changes := now.Shown.Since(before.Shown)
	u.Added, u.Changed, u.Moved, u.Removed = changes.Added, changes.Changed, changes.Moved, changes.Removed
	u.Sources = &spec.FileChanges{Added: []string{}, Changed: []string{}, Removed: []string{}}
	lists := map[graph.Change]*[]string{graph.Added: &u.Sources.Added, graph.Changed: &u.Sources.Changed, graph.Removed: &u.Sources.Removed}
	former, current := now.Listing.Against(before.Files)
	graph.Compare(former, current, func(f graph.File, change graph.Change) {
		*lists[change] = append(*lists[change], path.Join(s.root, f.Path))
	})
	if len(u.Sources.Added)+len(u.Sources.Removed) == 0 || len(u.Changed) == 0 {
		return
	}
	was, is := origins(s.root, before.Shown), s.origins()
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
		update := newSnapshot(now.Atlas, nil).update
		update.Revision, update.Previous = now, now.Revision
		messages = append(messages, update)
	}
	wasPending := was.Published != nil
	if now.Published == nil && (wasPending || s.slow && now.Revision != was.Revision) {
		messages = append(messages, spec.Publication{Type: "published", Atlas: now.Atlas, Revision: now.Revision})
	}
	return messages
}

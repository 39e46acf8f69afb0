package pipeline

import (
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// Snapshot is one revision of an atlas as games see it. It never changes once made.
type Snapshot struct {
	// Update announces the revision to a client that holds the one before.
	Update spec.Update
	// Files are the outputs, by name.
	Files map[string]spec.Hash
	// Blobs are all that the revision and its outputs name. Those that no output folder
	// holds come with their bytes; for the rest there is Pipeline.Blob.
	Blobs map[spec.Hash][]byte
	// Origins returns each frame's source file, by key. It is for the latest revision only, as
	// it holds on to the whole atlas.
	Origins func() map[string]string
}

// Revision returns the snapshot as a client that holds nothing needs it.
func (s *Snapshot) Revision() spec.Revision {
	r := s.Update.Revision
	r.Patches, r.Variants = nil, slices.Clone(r.Variants)
	for i := range r.Variants {
		r.Variants[i].Patches = nil
	}
	return r
}

// takeSnapshot describes what was just packed from in.
func (u *update) takeSnapshot(in pack.Input) error {
	a := u.a
	shown, before := u.packed, a.packed
	if a.preview != nil {
		before = a.preview
	}
	patchable := in.Previous == before
	s := &Snapshot{Files: map[string]spec.Hash{}, Blobs: map[spec.Hash][]byte{}}
	if a.Rotation == spec.CounterClockwise {
		var err error
		if shown, err = u.buildPreview(in, before, s); err != nil {
			// The outputs are ahead of what games hold, so the next pass must not find them current.
			behind := *a.record
			behind.Key = spec.Key{}
			a.record, a.preview, a.uncached = &behind, before, false
			return err
		}
		a.preview, patchable = shown, true
	} else {
		a.preview = nil
	}
	// Patches go by a view's position, and clients by its scale and map.
	patchable = patchable && before != nil && a.snapshot != nil &&
		slices.EqualFunc(before.Views, shown.Views, func(a, b pack.View) bool { return a.Scale == b.Scale && a.Map == b.Map })

	for _, o := range u.packed.Outputs {
		s.Files[o.Name] = o.Hash
		s.name(o.Hash, nil)
	}
	changes := shown.Since(before)
	s.Update = spec.Update{Type: "atlas", Added: changes.Added, Changed: changes.Changed, Moved: changes.Moved, Removed: changes.Removed}
	s.Update.Atlas = a.Name
	if a.snapshot != nil {
		s.Update.Previous = a.snapshot.Update.Revision.Revision
	}
	var identity []byte
	for i, view := range shown.Views {
		sheet := s.sheet(view, patchable)
		for _, url := range append([]string{sheet.Manifest}, sheet.Pages...) {
			identity = append(identity, url...)
		}
		if i == 0 {
			s.Update.Sheet = sheet
		} else {
			s.Update.Variants = append(s.Update.Variants, spec.Variant{Scale: view.Scale, Map: view.Map, Sheet: sheet})
		}
	}
	s.Update.Revision.Revision = spec.Sum(identity).String()[:16]
	root := a.root
	s.Origins = func() map[string]string {
		origins := map[string]string{}
		for _, sprite := range shown.Sprites() {
			origins[sprite.Key] = path.Join(root, sprite.Files[0])
		}
		return origins
	}
	a.snapshot = s
	return nil
}

// name lists a blob, and keeps any bytes that it already has.
func (s *Snapshot) name(h spec.Hash, data []byte) {
	if s.Blobs[h] == nil {
		s.Blobs[h] = data
	}
}

func (s *Snapshot) sheet(view pack.View, withPatches bool) spec.Sheet {
	url := func(h spec.Hash, ext string, data []byte) string {
		s.name(h, data)
		return "/blob/" + h.String() + ext
	}
	sheet := spec.Sheet{Manifest: url(view.ManifestHash, ".json", view.Manifest), Pages: []string{}}
	for _, page := range view.Pages {
		sheet.Pages = append(sheet.Pages, url(page.Hash, path.Ext(page.Name), nil))
	}
	for _, p := range view.Patches {
		if withPatches {
			sheet.Patches = append(sheet.Patches, spec.Patch{Page: p.Page, X: p.X, Y: p.Y, URL: url(spec.Sum(p.Image), ".png", p.Image)})
		}
	}
	return sheet
}

// buildPreview packs the atlas once more for games, since the native manifest can only say
// "turned clockwise". No folder holds these pages, so s is given their bytes.
func (u *update) buildPreview(in pack.Input, before *pack.Atlas, s *Snapshot) (*pack.Atlas, error) {
	store := &previewStore{stash: u.stash, pages: map[spec.Hash][]byte{}}
	if u.a.snapshot != nil {
		maps.Copy(store.pages, u.a.snapshot.Blobs)
	}
	options := u.a.Options
	options.Rotation, options.Formats, options.Templates = spec.Clockwise, nil, nil
	in.Options, in.Previous, in.Live, in.Store, in.Progress = &options, before, true, store, nil
	// Pages that were outputs until now are not among those kept here.
	in.Repaint = before != nil && slices.ContainsFunc(before.Views[0].Pages, func(p pack.Output) bool { return store.pages[p.Hash] == nil })
	shown, err := pack.Build(u.ctx, in)
	if err != nil {
		return nil, err
	}
	for _, view := range shown.Views {
		for _, page := range view.Pages {
			s.name(page.Hash, store.pages[page.Hash])
		}
	}
	return shown, nil
}

// previewStore is the pack.Store of a preview: the sources of the update, and pages in memory.
type previewStore struct {
	stash *stash
	mu    sync.Mutex
	pages map[spec.Hash][]byte
}

func (s *previewStore) Source(f *pack.File) ([]byte, error) { return s.stash.Source(f) }

func (s *previewStore) Get(h spec.Hash) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if data := s.pages[h]; data != nil {
		return data, nil
	}
	return nil, errLost
}

func (s *previewStore) Put(h spec.Hash, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[h] = data
}

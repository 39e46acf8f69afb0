package pipeline

import (
	"path"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// Snapshot is one revision of an atlas as games see it. It never changes once made.
type Snapshot struct {
	// Update announces the revision to a client that holds the one before.
	Update spec.Update
	// Files are the outputs, by name.
	Files map[string]spec.Hash
	// Blobs are all that the revision and its outputs name. Manifests and patches come with
	// their bytes; for the rest there is Pipeline.Blob.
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
	if a.preview = nil; a.Rotation == spec.CounterClockwise {
		// The native manifest can only say "turned clockwise", so games get pages of their own.
		options := a.Options
		options.Rotation, options.Formats, options.Templates = spec.Clockwise, nil, nil
		in.Options, in.Previous, in.Live, in.Store, in.Progress = &options, before, true, previewStore{u.stash}, nil
		var err error
		if shown, err = pack.Build(u.ctx, in); err != nil {
			return err
		}
		a.preview, patchable = shown, true
	}

	s := &Snapshot{Files: map[string]spec.Hash{}, Blobs: map[spec.Hash][]byte{}}
	for _, o := range u.packed.Outputs {
		s.Files[o.Name], s.Blobs[o.Hash] = o.Hash, nil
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

func (s *Snapshot) sheet(view pack.View, withPatches bool) spec.Sheet {
	url := func(h spec.Hash, ext string, data []byte) string {
		s.Blobs[h] = data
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

// previewStore keeps pages that no output folder holds, so the cache has to back them.
type previewStore struct{ *stash }

func (s previewStore) Put(h spec.Hash, data []byte) {
	s.blobs.remember(h, data)
	s.blobs.save(h, data)
}

package daemon

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
	"github.com/packrat-build/packrat/pack/pixels"
)

// answer works out what takes a game from its cursor to the present, and reports whether that is anything.
func (d *daemon) answer(q question, now present) (a spec.Answer, isNews bool) {
	a = spec.Answer{Protocol: spec.Protocol, Atlases: []spec.AtlasChange{}, Files: []spec.FileNews{}, Problems: now.problems}
	next := cursor{projectPart: []byte(d.hub.project)}
	wants := q.wants
	if len(wants) == 0 {
		wants = everything(now.targets)
	}
	for _, w := range wants {
		since := q.since
		if slices.Contains(q.again, w.text) {
			since = nil
		}
		targets, err := w.find(d.project.Load(), now.targets, q.isLocal)
		for _, t := range targets {
			if t.target.Kind.HandsOn {
				part := partOf("files", w.text)
				files, position, isComplete := d.hub.filesSince(t.target.ID, string(since[part]), q.loaded)
				a.Files, next[part] = append(a.Files, files...), []byte(position)
				if isComplete {
					a.Complete = append(a.Complete, t.target.Name)
				}
				continue
			}
			u := catchingUp{daemon: d, wanted: t, want: w.text, since: since, next: cursor{}}
			var change *spec.AtlasChange
			change, err = u.change(q.libGDX)
			if err != nil {
				break
			}
			maps.Copy(next, u.next)
			if change != nil {
				a.Atlases = append(a.Atlases, *change)
			}
		}
		if part := partOf("files", w.text); len(targets) == 0 && since[part] != nil {
			next[part] = since[part] // the group may return without some of its files
		}
		if err != nil {
			a.Problems = append(a.Problems, spec.Trouble{Atlas: w.name, Message: err.Error()})
		}
	}
	problems := digest(encode(a.Problems))
	next[problemsPart] = problems[:]
	a.Cursor = next.String()
	return a, len(a.Atlases)+len(a.Files)+len(a.Complete) > 0 || !bytes.Equal(problems[:], q.since[problemsPart])
}

// catchingUp brings a game up to date with one scale of one atlas.
type catchingUp struct {
	*daemon
	wanted
	want        string
	since, next cursor
}

// change returns nil if the game lacks nothing.
func (u *catchingUp) change(libGDX bool) (*spec.AtlasChange, error) {
	from := u.shown
	if libGDX {
		from = u.stored
	}
	views := from.at(u.scale)
	if len(views) == 0 {
		return nil, nil
	}
	change := &spec.AtlasChange{Atlas: u.target.Name, Want: u.want, Maps: map[string][]spec.Image{}}
	var err error
	change.Manifest, err = u.manifest(views[0], libGDX)
	if err != nil {
		return nil, err
	}
	if libGDX {
		change.Native, err = u.manifestForFonts(views[0])
		if err != nil {
			return nil, err
		}
	}
	for _, view := range views {
		images, err := u.images(from, view)
		switch {
		case err != nil:
			return nil, fmt.Errorf("cannot send the pages of %q: %w", u.target.Name, err)
		case view.Map == "":
			change.Images = images
		case len(images) > 0:
			change.Maps[view.Map] = images
		}
	}
	if change.Manifest+change.Native == "" && len(change.Images)+len(change.Maps) == 0 {
		return nil, nil
	}
	return change, nil
}

// manifest returns "" if the game holds it.
func (u *catchingUp) manifest(view pack.View, libGDX bool) (string, error) {
	text, hash := view.Manifest()
	if libGDX {
		text, hash = view.LibGDX(u.format)
	}
	if text == nil {
		return "", fmt.Errorf("the atlas %q is not written for libGDX; add \"libgdx\" to its `formats`", u.target.Name)
	}
	part, held := partOf("manifest", u.want), markOf(hash)
	u.next[part] = held[:]
	switch {
	case bytes.Equal(u.since[part], held[:]):
		return "", nil
	case libGDX:
		return u.hub.extra(u.snapshot, hash, ".atlas", func() ([]byte, error) { return text, nil })
	}
	return blobURL(hash, ".json"), nil
}

// manifestForFonts returns the native manifest, or "" if the game holds it or has no fonts to find in it.
func (u *catchingUp) manifestForFonts(view pack.View) (string, error) {
	part := partOf("native", u.want)
	if !view.HasFonts && u.since[part] == nil {
		return "", nil
	}
	text, hash := view.Manifest()
	held := markOf(hash)
	u.next[part] = held[:]
	if bytes.Equal(u.since[part], held[:]) {
		return "", nil
	}
	return u.hub.extra(u.snapshot, hash, ".json", func() ([]byte, error) { return text, nil })
}

// images returns what turns the game's pages into those of a view.
func (u *catchingUp) images(from viewSet, view pack.View) ([]spec.Image, error) {
	part := partOf("pages", u.want, view.Map)
	held := u.since[part]
	images := []spec.Image{}
	for i, page := range view.Pages {
		is := markOf(page.Hash)
		u.next[part] = append(u.next[part], is[:]...)
		var patches []spec.Patch
		if len(held) >= (i+1)*markBytes {
			was := mark(held[i*markBytes:])
			if was == is {
				continue
			}
			patches = from.patchesBetween(was, is)
		}
		if len(patches) > 0 && u.hub.hasPatches(patches) {
			for _, patch := range patches {
				patch.Page = i
				images = append(images, spec.Image{Patch: patch})
			}
			continue
		}
		url, err := u.wholePage(page)
		if err != nil {
			return nil, err
		}
		images = append(images, spec.Image{Patch: spec.Patch{Page: i, URL: url}, Whole: true})
	}
	return images, nil
}

// wholePage returns the URL of a page as a PNG.
func (u *catchingUp) wholePage(page spec.Output) (string, error) {
	if path.Ext(page.Name) == ".png" {
		return blobURL(page.Hash, ".png"), nil
	}
	return u.hub.extra(u.snapshot, page.Hash, ".png", func() ([]byte, error) {
		content, done := u.openBlob(page.Hash)
		defer done()
		if content == nil {
			return nil, errors.New(page.Name + " is no longer at hand")
		}
		data, err := io.ReadAll(content)
		if err != nil {
			return nil, err
		}
		return pixels.PNG(page.Name, data)
	})
}

// hasPatches reports whether all of them can still be fetched.
func (h *hub) hasPatches(patches []spec.Patch) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return !slices.ContainsFunc(patches, func(p spec.Patch) bool { return h.recent.blobs[hashInName(path.Base(p.URL))].data == nil })
}

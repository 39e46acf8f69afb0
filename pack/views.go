package pack

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/export"
)

// addViews describes a's pages as games see them.
func (a *Atlas) addViews(l *loader) {
	for scale := range a.variants {
		v := &a.variants[scale]
		if v.unmoved && a.options.HashedNames == spec.HashNone {
			v.shown, v.libGDX = l.old.variants[scale].shown, l.old.variants[scale].libGDX
		} else {
			v.shown = &shownManifest{write: a.nativeWriter(scale, l.old.variant(scale).shown)}
			v.libGDX = a.libGDXTexts(scale)
		}
		for layer, pages := range v.layers {
			view := View{Scale: a.options.Resolution(scale), Map: mapOf(a.options, layer), Manifest: v.shown.get, LibGDX: v.libGDX.get, Patches: patches(l, scale, layer, v)}
			view.HasFonts = len(a.options.Fonts) > 0
			for i := range pages {
				out := pages[i].file.output()
				out.Name = a.pageName(position{scale, layer, i}, pages[i].file.recipe.encoding, out.Hash)
				view.Pages = append(view.Pages, out)
			}
			a.Views = append(a.Views, view)
		}
	}
}

// nativeWriter returns what makes the manifest that games are shown. If it can, that writes only the frames
// which differ from those of the previous result's.
func (a *Atlas) nativeWriter(scale int, previous *shownManifest) func() []byte {
	v := &a.variants[scale]
	if !v.follows || len(a.options.Fonts) > 0 || !previous.isMade.Load() {
		return func() []byte { return export.Native(a.manifestWith(scale, a.drawnHash)) }
	}
	return func() []byte {
		describe := func(i int) spec.Frame { return a.describe(scale, i) }
		return export.EditNative(previous.text, a.manifestHead(scale, a.drawnHash), v.differing, describe)
	}
}

// libGDXTexts holds the file of each of an atlas's libGDX formats, and the first of them under "" too.
type libGDXTexts map[string]*shownManifest

func (a *Atlas) libGDXTexts(scale int) libGDXTexts {
	o, texts := a.options, libGDXTexts{}
	for _, format := range slices.Backward(o.Formats) {
		if !strings.HasPrefix(format, "libgdx") {
			continue
		}
		texts[format] = &shownManifest{write: func() []byte {
			manifest := inLockedOrder(a.manifestWith(scale, a.drawnHash), a.Lock)
			files, err := export.Write(format, &export.Atlas{Options: o, Suffix: o.ScaleSuffix(scale), Manifest: manifest})
			if err != nil {
				return nil // Write reports it
			}
			return files[0].Data
		}}
		texts[""] = texts[format]
	}
	return texts
}

func (t libGDXTexts) get(format string) ([]byte, spec.Hash) {
	if len(t) == 0 {
		return nil, spec.Hash{}
	}
	return cmp.Or(t[format], t[""]).get()
}

// drawnHash is what a hashed name holds in the manifest that games are shown. They get that before
// slow files have hashes, and it must not change when those do.
func (a *Atlas) drawnHash(at position, _ string) spec.Hash {
	return a.variants[at.scale].layers[at.layer][at.page].file.hash
}

// showsOwnNames reports whether the manifest that games are shown is the native one on disk.
func (a *Atlas) showsOwnNames() bool {
	return a.options.HashedNames == spec.HashNone || !IsStaged(a.options)
}

// shownManifest is made only if somebody asks for it, and only once, since it is large. Results whose
// manifests are sure to be the same share one.
type shownManifest struct {
	once   sync.Once
	isMade atomic.Bool
	write  func() []byte
	text   []byte
	hash   spec.Hash
}

func (m *shownManifest) get() ([]byte, spec.Hash) {
	m.once.Do(func() {
		text := m.write()
		m.set(text, spec.Sum(text))
	})
	return m.text, m.hash
}

// offer spares m the work, when the same text has been made for the disk.
func (m *shownManifest) offer(text []byte, hash spec.Hash) {
	m.once.Do(func() { m.set(text, hash) })
}

func (m *shownManifest) set(text []byte, hash spec.Hash) {
	m.text, m.hash, m.write = text, hash, nil
	m.isMade.Store(true)
}

package model_test

import (
	"fmt"
	"image"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// Few sizes and seeds, so that duplicates are made and broken often.
func picture(t *rapid.T) *image.NRGBA {
	side, margin := rapid.SampledFrom([]int{1, 7, 16, 23, 40}), rapid.IntRange(0, 2)
	if rapid.IntRange(0, 11).Draw(t, "blank") == 11 {
		return image.NewNRGBA(image.Rect(0, 0, side.Draw(t, "w"), 5))
	}
	m := testart.Sprite(side.Draw(t, "w"), side.Draw(t, "h"), rapid.Uint64Range(0, 3).Draw(t, "seed"))
	return testart.Pad(m, margin.Draw(t, "left"), margin.Draw(t, "top"), margin.Draw(t, "right"), 0)
}

func folder(t *rapid.T) string {
	return rapid.SampledFrom([]string{"one", "one", "two", "three"}).Draw(t, "atlas") + rapid.SampledFrom([]string{"", "/a", "/b", "/c d"}).Draw(t, "folder")
}

func place(t *rapid.T) string {
	return fmt.Sprintf("%s/%s_%d", folder(t), rapid.SampledFrom([]string{"run", "idle"}).Draw(t, "name"), rapid.IntRange(1, 11).Draw(t, "number"))
}

func pick[V any](t *rapid.T, from map[string]V) string {
	if len(from) == 0 {
		t.Skip("nothing to choose from")
	}
	return rapid.SampledFrom(slices.Sorted(maps.Keys(from))).Draw(t, "which")
}

func (w *world) file(name string) string { return w.Path("art/" + name + ".png") }

// encode returns a picture's file. Pictures are never changed in place, so each is encoded once.
func (w *world) encode(m *image.NRGBA) []byte {
	if w.encoded[m] == nil {
		w.encoded[m] = testart.PNG(m)
	}
	return w.encoded[m]
}

func (w *world) prepare(name string) {
	atlas, _, _ := strings.Cut(name, "/")
	w.folders[atlas] = true
	w.Must(os.MkdirAll(path.Dir(w.file(name)), 0o777))
}

func (w *world) save(t *rapid.T, name string, m *image.NRGBA) {
	w.prepare(name)
	w.art[name] = m
	file, data := w.file(name), w.encode(m)
	switch rapid.IntRange(0, 2).Draw(t, "way") {
	case 0:
		w.Must(os.WriteFile(file+".tmp", data, 0o666))
		w.Must(os.Rename(file+".tmp", file))
	case 1:
		w.Must(os.RemoveAll(file))
		fallthrough
	default:
		w.Must(os.WriteFile(file, data, 0o666))
	}
}

func (w *world) add(t *rapid.T)    { w.save(t, place(t), picture(t)) }
func (w *world) redraw(t *rapid.T) { w.save(t, pick(t, w.art), picture(t)) }
func (w *world) copy(t *rapid.T)   { w.save(t, place(t), w.art[pick(t, w.art)]) }

// addOrDelete keeps the art from growing through a long run.
func (w *world) addOrDelete(t *rapid.T) {
	if len(w.art) < 12 {
		w.add(t)
	} else {
		w.delete(t)
	}
}

func (w *world) recolour(t *rapid.T) {
	name := pick(t, w.art)
	m := testart.Pad(w.art[name], 0, 0, 0, 0)
	for i := 0; i < len(m.Pix); i += 4 {
		m.Pix[i] ^= 0x55
	}
	w.save(t, name, m)
}

func (w *world) delete(t *rapid.T) {
	name := pick(t, w.art)
	delete(w.art, name)
	w.Must(os.Remove(w.file(name)))
}

func (w *world) rename(t *rapid.T) {
	from, to := pick(t, w.art), place(t)
	w.prepare(to)
	m := w.art[from]
	delete(w.art, from)
	w.art[to] = m
	w.Must(os.Rename(w.file(from), w.file(to)))
}

func (w *world) moveFolder(t *rapid.T) {
	from, to := path.Dir(pick(t, w.art)), folder(t)
	if _, err := os.Stat(w.Path("art/" + to)); err == nil || strings.HasPrefix(to, from+"/") {
		t.Skip("the place is taken")
	}
	atlas, _, _ := strings.Cut(to, "/")
	delete(w.folders, from)
	w.folders[atlas] = true
	w.Must(os.MkdirAll(path.Dir(w.Path("art/"+to)), 0o777))
	w.Must(os.Rename(w.Path("art/"+from), w.Path("art/"+to)))
	for name, m := range maps.Clone(w.art) {
		if rest, moved := strings.CutPrefix(name, from+"/"); moved {
			delete(w.art, name)
			w.art[to+"/"+rest] = m
		}
	}
}

func (w *world) deleteAtlas(t *rapid.T) {
	atlas := pick(t, w.folders)
	if len(w.folders) == 1 {
		t.Skip("it is the last")
	}
	delete(w.folders, atlas)
	maps.DeleteFunc(w.art, func(name string, _ *image.NRGBA) bool { return strings.HasPrefix(name, atlas+"/") })
	w.Remove("art/" + atlas)
}

func (w *world) breakAndRepair(t *rapid.T) {
	name := pick(t, w.art)
	if strings.Contains(name, "/b/") {
		t.Skip("it may be excluded")
	}
	w.Must(os.Truncate(w.file(name), 40))
	if w.server == nil {
		before := w.Outputs()
		w.Refusal(name)
		w.Must(w.Outputs().Equal(before))
	}
	w.save(t, name, picture(t))
}

func (w *world) loseCache(t *rapid.T) {
	lost := rapid.SampledFrom([]string{"cache", "graph.*", "cache/[0-7]*", "[cg]*"}).Draw(t, "lost")
	for _, path := range w.glob(".packrat/" + lost) {
		_ = os.RemoveAll(path) // a daemon may be writing there
	}
}

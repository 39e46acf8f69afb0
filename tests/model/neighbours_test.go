package model_test

import (
	"fmt"
	"image"
	"maps"
	"os"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/testart"
	"github.com/packrat-build/packrat/internal/testproject"
)

// The atlas "fixed" keeps its files, which are a sprite with a map and a sheet with its picture.
// The atlas "chained" is made from the outputs of a group, and an index names everything.
const chainConfig = `
[[files]]
root = "raw"
[[atlas]]
name = "chained"
root = "dist/raw"
keys = "path"
[[index]]
file = "dist/index.json"
`

var fixedFiles = []string{"lit", "lit_n", "coin"}

func (w *world) paintFixed(name string, seed uint64) {
	w.fixed[name] = testart.Sprite(16, 8, seed)
	w.Write("art/fixed/"+name+".png", testart.PNG(w.fixed[name]))
}

func (w *world) furnish() {
	for i, name := range fixedFiles {
		w.paintFixed(name, uint64(i))
	}
	w.Write("art/fixed/coin.atlas", []byte(`{"format":1,"kind":"atlas","texture":"coin.png","grid":{"frameWidth":8,"frameHeight":8}}`))
	w.raw["always"] = testart.Sprite(3, 3, 0)
	w.Write("raw/always.png", testart.PNG(w.raw["always"]))
}

func (w *world) repaintFixed(t *rapid.T) {
	w.paintFixed(rapid.SampledFrom(fixedFiles).Draw(t, "file"), rapid.Uint64Range(0, 9).Draw(t, "seed"))
}

func (w *world) wantedFixed() map[string]*image.NRGBA {
	want := map[string]*image.NRGBA{"lit": w.fixed["lit"]}
	if w.settings["maps"] == "[]" {
		want["lit_n"] = w.fixed["lit_n"]
	}
	for i := range 2 {
		want[fmt.Sprintf("coin_%04d", i)] = testart.Pad(w.fixed["coin"].SubImage(image.Rect(8*i, 0, 8*i+8, 8)).(*image.NRGBA), 0, 0, 0, 0)
	}
	return want
}

func (w *world) changeRaw(t *rapid.T) {
	name := rapid.SampledFrom([]string{"x", "y", "deep/x", "deep/er/z"}).Draw(t, "file")
	if w.raw[name] != nil && rapid.Bool().Draw(t, "delete") {
		delete(w.raw, name)
		w.Remove("raw/" + name + ".png")
		return
	}
	w.raw[name] = picture(t)
	w.Write("raw/"+name+".png", testart.PNG(w.raw[name]))
}

// spoilOutput deletes an output, edits it, or puts a file of the user's in its place.
func (w *world) spoilOutput(t *rapid.T) {
	dir := "dist/" + pick(t, w.folders)
	outputs := slices.DeleteFunc(w.glob(dir+"/atlas*"), func(file string) bool {
		info, err := os.Stat(file)
		return err != nil || info.IsDir() || strings.HasSuffix(file, ".orig")
	})
	if len(outputs) == 0 {
		t.Skip("they have yet to be put back")
	}
	file := outputs[rapid.IntRange(0, 99).Draw(t, "output")%len(outputs)]
	held, _ := os.ReadFile(file)
	delete(w.usersBytes, string(held)) // what users destroy themselves is not packrat's to keep
	how := rapid.SampledFrom([]string{"delete", "edit", "lose the ledger", "clean"}).Draw(t, "how")
	switch {
	case how == "delete":
		w.Must(os.RemoveAll(file))
		return
	case how == "lose the ledger" && w.server == nil:
		w.Remove(dir + "/.atlas.packrat")
	case how == "clean" && w.server == nil:
		w.Do(command.Command{Clean: &command.Selection{}})
	}
	w.written++
	text := fmt.Sprintf("the user's %d", w.written)
	w.usersBytes[text] = true
	w.Write(strings.TrimPrefix(file, w.Dir), []byte(text))
}

// intrude builds a second project that is aimed at the outputs of the first.
func (w *world) intrude(t *rapid.T) {
	dir, err := os.MkdirTemp("", "packrat-intruder")
	w.Must(err)
	defer os.RemoveAll(dir)
	config := fmt.Sprintf("[[atlas]]\nroot = 'art'\nout = '%s'", w.Path("dist/"+pick(t, w.folders)))
	other := testproject.New(t, dir, config, testart.Tree{"art/x.png": testart.PNG(picture(t))})
	other.Refusal("another project")
	if removed := other.Do(command.Command{Clean: &command.Selection{}}).Clean.Removed; len(removed) > 0 {
		t.Fatalf("the second project removed %q", removed)
	}
}

// ownOutputs returns what is below dist, less the user's files.
func (w *world) ownOutputs() testart.Tree {
	outputs := w.Outputs()
	maps.DeleteFunc(outputs, func(_ string, data []byte) bool { return strings.HasPrefix(string(data), "the user's") })
	return outputs
}

// keepsUsersBytes fails unless everything that the user wrote is still somewhere. A file is only
// ever moved along this list, so a daemon cannot hide one by moving it meanwhile.
func (w *world) keepsUsersBytes() {
	lost := maps.Clone(w.usersBytes)
	for _, pattern := range []string{"dist/*/*", "dist/*/*.orig", ".packrat/edited/*/*"} {
		for _, file := range w.glob(pattern) {
			data, _ := os.ReadFile(file)
			delete(lost, string(data))
		}
	}
	if len(lost) > 0 {
		w.T.Fatal("these bytes are lost:", lost)
	}
}

func premultiplied(m *image.NRGBA) *image.NRGBA {
	m = testart.Pad(m, 0, 0, 0, 0)
	for i := range m.Pix {
		if i%4 != 3 {
			m.Pix[i] = uint8((int(m.Pix[i])*int(m.Pix[i|3]) + 127) / 255)
		}
	}
	return m
}

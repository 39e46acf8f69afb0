package model_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// lastingAtlases counts "fixed", "chained" and "lettered".
const lastingAtlases = 3

// index is the native index, through which a game finds outputs whatever their names.
type index struct {
	Bundles []struct{ Atlases, Files []indexItem }
}

type indexItem struct {
	Name    string
	Outputs []struct {
		Path, Format string
		Scale        float64
	}
}

// reader returns an output by its path below dist.
type reader func(file string) ([]byte, error)

func readIndex(read reader) (atlases, files []indexItem, err error) {
	var native index
	data, err := read("index.json")
	if err == nil {
		err = json.Unmarshal(data, &native)
	}
	for _, bundle := range native.Bundles {
		atlases = append(atlases, bundle.Atlases...)
		files = append(files, bundle.Files...)
	}
	return atlases, files, err
}

func isLedger(file string) bool { return strings.HasSuffix(file, ".packrat") }

// equalsCold returns an error unless the outputs and the lock are those of a cold build with that lock,
// and the outputs hold their sources and are all in the index.
func (w *world) equalsCold() error {
	outputs := w.ownOutputs()
	read := func(file string) ([]byte, error) { return outputs[file], nil }
	atlases, files, err := readIndex(read)
	if err != nil {
		return err
	}
	for _, item := range atlases {
		if err := w.holdsFrames(item, read); err != nil {
			return err
		}
	}
	if err := namesResolve(outputs); err != nil {
		return err
	}
	cold, lines := testart.Tree{}, w.lockLines()
	for name, p := range w.parts {
		p.buildCold(w.T, lines[name])
		if p.lines != lines[name] {
			return fmt.Errorf("a cold build of %s turns the lines\n%s\ninto\n%s", name, lines[name], p.lines)
		}
		maps.Copy(cold, p.cold)
		delete(lines, name)
	}
	if len(lines) > 0 {
		return fmt.Errorf("the lock has stray lines: %q", lines)
	}
	maps.DeleteFunc(outputs, func(file string, _ []byte) bool { return path.Dir(file) == "." })
	own := maps.Clone(cold)
	maps.DeleteFunc(own, isUsers) // copies of the user's text
	if err := outputs.Equal(own); err != nil {
		return err
	}
	maps.DeleteFunc(cold, func(file string, _ []byte) bool { return isLedger(file) })
	listed := testart.Tree{}
	for _, item := range slices.Concat(atlases, files) {
		for _, output := range item.Outputs {
			listed[output.Path] = cold[output.Path]
		}
	}
	if err := listed.Equal(cold); err != nil {
		return fmt.Errorf("in the index, %w", err)
	}
	return nil
}

// atlasesOnDisk returns an error unless the index names the model's atlases, and each holds its frames.
func (w *world) atlasesOnDisk() error {
	read := func(file string) ([]byte, error) { return os.ReadFile(w.Path("dist/" + file)) }
	atlases, _, err := readIndex(read)
	if err != nil || len(atlases) != len(w.folders)+lastingAtlases {
		return fmt.Errorf("the index has the atlases %v: %w", atlases, err)
	}
	for _, item := range atlases {
		if err := w.holdsFrames(item, read); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) holdsFrames(item indexItem, read reader) error {
	p := w.parts[item.Name]
	if p == nil {
		return fmt.Errorf("the index still has %s", item.Name)
	}
	exact := w.settings.has("formats", "packrat") && !w.settings.has("image", "png8")
	if !exact && item.Name != "chained" && item.Name != "lettered" {
		return nil // these are checked as they are served, and against a cold build
	}
	if err := p.heldBy(item, read); err != nil {
		return fmt.Errorf("dist/%s: %w", item.Name, err)
	}
	return nil
}

// manifest returns the native one that has the sources' own pixels. No other scale here is as large.
func (item indexItem) manifest() (file string) {
	largest := 0.0
	for _, output := range item.Outputs {
		if output.Format == "packrat" && output.Scale > largest {
			file, largest = output.Path, output.Scale
		}
	}
	return file
}

func (p *part) heldBy(item indexItem, read reader) error {
	var manifest struct{ Pages []struct{ Image string } }
	data, err := read(item.manifest())
	if err == nil {
		err = json.Unmarshal(data, &manifest)
	}
	if err != nil {
		return err
	}
	pages := make([][]byte, len(manifest.Pages))
	for i, page := range manifest.Pages {
		pages[i], err = read(item.Name + "/" + page.Image)
		if err != nil {
			return err
		}
	}
	return p.verifyOnce(string(data)+string(slices.Concat(pages...)), func() (*testart.Atlas, error) {
		return testart.Read(data, func(i int, _ string) ([]byte, error) { return pages[i], nil })
	})
}

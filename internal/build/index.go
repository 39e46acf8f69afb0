package build

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/index"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/spritename"
)

var indexes = &Kind{Name: spec.KindIndex, prefix: "index:", ListsOthers: true}

type indexMaker struct {
	plainMaker
	config.Index
	intermediates []string // IDs
}

// indexTarget has no root. Its inputs are what the other targets last published.
func (p *Project) indexTarget(x config.Index, intermediates []string) *Target {
	name, out := p.Relative(x.File), filepath.Dir(x.File)
	settings, _ := json.Marshal([]any{x.Options, disk.Relative(out, x.Base), intermediates})
	return &Target{
		Kind: indexes, ID: indexes.prefix + name, Name: name, Label: "the index " + name, Line: x.Line, Out: out, RealOut: disk.Real(out),
		Basename: filepath.Base(x.File) + ".index", Settings: spec.Key(spec.Sum(settings)), maker: &indexMaker{Index: x, intermediates: intermediates},
	}
}

// scan lists each other target as a file whose content is what the index would say of it.
func (m *indexMaker) scan(j *Job, _ *scan.Listing, _ []string) *scan.Listing {
	var files []graph.File
	var notes []scan.Note
	for _, t := range j.Target.Upstream {
		state := j.session.StateOf(t.ID)
		if obstacle := j.whyUnlisted(t, state); obstacle != "" {
			notes = append(notes, scan.Note{Path: j.Target.Name, Message: "it is left as it was, because " + obstacle, Severity: scan.Fatal})
			continue
		}
		assets, digest := assetsOf(t, state.Record, disk.Relative(m.Base, t.Out))
		for i := range assets {
			assets[i].Intermediate = slices.Contains(m.intermediates, t.ID)
		}
		if m.NeedsFrames() && t.Kind.HasPages && len(assets) > 0 {
			frames, err := j.frameKeys(t, state.Record)
			// A check writes no manifest, so it takes the index of a stale atlas to be stale too.
			if _, checked := j.session.checked.Load(t.ID); err != nil && !checked {
				notes = append(notes, scan.Note{Path: j.Target.Name, Message: "it is left as it was, because of " + err.Error(), Severity: scan.Fatal})
			}
			assets[0].Frames = frames
			files = append(files, graph.File{Path: "the frame keys of " + t.ID, Hash: spec.Sum([]byte(strings.Join(frames, "\x00")))})
		}
		j.assets = append(j.assets, assets...)
		files = append(files, graph.File{Path: t.ID, Hash: digest})
	}
	return scan.NewListing(graph.NewFiles(files), graph.Files{}, notes)
}

// frameKeys reads the keys of an atlas from its pixi manifests, since its record only counts them.
func (j *Job) frameKeys(t *Target, record *graph.Record) ([]string, error) {
	var sheet struct{ Frames map[string]struct{} } // gathers the frames of every page
	for _, o := range record.Outputs {
		if o.Format != "pixi" || o.Encoding != "" {
			continue
		}
		text, err := j.stash.Get(o.Hash)
		if err != nil {
			var onDisk bytes.Buffer
			err = j.stream(&onDisk, disk.Absolute(t.Out, o.Name), o.Hash)
			text = onDisk.Bytes()
		}
		if err = cmp.Or(err, json.Unmarshal(text, &sheet)); err != nil {
			return nil, err
		}
	}
	return slices.Sorted(maps.Keys(sheet.Frames)), nil
}

// whyUnlisted says what keeps an index from naming a target's outputs, or returns "".
func (j *Job) whyUnlisted(t *Target, state State) string {
	record := state.Record
	if record == nil || record.Out != j.project.Relative(t.Out) {
		return t.Label + " has not been built"
	}
	if state.placed {
		return ""
	}
	cursor := &disk.Cursor{Root: t.Out}
	defer cursor.Close()
	for _, o := range record.Outputs {
		if _, err := cursor.Stat(o.Name); err != nil {
			j.blame(Silent)
			return "it would name " + path.Join(record.Out, o.Name) + ", which is missing; build " + t.Label
		}
	}
	return ""
}

// assetsOf lists a target's outputs, which lie in dir as seen from the index's base, and hashes that list.
func assetsOf(t *Target, record *graph.Record, dir string) (assets []index.Asset, digest spec.Hash) {
	places := make(map[string]int, len(record.Outputs))
	for _, o := range record.Outputs {
		name := o.Asset
		if t.Kind.HasPages {
			name = t.Stem
		}
		at, known := places[name]
		if !known {
			at, places[name] = len(assets), len(assets)
			assets = append(assets, newAsset(t, record, &o, dir, name))
		}
		assets[at].Files = append(assets[at].Files, index.File{Path: path.Join(dir, o.Name), OutputRole: o.OutputRole})
	}
	text, _ := json.Marshal(assets)
	return assets, spec.Sum(text)
}

// newAsset returns the asset of which o is the first output, without its files.
func newAsset(t *Target, record *graph.Record, o *spec.Output, dir, name string) index.Asset {
	fromBase := func(name string) string { return spritename.Normal(path.Join(dir, name)) }
	a := index.Asset{
		Bundle: t.Bundle, Target: t.Name, Atlas: t.Kind.HasPages, Path: fromBase(name), Source: o.Source,
		Fonts: t.Fonts, OnlyFonts: t.Fonts != nil && record.Frames == 0,
	}
	if o.Links != nil {
		a.Document, a.Stale, a.Implied = o.Links.Document, o.Links.Stale, o.Links.Implied
		for _, named := range o.Links.Named {
			a.Named = append(a.Named, fromBase(named))
		}
	}
	return a
}

func (m *indexMaker) make(_ context.Context, j *Job) (*graph.Result, error) {
	text, notes, err := index.Write(&m.Options, j.assets)
	if err != nil {
		return nil, err
	}
	output := spec.Output{Name: filepath.Base(m.File), Hash: spec.Sum(text), Size: int64(len(text))}
	j.stash.Put(output.Hash, text)
	for i := range notes {
		notes[i].File = j.Target.Name
	}
	return &graph.Result{Key: j.key, Outputs: []spec.Output{output}, Notes: notes}, nil
}

func (*indexMaker) trace(g *Graph, r *Result) {
	id := g.output(r, "manifest", "", &r.State.Record.Outputs[0])
	for _, upstream := range r.State.Record.Files.Paths() {
		for _, output := range g.outputs[upstream] {
			g.edge(output, id)
		}
	}
}

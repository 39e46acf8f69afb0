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
	"sync"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/wire"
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
	lastFrames    sync.Map // by ID, the knownFrames of an atlas
}

// listedTarget is a target as the scan of an index found it.
type listedTarget struct {
	*Target
	record *graph.Record
	frames []string // the keys of an atlas, if the index needs them
}

// knownFrames holds the keys that some manifests have.
type knownFrames struct {
	manifests []spec.Hash
	keys      []string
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
		listed := listedTarget{Target: t, record: state.Record}
		if m.NeedsFrames() && t.Kind.HasPages && len(state.Record.Outputs) > 0 {
			var err error
			listed.frames, err = m.frameKeys(j, t, state.Record)
			// A check writes no manifest, so it takes the index of a stale atlas to be stale too.
			if _, checked := j.session.checked.Load(t.ID); err != nil && !checked {
				notes = append(notes, scan.Note{Path: j.Target.Name, Message: "it is left as it was, because of " + err.Error(), Severity: scan.Fatal})
			}
			files = append(files, graph.File{Path: "the frame keys of " + t.ID, Hash: spec.Sum([]byte(strings.Join(listed.frames, "\x00")))})
		}
		j.listed = append(j.listed, listed)
		files = append(files, graph.File{Path: t.ID, Hash: digestOf(t, state.Record, disk.Relative(m.Base, t.Out))})
	}
	return scan.NewListing(graph.NewFiles(files), graph.Files{}, notes)
}

// frameKeys reads the keys of an atlas from its pixi manifests, since its record only counts them.
func (m *indexMaker) frameKeys(j *Job, t *Target, record *graph.Record) ([]string, error) {
	manifests := slices.DeleteFunc(slices.Clone(record.Outputs), func(o spec.Output) bool { return o.Format != "pixi" || o.Encoding != "" })
	var now knownFrames
	for _, o := range manifests {
		now.manifests = append(now.manifests, o.Hash)
	}
	if last, isKnown := m.lastFrames.Load(t.ID); isKnown && slices.Equal(last.(knownFrames).manifests, now.manifests) {
		return last.(knownFrames).keys, nil
	}
	var sheet struct{ Frames map[string]struct{} } // gathers the frames of every page
	for _, o := range manifests {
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
	now.keys = slices.Sorted(maps.Keys(sheet.Frames))
	m.lastFrames.Store(t.ID, now)
	return now.keys, nil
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

// digestOf covers all that appendAssets reads, and so none of the outputs' bytes. Every save asks for it, and few change it.
func digestOf(t *Target, record *graph.Record, dir string) spec.Hash {
	var roles []spec.OutputRole
	numbers, number := map[spec.OutputRole]int{}, 0
	text := wire.Encode(func(c *wire.Codec) {
		wire.List(c, &record.Outputs, func(o *spec.Output, c *wire.Codec) {
			if isKnown := roles != nil && roles[number] == o.OutputRole; !isKnown {
				if number, isKnown = numbers[o.OutputRole]; !isKnown {
					number, numbers[o.OutputRole], roles = len(roles), len(roles), append(roles, o.OutputRole)
				}
			}
			wire.Int(c, &number)
			c.String(&o.Name)
			c.String(&o.Asset)
			c.String(&o.Source)
			wire.Optional(c, &o.Links, func(l *spec.Links, c *wire.Codec) {
				c.String((*string)(&l.Document))
				c.String(&l.Stale)
				c.Bool(&l.Implied)
				c.Strings(&l.Named)
			})
		})
	})
	return spec.Hash(stepKey(spec.Sum(text), roles, dir, t.Bundle, t.Name, t.Stem, t.Fonts, record.Frames == 0))
}

// appendAssets lists a target's outputs, which lie in dir as seen from the index's base.
func appendAssets(assets []index.Asset, t *Target, record *graph.Record, dir string) []index.Asset {
	if t.Kind.HandsOn {
		assets = slices.Grow(assets, len(record.Outputs))
	}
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
	return assets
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
	var assets []index.Asset
	for _, t := range j.listed {
		first, isIntermediate := len(assets), slices.Contains(m.intermediates, t.ID)
		assets = appendAssets(assets, t.Target, t.record, disk.Relative(m.Base, t.Out))
		for i := first; i < len(assets); i++ {
			assets[i].Intermediate, assets[i].Frames = isIntermediate, t.frames
		}
	}
	text, notes, err := index.Write(&m.Options, assets)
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

package build

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

var atlases = &Kind{Name: spec.KindAtlas, HasPages: true}

type atlasMaker struct {
	*config.Atlas
	templates []string // relative to the root
}

func (p *Project) atlasTarget(a *config.Atlas) *Target {
	m := &atlasMaker{Atlas: a}
	for _, template := range a.Templates {
		m.templates = append(m.templates, disk.Relative(a.Root, disk.Absolute(p.Dir, template.Source)))
	}
	t := &Target{
		Kind: atlases, ID: a.Name, Name: a.Name, Label: fmt.Sprintf("the atlas %q", a.Name), Line: a.Line, Bundle: a.Bundle(),
		Matcher: a, Basename: a.Ledger, Stem: a.DataFolder + a.Basename, Settings: a.Fingerprint(), Fonts: a.Fonts, maker: m,
		Slow: pack.IsSlow(&a.Options), Fixed: a.Layout == spec.LayoutFixed, limits: limits{pages: a.MaxPages, bytes: a.MaxBytes},
	}
	p.locate(t, a.Root, a.Folder)
	t.Depends = a.Texts()
	for _, font := range a.Fonts {
		t.named = append(t.named, disk.Absolute(p.Dir, font.Source))
	}
	for _, font := range a.SVGFonts {
		t.named = append(t.named, disk.Absolute(p.Dir, font))
	}
	t.Only, t.art = a.Files, p.Relative(a.Art())
	if a.PagesOut != a.Out {
		t.Outs, t.RealOuts = a.Outs(), []string{disk.Real(a.Out), disk.Real(a.PagesOut)}
	}
	return t
}

func (m *atlasMaker) guide(_ *Target, s *scan.Scanner) {
	s.Templates, s.PassedOver, s.OtherSheets = m.templates, m.PassedOver, m.Reads(spec.ReadSheets)
	s.Read = func(spec.Hash, []byte) {} // only its bytes say what a sheet needs
}

// scan keeps the files that it reads, since they are about to be decoded.
func (*atlasMaker) scan(j *Job, old *scan.Listing, paths []string) *scan.Listing {
	scanner := j.scanner()
	scanner.Read, scanner.Others = j.stash.keepSource, j.dependencies()
	return scanner.Update(old, paths)
}

// make refuses a page that lies where a source with the same bytes does. Publishing sees only those that differ.
func (m *atlasMaker) make(ctx context.Context, j *Job) (*graph.Result, error) {
	r, err := m.produce(ctx, j)
	if err != nil {
		return nil, err
	}
	t := j.Target
	for i := 0; i < len(r.Outputs) && r.Outputs[i].IsPage(); i++ {
		rel, inside := disk.Below(t.RealRoot, disk.Absolute(t.RealOut, r.Outputs[i].Name))
		if source := j.inputs.Files.Get(rel); inside && source != nil && source.Hash == r.Outputs[i].Hash {
			return nil, j.problemOf(scan.AtPage(rel, t.Label))
		}
	}
	if err := m.sparesTexts(j, r.Outputs); err != nil {
		return nil, err
	}
	return r, nil
}

// produce takes the atlas from a cache, or else draws it, encodes its pages and writes its manifests.
func (m *atlasMaker) produce(ctx context.Context, j *Job) (*graph.Result, error) {
	m.askAhead(ctx, j)
	if found := j.find(ctx, m.whole(j)); found != nil {
		j.steps.restored.Store(true)
		j.session.Store.LinkResult(found, m.latest(j).key) // for a checkout that gets only this cache
		copied := *found
		copied.Outputs = slices.Clone(found.Outputs)
		return &copied, nil
	}
	in, err := m.input(j)
	if err != nil {
		return nil, err
	}
	var encoded []spec.Output
	encode := func(atlas, earlier *pack.Atlas) (err error) {
		encoded, err = j.encodePages(ctx, in, atlas, earlier)
		return err
	}
	if j.packed == nil {
		j.packed, err = m.draw(ctx, j, in, encode)
	} else {
		err = encode(j.packed.Atlas, j.packed.encoded)
	}
	if err != nil {
		return nil, err
	}
	j.cacheAhead()
	packed := *j.packed
	packed.encoded = packed.Atlas
	packed.files, err = packed.Write(in, encoded, packed.files)
	if err != nil {
		return nil, err
	}
	j.packed = &packed
	j.noteProvenance(j.key, madeHere)
	r := packed.draft()
	r.Asked, r.Outputs, r.Manifests = j.key, slices.Clone(packed.files.Outputs), packed.files.ManifestsKey
	if !slices.Equal(m.Encodings, []string{spec.ImagePNG}) { // for that there is no choice to inform
		r.Encodings = packed.files.Fidelity
	}
	if j.State.Record != nil {
		r.State = j.State.Record.State // which is near enough until this one is cached
	}
	return r, nil
}

// whole returns the step that gives all the outputs of the job's inputs.
func (m *atlasMaker) whole(j *Job) step {
	key, inputs := j.key, j.inputs
	return step{key: key, shared: true, accepts: func(r *graph.Result) bool {
		locked := inputs
		locked.Lock = r.Places
		return slices.Contains(r.Keys(), key) && r.Key == locked.Sum() && m.couldWrite(r)
	}}
}

// latest returns the step that gives the atlas as anybody last built it, of whatever art.
func (m *atlasMaker) latest(j *Job) step {
	return step{key: latestKey(j.Target.ID, j.Target.Settings), accepts: m.couldWrite, shared: true}
}

// askAhead has a fresh checkout ask a server for both of those at once, which saves a round trip.
func (m *atlasMaker) askAhead(ctx context.Context, j *Job) {
	if j.session.Remote != nil && j.State.Record == nil {
		both := []step{m.whole(j), m.latest(j)}
		parallel.Limit(len(both), len(both), func(i int) { j.mayFind(ctx, both[i]) })
	}
}

func (m *atlasMaker) isCached(ctx context.Context, j *Job) bool {
	return j.find(ctx, m.whole(j)) != nil
}

// couldWrite reports whether the names of a cached result's outputs are the atlas's.
func (m *atlasMaker) couldWrite(r *graph.Result) bool {
	stems := slices.AppendSeq([]string{m.Basename}, maps.Values(m.Filenames))
	for _, t := range m.Templates {
		stems = append(stems, t.File)
	}
	for _, font := range m.Fonts {
		stems = append(stems, font.Name)
	}
	seen := map[string]bool{}
	for _, o := range r.Outputs {
		folder := m.DataFolder
		if o.IsPage() {
			folder = m.PageFolder
		}
		ours := slices.ContainsFunc(stems, func(stem string) bool {
			stem, _, _ = strings.Cut(stem, ".") // scales and page numbers go before the extension
			return strings.HasPrefix(o.Name, folder+stem)
		})
		if !ours || !publish.PlainName(o.Name) || seen[o.Name] {
			return false
		}
		seen[o.Name] = true
	}
	return true
}

func (*atlasMaker) shared(r *graph.Record) []*graph.Result { return []*graph.Result{&r.Result} }

package build

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/foreign/reference"
	"github.com/packrat-build/packrat/internal/spec"
)

func isPart(l link) bool { return l.Use != spec.UseMention }

// bindsScales reports whether a document can have only the scales that the file has.
func bindsScales(l link) bool {
	return isPart(l) && (l.to != nil || !l.Optional) && (l.to.scales() != nil || !l.isIdle())
}

// preventsScaling reports whether the file has no scales, and its document needs it to.
func preventsScaling(l link) bool { return l.to.scales() == nil && bindsScales(l) }

// planScales gives each document the scales that all its parts have.
func (g *groupJob) planScales(w *web) (errs spec.Problems) {
	if g.group.Pictures == nil || slices.Equal(g.group.Pictures.Scales, []float64{1}) {
		return nil
	}
	for _, d := range w.documents {
		if reference.Scales(d.gist.Document) {
			d.treatment.picture = g.newLoosePicture(d.path, g.unmarkedOptions()).copy()
		}
	}
	for waiting := slices.Clone(w.documents); len(waiting) > 0; waiting = waiting[1:] {
		if d := waiting[0]; d.narrowScales() {
			for _, l := range d.uses {
				waiting = append(waiting, l.from)
			}
		}
	}
	for _, d := range w.documents {
		if p := d.treatment.picture; p != nil {
			d.treatment.extension = p.tail + d.treatment.extension
		} else {
			errs = append(errs, g.checkUnscaled(d)...)
		}
	}
	return errs
}

// narrowScales reports whether a document has lost any. With none left, it is made just once, as it is.
func (m *member) narrowScales() bool {
	before := len(m.scales())
	if before == 0 {
		return false
	}
	p := m.treatment.picture
	for _, l := range m.links {
		p.Scales = slices.DeleteFunc(p.Scales, func(scale float64) bool { return bindsScales(l) && !slices.Contains(l.to.scales(), scale) })
	}
	if len(p.Scales) == 0 {
		m.treatment.picture = nil
	}
	return len(p.Scales) < before
}

// checkUnscaled refuses a document that is not scaled, if its parts are in a way that it cannot live with.
func (g *groupJob) checkUnscaled(d *member) spec.Problems {
	fixed := slices.IndexFunc(d.links, preventsScaling)
	for _, l := range d.links {
		switch scales := l.to.scales(); {
		case scales == nil || !isPart(l):
		case reference.Scales(d.gist.Document) && fixed >= 0:
			return g.problemAt(d.links[fixed], "%s is scaled, and %s cannot be, as %s; "+
				"correct that, or move this file and its pictures to a group without `scales`", l.Path, d.links[fixed].Path, d.links[fixed].to.whyUnscaled())
		case !slices.Contains(scales, 1):
			return g.problemAt(l, "it needs %s at its own size, since packrat cannot scale this file; add 1 to `scales`, or move both to another group", l.Path)
		}
	}
	return nil
}

// whyUnscaled says why a file has no scales. m is nil for one that the group lacks.
func (m *member) whyUnscaled() string {
	switch {
	case m == nil:
		return "it is not in the group"
	case m.treatment.picture != nil:
		return "a picture of its name at another density takes its place"
	case !m.isDocument() || !reference.Scales(m.gist.Document):
		return "packrat does not scale that kind of file"
	}
	at := slices.IndexFunc(m.links, preventsScaling)
	switch {
	case at < 0:
		return "its pictures have no scale in common"
	case m.links[at].to == nil:
		return "it names " + m.links[at].Path + ", which is not in the group"
	}
	return "it names " + m.links[at].Path + ", which is not scaled"
}

// variant is one output of a document.
type variant struct {
	Ending  string
	Scale   float64
	Role    spec.OutputRole
	Changes []reference.Change
	Cuts    []byte // the keys of the pictures that it must fit anew
}

// variantsOf returns one for each scale. With a list of encodings it names the fallback, and the files that
// PixiJS chooses among have one more for each encoding, as an atlas's do.
func (g *groupJob) variantsOf(d *member) (all []variant) {
	encodings := []string{""}
	isChosen := d.gist.Document == spec.DocumentAtlas || d.gist.Document == spec.DocumentSheet
	hasPage := slices.ContainsFunc(d.links, func(l link) bool { return l.to != nil && l.to.cut != nil })
	if o := g.group.Pictures; o != nil && len(o.Encodings) > 1 && isChosen && hasPage {
		encodings = append(slices.Clone(o.Encodings), "")
	}
	p := d.treatment.picture
	if p == nil && len(encodings) == 1 {
		return []variant{{Ending: d.outputs[0].Ending, Scale: 1}}
	}
	for i := range max(len(d.scales()), 1) {
		stem, v := "", variant{Scale: 1, Role: spec.OutputRole{Scale: 1}}
		if p != nil {
			stem, v.Scale, v.Role.Scale = spec.DensityMark(p.Resolution(i))+p.tail, p.Scales[i], p.Resolution(i)
		}
		for _, v.Role.Encoding = range encodings {
			v.Ending = stem + spec.EncodingNamed(v.Role.Encoding).Extension + path.Ext(d.path)
			all = append(all, v)
		}
	}
	return all
}

// outputFor returns the output that a variant names: at its scale and in its encoding, or else the fallback.
func (m *member) outputFor(v *variant) *spec.Output {
	p := m.treatment.picture
	scale := v.Scale
	if p != nil && !slices.Contains(p.Scales, scale) {
		scale = p.Scales[0]
	}
	var found *spec.Output
	for i := range m.outputs {
		o := &m.outputs[i]
		if (p == nil || p.scaleOf(o) == scale) && (found == nil || found.Encoding != v.Role.Encoding) {
			found = o
		}
	}
	return found
}

// noteChanges fills in what a variant must say, and reports whether that is anything new. Unless repairs
// is set, a stale path is left as it is if its picture is.
func (v *variant) noteChanges(d *member, repairs bool) (isNew bool) {
	name := d.outputs[0].Name
	isSheet := d.gist.Document == spec.DocumentSheet || d.gist.Document == spec.DocumentMultiatlas
	hasMoved := path.Dir(name) != path.Dir(d.path)
	v.Changes, v.Cuts = make([]reference.Change, len(d.links)), nil
	for i, l := range d.links {
		c := &v.Changes[i]
		if l.to == nil || len(l.to.outputs) == 0 {
			c.Path = l.Moved(d.path, name)
		} else if o := l.to.outputFor(v); hasMoved || o.Name != l.to.path || l.isReshaped(v.Scale) || repairs && l.IsStale {
			c.Path = l.To(name, o.Name)
		}
		if v.Role.Encoding != "" && l.to != nil && l.to.cut != nil {
			v.Role.Ragged = v.Role.Ragged || l.to.outputFor(v).Ragged
		}
		if l.isReshaped(v.Scale) {
			v.Cuts = append(v.Cuts, l.to.cut.key[:]...)
		}
		c.Premultiplied = l.to.scales() != nil && l.to.cut != nil && premultiplies(l.to.treatment.picture, l.to.cut.values)
		if isSheet && l.to.scales() != nil {
			if density := l.to.outputFor(v).Scale; density != v.Scale {
				c.Density = density
			}
		}
		isNew = isNew || c.Premultiplied || c.Density != 0 || cmp.Or(c.Path, l.Path) != l.Path
	}
	return isNew || v.Cuts != nil || v.Ending != d.outputs[0].Ending || v.Scale != 1
}

func (l link) isReshaped(scale float64) bool {
	return l.to != nil && drawsIt(l) && l.to.cut.reshapes(scale)
}

// rewriteAll has each document name the outputs of what it named. Every other member has its outputs by now.
func (g *groupJob) rewriteAll(ctx context.Context, w *web) (errs spec.Problems) {
	jobs := map[*member]*rewriting{}
	for _, d := range w.documents {
		jobs[d] = &rewriting{groupJob: g, document: d, raw: d.outputs[0], variants: g.variantsOf(d)}
	}
	for _, r := range jobs {
		r.foresee(spec.Hash{})
	}
	// A hash can go into a name only once the files that it covers are done.
	for _, wave := range w.waves(g.Target.HashesNames) {
		failures := make([]spec.Problems, len(wave))
		made := make([][][]spec.Output, len(wave))
		parallel.For(len(wave), func(i int) { made[i], failures[i] = g.rewriteRing(ctx, wave[i], jobs) })
		if errs = slices.Concat(failures...); errs != nil {
			return errs
		}
		for i, ring := range wave {
			for n, d := range ring {
				jobs[d].settle(made[i][n])
			}
		}
	}
	return nil
}

// rewriteRing makes some documents that name each other, or one that is in no such ring. The names in
// a ring share a hash of all its members, as they are with no hashes in each other's names.
func (g *groupJob) rewriteRing(ctx context.Context, ring []*member, jobs map[*member]*rewriting) (made [][]spec.Output, errs spec.Problems) {
	var mark spec.Hash
	pass := func() {
		made = nil
		for _, d := range ring {
			outputs, err := jobs[d].make(ctx, mark)
			made, errs = append(made, outputs), append(errs, g.problemOf(d, err)...)
		}
	}
	pass()
	namesItself := slices.ContainsFunc(ring[0].links, func(l link) bool { return l.to == ring[0] })
	if errs != nil || !g.Target.HashesNames || len(ring) == 1 && !namesItself {
		return made, errs
	}
	var hashes []byte
	for _, o := range slices.Concat(made...) {
		hashes = append(hashes, o.Hash[:]...)
	}
	mark = spec.Sum(hashes)
	for _, d := range ring {
		jobs[d].foresee(mark)
	}
	pass()
	return made, errs
}

// rewriting is the work on one document.
type rewriting struct {
	*groupJob
	document *member
	raw      spec.Output // its copy, or what the program wrote
	variants []variant
}

// foresee gives the document outputs that have their names, and no bytes yet.
func (r *rewriting) foresee(mark spec.Hash) {
	outputs := make([]spec.Output, len(r.variants))
	for i, v := range r.variants {
		outputs[i] = r.name(r.document.treatment, spec.Output{Name: v.Ending, OutputRole: v.Role, Origin: spec.Origin{Links: &spec.Links{Mark: mark}}})
	}
	r.settle(outputs)
}

// settle works in place where it can, since a program's output is also seen through the group's list.
func (r *rewriting) settle(outputs []spec.Output) {
	if d := r.document; len(outputs) == len(d.outputs) {
		copy(d.outputs, outputs)
	} else {
		d.outputs = outputs
	}
}

// make returns the outputs of the document, which are its raw one if nothing in it changes.
func (r *rewriting) make(ctx context.Context, mark spec.Hash) ([]spec.Output, error) {
	d := r.document
	links := &spec.Links{Document: d.gist.Document, Named: d.named(), Mark: mark}
	links.Implied = slices.ContainsFunc(d.links, func(l link) bool { return l.Use == spec.UseFrames && l.Line == 0 })
	isNew := false
	for i := range r.variants {
		isNew = r.variants[i].noteChanges(d, false) || isNew || r.variants[i].Ending != r.raw.Ending
	}
	if !isNew {
		if at := slices.IndexFunc(d.links, func(l link) bool { return l.IsStale }); at >= 0 {
			links.Stale = d.links[at].Path
		}
		same := r.raw
		same.Links, same.Scale = links, r.variants[0].Role.Scale
		return []spec.Output{same}, nil
	}
	for i := range r.variants {
		r.variants[i].noteChanges(d, true) // since it is no plain copy anyway
	}
	t := *d.treatment
	key := stepKey(r.raw.Hash.String(), "rewrite", r.variants)
	if t.do == nil {
		t.key = key
	} else {
		links.RawHash, links.RawSize = r.raw.Hash, r.raw.Size
	}
	link := func(result *graph.Result) { r.session.Store.LinkResult(result) }
	outputs, err := r.take(ctx, partStep(key, true), r.rewrite, link)
	outputs = slices.Clone(outputs)
	for i, o := range outputs {
		o.Links, o.Gist = links, r.raw.Gist
		outputs[i] = r.name(&t, o)
	}
	return outputs, cmp.Or(err, ctx.Err())
}

func (r *rewriting) rewrite() (outputs []spec.Output, err error) {
	document, err := r.document.parse()
	if err != nil {
		return nil, err
	}
	for _, v := range r.variants {
		for i, l := range r.document.links {
			if l.isReshaped(v.Scale) {
				if v.Changes[i].Layout, err = l.to.cut.layouts[v.Scale](); err != nil {
					return nil, err
				}
			}
		}
		data, err := document.Rewrite(v.Scale, v.Changes)
		if err != nil {
			return nil, err
		}
		o := r.keep(v.Ending, data)
		o.OutputRole = v.Role
		outputs = append(outputs, o)
	}
	return outputs, nil
}

// named is for spec.Links.
func (m *member) named() (assets []string) {
	for _, l := range m.links {
		switch {
		case !isPart(l):
		case l.to != nil && len(l.to.outputs) > 0:
			assets = append(assets, l.to.outputs[0].Asset)
		default:
			assets = append(assets, l.From(m.path))
		}
	}
	return assets
}

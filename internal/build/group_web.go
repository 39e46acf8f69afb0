package build

import (
	"context"
	"errors"
	"fmt"
	"image"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/foreign/reference"
	"github.com/packrat-build/packrat/internal/spec"
)

// web is the files of a group, and who names whom among them. It is woven from gists, so it reads no file.
type web struct {
	members   []member // sorted by path
	documents []*member
}

// member is a file as documents name it: a source or, in a group that runs a program, what that wrote.
type member struct {
	job       *groupJob
	path      string
	hash      spec.Hash
	gist      *spec.Gist // or nil
	treatment *treatment
	outputs   []spec.Output // once they are made

	links []link // one for each of its references
	uses  []link // those that lead to it
	// parsed keeps a document that several pictures may ask for their frames.
	parsed func() (*reference.Document, error)
	cut    *cut // set for a picture that changes its shape, and is named
}

// link is a reference that has been followed.
type link struct {
	reference.Link
	*spec.Reference
	from, to *member // to is nil for a file that the group lacks
	position int     // among the references of from
}

func (m *member) isDocument() bool { return m.gist != nil && m.gist.Document != "" }

func (m *member) read() ([]byte, error) {
	if m.job.group.Run != nil {
		return m.job.written(m.hash)
	}
	return m.job.read(m.treatment.file)
}

func namesOthers(gist *spec.Gist) bool {
	return gist != nil && (gist.Document != "" || gist.Damage != nil)
}

// planReferences fits the treatments of pictures to the documents that name them. The web is nil if there
// are none, or if a program has yet to write them.
func (g *groupJob) planReferences(all []treatment) (*web, error) {
	w := g.webOfSources(all)
	if w == nil {
		return nil, nil
	}
	errs := g.weave(w)
	if errs == nil {
		g.planCuts(w)
		errs = slices.Concat(g.planScales(w), g.strayUsers(w), g.fontsOnScaledPages(w))
	}
	return w, errs.Err()
}

// followReferences rewrites the documents among a result's outputs, which are in the order of their treatments.
func (g *groupJob) followReferences(ctx context.Context, sources *web, all []treatment, result *graph.Result) error {
	if sources == nil && g.group.Run == nil {
		return nil
	}
	made := make([][]spec.Output, len(all))
	for i, rest := 0, result.Outputs; i < len(all); i++ {
		count := 0
		for count < len(rest) && rest[count].Source == all[i].file.Path {
			count++
		}
		made[i], rest = rest[:count], rest[count:]
	}
	w := sources
	if w != nil {
		for i := range made {
			w.members[i].outputs = made[i]
		}
	} else if w = g.webOfOutputs(all, made); w == nil {
		return nil
	} else if errs := g.weave(w); errs != nil {
		return errs
	}
	if errs := g.rewriteAll(ctx, w); errs != nil {
		return errs
	}
	if sources != nil {
		for i := range made {
			made[i] = w.members[i].outputs
		}
		result.Outputs = slices.Concat(made...)
	}
	result.Warnings = append(result.Warnings, slices.Concat(g.looseEnds(w), g.lookalikes(w))...)
	return nil
}

// webOfSources returns nil if none is a document.
func (g *groupJob) webOfSources(all []treatment) *web {
	if g.group.Run != nil || !slices.ContainsFunc(all, func(t treatment) bool { return namesOthers(t.file.Gist) }) {
		return nil
	}
	w := &web{members: make([]member, len(all))}
	for i := range all {
		f := all[i].file
		w.members[i] = member{job: g, path: f.Path, hash: f.Hash, gist: f.Gist, treatment: &all[i]}
	}
	return w
}

// webOfOutputs is for a group that runs a program. made has the outputs of each treatment. A source's own
// path stands for its first output, so a document that names a.png is given the a.webp that was made of it.
func (g *groupJob) webOfOutputs(all []treatment, made [][]spec.Output) *web {
	hasDocument := func(outputs []spec.Output) bool {
		return slices.ContainsFunc(outputs, func(o spec.Output) bool { return namesOthers(o.Gist) })
	}
	if !slices.ContainsFunc(made, hasDocument) {
		return nil
	}
	var written, standIns []member
	for i, outputs := range made {
		source := all[i].file.Path
		for n, o := range outputs {
			m := member{job: g, path: strings.TrimSuffix(source, path.Ext(source)) + o.Ending, hash: o.Hash, gist: o.Gist, treatment: &all[i], outputs: outputs[n : n+1]}
			if rel, isOwn := strings.CutPrefix(o.Ending, ownName); isOwn {
				m.path = path.Join(path.Dir(source), rel)
			}
			written = append(written, m)
			if m.path = source; n == 0 && !namesOthers(m.gist) {
				standIns = append(standIns, m)
			}
		}
	}
	members := append(written, standIns...)
	slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.path, b.path) })
	return &web{members: slices.CompactFunc(members, func(a, b member) bool { return a.path == b.path })}
}

// written returns the bytes of a program's output, which the record may have promised and the cache lost.
func (g *groupJob) written(h spec.Hash) ([]byte, error) {
	data, err := g.stash.Get(h)
	if errors.Is(err, store.ErrLost) && g.plan.trust == trustAll {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.blame(Lost)
	}
	return data, err
}

// changesFiles reports whether the group's work could break a reference that it has not understood.
func (g *groupJob) changesFiles() bool {
	return g.Target.HashesNames || g.group.Pictures != nil || g.group.Extrude > 0
}

// weave follows every reference.
func (g *groupJob) weave(w *web) (errs spec.Problems) {
	paths := make([]string, len(w.members))
	for i := range paths {
		paths[i] = w.members[i].path
	}
	sizes := map[int]func() image.Point{}
	folder := reference.NewFolder(paths, func(at int) spec.Size {
		if sizes[at] == nil {
			sizes[at] = sync.OnceValue(w.members[at].size)
		}
		return spec.Size{Width: sizes[at]().X, Height: sizes[at]().Y}
	})
	for i := range w.members {
		m := &w.members[i]
		if m.gist != nil && m.gist.Damage != nil {
			errs = append(errs, g.problemOf(m, *m.gist.Damage)...)
		}
		if !m.isDocument() {
			continue
		}
		w.documents, m.parsed = append(w.documents, m), sync.OnceValues(m.parse)
		folder := folder.SeenFrom(m.path, m.gist)
		for n := range m.gist.References {
			l := link{Reference: &m.gist.References[n], from: m, position: n}
			var err error
			l.Link, err = folder.Follow(m.path, l.Reference)
			errs = append(errs, g.problemOf(m, err)...)
			if l.Position != reference.Nowhere {
				l.to = &w.members[l.Position]
				l.to.uses = append(l.to.uses, l)
			}
			m.links = append(m.links, l)
		}
	}
	if !g.changesFiles() {
		return nil
	}
	return errs
}

func (g *groupJob) problemOf(m *member, err error) spec.Problems {
	return spec.ProblemsOf(path.Join(g.Target.ShownRoot, m.path), err)
}

func (g *groupJob) problemAt(l link, format string, args ...any) spec.Problems {
	return g.problemOf(l.from, spec.Problem{Line: l.Line, Message: fmt.Sprintf(format, args...)})
}

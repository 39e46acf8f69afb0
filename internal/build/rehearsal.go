package build

import (
	"context"
	"path"
	"slices"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// Rehearsal builds the targets of a project in memory, and writes nothing. It is safe for concurrent use.
type Rehearsal struct {
	*Project
	session *Session
}

// rehearsalBudget is larger than a build's, since a proof holds whole pages anyway, and somebody is waiting for it.
var rehearsalBudget = pack.NewBudget(512 << 20)

// Rehearse prepares to build a project, whose config need not be on disk.
func Rehearse(p *Project) *Rehearsal {
	b, _ := Open(p.Project, "") // only a graph can fail to open
	b.pixels = rehearsalBudget
	return &Rehearsal{p, &Session{Builder: b, Store: b.OpenStore(p.Project, "", func(string) {}), Programs: Skip}}
}

// Rehearsed is what a build would make of a target.
type Rehearsed struct {
	Sources []string // relative to the project
	Outputs []RehearsedFile
	Lock    []byte
}

// RehearsedFile is an output of an atlas. A page in a slow encoding has the bytes of its lossless PNG.
type RehearsedFile struct {
	Path string // relative to the project
	spec.OutputRole
	Data []byte
}

// Options returns those of an atlas.
func (t *Target) Options() *spec.Options { return &t.maker.(*atlasMaker).Options }

// Sketch returns the frames and animations of an atlas.
func (r *Rehearsal) Sketch(ctx context.Context, t *Target) (*pack.Outline, error) {
	j := r.scan(t)
	defer j.release()
	in, err := inputOf(j)
	if err != nil {
		return nil, err
	}
	defer r.lendRenderer(ctx, j, &in, TruePixels)()
	return pack.Sketch(ctx, in)
}

// Pixels says whether those of a rehearsal's drawings will be looked at.
type Pixels bool

// Drawing takes most of the time of a build.
const (
	AnyPixels  Pixels = false
	TruePixels Pixels = true
)

// Build returns what a first build would make of an atlas or a group, or why that would fail. An atlas
// keeps the places of some lines of a lock wherever it can, whatever area that wastes.
func (r *Rehearsal) Build(ctx context.Context, t *Target, lines []byte, pixels Pixels) (*Rehearsed, error) {
	j := r.scan(t)
	made := &Rehearsed{}
	for _, rel := range j.Listing.Files.Paths() {
		made.Sources = append(made.Sources, path.Join(t.ShownRoot, rel))
	}
	if !t.Kind.HasPages {
		j.Check(ctx)
		return made, j.err
	}
	defer j.release()
	in, err := inputOf(j)
	if err != nil {
		return nil, err
	}
	in.Lock, in.KeepsWaste = lines, true
	defer r.lendRenderer(ctx, j, &in, pixels)()
	files, err := pack.BuildLossless(ctx, in)
	if err != nil {
		return nil, err
	}
	made.Lock = files.Lock
	for _, o := range files.Outputs {
		data, err := j.stash.Get(o.Hash)
		if err != nil {
			return nil, err
		}
		made.Outputs = append(made.Outputs, RehearsedFile{j.outputPath(o.Name), o.OutputRole, data})
	}
	_, err = j.inspect(&graph.Result{Outputs: slices.Clone(files.Outputs)}, func(request *publish.Request) { request.DryRun = true })
	return made, err
}

// scan begins a job that pays no heed to the lock on disk.
func (r *Rehearsal) scan(t *Target) *Job {
	j := r.session.newJob(r.Project, t)
	j.Listing = t.maker.scan(j, j.State.Listing, scan.All)
	return j
}

func inputOf(j *Job) (pack.Input, error) {
	if err := j.makePlan(); err != nil {
		return pack.Input{}, err
	}
	m := j.Target.maker.(*atlasMaker)
	in, err := m.input(j)
	in.Files = m.filesOf(&j.inputs)
	return in, err
}

package build

import (
	"context"
	"path"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// treatment is what a group does to one file.
type treatment struct {
	file      *graph.File
	extension string // of the asset, as an index names it
	key       spec.Key
	// do makes the file's outputs. It is nil for a copy, which has no key and is in no cache.
	do func(context.Context) ([]spec.Output, error)
	// likely stands in for the outputs, if do may not be called and no cache has them.
	likely []spec.Output
	// picture is set if the file is converted as one, or is a document that follows its pictures to their scales.
	picture *loosePicture
}

// fileKey returns the key of a step that does to one file what another key says, which is worked out
// once for thousands. name is whatever else counts.
func fileKey(recipe spec.Key, file spec.Hash, name string) spec.Key {
	return spec.Key(spec.Sum(append(append(append(make([]byte, 0, 256), recipe[:]...), file[:]...), name...)))
}

// treat returns the outputs of a treatment, each named by its ending. link is as for take.
func (g *groupJob) treat(ctx context.Context, t *treatment, link func(*graph.Result)) ([]spec.Output, error) {
	s := partStep(t.key, true)
	if t.likely != nil && g.find(ctx, s) == nil {
		return t.likely, nil
	}
	return g.take(ctx, s, func() ([]spec.Output, error) { return t.do(ctx) }, link)
}

// sizeOf returns the size of a source. One that was deleted or emptied a moment ago has that of its copy.
func (g *groupJob) sizeOf(f *graph.File) int64 {
	if f.Stamp == scan.StandIn {
		for _, o := range g.State.Record.Outputs {
			if o.Hash == f.Hash {
				return o.Size
			}
		}
	}
	return f.Stamp.Size
}

// keep holds an output's bytes until it is published.
func (g *groupJob) keep(ending string, data []byte) spec.Output {
	o := spec.Output{Name: ending, Hash: spec.Sum(data), Size: int64(len(data))}
	g.stash.Put(o.Hash, data)
	return o
}

// treatments returns one for each file. Each starts as a copy, which the group's settings may replace.
func (g *groupJob) treatments() (all []treatment, err error) {
	all = make([]treatment, g.inputs.Files.Len())
	for i := range all {
		f := g.inputs.Files.At(i)
		all[i] = treatment{file: f, extension: path.Ext(f.Path)}
	}
	switch group := g.group; {
	case group.Run != nil:
		err = g.planRuns(all)
	case group.Pictures != nil:
		g.planPictures(all)
	}
	return all, err
}

func (g *groupJob) read(f *graph.File) ([]byte, error) {
	return g.stash.Source(&pack.File{Path: f.Path, Hash: f.Hash})
}

package build

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// stillPictures are the kinds of file that `image` and `scales` convert.
var stillPictures = []string{".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".qoi"}

func (g *groupJob) planPictures(all []treatment) {
	options := *g.group.Pictures
	for i := range all {
		s := &all[i]
		extension := strings.ToLower(s.extension)
		if !slices.Contains(stillPictures, extension) {
			continue
		}
		s.key = stepKey(s.file.Hash.String(), "picture", options, extension)
		s.do = func(ctx context.Context) ([]spec.Output, error) { return g.convert(ctx, s.file, &options) }
	}
}

// loosePicture is the pack.Store of an atlas that has one source.
type loosePicture struct {
	*stash
	data []byte
}

func (l loosePicture) Source(*pack.File) ([]byte, error) { return l.data, nil }

// convert packs a picture as an atlas of one untrimmed sprite, whose pages are the outputs.
func (g *groupJob) convert(ctx context.Context, f *graph.File, options *spec.Options) ([]spec.Output, error) {
	data, err := g.read(f)
	if err != nil {
		return nil, err
	}
	// The name is a plain one, so that no ending such as .9 or _1 is taken to mean anything.
	source := pack.File{Path: "picture" + path.Ext(f.Path), Hash: f.Hash}
	atlas, err := pack.Build(ctx, pack.Input{Options: options, Files: []pack.File{source}, Store: loosePicture{g.stash, data}})
	if err != nil {
		problems := spec.ProblemsOf("", err)
		for i := range problems {
			problems[i].File = g.shown(f)
		}
		return nil, problems
	}
	if atlas.Frames != 1 {
		return nil, errors.New("it is an animation, and `image` converts only still pictures; exclude it, and put it in an atlas or a group that copies")
	}
	outputs := make([]spec.Output, len(atlas.Outputs))
	for i, o := range atlas.Outputs {
		role := spec.OutputRole{Scale: o.Scale, Encoding: o.Encoding}
		outputs[i] = spec.Output{Name: strings.TrimPrefix(o.Name, options.Basename), Hash: o.Hash, Size: o.Size, OutputRole: role}
	}
	return outputs, nil
}

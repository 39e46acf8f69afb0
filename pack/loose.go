package pack

import (
	"context"
	"errors"
	"image"
	"math/bits"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// ScaledSize returns the size that a loose picture has at a scale, in any encoding.
func ScaledSize(size spec.Size, scale float64) spec.Size {
	scaled := sprite.ScaledSize(image.Pt(size.Width, size.Height), scale)
	return spec.Size{Width: scaled.X, Height: scaled.Y}
}

// looseName is what problems call a loose picture, so that they do not depend on its path. It is plain,
// so that no ending such as .9 or _1 is taken to mean anything.
const looseName = "picture"

// looseStore is the Store of an atlas that has one source.
type looseStore struct {
	Store
	data []byte
}

func (s looseStore) Source(*File) ([]byte, error) { return s.data, nil }

// Loose converts a still picture by the steps of an atlas, as one untrimmed frame that fills its page.
// The options must be Loose. The outputs are named by what follows the Basename, and the first has the
// Advice. Where that, or an error, concerns the picture and not the settings, it names some file.
func Loose(ctx context.Context, o *spec.Options, f File, store Store) ([]spec.Output, error) {
	data, err := store.Source(&f)
	if err != nil {
		return nil, err
	}
	source := File{Path: looseName + path.Ext(f.Path), Hash: f.Hash}
	files, err := Build(ctx, Input{Options: o, Files: []File{source}, Store: looseStore{store, data}, IsLast: true})
	if err != nil {
		return nil, err
	}
	if files.Frames != 1 {
		return nil, errors.New("it is an animation, and `image` converts only still pictures; exclude it, and put it in an atlas or a group that copies")
	}
	outputs := make([]spec.Output, len(files.Outputs))
	for i, out := range files.Outputs {
		role := spec.OutputRole{Scale: out.Scale, Encoding: out.Encoding, Ragged: files.isRagged(out.Encoding)}
		outputs[i] = spec.Output{Name: strings.TrimPrefix(out.Name, o.Basename), Hash: out.Hash, Size: out.Size, OutputRole: role}
	}
	notes := slices.Concat(files.Notes, files.LossNotes, adviseOnLooseSizes(files.Atlas))
	if len(files.Warnings)+len(notes) > 0 {
		outputs[0].Advice = &spec.Advice{Warnings: files.Warnings, Notes: notes}
	}
	return outputs, nil
}

// anySide reports whether a side of a loose picture has a property, at some scale.
func (a *Atlas) anySide(has func(side int) bool) bool {
	return slices.ContainsFunc(a.variants, func(v variant) bool { return has(v.Pages[0].Width) || has(v.Pages[0].Height) })
}

func (a *Atlas) isRagged(encoding string) bool {
	block := spec.EncodingNamed(encoding).Block
	return block > 0 && a.anySide(func(side int) bool { return side%block != 0 })
}

// adviseOnLooseSizes tells of sizes that a KTX file can hold, but that not every graphics interface takes.
func adviseOnLooseSizes(a *Atlas) spec.Problems {
	const wayOut = "resize the picture, pack it in an atlas, or load another encoding of it"
	storesMipmaps := a.options.Mipmaps && a.options.AnyEncoding(func(e spec.Encoding) bool { return e.Block > 0 })
	switch {
	case slices.ContainsFunc(a.options.Encodings, a.isRagged):
		return spec.Problems{spec.Problemf(looseName,
			"its sides are not multiples of 4 at every scale, which WebGL and Direct3D ask of bc7, and WebGPU of astc too; %s", wayOut)}
	case storesMipmaps && a.anySide(func(side int) bool { return bits.OnesCount(uint(side)) != 1 }):
		return spec.Problems{spec.Problemf(looseName, "its sides are not powers of two at every scale, which WebGL 1 asks of mipmaps; %s", wayOut)}
	}
	return nil
}

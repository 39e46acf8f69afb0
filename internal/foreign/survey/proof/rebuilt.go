package proof

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/foreign/survey/shipped"
	"github.com/packrat-build/packrat/pack/pixels"
)

// rebuilt is the outputs of one scale, in the atlas's first format.
type rebuilt struct {
	scale      float64 // by which sources are resized
	resolution float64 // the scale that its files state
	now        *sheetfile.Sheet
	nowPages   []*image.NRGBA
	nowFrames  []shipped.Frame
	byKey      map[string]shipped.Frame
}

func readOutputs(claim *Claim, scale int) (*rebuilt, error) {
	r := &rebuilt{scale: claim.Options.Scales[scale], resolution: claim.Options.Resolution(scale), now: &sheetfile.Sheet{}, byKey: map[string]shipped.Frame{}}
	for _, o := range claim.Outputs {
		// A file that is for no further page is a copy, or holds animations.
		isNext := len(r.now.Pages) == 0 || o.Page > len(r.now.Pages)
		if o.Scale != r.resolution || o.Format != claim.Options.Formats[0] || o.Encoding != "" || !isNext {
			continue
		}
		part, err := sheetfile.Parse(o.Path, o.Data)
		if err != nil {
			return nil, fmt.Errorf("it cannot be compared with the format %q that its settings ask for", o.Format)
		}
		part.Pages, part.Animations = append(r.now.Pages, part.Pages...), append(r.now.Animations, part.Animations...)
		r.now = part
	}
	r.nowFrames = shipped.FramesOf(r.now)
	for _, f := range r.nowFrames {
		r.byKey[f.Key()] = f
	}
	var err error
	r.nowPages, err = claim.pagesOf(r.resolution, "")
	return r, err
}

// pagesOf decodes the sprites' own pages, or those of a companion map.
func (claim *Claim) pagesOf(scale float64, suffix string) ([]*image.NRGBA, error) {
	files := slices.DeleteFunc(slices.Clone(claim.Outputs), func(o build.RehearsedFile) bool {
		return o.Scale != scale || !o.IsPage() || o.Map != suffix || o.Encoding != claim.Options.Fallback()
	})
	pages, failures := make([]*image.NRGBA, len(files)), make([]error, len(files))
	parallel.For(len(files), func(i int) { pages[i], failures[i] = pixels.First(files[i].Path, files[i].Data) })
	return pages, cmp.Or(failures...)
}

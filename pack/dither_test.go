package pack

import (
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
)

func TestADitheredPageIsTheSameAloneAndInAList(t *testing.T) {
	picture := image.NewNRGBA(image.Rect(0, 0, 40, 40))
	for i := range 40 * 40 {
		picture.SetNRGBA(i%40, i/40, color.NRGBA{R: uint8(i * 7), G: uint8(i % 5 * 60), B: uint8(i % 3 * 120), A: 255})
	}
	outputs := func(encodings ...string) []spec.Output {
		store := new(memory)
		in := listed(store, 0, encodings...)
		in.Options.Dither = true
		replace(store, &in.Files[0], picture)
		return build(t, in).Outputs
	}
	together := outputs(spec.ImageWebPLossy, spec.ImagePNG8)
	for _, name := range []string{spec.ImageWebPLossy, spec.ImagePNG8} {
		alone := outputs(name)
		if !slices.ContainsFunc(alone, func(out spec.Output) bool { return out.Loss.SquaredError > 0 }) {
			t.Errorf("%s had nothing to dither", name)
		}
		for _, page := range alone {
			if page.Loss.SquaredError > 0 && !slices.ContainsFunc(together, func(out spec.Output) bool { return out.Hash == page.Hash }) {
				t.Errorf("%s differs in a list", page.Name)
			}
		}
	}
}

//go:build unix

package main

import (
	"image"
	"image/color"
	"math"
)

// loss is what a rival's files lack, by the measure that packrat reports for its own.
type loss struct{ squaredError, visible float64 }

// add compares a page with what its file shows. Colour counts once it is multiplied by alpha.
func (l *loss) add(page, shown image.Image, premultiplied bool) {
	channels := func(c color.Color) [4]int {
		p := color.NRGBAModel.Convert(c).(color.NRGBA)
		alpha := int(p.A)
		if premultiplied {
			return [4]int{int(p.R), int(p.G), int(p.B), alpha}
		}
		times := func(v uint8) int { return (int(v)*alpha + 127) / 255 }
		return [4]int{times(p.R), times(p.G), times(p.B), alpha}
	}
	for y := range page.Bounds().Dy() {
		for x := range page.Bounds().Dx() {
			want, got := channels(page.At(x, y)), channels(shown.At(x, y))
			if want[3] > 0 {
				l.visible++
			}
			if want[3] == 0 && got[3] == 0 {
				continue
			}
			for i := range want {
				l.squaredError += float64((want[i] - got[i]) * (want[i] - got[i]))
			}
		}
	}
}

func (l *loss) psnr() float64 { return 10 * math.Log10(255*255*4*l.visible/l.squaredError) }

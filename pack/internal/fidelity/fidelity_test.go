package fidelity

import (
	"math/rand/v2"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/guardpage"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/testart"
)

func TestVectorTallyEqualsThePlainOne(t *testing.T) {
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		random := rand.New(rand.NewPCG(1, 2))
		for n := range 200 {
			want, got := guardpage.Copy(side, make([]byte, 4*n)), guardpage.Copy(side, make([]byte, 4*n))
			for i := range want {
				want[i] = []byte{0, 1, 255, byte(random.Uint32())}[random.IntN(4)]
				got[i] = []byte{0, 255, want[i], want[i], want[i], byte(random.Uint32())}[random.IntN(6)]
			}
			var vector, plain tally
			vector.add(want, got, n%2 == 0)
			plain.addPortable(want, got, n%2 == 0)
			if vector != plain {
				t.Fatalf("%d pixels give %+v, want %+v", n, vector, plain)
			}
		}
	})
}

func TestMeasure(t *testing.T) {
	const w, h = 67, 61
	flat := func(c [4]int) *raster.Image { return testart.Draw(w, h, func(_, _ int) [4]int { return c }) }
	blank, white := flat([4]int{}), flat([4]int{255, 255, 255, 255})
	indexedWhite := &raster.Image{W: w, H: h, Pix: make([]byte, w*h), Palette: &raster.Palette{0xffffffff}}
	for name, c := range map[string]struct {
		page, shown *raster.Image
		o           Options
		want        Loss
	}{
		"the greatest error":  {white, blank, Options{}, Loss{4 * 255 * 255 * w * h, w * h}},
		"an indexed copy":     {white, indexedWhite, Options{}, Loss{0, w * h}},
		"hidden colour":       {blank, flat([4]int{9, 0, 0, 0}), Options{AsIs: true}, Loss{}},
		"kept hidden colour":  {blank, flat([4]int{9, 0, 0, 0}), Options{HiddenColour: true}, Loss{1, 0}},
		"too faint to show":   {flat([4]int{0, 0, 0, 1}), flat([4]int{9, 0, 0, 1}), Options{}, Loss{1, w * h}},
		"faint, but as it is": {flat([4]int{0, 0, 0, 1}), flat([4]int{9, 0, 0, 1}), Options{AsIs: true}, Loss{81 * w * h, w * h}},
	} {
		if got := Measure(c.page, c.shown, c.o); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

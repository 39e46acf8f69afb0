package texture

import (
	"image"

	"github.com/packrat-build/packrat/pack/internal/ktx"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// StandIn returns an Earlier for a file whose page is lost, but is known to have had the pixels of the new page
// outside some areas. The sides of both must be multiples of a block's. Only the largest level is copied from.
func StandIn(file []byte, now *raster.Image, changed []image.Rectangle) Earlier {
	t, err := ktx.Read(file)
	if err == nil {
		t.Levels = t.Levels[:1]
		file, err = ktx.Write1(t)
	}
	if err != nil {
		return Earlier{}
	}
	pixels := raster.New(t.Width, t.Height)
	raster.Draw(pixels, 0, 0, now, raster.Upright)
	for _, area := range changed {
		area = area.Intersect(now.Bounds()).Intersect(pixels.Bounds())
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				pixels.Pix[4*(y*pixels.W+x)] = ^now.Pix[4*(y*now.W+x)] // so that no block with this pixel is copied
			}
		}
	}
	return Earlier{Page: Page{Pixels: pixels}, File: file}
}

package palette

import "github.com/packrat-build/packrat/pack/internal/raster"

// defaultQuality is the quality of Options that name none.
const defaultQuality = 90

// prices gives BitPrice at some qualities, in whole squared levels. It is linear between them.
var prices = [...]struct{ quality, price int64 }{
	{0, 4000}, {10, 2400}, {20, 1500}, {30, 900}, {40, 560}, {50, 340}, {60, 200}, {70, 115},
	{80, 60}, {90, 24}, {95, 8}, {98, 2}, {100, 0},
}

// BitPrice returns how much error, in the units of Error, is accepted to save one bit. That is all
// that Quality means. Unlike a fixed PSNR, one price keeps flat art nearly exact, where that is
// cheap, and gives a set of pages the least error for its bytes.
func (o Options) BitPrice() int64 {
	quality := int64(min(o.Quality, 100))
	if quality <= 0 {
		quality = defaultQuality
	}
	i := 1
	for prices[i].quality < quality {
		i++
	}
	low, high := prices[i-1], prices[i]
	return squaredLevel*high.price + squaredLevel*(low.price-high.price)*(high.quality-quality)/(high.quality-low.quality)
}

// Error returns the squared difference between the four-byte picture m and its copy, which may be
// indexed, summed over all pixels and channels. A channel that is off by one counts 256, and
// colour counts as much as Weight says.
func (o Options) Error(m, copied *raster.Image) int64 {
	s := newSpace(o)
	var sum int64
	for i := range m.W * m.H {
		var c uint32
		if copied.Palette != nil {
			c = copied.Palette[copied.Pix[i]]
		} else {
			c = colourAt(copied, i)
		}
		if c != colourAt(m, i) {
			sum += int64(s.point(c).distance(s.point(colourAt(m, i))))
		}
	}
	return sum
}

// Weight returns how much an error in the colour of a pixel shows, from 0 to 255.
func (o Options) Weight(alpha uint8) uint8 {
	// Filtering blends bled colour into the edge of a sprite, so it shows about this much.
	const bledWeight = 32
	switch {
	case o.Data, o.Premultiplied && alpha > 0:
		return 255
	case o.Bleed:
		return max(alpha, bledWeight)
	}
	return alpha
}

package palette

import (
	"bytes"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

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
	const batch = 512
	s := newSpace(o)
	var sum int64
	var room [4 * batch]byte
	var wanted, shown [batch]point
	for start := 0; start < m.W*m.H; start += batch {
		n := min(batch, m.W*m.H-start)
		want, got := m.Pix[4*start:][:4*n], room[:4*n]
		if copied.Palette != nil {
			copied.Palette.Expand(got, copied.Pix[start:][:n])
		} else {
			got = copied.Pix[4*start:][:4*n]
		}
		if !bytes.Equal(want, got) {
			s.points(wanted[:n], want)
			s.points(shown[:n], got)
			sum += sumDistances(wanted[:n], shown[:n])
		}
	}
	return sum
}

// Weight returns how much an error in the colour of a pixel shows, from 0 to 255.
func (o Options) Weight(alpha uint8) uint8 { return o.weighting().of(alpha) }

// weighting makes a weight of alpha times gain, or of floor if that is more.
type weighting struct{ gain, floor uint16 }

func (w weighting) of(alpha uint8) uint8 { return uint8(min(max(uint16(alpha)*w.gain, w.floor), 255)) }

func (o Options) weighting() weighting {
	w := weighting{gain: 1}
	if o.Premultiplied {
		w.gain = 255
	}
	switch {
	case o.Data:
		w.floor = 255
	case o.Bleed:
		// Filtering blends bled colour into the edge of a sprite, so it shows about this much.
		w.floor = 32
	}
	return w
}

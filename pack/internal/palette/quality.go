package palette

import (
	"bytes"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/parallel"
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

// Error returns the squared difference between the four-byte picture m and its copy,
// summed over all pixels and channels. A channel that is off by one counts 256, and
// colour counts as much as Weight says.
func (o Options) Error(m *raster.Image, copied raster.RowSource) int64 {
	const stripPixels = 1 << 16
	s, rows := newSpace(o), stripPixels/max(m.W, 1)+1
	var sum atomic.Int64
	parallel.For((m.H+rows-1)/rows, func(strip int) {
		room := make([]byte, 4*m.W)
		for y := strip * rows; y < min((strip+1)*rows, m.H); y++ {
			sum.Add(s.difference(m.Row(y, nil), copied.Row(y, room)))
		}
	})
	return sum.Load()
}

// difference is Error for two rows of four-byte pixels.
func (s *space) difference(want, got []byte) (sum int64) {
	const batch = 256
	var wanted, shown [batch]point
	for len(want) > 0 {
		n := min(batch, len(want)/4)
		if !bytes.Equal(want[:4*n], got[:4*n]) {
			s.points(wanted[:n], want)
			s.points(shown[:n], got)
			sum += sumDistances(wanted[:n], shown[:n])
		}
		want, got = want[4*n:], got[4*n:]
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

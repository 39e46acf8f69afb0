package webp

import (
	"bytes"
	"image"

	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	tileSide = 32 // two macroblocks
	// A sample has one tile in sampleShare, within these limits.
	sampleShare           = 32
	leastTiles, mostTiles = 24, 96
)

// sample is a small picture itself, or a mosaic of tiles from all over a larger one.
type sample struct {
	*raster.Image
	tile          image.Point
	taken, others int // how many tiles it has, and how many it stands for
	blanks        int // the tiles of one colour, which cost next to nothing and are left out
	// repeats is the percentage of its detail that comes again in the same row of the picture.
	repeats int64
}

func whole(m *raster.Image) sample { return sample{Image: m, taken: 1, others: 1} }

func (s *sample) isWhole() bool { return s.taken == 1 }

func newSample(m *raster.Image) sample {
	if m.W*m.H <= 3*leastTiles*tileSide*tileSide/2 {
		return whole(m)
	}
	s := sample{tile: image.Pt(min(tileSide, m.W), min(tileSide, m.H))}
	var corners []image.Point
	for y := 0; y < m.H; y += s.tile.Y {
		for x := 0; x < m.W; x += s.tile.X {
			corner := image.Pt(min(x, m.W-s.tile.X), min(y, m.H-s.tile.Y))
			if s.isBlank(m, corner) {
				s.blanks++
			} else {
				corners = append(corners, corner)
			}
		}
	}
	if len(corners) == 0 {
		corners = append(corners, image.Point{})
	}
	const across = 8
	s.others = len(corners)
	s.taken = min(max(s.others/sampleShare, leastTiles), mostTiles) / across * across
	s.Image = raster.New(across*s.tile.X, s.taken/across*s.tile.Y)
	var details, repeated int64
	for i := range s.taken {
		// Each tile comes from its own stretch of the list. Steps of the golden ratio within those
		// keep clear of any pattern in the picture.
		const golden = 40503 // in 65536ths
		from := corners[(int64(i)<<16+int64(i+1)*golden%(1<<16))*int64(s.others)/int64(s.taken)>>16]
		for y := range s.tile.Y {
			copy(s.row(s.Image, image.Pt(i%across*s.tile.X, i/across*s.tile.Y), y), s.row(m, from, y))
			if y%8 == 0 {
				steps, again := detailAt(m, from.X, from.Y+y)
				details += steps
				if again {
					repeated += steps
				}
			}
		}
	}
	s.repeats = 100 * repeated / max(details, 1)
	return s
}

// detailAt counts the changes of colour in a few pixels, and reports whether their row has the same pixels elsewhere.
func detailAt(m *raster.Image, x, y int) (steps int64, again bool) {
	const pixels = 12
	row := m.Row(y, nil)
	part := row[4*x : 4*min(x+pixels, m.W)]
	for i := 4; i < len(part); i += 4 {
		if [4]byte(part[i:]) != [4]byte(part[i-4:]) {
			steps++
		}
	}
	return steps, steps > 0 && (bytes.Contains(row[:4*x], part) || bytes.Contains(row[4*x+len(part):], part))
}

// row returns one row of the tile at a corner of m.
func (s *sample) row(m *raster.Image, corner image.Point, y int) []byte {
	return m.Pix[4*((corner.Y+y)*m.W+corner.X):][:4*s.tile.X]
}

func (s *sample) isBlank(m *raster.Image, corner image.Point) bool {
	first := s.row(m, corner, 0)
	blank := bytes.Equal(first[4:], first[:len(first)-4])
	for y := 1; y < s.tile.Y && blank; y++ {
		blank = bytes.Equal(first, s.row(m, corner, y))
	}
	return blank
}

// thinned returns a sample of the first rows of each tile. That is enough to judge a palette, whose
// time goes by the number of colours.
func (s sample) thinned() sample {
	const rows = 8
	if s.tile.Y < tileSide {
		return s
	}
	part := &raster.Image{W: s.W, H: s.H / tileSide * rows}
	for y := 0; y < s.H; y += tileSide {
		part.Pix = append(part.Pix, s.Rows(y, y+rows).Pix...)
	}
	s.Image, s.tile.Y, s.others = part, rows, s.others*tileSide/rows
	return s
}

// scale turns an amount for the sample into one for the whole picture.
func (s *sample) scale(amount int64) int64 { return amount / int64(s.taken) * int64(s.others) }

// bytes is scale for the size of a file. Seams cost bytes, and a mosaic has less to copy.
func (s *sample) bytes(n int) int64 {
	const percentKept = 80
	if s.isWhole() {
		return int64(n)
	}
	return s.scale(int64(n)*percentKept) / 100
}

// losslessBytes foretells the size of the picture's indexes from the sample's, which hide what it repeats.
func (s *sample) losslessBytes(indexes []byte) int64 {
	const mostSaved = 60 // percent
	return s.scale(int64(estimateBytes(indexes, s.W))) * (100 - min(s.repeats*3/2, mostSaved)) / 100
}

// errorOf returns the error of the whole picture, from what the sample was turned into. VP8 blurs
// colour across the seams of a mosaic, so the pixels beside those are left out.
func (s *sample) errorOf(decoded raster.RowSource, o palette.Options) int64 {
	if min(s.tile.X, s.tile.Y) < tileSide {
		return s.scale(o.Error(s.Image, decoded))
	}
	shown := raster.Collect(decoded, s.W, s.H)
	const rim, inside = 2, tileSide - 4
	for y := range s.H {
		to, from := shown.Pix[4*y*s.W:][:4*s.W], s.Pix[4*y*s.W:]
		if (y+rim)%tileSide < 2*rim {
			copy(to, from)
		}
		for x := 0; x < s.W; x += tileSide {
			copy(to[4*x:][:4*rim], from[4*x:])
			copy(to[4*(x+rim+inside):][:4*rim], from[4*(x+rim+inside):])
		}
	}
	return s.scale(o.Error(s.Image, shown) * tileSide * tileSide / (inside * inside))
}

// Package likeness says whether two pictures are the same one, although a packer has been at one of them.
package likeness

import (
	"image"
	"math"

	"github.com/zeebo/xxh3"
)

// side is that of the grid of mean colours, in cells.
const side = 8

// Glance is a picture as it looks from afar.
type Glance struct {
	Size  image.Point
	cells [side][side][4]float32 // premultiplied, and summing to the picture's mean
}

// Print stands in for a picture.
type Print struct {
	Glance
	Visible image.Rectangle
	// Hash covers the opacity of the visible part and the colours of its opaque pixels. Trimming leaves
	// those alone, and so do packers that premultiply, for good or on the way.
	Hash uint64
	// Straight says that some visible pixel is brighter than a premultiplied one can be.
	Straight bool
	// Bled says that some invisible pixel has a colour.
	Bled bool
}

// Of returns the print of a picture.
func Of(m *image.NRGBA) *Print {
	p := &Print{Glance: *GlanceAt(m)}
	for y := range p.Size.Y {
		row, first, last := rowOf(m, y), -1, 0
		for x := 0; 4*x+3 < len(row); x++ {
			brightest, alpha := max(row[4*x], row[4*x+1], row[4*x+2]), row[4*x+3]
			if alpha == 0 {
				p.Bled = p.Bled || brightest > 0
				continue
			}
			if first < 0 {
				first = x
			}
			last, p.Straight = x, p.Straight || brightest > alpha
		}
		if first >= 0 {
			p.Visible = p.Visible.Union(image.Rect(first, y, last+1, y+1))
		}
	}
	p.Hash = hashOf(m, p.Visible)
	return p
}

// GlanceAt returns the mean colours of a picture.
func GlanceAt(m *image.NRGBA) *Glance {
	g := &Glance{Size: m.Rect.Size()}
	share := 1 / float32(g.Size.X*g.Size.Y)
	for y := range g.Size.Y {
		row, cells := rowOf(m, y), &g.cells[(2*y+1)*side/(2*g.Size.Y)]
		for x := range cells {
			var red, green, blue, opacity int
			for span := row[4*((x*g.Size.X+side/2)/side) : 4*(((x+1)*g.Size.X+side/2)/side)]; len(span) >= 4; span = span[4:] {
				alpha := int(span[3])
				red, green, blue, opacity = red+int(span[0])*alpha, green+int(span[1])*alpha, blue+int(span[2])*alpha, opacity+255*alpha
			}
			for c, sum := range [4]int{red, green, blue, opacity} {
				cells[x][c] += share * float32(sum)
			}
		}
	}
	return g
}

func rowOf(m *image.NRGBA, y int) []byte { return m.Pix[y*m.Stride:][:4*m.Rect.Dx()] }

func hashOf(m *image.NRGBA, visible image.Rectangle) uint64 {
	hash, row := uint64(visible.Dx()), make([]byte, 4*visible.Dx())
	for y := visible.Min.Y; y < visible.Max.Y; y++ {
		copy(row, rowOf(m, y)[4*visible.Min.X:])
		for i := 0; i < len(row); i += 4 {
			if row[i+3] != 255 {
				row[i], row[i+1], row[i+2] = 0, 0, 0
			}
		}
		hash = xxh3.HashSeed(row, hash)
	}
	return hash
}

// Distance is 0 for pictures that look alike at a glance, whatever their sizes, and about 1 for unrelated ones.
func (g *Glance) Distance(q *Glance) float64 {
	// Cells of a few pixels fall too differently on two sizes, so those are merged.
	const fewestPixels = 12
	step := 1
	for g.Size != q.Size && step < side && step*min(g.Size.X, g.Size.Y, q.Size.X, q.Size.Y) < fewestPixels*side {
		step *= 2
	}
	var differences [side][side][4]float64
	var mass, sum float64
	for i := range side * side * 4 {
		y, x, c := i/(4*side), i/4%side, i%4
		differences[y/step][x/step][c] += float64(g.cells[y][x][c] - q.cells[y][x][c])
		mass += float64(g.cells[y][x][3]+q.cells[y][x][3]) / 8
	}
	for i := range side * side * 4 {
		sum += math.Abs(differences[i/(4*side)][i/4%side][i%4])
	}
	if sum == 0 {
		return 0
	}
	return sum / mass
}

// Alike reports whether scaling or a lossy encoding could have made one picture of the other.
func (g *Glance) Alike(q *Glance) bool { return g.Distance(q) < 0.12 }

// Same reports whether two pictures show the same, but for what premultiplying rounds away.
func Same(a, b *image.NRGBA) bool {
	if a.Rect.Size() != b.Rect.Size() {
		return false
	}
	for y := range a.Rect.Dy() {
		p, q := rowOf(a, y), rowOf(b, y)
		if string(p) == string(q) {
			continue
		}
		for i := 0; i < len(p); i += 4 {
			if !Near(p[i:], q[i:], 3) {
				return false
			}
		}
	}
	return true
}

// Near reports whether two pixels, as they are drawn, differ by no more than a tolerance in any channel.
func Near(p, q []byte, tolerance int) bool {
	for c := range 3 {
		if d := int(p[c])*int(p[3]) - int(q[c])*int(q[3]); max(d, -d) > 255*tolerance {
			return false
		}
	}
	return int(max(p[3], q[3])-min(p[3], q[3])) <= tolerance
}

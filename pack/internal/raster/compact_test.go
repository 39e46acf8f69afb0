package raster

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// patchy returns a picture whose bytes alternate between noise and runs.
func patchy(r *rand.Rand, indexed bool) *Image {
	m := New(1+r.IntN(1<<r.IntN(9)), 1+r.IntN(1<<r.IntN(9)))
	if indexed {
		m.Pix, m.Palette = m.Pix[:m.W*m.H], new(Palette)
		for i := range m.Palette {
			m.Palette[i] = r.Uint32() & []uint32{^uint32(0), ^uint32(alphaMask)}[i%2]
		}
	}
	for rest := m.Pix; len(rest) > 0; {
		n, flat, value := min(len(rest), 1+r.IntN(1<<r.IntN(13))), r.IntN(3) > 0, byte(r.IntN(2))
		for i := range n {
			if !flat {
				value = byte(r.IntN(2) * r.IntN(256))
			}
			rest[i] = value
		}
		rest = rest[n:]
	}
	return m
}

func TestACompactPictureDrawsTheSame(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	compacted := 0
	for n := range 600 {
		m := patchy(r, n%3 == 0)
		source := m.Crop(m.Bounds())
		var told int64
		c := source.Compact(func(bytes int64) bool { told = bytes; return true })
		if c.Bytes() != told || told > m.AsCompact().Bytes() {
			t.Fatalf("%d bytes became %d, and %d were asked for", len(m.Pix), c.Bytes(), told)
		}
		if c.index != nil {
			compacted++
		}
		clear(source.Pix)
		if source.Palette != nil {
			clear(source.Palette[:])
		}
		for _, turn := range []Turn{Upright, Clockwise, CounterClockwise} {
			around := Surround{Solid: AllRound(r.IntN(2)), Sparse: r.IntN(2) == 0}
			around.Whole = around.Solid.Union(AllRound(r.IntN(1 << r.IntN(8))))
			size := place(m, 0, 0, turn).rect.Size()
			got := New(1+r.IntN(size.X+9), 1+r.IntN(size.Y+9))
			want, x, y := New(got.W, got.H), 5-r.IntN(10), 5-r.IntN(size.Y+10)
			c.Draw(got, x, y, turn, around)
			Draw(want, x, y, m, turn)
			around.Draw(want, x, y, m, turn)
			if !bytes.Equal(got.Pix, want.Pix) {
				t.Fatalf("picture %d of %dx%d, turned %d, at %d, %d with %v, differs", n, m.W, m.H, turn, x, y, around)
			}
		}
	}
	if compacted < 50 {
		t.Errorf("only %d pictures lost any bytes", compacted)
	}
}

func TestAFlatPictureTakesLittleAndARefusedOneNothing(t *testing.T) {
	m := New(1024, 1024)
	var asked int64
	if m.Compact(func(bytes int64) bool { asked = bytes; return false }) != nil || asked > int64(len(m.Pix))/100 {
		t.Errorf("it was copied, or asked for %d bytes", asked)
	}
}

func TestACompactPictureOutlastsItsSketch(t *testing.T) {
	const w = 512
	var room Sketch
	for _, h := range []int{largestSketch / (4 * w), largestSketch/(4*w) + 1} {
		noise := New(w, h)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
		c := room.Crop(new(CanvasOf(noise)), noise.Bounds()).Compact(func(int64) bool { return true })
		got := room.Crop(new(CanvasOf(New(w, h))), noise.Bounds()).Crop(noise.Bounds())
		if c.Draw(got, 0, 0, Upright, Surround{}); !bytes.Equal(got.Pix, noise.Pix) {
			t.Errorf("a picture of %d rows changed", h)
		}
	}
}

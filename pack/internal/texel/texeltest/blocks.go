// Package texeltest holds the tests and benchmarks that every block format must pass, and their pixels.
package texeltest

import (
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

// Invented returns blocks of every kind that encoders tell apart: one to three regions, each flat,
// shaded or noisy, in grey or colour, and opaque, clear, nearly so or in between. They are always the same.
func Invented(count int) []texel.Block {
	random := rand.New(rand.NewPCG(4, 4))
	blocks := make([]texel.Block, count)
	for i := range blocks {
		for region := range 1 + random.IntN(3) {
			paint := inventPaint(random)
			slopeX, slopeY := random.IntN(7)-3, random.IntN(7)-3
			for p := range 16 {
				if region == 0 || slopeX*(2*(p%4)-3)+slopeY*(2*(p/4)-3) > region {
					pixel := paint()
					copy(blocks[i][4*p:], pixel[:])
				}
			}
		}
	}
	return blocks
}

func inventPaint(random *rand.Rand) func() [4]byte {
	var from, to [4]int
	for ch := range from {
		from[ch], to[ch] = random.IntN(256), random.IntN(256)
	}
	switch random.IntN(5) {
	case 0:
		to = from
	case 1:
		from[0], from[1], from[2] = 0, 0, 0
	case 2:
		from[1], from[2], to[1], to[2] = from[0], from[0], to[0], to[0]
	}
	alphas := [][2]int{{255, 255}, {255, 255}, {255, 255}, {0, 0}, {-200, 455}, {253, 257}, {-2, 2}, {from[3], to[3]}}
	alpha := alphas[random.IntN(len(alphas))]
	from[3], to[3] = alpha[0], alpha[1]
	noise := []int{0, 0, 0, 4, 24, 400}[random.IntN(6)]
	noisy := random.IntN(16)
	return func() (pixel [4]byte) {
		along := random.IntN(65)
		for ch := range pixel {
			value := from[ch] + (to[ch]-from[ch])*along/64
			if noisy>>ch&1 == 1 && (ch < 3 || alpha[0] != alpha[1]) {
				value += random.IntN(noise+1) - noise/2
			}
			pixel[ch] = byte(min(max(value, 0), 255))
		}
		return pixel
	}
}

// Atlases names the folders of the reference art.
var Atlases = []string{"toon", "ui", "particles", "tiles"}

// Art returns about count blocks, spread evenly over the sprites of one reference atlas.
func Art(t testing.TB, atlas string, count int) []texel.Block {
	t.Helper()
	var files []string
	err := filepath.WalkDir(need.Shared(t, "art", atlas), func(path string, _ os.DirEntry, err error) error {
		if filepath.Ext(path) == ".png" {
			files = append(files, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	var all []texel.Block
	for i := 0; i < len(files); i += len(files)/12 + 1 {
		all = append(all, slices.DeleteFunc(load(t, files[i]), func(b texel.Block) bool { return b.Flat() })...)
	}
	var some []texel.Block
	for i := 0; i < len(all); i += len(all)/count + 1 {
		some = append(some, all[i])
	}
	return some
}

// load cuts a picture into blocks, row by row. Clear pixels lose their colour, as they do on a page.
func load(t testing.TB, file string) []texel.Block {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := testart.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(picture.Pix); i += 4 {
		if picture.Pix[i+3] == 0 {
			clear(picture.Pix[i : i+4])
		}
	}
	return Cut(picture)
}

// Cut returns the blocks of a picture, row by row. Its last row and column fill the blocks at the edge.
func Cut(picture *image.NRGBA) []texel.Block {
	var blocks []texel.Block
	size := picture.Rect.Size()
	for y := 0; y < size.Y; y += 4 {
		for x := 0; x < size.X; x += 4 {
			var b texel.Block
			for p := range 16 {
				at := picture.PixOffset(min(x+p%4, size.X-1), min(y+p/4, size.Y-1))
				copy(b[4*p:4*p+4], picture.Pix[at:])
			}
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// Premultiplied returns a copy of blocks with their colour multiplied by alpha.
func Premultiplied(blocks []texel.Block) []texel.Block {
	blocks = slices.Clone(blocks)
	for i := range blocks {
		b := &blocks[i]
		for at := range b {
			if at%4 != 3 {
				b[at] = byte((int(b[at])*int(b[at|3]) + 127) / 255)
			}
		}
	}
	return blocks
}

// Package testart draws the pictures that the tests of the lossy encoders share.
package testart

import (
	"math"
	"math/rand/v2"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Draw returns the picture that has the given colour at each place.
func Draw(w, h int, colour func(x, y int) [4]int) *raster.Image {
	m := raster.New(w, h)
	for i := range w * h {
		for c, v := range colour(i%w, i/w) {
			m.Pix[4*i+c] = byte(min(max(v, 0), 255))
		}
	}
	return m
}

// Noise returns random bytes.
func Noise(w, h int) *raster.Image {
	m := raster.New(w, h)
	_, _ = rand.NewChaCha8([32]byte{}).Read(m.Pix)
	return m
}

// Painting returns opaque waves of colour with a little grain.
func Painting(w, h int) *raster.Image {
	random := rand.New(rand.NewPCG(1, 2))
	return Draw(w, h, func(x, y int) [4]int {
		wave := func(across, down, height float64) int {
			return int(height * math.Sin(float64(x)/across+float64(y)/down))
		}
		light := 128 + wave(3, 7, 20)*wave(40, -31, 9)/9 + wave(-11, 5, 25) + random.IntN(5)
		return [4]int{light + wave(23, 90, 70), light + wave(-70, 29, 50), light + wave(37, -41, 70), 255}
	})
}

// Discs returns a grid of flat discs with smooth edges, on nothing.
func Discs(w, h int) *raster.Image {
	const pitch = 32
	return Draw(w, h, func(x, y int) [4]int {
		n := x/pitch + y/pitch*7
		inside := float64(9+n%6) - math.Hypot(float64(x%pitch)-15.3, float64(y%pitch)-15.6)
		if inside < 0.01 {
			return [4]int{}
		}
		return [4]int{n * 67 % 256, n * 151 % 256, n * 29 % 256, int(inside * 255)}
	})
}

// Cutout returns a Painting with the alpha of Discs. Its hidden pixels keep their colour.
func Cutout(w, h int) *raster.Image {
	m, mask := Painting(w, h), Discs(w, h)
	for i := 3; i < len(m.Pix); i += 4 {
		m.Pix[i] = mask.Pix[i]
	}
	return m
}

// PSNR returns the fidelity of four-byte b to a, over premultiplied channels and a's visible pixels.
func PSNR(a, b *raster.Image) float64 {
	var sum, visible float64
	for i := 0; i < len(a.Pix); i += 4 {
		alphaA, alphaB := float64(a.Pix[i+3]), float64(b.Pix[i+3])
		visible += min(alphaA, 1)
		sum += (alphaA - alphaB) * (alphaA - alphaB)
		for c := range 3 {
			d := (float64(a.Pix[i+c])*alphaA - float64(b.Pix[i+c])*alphaB) / 255
			sum += d * d
		}
	}
	return 10 * math.Log10(255*255*4*visible/sum)
}

package pngread

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"
)

func TestStreamingGivesTheSamePixels(t *testing.T) {
	random, area := rand.NewChaCha8([32]byte{}), image.Rect(0, 0, 150, 140)
	straight, wide, grey, opaque := image.NewNRGBA(area), image.NewNRGBA64(area), image.NewGray16(area), image.NewNRGBA(area)
	for _, pix := range [][]byte{straight.Pix, wide.Pix, grey.Pix, opaque.Pix} {
		_, _ = random.Read(pix[:len(pix)/2])
	}
	for i := 3; i < len(opaque.Pix); i += 4 {
		opaque.Pix[i] = 255
	}
	for i, m := range []image.Image{straight, wide, grey, opaque} {
		var data bytes.Buffer
		if err := png.Encode(&data, m); err != nil {
			t.Fatal(err)
		}
		want, err := new(Decoder).Decode(data.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		var d Decoder
		f, err := d.parse(data.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		got, err := d.stream(&f)
		if err != nil || !bytes.Equal(got.Picture().Pix, want.Pix) {
			t.Errorf("picture %d differs: %v", i, err)
		}
	}
}

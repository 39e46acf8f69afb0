package draft

import (
	"bytes"
	"image"
	_ "image/gif" // for Measure
	_ "image/jpeg"
	_ "image/png"
	"io"
	"os"

	_ "golang.org/x/image/bmp" // for Measure
	_ "golang.org/x/image/webp"

	"github.com/packrat-build/packrat/pack/pixels"
)

// Measure returns the size that a picture's header and orientation give, or zero if it cannot be told.
func Measure(file string) image.Point {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() { // Opening a pipe would wait for ever.
		return image.Point{}
	}
	f, err := os.Open(file)
	if err != nil {
		return image.Point{}
	}
	defer f.Close()
	// An orientation that follows the pixels of a large picture is missed. Sizes only guide guesses, which are then proved.
	const metadataBytes = 128 << 10
	start := make([]byte, min(info.Size(), metadataBytes))
	n, _ := io.ReadFull(f, start)
	header, _, _ := image.DecodeConfig(io.MultiReader(bytes.NewReader(start[:n]), f))
	return pixels.UprightSize(file, start[:n], image.Pt(header.Width, header.Height))
}

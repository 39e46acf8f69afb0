package draft

import (
	"image"
	_ "image/gif" // for Measure
	_ "image/jpeg"
	_ "image/png"
	"os"

	_ "golang.org/x/image/bmp" // for Measure
	_ "golang.org/x/image/webp"
)

// Measure returns the size that a picture's header gives, or zero if it cannot be told.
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
	header, _, _ := image.DecodeConfig(f)
	return image.Pt(header.Width, header.Height)
}

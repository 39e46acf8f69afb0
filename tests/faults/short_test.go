//go:build linux

package faults_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// largeJPEG is a small file whose header claims the largest size.
func largeJPEG(t *testing.T) []byte {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, redPixels(8, 8), nil); err != nil {
		t.Fatal(err)
	}
	data := file.Bytes()
	copy(data[bytes.Index(data, []byte{0xff, 0xc0})+5:], big([]uint16{side, side}))
	return data
}

// largeCel is an Aseprite file whose compressed cel claims to fill the largest canvas.
func largeCel(compressed []byte) []byte {
	const header = 128
	data := aseprite(side, side, layer("a", image.Point{}, &image.NRGBA{Pix: compressed, Rect: image.Rect(0, 0, side, side)})).Bytes()
	kindAt := header + bytes.Index(data[header:], []byte{0x05, 0x20}) + 9
	binary.LittleEndian.PutUint16(data[kindAt:], 2)
	return data
}

// Each file declares the largest size. Most are long enough to hold it, if they were all long runs.
func shortFiles(t *testing.T) {
	const endsSoon = "the PNG is damaged: the compressed data ends too soon"
	hollow := pngFile(side, side, rgbaPNG, pngChunk("IDAT", tooFewZeros()))
	cutOff := hollow[:len(hollow)/2]
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"cut.png":      {cutOff, "the PNG is cut off"},
		"hollow.png":   {hollow, endsSoon},
		"grey.png":     {pngFile(side, side, greyPNG, pngChunk("IDAT", tooFewZeros())), endsSoon},
		"animated.png": {apngFile(image.Rect(0, 0, side, side), tooFewZeros()), endsSoon},
		"hollow.kra":   {archive(hollow, len(hollow)), endsSoon},
		"claiming.ora": {archive(cutOff, 255<<20), "the OpenRaster file is damaged (unexpected EOF)"},
		"x.jpg":        {largeJPEG(t), "the JPEG file is cut off"},
		"rows.bmp":     {bmpFile(0, make([]byte, 1<<20)), "the BMP file is cut off"},
		"runs.bmp":     {bmpFile(1, bytes.Repeat([]byte{255, 0, 0, 0}, 1000)), "the BMP file is cut off"},
		"x.tga":        {little([]byte{0, 0, 11}, [9]byte{}, []uint16{side, side}, []byte{8, 0}, make([]byte, 5<<20)), "the TGA file is cut off"},
		"x.qoi":        {big("qoif", []uint32{side, side}, []byte{4, 0}, make([]byte, 5<<20)), "the QOI file is cut off"},
		"raw.psd":      {psdFile(0, make([]byte, 1<<20)), "the Photoshop file is cut off"},
		"zipped.psd":   {psdFile(2, tooFewZeros()[:1<<20]), "the Photoshop file is cut off"},
		"cut.webp":     {webpFile(redWebP(side, side))[:28], "the WebP file is cut off"},
		"lossy.webp": {webpFile(riffChunk("VP8 ", []byte{0x10, 1, 0, 0x9d, 0x01, 0x2a}, []uint16{side - 1, side - 1}, [16]byte{})),
			"the WebP file is damaged (it holds too little data for 16383x16383 pixels)"},
		"x.ase": {largeCel(tooFewZeros()), `the Aseprite file is damaged (a cel of layer "a" has too few pixels)`},
	} {
		t.Run(name, func(t *testing.T) {
			wantRefusal(t, atlasOfArt+"extrude = 1", testart.Tree{"art/" + name: c.data}, "art/"+name+": "+c.want)
		})
	}
	tiles := pngFile(16000, 16000, rgbaPNG, pngChunk("IDAT", tooFewZeros()))
	for want, picture := range map[string][]byte{"the PNG is cut off": tiles[:100], endsSoon: tiles} {
		t.Run("tileset: "+want, func(t *testing.T) {
			wantRefusal(t, extruding(1), tileset(1000, picture), "art/x.png: "+want)
		})
	}
}

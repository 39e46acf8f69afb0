package decode

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"slices"
	"strings"
	"testing"
)

// jpegBlocks is three by two flat blocks, whose greys are 40 times 1 to 6.
func jpegBlocks(t testing.TB) []byte {
	t.Helper()
	m := image.NewGray(image.Rect(0, 0, 24, 16))
	for i := range m.Pix {
		m.Pix[i] = uint8(40 * (1 + i%24/8 + i/24/8*3))
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, m, &jpeg.Options{Quality: 100}); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// jpegSized claims a size that its data does not have.
func jpegSized(t testing.TB, w, h int) []byte {
	data := jpegBlocks(t)
	copy(data[bytes.Index(data, []byte("\xff\xc0"))+5:], pack(be, h, w))
	return data
}

func jpegOriented(t testing.TB, order binary.ByteOrder, orientation int) []byte {
	mark := map[binary.ByteOrder]string{le: "II", be: "MM"}[order]
	exif := pack(order, "Exif\x00\x00", mark, 42, uint32(8), 2, 0x0100, 3, uint32(1), 7, 0, 0x0112, 3, uint32(1), orientation, 0)
	return pack(be, "\xff\xd8\xff\xe1", 2+len(exif), exif, jpegBlocks(t)[2:])
}

func TestJPEGOrientation(t *testing.T) {
	for orientation, want := range []string{
		"123/456/", "123/456/", "321/654/", "654/321/", "456/123/", "14/25/36/", "41/52/63/", "63/52/41/", "36/25/14/", "123/456/",
	} {
		for _, order := range []binary.ByteOrder{le, be} {
			got := mustRead(t, "a.jpg", jpegOriented(t, order, orientation))
			var blocks []byte
			for y := 0; y < got.h; y += 8 {
				for x := 0; x < got.w; x += 8 {
					blocks = append(blocks, '0'+uint8(got.frames[0][y*got.w+x])/40)
				}
				blocks = append(blocks, '/')
			}
			if string(blocks) != want {
				t.Errorf("orientation %d, %v: %s, want %s", orientation, order, blocks, want)
			}
		}
	}
}

func TestJPEGScansAreBounded(t *testing.T) {
	data := load(t, "testdata/progressive.jpg")
	last, end := bytes.LastIndex(data, []byte("\xff\xda")), len(data)-2
	data = slices.Concat(data[:end], bytes.Repeat(data[last:end], maxScans), data[end:])
	if _, err := read(&used, "a.jpg", data); err == nil || !strings.Contains(err.Error(), "progressive scans") {
		t.Error(err)
	}
}

// bmpFile has the 40-byte header, followed by extra: a palette, masks or a gap.
func bmpFile(w, h int32, depth int, compression uint32, extra, pixels []byte) []byte {
	return pack(le, "BM", make([]byte, 8), uint32(54+len(extra)), uint32(40), w, h, 1, depth, compression, make([]byte, 20), extra, pixels)
}

type stillCase struct {
	data []byte
	want []uint32
}

func bmpVariants() map[string]stillCase {
	palette := []byte{0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 0}
	return map[string]stillCase{
		"555":        {bmpFile(2, 1, 16, bmpPlain, nil, pack(le, 0x7c00, 0x0010)), []uint32{red, 0xff840000}},
		"565":        {bmpFile(2, 1, 16, bmpMasks, pack(le, []uint32{0xf800, 0x7e0, 0x1f}), pack(le, 0x07e0, 0xffff)), []uint32{green, white}},
		"4444":       {bmpFile(1, 1, 16, bmpAlphaMasks, pack(le, []uint32{0xf000, 0xf00, 0xf0, 0xf}), pack(le, 0x1234)), []uint32{0x44332211}},
		"alpha":      {bmpFile(2, 1, 32, bmpPlain, nil, []byte{1, 2, 3, 127, 4, 5, 6, 0}), []uint32{0x7f010203, 0x00040506}},
		"zero alpha": {bmpFile(1, 1, 32, bmpPlain, nil, []byte{255, 0, 0, 0}), []uint32{blue}},
		"top down, after a gap": {bmpFile(1, -2, 24, bmpPlain, make([]byte, 6), []byte{0, 0, 255, 0, 255, 0, 0, 0}),
			[]uint32{red, blue}},
		"4 bits": {bmpFile(3, 1, 4, bmpPlain, palette, []byte{0x21, 0x00, 0, 0}), []uint32{blue, green, red}},
		"RLE8": {bmpFile(3, 3, 8, bmpRLE8, palette, []byte{0, 3, 0, 1, 2, 0, 0, 0, 0, 2, 1, 1, 9, 1, 0, 1}),
			[]uint32{none, green, green, none, none, none, red, green, blue}},
		"RLE4": {bmpFile(6, 1, 4, bmpRLE4, palette, []byte{3, 0x12, 0, 3, 0x02, 0x10, 0, 1}),
			[]uint32{green, blue, green, red, blue, green}},
		"OS/2": {pack(le, "BM", make([]byte, 8), uint32(32), uint32(12), 2, 1, 1, 1, []byte{0, 0, 255, 255, 0, 0, 0x40, 0, 0, 0}),
			[]uint32{red, blue}},
	}
}

func tgaFile(kind uint8, w, h int, depth, descriptor uint8, body []byte) []byte {
	return pack(le, "\x02\x00", kind, make([]byte, 9), w, h, depth, descriptor, "id", body)
}

// withExtension adds the area of TGA 2.0 that says what alpha means.
func withExtension(file []byte, meaning uint8) []byte {
	return pack(le, file, 495, make([]byte, 492), meaning, uint32(len(file)), uint32(0), tgaSignature)
}

func tgaVariants() map[string]stillCase {
	greys := []byte{1, 2, 3, 4}
	const g1, g2, g3, g4 = 0xff010101, 0xff020202, 0xff030303, 0xff040404
	return map[string]stillCase{
		"bottom left":      {tgaFile(tgaGrey, 2, 2, 8, 0x00, greys), []uint32{g3, g4, g1, g2}},
		"bottom right":     {tgaFile(tgaGrey, 2, 2, 8, 0x10, greys), []uint32{g4, g3, g2, g1}},
		"top left":         {tgaFile(tgaGrey, 2, 2, 8, 0x20, greys), []uint32{g1, g2, g3, g4}},
		"top right":        {tgaFile(tgaGrey, 2, 2, 8, 0x30, greys), []uint32{g2, g1, g4, g3}},
		"run across rows":  {tgaFile(tgaGrey+tgaRLE, 2, 2, 8, 0x20, []byte{0x82, 1, 0, 2}), []uint32{g1, g1, g1, g2}},
		"555":              {tgaFile(tgaColour, 2, 1, 16, 0, pack(le, 0x7c00, 0x801f)), []uint32{red, blue}},
		"5551":             {tgaFile(tgaColour, 2, 1, 16, 1, pack(le, 0x7c00, 0x801f)), []uint32{0xff, blue}},
		"undeclared alpha": {tgaFile(tgaColour, 1, 1, 32, 0, []byte{1, 2, 3, 4}), []uint32{0x04010203}},
		"padding":          {tgaFile(tgaColour, 1, 1, 32, 0, []byte{255, 0, 0, 0}), []uint32{blue}},
		"blank":            {tgaFile(tgaColour, 1, 1, 32, 8, []byte{0, 0, 0, 0}), []uint32{none}},
		"ignored alpha":    {withExtension(tgaFile(tgaColour, 1, 1, 32, 8, []byte{255, 0, 0, 9}), 1), []uint32{blue}},
		"premultiplied":    {withExtension(tgaFile(tgaColour, 1, 1, 32, 8, []byte{51, 17, 0, 51}), 4), []uint32{0x33ff5500}},
		"map from index 5": {pack(le, "\x00\x01\x01", 5, 2, "\x20", 0, 0, 2, 1, "\x08\x08", []byte{1, 2, 3, 4, 0, 0, 255, 255, 6, 5}),
			[]uint32{red, 0x04010203}},
	}
}

func TestBMPVariants(t *testing.T) {
	for name, c := range bmpVariants() {
		t.Run(name, func(t *testing.T) { mustRead(t, "a.bmp", c.data).want(t, c.want) })
	}
	if _, err := read(&used, "a.bmp", bmpFile(1, 1, 0, 4, nil, nil)); err == nil || !strings.Contains(err.Error(), "save it as PNG") {
		t.Errorf("a JPEG inside a BMP: %v", err)
	}
}

func TestTGAVariants(t *testing.T) {
	for name, c := range tgaVariants() {
		t.Run(name, func(t *testing.T) { mustRead(t, "A.TGA", c.data).want(t, c.want) })
	}
}

func TestQOIOperations(t *testing.T) {
	// A run of the starting colour, a small step that wraps, a larger step, and the first colour by its hash.
	data := pack(be, "qoif", uint32(5), uint32(1), "\x04\x00", []byte{0xc1, 0x5b, 0xaa, 0x0f, 53}, qoiEnd)
	mustRead(t, "a.qoi", data).want(t, []uint32{black, black, 0xff0100ff, 0xff120a01, black})
}

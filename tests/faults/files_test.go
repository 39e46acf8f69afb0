//go:build linux

package faults_test

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"slices"
	"sync"
)

// side is the largest that a file may declare. A square of it is 1 GiB of pixels.
const side = 16384

// laidOut joins values as a file does. A string is its bytes.
func laidOut(order binary.ByteOrder, values ...any) (b []byte) {
	for _, v := range values {
		if text, ok := v.(string); ok {
			v = []byte(text)
		}
		var err error
		if b, err = binary.Append(b, order, v); err != nil {
			panic(err)
		}
	}
	return b
}

func big(values ...any) []byte { return laidOut(binary.BigEndian, values...) }

func little(values ...any) []byte { return laidOut(binary.LittleEndian, values...) }

func zipped(data []byte) []byte {
	var b bytes.Buffer
	w, _ := zlib.NewWriterLevel(&b, zlib.BestSpeed)
	_, _ = w.Write(data)
	_ = w.Close()
	return b.Bytes()
}

// tooFewZeros is a sound zlib stream of 2 MiB, whose length alone would pass for 1 GiB.
var tooFewZeros = sync.OnceValue(func() []byte {
	var b bytes.Buffer
	w, _ := zlib.NewWriterLevel(&b, zlib.NoCompression)
	_, _ = w.Write(make([]byte, 2<<20))
	_ = w.Close()
	return b.Bytes()
})

func pngChunk(name string, values ...any) []byte {
	body := big(append([]any{name}, values...)...)
	return big(uint32(len(body)-len(name)), body, crc32.ChecksumIEEE(body))
}

// The colour types of PNG that are used here.
const (
	greyPNG = 0
	rgbaPNG = 6
)

func pngFile(w, h uint32, colourType byte, chunks ...[]byte) []byte {
	return big("\x89PNG\r\n\x1a\n", pngChunk("IHDR", w, h, []byte{8, colourType, 0, 0, 0}), slices.Concat(chunks...), pngChunk("IEND"))
}

// pngRows returns the compressed rows of a picture that is transparent but for m.
func pngRows(size image.Point, m *image.NRGBA, at image.Point) []byte {
	stride := 1 + 4*size.X
	rows := make([]byte, size.Y*stride)
	for y := range m.Rect.Dy() {
		copy(rows[(at.Y+y)*stride+1+4*at.X:], m.Pix[y*m.Stride:][:m.Stride])
	}
	return zipped(rows)
}

// apngFile has one frame, which is not its default picture.
func apngFile(frame image.Rectangle, rows []byte) []byte {
	place := []uint32{0, uint32(frame.Dx()), uint32(frame.Dy()), uint32(frame.Min.X), uint32(frame.Min.Y)}
	return pngFile(side, side, rgbaPNG, pngChunk("acTL", []uint32{1, 0}), pngChunk("IDAT", zipped(nil)),
		pngChunk("fcTL", place, [6]byte{}), pngChunk("fdAT", uint32(1), rows))
}

// gifDots has a red pixel for each frame, whose place is given.
func gifDots(side uint16, disposal byte, places ...image.Point) []byte {
	data := little("GIF89a", side, side, []byte{0x80, 0, 0, 255, 0, 0, 0, 0, 0})
	for _, at := range places {
		data = little(data, []byte{'!', 0xf9, 4, disposal << 2, 0, 0, 0, 0, ','},
			[]uint16{uint16(at.X), uint16(at.Y), 1, 1}, []byte{0, 2, 2, 0x44, 0x01, 0})
	}
	return append(data, ';')
}

func riffChunk(name string, values ...any) []byte {
	body := little(values...)
	return little(name, uint32(len(body)), body, make([]byte, len(body)%2))
}

func webpFile(chunks ...[]byte) []byte { return riffChunk("RIFF", "WEBP", slices.Concat(chunks...)) }

// redWebP is a lossless chunk. Each of its codes has one symbol, so its pixels take no bits.
func redWebP(w, h uint32) []byte {
	const none, full = 0b0001, 0b11111111_101 // codes of 4 and 11 bits
	codes := uint64(none | full<<4 | none<<15 | full<<19 | none<<30)
	return riffChunk("VP8L", byte(0x2f), (w-1)|(h-1)<<14, codes<<3)
}

// animatedWebP has one frame of 2x2 red pixels, whose place must be even.
func animatedWebP(at image.Point) []byte {
	short := func(n int) []byte { return little(uint32(n))[:3] }
	return webpFile(riffChunk("VP8X", uint32(0x12), short(side-1), short(side-1)), riffChunk("ANIM", [6]byte{}),
		riffChunk("ANMF", short(at.X/2), short(at.Y/2), short(1), short(1), short(0), byte(0), redWebP(2, 2)))
}

// bmpFile has eight bits a pixel, of which 0 is red.
func bmpFile(compression uint32, pixels []byte) []byte {
	return little("BM", []uint32{0, 0, 58, 40, side, side}, []uint16{1, 8}, compression, [20]byte{}, []byte{0, 0, 255, 0}, pixels)
}

func psdFile(compression uint16, picture []byte) []byte {
	return big("8BPS", uint16(1), [6]byte{}, uint16(3), []uint32{side, side}, []uint16{8, 3}, [12]byte{}, compression, picture)
}

// archive is a Krita or OpenRaster file, whose picture claims to have so many bytes.
func archive(picture []byte, claimed int) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	entry, _ := w.CreateRaw(&zip.FileHeader{
		Name: "mergedimage.png", CRC32: crc32.ChecksumIEEE(picture), CompressedSize64: uint64(len(picture)), UncompressedSize64: uint64(claimed),
	})
	_, _ = entry.Write(picture)
	_ = w.Close()
	return b.Bytes()
}

// packedSheet is TexturePacker's, with all of page.png as a frame that was trimmed from a larger size.
func packedSheet(page *image.NRGBA, source, at image.Point) []byte {
	return fmt.Appendf(nil, `{"frames": {"x": {"frame": {"x": 0, "y": 0, "w": %[1]d, "h": %[2]d}, "trimmed": true,
		"spriteSourceSize": {"x": %d, "y": %d, "w": %[1]d, "h": %[2]d}, "sourceSize": {"w": %[5]d, "h": %d}}}, "meta": {"image": "page.png"}}`,
		page.Rect.Dx(), page.Rect.Dy(), at.X, at.Y, source.X, source.Y)
}

// Package encodings_test builds pages in every encoding, from files on disk to files on disk, and
// reads them back with decoders that share no code with packrat.
package encodings_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// run starts a program that the test cannot do without.
func run(t *testing.T, program string, args ...string) {
	t.Helper()
	need.Program(t, program)
	if output, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

// decodePage returns the largest level of the page in a file.
func decodePage(t *testing.T, file string) *image.NRGBA {
	t.Helper()
	switch filepath.Ext(file) {
	case ".ktx", ".ktx2":
		return readTexture(t, file).decode(t, 0)
	case ".webp":
		png := filepath.Join(t.TempDir(), "page.png")
		run(t, "dwebp", file, "-o", png)
		file = png
	}
	return must(testart.Decode(must(os.ReadFile(file))))
}

// srgbASTC is Vulkan's number for the ASTC format that a GPU decodes in its sRGB mode.
const srgbASTC = 158

// texture is a KTX file of either version.
type texture struct {
	astc          bool
	format        int // OpenGL's number in KTX 1, and Vulkan's in KTX 2
	width, height int
	levels        [][]byte
}

func readTexture(t *testing.T, file string) texture {
	t.Helper()
	data := must(os.ReadFile(file))
	word := func(at int) int { return int(binary.LittleEndian.Uint32(data[at:])) }
	x := texture{astc: strings.Contains(filepath.Base(file), ".astc.")}
	switch magic := string(data[1:7]); magic + filepath.Ext(file) {
	case "KTX 11.ktx":
		x.format, x.width, x.height = word(28), word(36), word(40)
		at := 64 + word(60)
		for range word(56) {
			x.levels = append(x.levels, data[at+4:][:word(at)])
			at += 4 + word(at)
		}
	case "KTX 20.ktx2":
		x.format, x.width, x.height = word(12), word(20), word(24)
		for level := range word(40) {
			blocks := data[word(80+24*level):][:word(88+24*level)]
			if word(44) == zstdScheme {
				blocks = unzstd(t, blocks)
			}
			if len(blocks) != word(96+24*level) {
				t.Fatalf("level %d of %s has %d bytes, and its index says %d", level, file, len(blocks), word(96+24*level))
			}
			x.levels = append(x.levels, blocks)
		}
	default:
		t.Fatalf("%s starts with %q", file, magic)
	}
	return x
}

// zstdScheme is KTX 2's number for Zstandard supercompression.
const zstdScheme = 2

func unzstd(t *testing.T, frame []byte) []byte {
	t.Helper()
	need.Program(t, "zstd")
	cmd := exec.Command("zstd", "--decompress", "--stdout")
	cmd.Stdin = bytes.NewReader(frame)
	return must(cmd.Output())
}

const pillowBC7 = `import sys
from PIL import Image
blocks, png, width, height = sys.argv[1:]
Image.frombytes("RGBA", (int(width), int(height)), open(blocks, "rb").read(), "bcn", 7).save(png)`

func (x texture) decode(t *testing.T, level int) *image.NRGBA {
	t.Helper()
	w, h := max(x.width>>level, 1), max(x.height>>level, 1)
	dir := t.TempDir()
	blocks, png := filepath.Join(dir, "blocks.astc"), filepath.Join(dir, "page.png")
	if x.astc {
		header := []byte{0x13, 0xab, 0xa1, 0x5c, 4, 4, 1, byte(w), byte(w >> 8), 0, byte(h), byte(h >> 8), 0, 1, 0, 0}
		testart.Tree{"blocks.astc": append(header, x.levels[level]...)}.Write(t, dir)
		mode := "-dl"
		if x.format == srgbASTC {
			mode = "-ds"
		}
		run(t, "astcenc", mode, blocks, png)
	} else {
		testart.Tree{"blocks.astc": x.levels[level]}.Write(t, dir)
		// Debian's Pillow belongs to Debian's Python, which need not be first on the path.
		run(t, "/usr/bin/python3", "-c", pillowBC7, blocks, png, strconv.Itoa(w), strconv.Itoa(h))
	}
	return must(testart.Decode(must(os.ReadFile(png))))
}

package bc7

import (
	"encoding/binary"
	"image"
	"math/bits"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/pack/internal/texel"
	"github.com/packrat-build/packrat/pack/internal/texel/texeltest"
)

var format = texeltest.Format{NewEncoder: NewEncoder, Decode: Decode}

func TestPromises(t *testing.T) { format.CheckPromises(t) }

func FuzzBlocks(f *testing.F) { format.Fuzz(f) }

func BenchmarkEncode(b *testing.B) { format.Benchmark(b) }

func TestFidelity(t *testing.T) {
	format.CheckFidelity(t, map[string]float64{"toon": 40, "ui": 42, "particles": 54.8, "tiles": 36.8})
}

func TestSameBytesOnEverySystem(t *testing.T) {
	const want = "28cb4b5a67ba9026"
	got := format.Digest()
	if got != want {
		t.Errorf("the digest is %s, want %s; change it only along with the encoder", got, want)
	}
}

// One line would be off by one in most channels, since the channels of an end share their lowest bit.
func TestTwoFlatHalvesAreNearlyExact(t *testing.T) {
	row := []byte{0, 0, 0, 255, 0, 0, 0, 255, 71, 184, 151, 255, 71, 184, 151, 255}
	blocks := []texel.Block{texel.Block(slices.Repeat(row, 4))}
	if got := texeltest.PSNR(blocks, format.RoundTrip(t, blocks, texel.Options{}), texel.Options{}); got < 57 {
		t.Errorf("got %.2f dB", got)
	}
}

func TestEveryModeIsUsed(t *testing.T) {
	var counts [len(modes)]int
	for _, code := range format.Codes() {
		counts[bits.TrailingZeros8(code[0])]++
	}
	for number, count := range counts {
		if count == 0 {
			t.Errorf("no block has mode %d", number)
		}
	}
}

// Random blocks reach every partition and rotation of every mode, whatever the encoder chooses.
func TestPillowDecodesTheSame(t *testing.T) {
	codes := format.Codes()
	random := rand.NewChaCha8([32]byte{})
	for i := range 8192 {
		var code [16]byte
		_, _ = random.Read(code[:])
		code[0] = (code[0] | 1) << (i % 8)
		codes = append(codes, code)
	}
	format.CheckDecoder(t, codes, pillow(t, codes))
}

// pillow decodes blocks by way of a DDS file that is one block wide.
func pillow(t *testing.T, codes [][16]byte) []texel.Block {
	const bc7Unorm, texture2D, hasFourCC = 98, 3, 4
	header := [37]uint32{1: 124, 2: 0x1007, 3: uint32(4 * len(codes)), 4: 4, 19: 32, 20: hasFourCC, 27: 0x1000, 32: bc7Unorm, 33: texture2D, 35: 1}
	file, _ := binary.Append(nil, binary.LittleEndian, header)
	copy(file, "DDS ")
	copy(file[84:], "DX10")
	file, _ = binary.Append(file, binary.LittleEndian, codes)
	path := filepath.Join(t.TempDir(), "blocks.dds")
	err := os.WriteFile(path, file, 0o644)
	if err != nil {
		t.Fatal(err)
	}
	const script = "import sys, PIL.Image; open(sys.argv[1] + '.raw', 'wb').write(PIL.Image.open(sys.argv[1]).tobytes())"
	texeltest.Run(t, pythonWithPillow(t), "-c", script, path)
	pixels, err := os.ReadFile(path + ".raw")
	if err != nil {
		t.Fatal(err)
	}
	return texeltest.Cut(&image.NRGBA{Pix: pixels, Stride: 16, Rect: image.Rect(0, 0, 4, 4*len(codes))})
}

// The system's package serves the system's Python, which need not be first on the path.
func pythonWithPillow(t *testing.T) string {
	for _, python := range []string{"/usr/bin/python3", "python3"} {
		if exec.Command(python, "-c", "import PIL").Run() == nil {
			return python
		}
	}
	need.Missing(t, "Pillow (python3-pil)")
	return ""
}

package astc

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/pack/internal/ktx"
	"github.com/packrat-build/packrat/pack/internal/linefit"
	"github.com/packrat-build/packrat/pack/internal/texel"
	"github.com/packrat-build/packrat/pack/internal/texel/texeltest"
)

var (
	format        = texeltest.Format{NewEncoder: NewEncoder, Decode: Decode}
	premultiplied = texel.Options{Premultiplied: true}
)

func TestPromises(t *testing.T) { format.CheckPromises(t) }

func FuzzBlocks(f *testing.F) { format.Fuzz(f) }

func BenchmarkEncode(b *testing.B) { format.Benchmark(b) }

func TestFidelity(t *testing.T) {
	format.CheckFidelity(t, map[string]float64{"toon": 41.7, "ui": 46, "particles": 57.8, "tiles": 41.1})
}

func TestSameBytesOnEverySystem(t *testing.T) {
	const want = "b94fb843aff1df4d"
	got := format.Digest()
	if got != want {
		t.Errorf("the digest is %s, want %s; change it only along with the encoder", got, want)
	}
}

// Random blocks reach the precisions, forms and partitions that the encoder seldom chooses.
func TestAstcencDecodesTheSame(t *testing.T) {
	codes := format.Codes()
	random := rand.NewChaCha8([32]byte{})
	for len(codes) < 1<<14 {
		var code [16]byte
		_, _ = random.Read(code[:])
		binary.LittleEndian.PutUint16(code[:], binary.LittleEndian.Uint16(code[:])&^gridMask|fullGrid)
		if Decode(code, new(texel.Block)) {
			codes = append(codes, code)
		}
	}
	blocks, _ := binary.Append(nil, binary.LittleEndian, codes)
	file, err := ktx.Write1(ktx.Texture{Format: ktx.ASTC, Width: 4 * columns, Height: 4 * len(codes) / columns, Levels: [][]byte{blocks}})
	if err != nil {
		t.Fatal(err)
	}
	format.CheckDecoder(t, codes, astcencDecode(t, write(t, "blocks.ktx", file)))
}

func TestAheadOfAstcenc(t *testing.T) {
	for _, atlas := range texeltest.Atlases {
		blocks := texeltest.Premultiplied(texeltest.Art(t, atlas, 2000))
		theirs, _ := astcencFastest(t, blocks)
		ours := texeltest.PSNR(blocks, format.RoundTrip(t, blocks, premultiplied), premultiplied)
		if ours < theirs+0.3 {
			t.Errorf("%s: %.2f dB, and astcenc -fastest gives %.2f", atlas, ours, theirs)
		}
	}
}

// BenchmarkAstcenc reports the peer's fidelity, and the CPU time of its whole process on one thread.
func BenchmarkAstcenc(b *testing.B) {
	texeltest.Inputs(b, func(b *testing.B, blocks []texel.Block) {
		blocks = texeltest.Premultiplied(blocks)
		var total time.Duration
		for b.Loop() {
			fidelity, took := astcencFastest(b, blocks)
			total += took
			b.ReportMetric(fidelity, "dB")
		}
		b.ReportMetric(float64(total)/float64(b.N), "ns/op")
	})
}

// columns is the width, in blocks, of the pictures that astcenc is given.
const columns = 128

func astcencFastest(t testing.TB, blocks []texel.Block) (fidelity float64, took time.Duration) {
	picture := image.NewNRGBA(image.Rect(0, 0, 4*columns, 4*((len(blocks)+columns-1)/columns)))
	for i, b := range blocks {
		for row := range 4 {
			copy(picture.Pix[picture.PixOffset(i%columns*4, i/columns*4+row):], b[16*row:16*row+16])
		}
	}
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, picture)
	if err != nil {
		t.Fatal(err)
	}
	path := write(t, "blocks.png", file.Bytes())
	state := astcenc(t, "-cl", path, path+".astc", "4x4", "-fastest", "-j", "1")
	return texeltest.PSNR(blocks, astcencDecode(t, path+".astc"), premultiplied), state.UserTime() + state.SystemTime()
}

func astcencDecode(t testing.TB, path string) []texel.Block {
	astcenc(t, "-dl", path, path+".png")
	file, err := os.ReadFile(path + ".png")
	if err != nil {
		t.Fatal(err)
	}
	picture, err := testart.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	return texeltest.Cut(picture)
}

func astcenc(t testing.TB, args ...string) *os.ProcessState {
	need.Program(t, "astcenc")
	return texeltest.Run(t, "astcenc", args...)
}

func write(t testing.TB, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	err := os.WriteFile(path, data, 0o644)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryMenuCanBeRanked(t *testing.T) {
	for _, menus := range tables().menus {
		for _, m := range menus {
			if len(m.choices) > linefit.MaxChoices {
				t.Errorf("a menu has %d choices", len(m.choices))
			}
		}
	}
}

// The steps are worked out, and not looked up, so each precision has to give exactly its own positions.
func TestEveryWeightIsReached(t *testing.T) {
	for i, p := range precisions[:weightPrecisions] {
		want := slices.Sorted(slices.Values(p.positions()))
		var got []uint8
		for sixteenths := range 16*64 + 1 {
			got = append(got, tables().steps[i].Nearest(float32(sixteenths)/16))
		}
		if got = slices.Compact(got); !slices.Equal(got, want) {
			t.Errorf("%d values: got %v, want %v", p.values(), got, want)
		}
	}
}

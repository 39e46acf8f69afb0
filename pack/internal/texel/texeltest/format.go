package texeltest

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/pack/internal/texel"
)

// Format is an encoder and its decoder.
type Format struct {
	NewEncoder func() texel.Encoder
	Decode     func(texel.Code, *texel.Block) bool
}

var (
	straight      = texel.Options{}
	premultiplied = texel.Options{Premultiplied: true}
	data          = texel.Options{Data: true}
)

// Run runs a program, and fails the test if that fails.
func Run(t testing.TB, program string, args ...string) *os.ProcessState {
	t.Helper()
	command := exec.Command(program, args...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
	return command.ProcessState
}

// PSNR returns the fidelity of decoded, in dB.
func PSNR(src, decoded []texel.Block, o texel.Options) float64 {
	sum := 0.0
	for i := range src {
		sum += float64(squaredError(&src[i], &decoded[i], o))
	}
	return 10 * math.Log10(255*255*64*float64(len(src))/sum)
}

// squaredError sums the squared differences of all 64 channels. Colour with straight alpha is
// premultiplied first.
func squaredError(src, decoded *texel.Block, o texel.Options) int {
	straight := !o.Premultiplied && !o.Data
	sum := 0
	for i := range src {
		want, got := int(src[i]), int(decoded[i])
		if straight && i%4 != 3 {
			want = (want*int(src[i|3]) + 127) / 255
			got = (got*int(decoded[i|3]) + 127) / 255
		}
		sum += (want - got) * (want - got)
	}
	return sum
}

// encodeAll codes flat blocks as a page does.
func (f Format) encodeAll(blocks []texel.Block, o texel.Options) []texel.Code {
	e := f.NewEncoder()
	codes, _ := encode(e, blocks, o, texel.MaxBlocks)
	for i := range blocks {
		if blocks[i].Flat() {
			codes[i] = e.Flat([4]byte(blocks[i][:]))
		}
	}
	return codes
}

func encode(e texel.Encoder, blocks []texel.Block, o texel.Options, atOnce int) (codes []texel.Code, shown []texel.Block) {
	codes, shown = make([]texel.Code, len(blocks)), make([]texel.Block, len(blocks))
	all := pointers(blocks)
	for first := 0; first < len(all); first += atOnce {
		e.Encode(all[first:min(first+atOnce, len(all))], o, codes[first:], shown[first:])
	}
	return codes, shown
}

func pointers(blocks []texel.Block) (all []*texel.Block) {
	for i := range blocks {
		all = append(all, &blocks[i])
	}
	return all
}

func (f Format) decodeAll(t testing.TB, codes []texel.Code) []texel.Block {
	t.Helper()
	blocks := make([]texel.Block, len(codes))
	for i, code := range codes {
		if !f.Decode(code, &blocks[i]) {
			t.Fatalf("cannot decode %x", code)
		}
	}
	return blocks
}

// RoundTrip returns what blocks decode to once encoded.
func (f Format) RoundTrip(t testing.TB, blocks []texel.Block, o texel.Options) []texel.Block {
	t.Helper()
	return f.decodeAll(t, f.encodeAll(blocks, o))
}

// Codes encodes invented blocks under each kind of options.
func (f Format) Codes() []texel.Code {
	blocks := Invented(2048)
	return slices.Concat(f.encodeAll(blocks, straight), f.encodeAll(blocks, data), f.encodeAll(Premultiplied(blocks), premultiplied))
}

// Digest names the encoder's output, so that a test can hold it the same on every system.
func (f Format) Digest() string {
	hash := sha256.New()
	for _, code := range f.Codes() {
		hash.Write(code[:])
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// CheckDecoder compares the format's decoder with the pixels that another gave for codes.
func (f Format) CheckDecoder(t *testing.T, codes []texel.Code, want []texel.Block) {
	t.Helper()
	for i, got := range f.decodeAll(t, codes) {
		if got != want[i] {
			t.Fatalf("%x decodes to\n%v, but the other decoder gives\n%v", codes[i], got, want[i])
		}
	}
}

// Fuzz checks that any bytes are safe to decode, and that any pixels keep their alpha.
func (f Format) Fuzz(fuzz *testing.F) {
	for _, b := range Invented(32) {
		fuzz.Add(b[:])
	}
	fuzz.Fuzz(func(t *testing.T, pixels []byte) {
		var b texel.Block
		copy(b[:], pixels)
		f.Decode(texel.Code(b[:]), new(texel.Block))
		f.checkEveryAlpha(t, []texel.Block{b})
	})
}

func (f Format) checkEveryAlpha(t *testing.T, blocks []texel.Block) {
	for o, blocks := range map[texel.Options][]texel.Block{straight: blocks, data: blocks, premultiplied: Premultiplied(blocks)} {
		for i, got := range f.RoundTrip(t, blocks, o) {
			checkAlpha(t, blocks[i], got, o)
		}
	}
}

func checkAlpha(t *testing.T, src, got texel.Block, o texel.Options) {
	for at := 0; at < len(src); at += 4 {
		alpha := src[at+3]
		moved := (alpha == 0 || alpha == 255) && got[at+3] != alpha
		glows := o.Premultiplied && alpha == 0 && [4]byte(got[at:]) != [4]byte{}
		if moved || glows {
			t.Fatalf("with %+v, pixel %d of\n%v became\n%v", o, at/4, src, got)
		}
	}
}

// CheckPromises tests what needs no other program.
func (f Format) CheckPromises(t *testing.T) {
	t.Run("one colour is exact", func(t *testing.T) {
		e := f.NewEncoder()
		for value := range 256 {
			src := texel.Block(slices.Repeat([]byte{byte(value), byte(255 - value), byte(7 * value), byte(3 * value)}, 16))
			var got texel.Block
			if !f.Decode(e.Flat([4]byte(src[:])), &got) || got != src {
				t.Fatalf("%v became %v", src[:4], got)
			}
		}
	})
	t.Run("clear stays clear and opaque stays opaque", func(t *testing.T) {
		f.checkEveryAlpha(t, Invented(8192))
	})
	t.Run("a nearly opaque pixel leaves its neighbours their shades", func(t *testing.T) {
		opaque := slices.DeleteFunc(Invented(1024), func(b texel.Block) bool { return !b.Opaque() })
		nearly := slices.Clone(opaque)
		for i := range nearly {
			nearly[i][4*(i%16)+3] = 252
		}
		loss := PSNR(opaque, f.RoundTrip(t, opaque, data), data) - PSNR(nearly, f.RoundTrip(t, nearly, data), data)
		if loss > 1 {
			t.Errorf("it costs %.2f dB", loss)
		}
	})
	blocks := Invented(1024)
	t.Run("each option suits its own measure", func(t *testing.T) {
		asColor, asData := f.RoundTrip(t, blocks, straight), f.RoundTrip(t, blocks, data)
		colorGain := PSNR(blocks, asColor, straight) - PSNR(blocks, asData, straight)
		dataGain := PSNR(blocks, asData, data) - PSNR(blocks, asColor, data)
		if colorGain < 1 || dataGain < 1 {
			t.Errorf("colour gains %.1f dB and data %.1f dB, want 1 dB each", colorGain, dataGain)
		}
	})
	t.Run("a code does not depend on other blocks, and shows what it decodes to", func(t *testing.T) {
		e := f.NewEncoder()
		for _, o := range []texel.Options{straight, data, premultiplied} {
			together, shown := encode(e, blocks, o, texel.MaxBlocks)
			f.CheckDecoder(t, together, shown)
			for _, atOnce := range []int{1, 13} {
				if codes, _ := encode(e, blocks, o, atOnce); !slices.Equal(codes, together) {
					t.Errorf("with %+v, the codes change if %d blocks are encoded at once", o, atOnce)
				}
			}
		}
	})
	t.Run("nothing is allocated", func(t *testing.T) {
		e, codes, shown := f.NewEncoder(), make([]texel.Code, 64), make([]texel.Block, 64)
		some := pointers(blocks[:64])
		allocations := testing.AllocsPerRun(1, func() {
			e.Encode(some, straight, codes, shown)
			for i, code := range codes {
				f.Decode(code, &shown[i])
			}
		})
		if allocations > 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}

// CheckFidelity holds a sample of each reference atlas to a floor in dB, with either kind of alpha.
func (f Format) CheckFidelity(t *testing.T, floors map[string]float64) {
	for _, atlas := range Atlases {
		blocks := Art(t, atlas, 2000)
		multiplied := Premultiplied(blocks)
		asStraight := PSNR(blocks, f.RoundTrip(t, blocks, straight), straight)
		asPremultiplied := PSNR(multiplied, f.RoundTrip(t, multiplied, premultiplied), premultiplied)
		t.Logf("%s: %.2f dB straight, %.2f dB premultiplied", atlas, asStraight, asPremultiplied)
		if min(asStraight, asPremultiplied) < floors[atlas] {
			t.Errorf("%s is below %.1f dB", atlas, floors[atlas])
		}
	}
}

var pages = flag.String("pages", "", "benchmark on the PNG files that match this absolute `pattern`, in place of samples of the reference art")

// Inputs runs a benchmark on each page that -pages names, or else on a sample of each reference atlas.
func Inputs(b *testing.B, run func(b *testing.B, blocks []texel.Block)) {
	if *pages == "" {
		for _, atlas := range Atlases {
			b.Run(atlas, func(b *testing.B) { run(b, Art(b, atlas, 20000)) })
		}
		return
	}
	files, err := filepath.Glob(*pages)
	if err != nil || len(files) == 0 {
		b.Fatalf("no file matches %s", *pages)
	}
	for _, file := range files {
		name := filepath.Base(filepath.Dir(file)) + "_" + filepath.Base(file)
		b.Run(name, func(b *testing.B) { run(b, load(b, file)) })
	}
}

// Benchmark times the encoder on one thread, and reports the PSNR of premultiplied RGBA.
func (f Format) Benchmark(b *testing.B) {
	Inputs(b, func(b *testing.B, blocks []texel.Block) {
		b.Run("premultiplied", func(b *testing.B) { f.measure(b, Premultiplied(blocks), premultiplied) })
		b.Run("straight", func(b *testing.B) { f.measure(b, blocks, straight) })
	})
}

func (f Format) measure(b *testing.B, blocks []texel.Block, o texel.Options) {
	var codes []texel.Code
	for b.Loop() {
		codes = f.encodeAll(blocks, o)
	}
	b.ReportMetric(PSNR(blocks, f.decodeAll(b, codes), o), "dB")
}

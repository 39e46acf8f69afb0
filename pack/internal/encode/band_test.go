package encode

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash/adler32"
	"maps"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

func checkBanded(t *testing.T, m *raster.Image) {
	t.Helper()
	bands := deflateAll(m)
	file := joined(m.W, m.H, bands)
	if len(file) != cap(file) {
		t.Errorf("%d bytes were taken for a file of %d", cap(file), len(file))
	}
	wantPNG(t, file, m)
	chunks, err := Split(file)
	if err != nil || len(chunks) != len(bands) {
		t.Fatalf("Split gave %d of %d bands: %v", len(chunks), len(bands), err)
	}
	back := paint(m.W, m.H, func(_, _ int) uint32 { return 0xdeadbeef })
	for i, chunk := range chunks {
		if !bytes.Equal(chunk, bands[i].Chunk) {
			t.Fatalf("Split changed band %d", i)
		}
		if err := Inflate(chunk, strip(back, i*BandRows, BandRows)); err != nil {
			t.Fatal(err)
		}
	}
	wantPixels(t, back, m)
}

func TestBandedRoundTrip(t *testing.T) { eachPicture(t, testSizes, checkBanded) }

func TestPatchRoundTrip(t *testing.T) {
	eachPicture(t, append([][2]int{{1100, 130}}, testSizes...), func(t *testing.T, m *raster.Image) {
		wantPNG(t, Patch(m), m)
	})
}

func TestPngcheckAccepts(t *testing.T) {
	eachPicture(t, [][2]int{{1, 1}, {131, 70}}, func(t *testing.T, m *raster.Image) {
		for _, file := range [][]byte{banded(m), Patch(m), best(t, m)} {
			runTool(t, "pngcheck", file, "-q")
		}
	})
}

func TestCompressorForgets(t *testing.T) {
	var used compressor
	for _, w := range []int{500, 33, 200, 3} {
		for name, colour := range painters {
			m, fresh := paint(w, 20, colour), new(compressor)
			used.out = used.out[:0]
			if used.add(m) != fresh.add(m) || !bytes.Equal(used.out, fresh.out) {
				t.Errorf("%s, %d wide, depends on what was compressed before", name, w)
			}
		}
	}
}

// The digests hold on every system and processor. They change only with the encoders.
func TestSameBytesEverywhere(t *testing.T) {
	for name, c := range map[string]struct {
		encode func(*raster.Image) []byte
		digest string
	}{
		"banded": {banded, "f92944ee16e5880f"},
		"best":   {func(m *raster.Image) []byte { return best(t, m) }, "c7e39ff1423a172b"},
	} {
		h := sha256.New()
		for _, kind := range slices.Sorted(maps.Keys(painters)) {
			h.Write(c.encode(paint(301, 70, painters[kind])))
		}
		if got := fmt.Sprintf("%.8x", h.Sum(nil)); got != c.digest {
			t.Errorf("%s has digest %s, want %s", name, got, c.digest)
		}
	}
}

func TestChoiceIsNearTheBest(t *testing.T) {
	var c compressor
	chosen := map[method]bool{}
	for kind, colour := range painters {
		m := paint(1000, BandRows, colour)
		sizes := map[method]int{}
		for _, how := range []method{flat, ruled, smooth, shaded, painted} {
			c.out = c.out[:0]
			c.addBy(how, m)
			sizes[how] = len(c.out)
		}
		how, least := c.choose(m), slices.Min(slices.Collect(maps.Values(sizes)))
		chosen[how] = true
		if sizes[how] > least*11/10+len(m.Pix)/100 {
			t.Errorf("%s gets %v, of %v", kind, how, sizes)
		}
	}
	if len(chosen) < 4 {
		t.Errorf("the pictures use only %v", chosen)
	}
}

// Every three values that a filter can look at meet here.
func TestVectorFilters(t *testing.T) {
	left, up, corner := make([]byte, 1<<16), make([]byte, 1<<16), make([]byte, 1<<16)
	for i := range left {
		left[i], up[i] = byte(i), byte(i>>8)
	}
	row := paint(len(left)/4, 1, painters["noise"]).Pix
	got, want := make([]byte, len(row)), make([]byte, len(row))
	for c := range 256 {
		for i := range corner {
			corner[i] = byte(c)
		}
		subtractPaeth(got, row, left, up, corner)
		subtractPaethPortable(want, row, left, up, corner)
		if !bytes.Equal(got, want) {
			t.Fatalf("Paeth differs with %d in the corner", c)
		}
	}
	for i := range want {
		want[i] = row[i] - byte((int(left[i])+int(up[i]))/2)
	}
	for _, f := range []func(dst, row, left, up []byte){subtractAverage, subtractAveragePortable} {
		f(got, row, left, up)
		if !bytes.Equal(got, want) {
			t.Error("a mean is wrong")
		}
	}
}

func TestNoiseBarelyGrows(t *testing.T) {
	m := paint(1024, BandRows, painters["noise"])
	if extra := len(Deflate(m).Chunk) - len(m.Pix); extra > BandRows+40 {
		t.Errorf("noise grew by %d bytes", extra)
	}
}

func TestSplitRefuses(t *testing.T) {
	m := paint(20, 70, painters["sprites"])
	bands := deflateAll(m)
	file := joined(m.W, m.H, bands)
	for name, bad := range map[string][]byte{
		"a patch":         Patch(m),
		"a best file":     best(t, m),
		"a band too few":  joined(m.W, m.H, bands[:2]),
		"a band too many": joined(m.W, 64, bands),
		"trailing bytes":  append(slices.Clone(file), 0),
	} {
		if _, err := Split(bad); err == nil {
			t.Errorf("Split took %s", name)
		}
	}
	for n := range file {
		if _, err := Split(file[:n]); err == nil {
			t.Errorf("Split took the first %d bytes", n)
		}
	}
}

func TestInflateRefuses(t *testing.T) {
	m := paint(20, 9, painters["smoke"])
	chunk := Deflate(m).Chunk
	for i := range chunk {
		bad := slices.Clone(chunk)
		bad[i] ^= 4
		if Inflate(bad, m) == nil || Inflate(chunk[:i], m) == nil {
			t.Errorf("damage at byte %d went unseen", i)
		}
	}
	if Inflate(chunk, raster.New(20, 8)) == nil || Inflate(chunk, raster.New(20, 10)) == nil {
		t.Error("a band of another height was taken")
	}
	for _, filter := range []byte{filterUp, filterPaeth, 9} {
		stored := appendChunk(nil, "IDAT", []byte{0, 5, 0, 0xfa, 0xff, filter, 1, 2, 3, 4})
		if Inflate(stored, raster.New(1, 1)) == nil {
			t.Errorf("a first row with filter %d was taken", filter)
		}
	}
}

func TestVectorLoops(t *testing.T) {
	a, b := paint(9000, 1, painters["noise"]).Pix, paint(9000, 1, painters["gradient"]).Pix
	full := bytes.Repeat([]byte{255}, len(a))
	sizes := []int{adlerRun - 1, adlerRun, adlerRun + 33, len(a) - 1}
	for n := range 130 {
		sizes = append(sizes, n)
	}
	for _, n := range sizes {
		want := make([]byte, n+1)
		for i := range n {
			want[i] = a[i+1] - b[i]
		}
		for _, f := range []func(dst, a, b []byte){subtract, subtractPortable} {
			got := make([]byte, n+1)
			if f(got[:n], a[1:], b); !bytes.Equal(got, want) {
				t.Errorf("subtracting %d bytes went wrong", n)
			}
		}
		for _, data := range [][]byte{a[1 : n+1], full[:n]} {
			want := adler32.Checksum(data)
			if adler(data) != want || combineAdler(adler(data[:n/3]), adler(data[n/3:]), n-n/3) != want {
				t.Errorf("the Adler-32 of %d bytes is wrong", n)
			}
			if run := data[:min(n&^31, adlerRun)]; len(run) > 0 {
				sum, weighted := adlerSums(run)
				if s, w := adlerSumsPortable(run); s != sum || w != weighted {
					t.Errorf("the portable sums of %d bytes differ", len(run))
				}
			}
		}
	}
}

func FuzzDeflate(f *testing.F) {
	seedPictures(f)
	f.Fuzz(func(t *testing.T, data []byte, width uint16) { checkBanded(t, fuzzPicture(data, width)) })
}

func FuzzSplitInflate(f *testing.F) {
	for _, kind := range []string{"noise", "rows", "columns", "sprites"} {
		f.Add(banded(paint(9, 2*BandRows, painters[kind])))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		chunks, err := Split(file)
		if err != nil {
			return
		}
		if !bytes.Equal(slices.Concat(chunks...), file[headSize:len(file)-tailSize]) {
			t.Fatal("the chunks are not the middle of the file")
		}
		for _, chunk := range chunks {
			// A fresh CRC lets the damage reach the decoder.
			rows := raster.New(9, BandRows)
			if Inflate(appendChunk(nil, "IDAT", chunk[8:len(chunk)-4]), rows) == nil {
				checkBanded(t, rows)
			}
		}
	})
}

func BenchmarkBand(b *testing.B) {
	for _, kind := range slices.Sorted(maps.Keys(painters)) {
		m := paint(2048, BandRows, painters[kind])
		chunk := Deflate(m).Chunk
		b.Run("Deflate/"+kind, func(b *testing.B) {
			b.SetBytes(int64(len(m.Pix)))
			for b.Loop() {
				Deflate(m)
			}
			b.ReportMetric(float64(len(chunk)), "bytes")
		})
		b.Run("Inflate/"+kind, func(b *testing.B) {
			b.SetBytes(int64(len(m.Pix)))
			for b.Loop() {
				if err := Inflate(chunk, m); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

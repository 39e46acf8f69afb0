package inflate

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"errors"
	"io"
	"math/bits"
	"math/rand/v2"
	"testing"
)

// mixed returns literals whose frequencies fall off steeply, so that some codes are long, among
// repeats of every distance and length.
func mixed(r *rand.Rand, n int) []byte {
	var b []byte
	for len(b) < n {
		for range 1 + r.IntN(20) {
			b = append(b, byte(bits.TrailingZeros32(r.Uint32())*8+r.IntN(8)))
		}
		distance := 1 + r.IntN(min(len(b), []int{8, 40, 32768}[r.IntN(3)]))
		for range r.IntN([]int{8, 40, 600}[r.IntN(3)]) {
			b = append(b, b[len(b)-distance])
		}
	}
	return b[:n]
}

func deflate(t testing.TB, plain []byte, level int, final bool) []byte {
	t.Helper()
	var b bytes.Buffer
	w, err := flate.NewWriter(&b, level)
	if err != nil {
		t.Fatal(err)
	}
	_, err = w.Write(plain)
	finish := w.Flush
	if final {
		finish = w.Close
	}
	if err := errors.Join(err, finish()); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

// raw inflates into the middle of a larger buffer, which must be otherwise untouched.
func raw(t *testing.T, d *Decoder, size int, src []byte) ([]byte, error) {
	t.Helper()
	const margin = 64
	buf := bytes.Repeat([]byte{0xa5}, size+2*margin)
	err := d.Raw(buf[margin:margin+size], src)
	if bytes.Count(buf[:margin], []byte{0xa5})+bytes.Count(buf[margin+size:], []byte{0xa5}) != 2*margin {
		t.Fatal("wrote outside dst")
	}
	return buf[margin : margin+size], err
}

var levels = []int{flate.HuffmanOnly, flate.NoCompression, 1, 6, 9}

func TestRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var d Decoder
	for i := range 300 {
		plain := mixed(r, r.IntN([]int{50, 2000, 200_000}[i%3]))
		src := deflate(t, plain, levels[i%len(levels)], i%2 == 0)
		if got, err := raw(t, &d, len(plain), src); err != nil || !bytes.Equal(got, plain) {
			t.Fatalf("case %d differs: %v", i, err)
		}
		if _, err := raw(t, &d, len(plain)+1, src); !errors.Is(err, ErrShort) {
			t.Fatalf("case %d with room to spare: %v", i, err)
		}
		if len(plain) > 0 {
			if _, err := raw(t, &d, r.IntN(len(plain)), src); !errors.Is(err, ErrLong) {
				t.Fatalf("case %d without room: %v", i, err)
			}
		}
	}
}

func TestCutOff(t *testing.T) {
	plain := mixed(rand.New(rand.NewPCG(3, 4)), 3000)
	var d Decoder
	for _, level := range levels {
		src := deflate(t, plain, level, true)
		// The last bytes are an empty final block, without which the rest is still whole.
		for n := range len(src) - 5 {
			if _, err := raw(t, &d, len(plain), src[:n]); !errors.Is(err, ErrShort) {
				t.Fatalf("level %d, %d of %d bytes: %v", level, n, len(src), err)
			}
		}
	}
}

func TestZlib(t *testing.T) {
	var b bytes.Buffer
	w := zlib.NewWriter(&b)
	if _, err := w.Write([]byte("sprite")); errors.Join(err, w.Close()) != nil {
		t.Fatal("cannot compress")
	}
	var d Decoder
	got := make([]byte, 6)
	if err := d.Zlib(got, b.Bytes()); err != nil || string(got) != "sprite" {
		t.Fatalf("%q, %v", got, err)
	}
	for _, header := range []string{"\x78\x9d", "\x79\x18", "\x88\x1c", "\x78\x20"} {
		if err := d.Zlib(got, append([]byte(header), b.Bytes()[2:]...)); !errors.Is(err, ErrCorrupt) {
			t.Errorf("header %x: %v", header, err)
		}
	}
}

// agree checks that src gives what compress/flate gives, or fails if that finds it corrupt.
func agree(t *testing.T, d *Decoder, src []byte) {
	t.Helper()
	want, wantErr := io.ReadAll(flate.NewReader(bytes.NewReader(src)))
	got, err := raw(t, d, len(want), src)
	if wantErr == nil && err != nil || err == nil && !bytes.Equal(got, want) {
		t.Fatalf("%x differs from compress/flate: %v", src, err)
	}
	if errors.As(wantErr, new(flate.CorruptInputError)) {
		// With room to spare, the bulk loop is the one that meets the fault.
		_, roomyErr := raw(t, d, len(want)+1000, src)
		if err == nil || roomyErr == nil {
			t.Fatalf("%x is corrupt, and was read", src)
		}
	}
}

func TestDamage(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	var d Decoder
	for i := range 40 {
		good := deflate(t, mixed(r, r.IntN(4000)), levels[i%len(levels)], true)
		for range 100 {
			src := bytes.Clone(good)
			src[r.IntN(len(src))] ^= 1 << r.IntN(8)
			agree(t, &d, src)
		}
	}
}

func FuzzRaw(f *testing.F) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, level := range levels {
		f.Add(deflate(f, mixed(r, 30), level, true))
		f.Add(deflate(f, mixed(r, 2000), level, false))
	}
	var d Decoder
	f.Fuzz(func(t *testing.T, src []byte) { agree(t, &d, src) })
}

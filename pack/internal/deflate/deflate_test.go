package deflate

import (
	"bytes"
	"compress/flate"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/pack/internal/huffman"
)

// repetitive returns n bytes of noise and copies, in units of unit bytes, at every scale of length
// and of distance, past the window too.
func repetitive(r *rand.Rand, n, unit int) []byte {
	data := make([]byte, unit)
	mask, fresh := byte(1<<(1+r.IntN(8))-1), 1+r.IntN(4)
	for len(data) < n {
		if r.IntN(5) < fresh {
			for range unit {
				data = append(data, byte(r.Uint32())&mask)
			}
			continue
		}
		dist := unit * (1 + r.IntN(min(len(data), unit+1<<r.IntN(17))/unit))
		for range unit * (1 + r.IntN(1<<r.IntN(9))) {
			data = append(data, data[len(data)-dist])
		}
	}
	return data[:n]
}

func wantInflated(t *testing.T, piece, history, want []byte) {
	t.Helper()
	got, err := io.ReadAll(flate.NewReaderDict(bytes.NewReader(append(piece, 3, 0)), history))
	if err != nil || !bytes.Equal(got, want) {
		t.Fatalf("%d bytes came back as %d, or changed: %v", len(want), len(got), err)
	}
}

func TestRows(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var rows Rows
	for range 150 {
		w, h := 1+r.IntN(1<<r.IntN(15)), 1+r.IntN(12)
		src, pixels := rows.Load(w, h), repetitive(r, 4*w*h, 4)
		for y := range h {
			src[y*rows.stride] = byte(r.IntN(3))
			copy(src[y*rows.stride+1:], pixels[4*w*y:][:4*w])
		}
		shortest := 1 + r.IntN(LongMatch)
		wantInflated(t, rows.Append(nil, shortest), nil, src)
		wantSameAsPortable(t, &rows, shortest)
	}
}

// wantSameRows links and parses the rows of src, which ends in padding, both in the given buffers
// and with the portable loops.
func wantSameRows(t *testing.T, l *linker, tokens [teamRows][]token, src []byte, w, shortest int) {
	t.Helper()
	var plain linker
	plain.reset(w)
	stride, above := 1+4*w, 1
	for at := 1; at < len(src)-padding; {
		got, want := make([]row, 0, teamRows), []row(nil)
		for i := 0; i < teamRows && at < len(src)-padding; i++ {
			links := l.row(src, at, at+4*w)
			busy := plain.groups[:hashRowPortable(plain.links[0], plain.groups, src, at, at+4*w)]
			plain.seen.swapPortable(plain.links[0][:w], busy, at)
			if !slices.Equal(links, plain.links[0][:w]) {
				t.Fatalf("width %d: the portable links of the row at %d differ", w, at)
			}
			got = append(got, row{tokens[i], links, at, above})
			want = append(want, row{make([]token, 2*w), links, at, above})
			at, above = at+stride, min(stride, Window)
		}
		parseTeam(got, src, 4*shortest)
		parseTeamPortable(want, src, 4*shortest)
		if !slices.EqualFunc(got, want, func(a, b row) bool { return slices.Equal(a.tokens, b.tokens) }) {
			t.Fatalf("width %d: the portable parse of the rows before %d differs", w, at)
		}
	}
	if l.seen != plain.seen {
		t.Fatalf("width %d: the portable tables differ", w)
	}
}

func wantSameAsPortable(t *testing.T, rows *Rows, shortest int) {
	t.Helper()
	w := rows.stride / 4
	var l linker
	l.reset(w)
	var room [teamRows][]token
	for i := range room {
		room[i] = make([]token, 2*w)
	}
	wantSameRows(t, &l, room, rows.src[:len(rows.src)+padding], w, shortest)
	tokens := rows.parse(shortest)
	b := planFor(tokens)
	var book codebook
	book.fill(&b)
	got := huffman.Writer{Bytes: make([]byte, 1, b.bits/8+16), Pending: 5, Count: 3}
	want := huffman.Writer{Bytes: make([]byte, 1, b.bits/8+16), Pending: 5, Count: 3}
	book.write(&got, tokens)
	book.writePortable(&want, tokens)
	if !bytes.Equal(got.Bytes, want.Bytes) || got.Pending != want.Pending || got.Count != want.Count {
		t.Fatal("the portable writer differs")
	}
}

func TestRunsOfEveryLength(t *testing.T) {
	var rows Rows
	for w := 1; w < 400; w++ {
		src := rows.Load(w, 2)
		clear(src)
		wantInflated(t, rows.Append(nil, 1), nil, src)
		wantInflated(t, rows.Append(nil, LongMatch), nil, src)
		wantSameAsPortable(t, &rows, 1)
	}
}

// The writer is given room by this figure, so it must be exact.
func TestPlannedSize(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	var rows Rows
	for range 20 {
		src := rows.Load(3000, 1)
		copy(src[1:], repetitive(r, len(src), 4))
		var w huffman.Writer
		tokens := rows.parse(1)
		writeBlock(&w, tokens, src)
		if got, want := 8*len(w.Bytes)+int(w.Count), planFor(tokens).bits; got != want {
			t.Errorf("wrote %d bits, planned %d", got, want)
		}
	}
}

func TestOptimal(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	var o Optimal
	ours, theirs := 0, 0
	for range 60 {
		n := 1 + r.IntN(1<<r.IntN(19))
		step := 1 + r.IntN(4)
		shape := Shape{Stride: 1 + step*(1+r.IntN(n)), Step: step}
		src, history := repetitive(r, n, step), r.IntN(min(n, Window))
		piece := o.Append(nil, src, history, shape)
		wantInflated(t, piece, src[:history], src[history:])
		if !bytes.Equal(piece, new(Optimal).Append(nil, src, history, shape)) {
			t.Fatal("the result depends on what was compressed before")
		}
		var out bytes.Buffer
		w, _ := flate.NewWriterDict(&out, flate.BestCompression, src[:history])
		if _, err := w.Write(src[history:]); err != nil || w.Flush() != nil {
			t.Fatal("compress/flate failed")
		}
		ours, theirs = ours+len(piece), theirs+out.Len()
	}
	if ours >= theirs {
		t.Errorf("%d bytes, where compress/flate takes %d", ours, theirs)
	}
}

func TestEstimatorIsClose(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	var e Estimator
	for range 10 {
		src := repetitive(r, 1<<16, 4)
		src = append([]byte{0}, src...)
		shape := Shape{Stride: len(src), Step: 4}
		guess, size := e.Size(src, shape), len(new(Optimal).Append(nil, src, 0, shape))
		if guess < size*9/10 || guess > size*7/4 {
			t.Errorf("estimated %d bytes for %d", guess, size)
		}
	}
}

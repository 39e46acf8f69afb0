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
		wantInflated(t, rows.Append(nil), nil, src)
		wantSameAsPortable(t, &rows)
	}
}

func wantSameAsPortable(t *testing.T, rows *Rows) {
	t.Helper()
	var seen, seenPortable recent
	src := rows.src[:len(rows.src)+lookAhead]
	for row, above := 0, 1; row < len(rows.src); row, above = row+rows.stride, min(rows.stride, Window) {
		got, want := make([]token, rows.stride/2), make([]token, rows.stride/2)
		got = got[:seen.parseRow(got, src, row+1, row+rows.stride, above)]
		want = want[:seenPortable.parseRowPortable(want, src, row+1, row+rows.stride, above)]
		if !slices.Equal(got, want) || seen != seenPortable {
			t.Fatalf("the portable parse of the row at %d differs", row)
		}
	}
	tokens := rows.parse()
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
		wantInflated(t, rows.Append(nil), nil, src)
		wantSameAsPortable(t, &rows)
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
		tokens := rows.parse()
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
		src, history, stride := repetitive(r, n, 1+r.IntN(4)), r.IntN(min(n, Window)), 2+r.IntN(n)
		piece := o.Append(nil, src, history, stride)
		wantInflated(t, piece, src[:history], src[history:])
		if !bytes.Equal(piece, new(Optimal).Append(nil, src, history, stride)) {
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
		guess, size := e.Size(src), len(new(Optimal).Append(nil, src, 0, 100))
		if guess < size*9/10 || guess > size*3/2 {
			t.Errorf("estimated %d bytes for %d", guess, size)
		}
	}
}

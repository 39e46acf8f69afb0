package deflate

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/guardpage"
	"github.com/packrat-build/packrat/pack/internal/huffman"
)

func TestRowLoopsStayInTheirBuffers(t *testing.T) {
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		r := rand.New(rand.NewPCG(3, 3))
		var l linker
		for _, width := range []int{1, 2, 3, 7, 8, 9, 15, 16, 17, 63, 64, 65, 66, 130, 300, 8191, 8192, 9000} {
			stride, height := 1+4*width, 1+r.IntN(2*teamRows)
			noise := make([]byte, height*stride)
			for i := range noise {
				noise[i] = byte(r.Uint32())
			}
			// Noise makes the most tokens, and zeros make matches that run on into the look-ahead.
			for _, rows := range [][]byte{noise, make([]byte, height*stride), repetitive(r, height*stride, 4)} {
				groups := (width + groupPixels - 1) / groupPixels
				shortest := 1 + r.IntN(6)
				l.seen = recent{}
				var tokens [teamRows][]token
				for i := range tokens {
					tokens[i] = guardpage.Copy(side, make([]token, 2*width))
					l.links[i] = guardpage.Copy(side, make([]link, groups*groupPixels))
				}
				l.groups = guardpage.Copy(side, make([]uint32, groups))
				src := guardpage.Copy(side, slices.Concat(rows, make([]byte, padding)))
				wantSameRows(t, &l, tokens, src, width, shortest)
			}
		}
	})
}

func TestOptimalLoopsMatchThePortableOnesWithinTheirBuffers(t *testing.T) {
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		r := rand.New(rand.NewPCG(5, 5))
		for _, size := range []int{5, maxMatch + lookAhead, 700, 2*Window + 999} {
			shape := Shape{Step: 1 + r.IntN(4)}
			shape.Stride = 1 + shape.Step*(1+r.IntN(300))
			src := guardpage.Copy(side, repetitive(r, size, shape.Step))
			wantSameDescents(t, src, shape.Step)

			var o Optimal
			o.Append(nil, src, 0, shape)
			var counted histogram
			counted.add(o.tokens)
			p := guardpage.New(side, pricesOf(&counted))
			got, want := guardpage.Copy(side, make([]step, size+1+spareSteps))[:size+1], make([]step, size+1)
			plan(got, src, guardpage.Copy(side, o.finder.first), guardpage.Copy(side, o.finder.found), p)
			planPortable(want, src, o.finder.first, o.finder.found, p)
			if !slices.Equal(got, want) {
				t.Fatalf("the portable plan of %d bytes differs", size)
			}
		}
	})
}

// wantSameDescents puts every pixel of src in a single tree, in both ways.
func wantSameDescents(t *testing.T, src []byte, step int) {
	got, want := &finder{shift: uint(step / 2)}, &finder{shift: uint(step / 2)}
	for at, root := 0, noPlace; at < len(src)-3; at, root = at+step, at {
		got.here, want.here = got.here[:0], want.here[:0]
		length, dist := got.descend(src, at, root, minMatch-1, 0)
		wantLength, wantDist := want.descendPortable(src, at, root, minMatch-1, 0)
		if length != wantLength || dist != wantDist || !slices.Equal(got.here, want.here) {
			t.Fatalf("at %d of %d the matches are %v, and the portable ones %v", at, len(src), got.here, want.here)
		}
	}
	if got.children != want.children {
		t.Fatalf("the portable tree of %d bytes differs", len(src))
	}
}

// With any amount of room, the writer does what the portable one does: the same bits, or a panic.
func TestWriteChecksItsRoom(t *testing.T) {
	var rows Rows
	src := rows.Load(60, 1)
	copy(src[1:], repetitive(rand.New(rand.NewPCG(4, 4)), len(src), 4))
	plan := planFor(rows.parse(1))
	var filled codebook
	filled.fill(&plan)
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		book, tokens := guardpage.New(side, filled), guardpage.Copy(side, rows.parse(1))
		enough := plan.bits/8 + 16
		for room := range enough + 1 {
			got := huffman.Writer{Bytes: guardpage.Copy(side, make([]byte, 1+room))[:1], Pending: 5, Count: 3}
			want := huffman.Writer{Bytes: make([]byte, 1, 1+room), Pending: 5, Count: 3}
			refused := panics(func() { book.write(&got, tokens) })
			wantRefused := panics(func() { book.writePortable(&want, tokens) })
			if refused != wantRefused || room == 0 && !refused || room == enough && refused {
				t.Fatalf("with %d bytes of room: refused %v, and the portable writer %v", room, refused, wantRefused)
			}
			if !refused && (!bytes.Equal(got.Bytes, want.Bytes) || got.Pending != want.Pending || got.Count != want.Count) {
				t.Fatalf("with %d bytes of room, the portable writer differs", room)
			}
		}
	})
}

// panics reports whether f panics. A touched guard is no refusal, so that panic goes on.
func panics(f func()) (panicked bool) {
	defer func() {
		cause := recover()
		_, isFault := cause.(interface{ Addr() uintptr })
		if isFault {
			panic(cause)
		}
		panicked = cause != nil
	}()
	f()
	return false
}

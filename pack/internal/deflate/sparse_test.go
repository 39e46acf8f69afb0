package deflate

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/guardpage"
	"github.com/packrat-build/packrat/pack/internal/huffman"
)

func TestSparseLoopsMatchThePortableOnesWithinTheirBuffers(t *testing.T) {
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		r := rand.New(rand.NewPCG(6, 6))
		for _, width := range []int{1, 2, 5, 7, 8, 9, 16, 17, 63, 64, 65, 300, 8191, 9000} {
			stride, groups := 1+4*width, (width+groupPixels-1)/groupPixels
			for _, rows := range [][]byte{make([]byte, 3*stride), repetitive(r, 3*stride, 4), repetitive(r, 3*stride, 1)} {
				src := guardpage.Copy(side, slices.Concat(rows, make([]byte, padding)))
				got := sparse{distances: guardpage.Copy(side, make([]uint16, groups*groupPixels)), marks: guardpage.Copy(side, make([]byte, groups))}
				want := sparse{distances: slices.Clone(got.distances), marks: slices.Clone(got.marks)}
				for at := 1; at < len(rows); at += stride {
					got.mark(src, at, groups)
					want.markPortable(src, at, groups)
					if got.seen != want.seen || !slices.Equal(got.distances, want.distances) || !bytes.Equal(got.marks, want.marks) {
						t.Fatalf("width %d: the portable marks of the row at %d differ", width, at)
					}
				}
				want.parse(src, stride)
				wantSameSparseBits(t, side, &want, guardpage.Copy(side, rows), stride)
			}
		}
	})
}

func wantSameSparseBits(t *testing.T, side guardpage.Side, s *sparse, rows []byte, stride int) {
	var h histogram
	s.tally(&h, rows, 0, stride)
	var b block
	b.planWithin(&h, sparseCode)
	var book codebook
	book.fill(&b)
	want := huffman.Writer{Bytes: make([]byte, 1, 2*len(rows)+16), Pending: 5, Count: 3}
	book.writeSparsePortable(&want, s.matches, rows)
	got := huffman.Writer{Bytes: guardpage.Copy(side, make([]byte, len(want.Bytes)+8))[:1], Pending: 5, Count: 3}
	book.writeSparse(&got, s.matches, rows)
	if !bytes.Equal(got.Bytes, want.Bytes) || got.Pending != want.Pending || got.Count != want.Count {
		t.Fatalf("with rows of %d bytes, the portable writer differs", stride)
	}
}

// Rows that are not counted may hold any bytes, and then have the longest codes.
func TestRowsUnlikeTheSample(t *testing.T) {
	const w, h = 1000, 32
	r := rand.New(rand.NewPCG(7, 7))
	for _, unlike := range []int{1, 4, h} {
		var rows Rows
		src := rows.Load(w, h)
		for i := range src {
			src[i] = byte(r.IntN(4))
			if y := i / rows.stride; y < unlike && y%sampledRows != 1 {
				src[i] = byte(r.Uint32())
			}
		}
		piece := rows.Append(nil, LongMatch)
		wantInflated(t, piece, nil, src)
		if len(piece) > storedSize(src)+5 {
			t.Errorf("%d bytes grew to %d", len(src), len(piece))
		}
	}
}

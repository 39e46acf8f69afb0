package pngread

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func plainPredict(filter byte, left, up, corner int) int {
	switch filter {
	case filterSub:
		return left
	case filterUp:
		return up
	case filterAverage:
		return (left + up) / 2
	case filterPaeth:
		best, estimate := left, left+up-corner
		for _, v := range []int{up, corner} {
			if abs(estimate-v) < abs(estimate-best) {
				best = v
			}
		}
		return best
	}
	return 0
}

func TestUnfilter(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var u Unfilterer
	for _, step := range []int{1, 2, 3, 4, 6, 8} {
		for w := 1; w < 50; w++ {
			stride, h := w*step, 1+r.IntN(50)
			want := make([]byte, h*stride)
			spread := []int{4, 256}[w%2] // a narrow spread makes Paeth's ties common
			for i := range want {
				want[i] = byte(r.IntN(spread))
			}
			at := func(x, y int) int {
				if x < 0 || y < 0 {
					return 0
				}
				return int(want[y*stride+x])
			}
			var rows []byte
			for y := range h {
				filter := byte(r.IntN(5))
				rows = append(rows, filter)
				for x := range stride {
					rows = append(rows, byte(at(x, y)-plainPredict(filter, at(x-step, y), at(x, y-1), at(x-step, y-1))))
				}
			}
			if 2 <= step && step <= 4 {
				wide, got, plain := make([]byte, 4*w*h), make([]byte, 4*w*h), make([]byte, 4*w*h)
				for i := range w * h {
					widen(wide[4*i:][:4], want[step*i:][:step], step)
				}
				unfilterPortable(plain, bytes.Clone(rows), w, h, step)
				if err := u.Rows(got, bytes.Clone(rows), w, h, step); err != nil || !bytes.Equal(got, wide) || !bytes.Equal(plain, wide) {
					t.Fatalf("%dx%d pixels of %d channels differ: %v", w, h, step, err)
				}
			}
			if got, err := unfilter(rows, stride, h, step); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("%d pixels of %d bytes differ: %v", w, step, err)
			}
		}
	}
}

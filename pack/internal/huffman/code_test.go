package huffman

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// leastBits is the size under an unlimited Huffman code, found the slow way.
func leastBits(counts []uint32) (total uint64) {
	var weights []uint64
	for _, c := range counts {
		if c > 0 {
			weights = append(weights, uint64(c))
		}
	}
	if len(weights) == 1 {
		return weights[0]
	}
	for len(weights) > 1 {
		slices.Sort(weights)
		weights[1] += weights[0]
		total, weights = total+weights[1], weights[1:]
	}
	return total
}

func TestLengths(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.SampledFrom([]int{7, MaxLength}).Draw(t, "limit")
		counts := rapid.SliceOfN(rapid.Uint32(), 2, min(1<<limit, MaxSymbols)).Draw(t, "counts")
		lengths := make([]uint8, len(counts))
		Lengths(lengths, counts, limit)
		room, size := 0, uint64(0)
		for s, n := range lengths {
			if int(n) > limit || n == 0 && counts[s] > 0 {
				t.Fatalf("symbol %d has length %d", s, n)
			}
			if n > 0 {
				room += 1 << (limit - int(n))
			}
			size += uint64(n) * uint64(counts[s])
		}
		if room != 1<<limit {
			t.Fatalf("the code %v is not complete", lengths)
		}
		if int(slices.Max(lengths)) < limit && size != leastBits(counts) {
			t.Fatalf("%d bits, though %d would do", size, leastBits(counts))
		}
	})
}

func TestCodes(t *testing.T) {
	// The example in RFC 1951, section 3.2.2, with each code reversed.
	codes := make([]uint16, 8)
	Codes(codes, []uint8{3, 3, 3, 3, 3, 2, 4, 4})
	if want := []uint16{0b010, 0b110, 0b001, 0b101, 0b011, 0b00, 0b0111, 0b1111}; !slices.Equal(codes, want) {
		t.Errorf("got %b, want %b", codes, want)
	}
}

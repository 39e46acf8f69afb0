package vp8l

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

// someBytes returns any values, or extreme ones, or ones so alike that they make ties.
func someBytes(random *rand.Rand, n int) []byte {
	choices := [][]byte{nil, {0, 1, 127, 128, 129, 254, 255}, {7, 7, 7, 7, 7, 7, 7, 7, 8}}[random.IntN(3)]
	values := make([]byte, n)
	for i := range values {
		values[i] = byte(random.Uint32())
		if choices != nil {
			values[i] = choices[random.IntN(len(choices))]
		}
	}
	return values
}

func TestEqualWordsMatchesItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		shift, words := 2*random.IntN(2), 1+random.IntN(5)
		distance := (1 + random.IntN(9)) << shift
		pix := someBytes(random, distance+words*64<<shift)
		got, want := make([]uint64, words), make([]uint64, words)
		equalWords(got, pix[distance:], pix, shift)
		equalWordsPlain(want, pix[distance:], pix, shift)
		if !slices.Equal(got, want) {
			t.Fatalf("got %x, want %x", got, want)
		}
	}
}

func TestAddCostsMatchesItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	rows := make([]costRow, maxSymbols)
	for symbol := range rows {
		for lane := range lanes {
			rows[symbol][lane] = uint16(min(random.IntN(maxCost)+lane*bit, maxCost))
		}
	}
	var got, want [lanes]int32
	var symbols []uint16
	for range maxSummed {
		symbols = append(symbols, uint16(random.IntN(maxSymbols)))
		addCosts(&got, rows, symbols)
		addCostsPlain(&want, rows, symbols)
		if got != want {
			t.Fatalf("for %d symbols got %v, want %v", len(symbols), got, want)
		}
	}
	if want[lanes-1] != maxCost*maxSummed*(maxSummed+1)/2 {
		t.Error("the greatest costs overflowed")
	}
}

func TestCrossColourMatchesItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 500 {
		tile, by := someBytes(random, blockBytes*(1+random.IntN(4*colourSide*colourSide/blockBytes))), someBytes(random, 3)
		f := factors{int8(by[0]), int8(by[1]), int8(by[2])}
		got, want := make([]byte, len(tile)), make([]byte, len(tile))
		red, blue := crossColour(got, tile, f)
		wantRed, wantBlue := crossColourPlain(want, tile, f)
		if !bytes.Equal(got, want) || red != wantRed || blue != wantBlue {
			t.Fatalf("%d bytes with %+v differ, or their costs do", len(tile), f)
		}
	}
}

func TestSubtractGreenMatchesItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for pixels := range 100 {
		got, want := someBytes(random, 4*pixels), make([]byte, 4*pixels)
		mask := uint32(random.IntN(2)) * 0x00ff00ff
		subtractGreenPlain(want, got, mask)
		subtractGreen(got, got, mask)
		if !bytes.Equal(got, want) {
			t.Fatalf("%d pixels differ", pixels)
		}
	}
}

// predictions returns what the format defines each predictor to give for a byte.
func predictions(in window, at int) []int {
	size := 1 << in.shift
	neighbours := func(at int) (l, top, tl, tr int) {
		above := at - in.stride
		return int(in.bytes[at-size]), int(in.bytes[above]), int(in.bytes[above-size]), int(in.bytes[above+size])
	}
	leftIsNearer := 0
	for c := range size {
		l, top, tl, _ := neighbours(at&^(size-1) + c)
		leftIsNearer += max(l-tl, tl-l) - max(top-tl, tl-top)
	}
	l, top, tl, tr := neighbours(at)
	selected, middle := top, (l+top)/2
	if leftIsNearer > 0 {
		selected = l
	}
	return []int{
		0, l, top, tr, tl, ((l+tr)/2 + top) / 2, (l + tl) / 2, middle, (tl + top) / 2, (top + tr) / 2,
		((l+tl)/2 + (top+tr)/2) / 2, selected, l + top - tl, middle + (middle-tl)/2,
	}
}

func TestPredictorsMatchTheirTwinAndTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 500 {
		shift, rows := 2*random.IntN(2), 1+random.IntN(maxBlockRows)
		stride := (1 + random.IntN(40)) << shift
		offset := stride + 1<<shift
		in := window{someBytes(random, offset+(rows-1)*stride+blockBytes), stride, shift}
		var got, want block
		some := uint(random.Uint32()) & allPredictors
		for _, modes := range []uint{some, allPredictors &^ some} {
			tryPredictors(&got, in, offset, rows, modes)
			tryPredictorsPlain(&want, in, offset, rows, modes)
			if got != want {
				t.Fatalf("the twins differ on %d rows of %d bytes", rows, stride)
			}
		}
		for i := range rows * blockBytes {
			at := offset + i/blockBytes*stride + i%blockBytes
			for mode, prediction := range predictions(in, at) {
				if mode > 0 && got.residuals[mode][i/blockBytes][i%blockBytes] != in.bytes[at]-byte(min(max(prediction, 0), 255)) {
					t.Fatalf("predictor %d is wrong at byte %d", mode, i)
				}
			}
		}
	}
}

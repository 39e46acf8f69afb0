package vp8

// laneCount is how many macroblocks are worked on at once.
const laneCount = 16

// lanes holds the same value of each macroblock in a batch, and fills one vector register.
type lanes [laneCount]int16

// block holds 4x4 pixels or coefficients, row by row, or levels in zigzag order.
type block [16]lanes

// starts says for each lane where its bytes are. An idle lane must repeat the first.
type starts [laneCount]int32

// order says for each of 16 bytes which lanes of a slice stand for it.
type order [16]uint8

var inOrder = order{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}

// A score is a sum of bits and of error at its price, in sixteenths of a bit. In lanes it is
// unsigned, and stops at unreachable.
const (
	scoreBit    = 16
	unreachable = 1<<16 - 1
)

// kernels are the loops that have a twin in assembly. Each is described where its plain form is.
// Those that start with n work on at least the first n lanes, and leave anything in the rest.
type kernels struct {
	gather       func(n int, to []lanes, o *order, from []byte, at *starts)
	scatter      func(n int, from []lanes, o *order, to []byte, at *starts)
	pick         func(n int, out *block, options []block, which *lanes)
	takeLeast    func(n int, which *lanes, scores []lanes)
	addEdges     func(n int, out *block, above, left *[4]lanes)
	predictBlock func(n int, out *[blockModes]block, e *edge)
	transform    func(n int, out, source, predicted *block)
	restore      func(n int, out, predicted, levels *block, dc *lanes, steps *[2]int16)
	guess        func(n int, score *lanes, coefficients *block, scale *lanes)
	quantise     func(n int, levels *block, out *outcome, coefficients *block, q *quantiser, scale, above, left *lanes)
	smooth       func(n int, line []lanes, across, along int, limit *lanes, f *filter)

	toSamples func(luma, chroma samples, stride int, upper, lower []byte, leastAlpha int)
	spread    func(to, from samples, stride, step int)
	sharpen   func(to []byte, from samples, stride int)
	toColours func(to, alphas, luma, near, far []byte)
}

var plain = kernels{
	gather, scatter, pick, takeLeast, addEdges, predictBlock, transform, restore, guess, quantise, smooth,
	toSamples, spread, sharpen, toColours,
}

// gather deals 16 bytes to each lane.
func gather(n int, to []lanes, o *order, from []byte, at *starts) {
	for l, start := range at[:n] {
		for i, v := range (*[16]byte)(from[start:]) {
			to[o[i]][l] = int16(v)
		}
	}
}

// scatter undoes gather.
func scatter(n int, from []lanes, o *order, to []byte, at *starts) {
	for l, start := range at[:n] {
		row := (*[16]byte)(to[start:])
		for i := range row {
			row[i] = byte(from[o[i]][l])
		}
	}
}

// pick gives each lane the option that it names.
func pick(n int, out *block, options []block, which *lanes) {
	for l, option := range which[:n] {
		from := &options[option]
		for i := range out {
			out[i][l] = from[i][l]
		}
	}
}

// takeLeast names the first of each lane's least scores, and makes that one unreachable.
func takeLeast(n int, which *lanes, scores []lanes) {
	for l := range which[:n] {
		least := 0
		for i := range scores {
			if uint16(scores[i][l]) < uint16(scores[least][l]) {
				least = i
			}
		}
		which[l], scores[least][l] = int16(least), -1
	}
}

// scaled returns v times a fraction in 32768ths, rounded.
func scaled(v, fraction int32) int32 { return (v*fraction + 1<<14) >> 15 }

func clampByte(v int32) int32 { return min(max(v, 0), 255) }

func abs(v int32) int32 { return max(v, -v) }

package vp8

// fine is how many units of a forward transform make one of the format's. It is the most that
// keeps a coefficient in 16 bits.
const fine = 16

// transform turns what source differs by from predicted into fine coefficients.
func transform(n int, out, source, predicted *block) {
	for i := range out {
		to, a, b := &out[i], &source[i], &predicted[i]
		for l := range to[:n] {
			to[l] = (a[l] - b[l]) * (fine / 2)
		}
	}
	for i := 0; i < 16; i += 4 {
		forwardDCT(n, &out[i], &out[i+1], &out[i+2], &out[i+3])
	}
	for i := range 4 {
		forwardDCT(n, &out[i], &out[i+4], &out[i+8], &out[i+12])
	}
}

func forwardDCT(n int, a, b, c, d *lanes) {
	// These are the square root of two times the cosine of π/8, less one, and times its sine.
	const cosine, sine = 10045, 17734
	for l := range a[:n] {
		outer, inner, wide, narrow := a[l]+d[l], b[l]+c[l], int32(a[l]-d[l]), int32(b[l]-c[l])
		a[l], b[l] = outer+inner, int16(wide+scaled(wide, cosine)+scaled(narrow, sine))
		c[l], d[l] = outer-inner, int16(scaled(wide, sine)-narrow-scaled(narrow, cosine))
	}
}

// restore makes the pixels that a decoder would. steps are those of the first level and of the
// rest, and dc is added to the first coefficient.
func restore(n int, out, predicted, levels *block, dc *lanes, steps *[2]int16) {
	for l := range dc[:n] {
		var b [16]int32
		for position, i := range &zigzag {
			b[i&15] = int32(levels[position][l] * steps[1])
		}
		b[0] = int32(levels[0][l]*steps[0] + dc[l])
		for i := range 4 {
			b[i], b[i+4], b[i+8], b[i+12] = inverseDCT(b[i], b[i+4], b[i+8], b[i+12])
		}
		for i := 0; i < 16; i += 4 {
			b[i], b[i+1], b[i+2], b[i+3] = inverseDCT(b[i]+4, b[i+1], b[i+2], b[i+3])
		}
		for i, v := range &b {
			out[i][l] = int16(clampByte(int32(predicted[i][l]) + v>>3))
		}
	}
}

func inverseDCT(a, b, c, d int32) (_, _, _, _ int32) {
	const cosine, sine = 20091, 35468 // as in forwardDCT, but in 65536ths
	wide, narrow := b+b*cosine>>16+d*sine>>16, b*sine>>16-d-d*cosine>>16
	return a + c + wide, a - c + narrow, a - c - narrow, a + c - wide
}

// hadamard transforms the DCs of a macroblock. It is its own inverse, but for a factor of 16.
func hadamard(b *[16]int32) {
	for i := range 4 {
		outer, inner := b[i]+b[i+12], b[i+4]+b[i+8]
		wide, narrow := b[i]-b[i+12], b[i+4]-b[i+8]
		b[i], b[i+4], b[i+8], b[i+12] = outer+inner, wide+narrow, outer-inner, wide-narrow
	}
	for i := 0; i < 16; i += 4 {
		outer, inner := b[i]+b[i+3], b[i+1]+b[i+2]
		wide, narrow := b[i]-b[i+3], b[i+1]-b[i+2]
		b[i], b[i+1], b[i+2], b[i+3] = outer+inner, wide+narrow, outer-inner, wide-narrow
	}
}

package vp8

// block holds 4x4 values, row by row.
type block [16]int32

// fine is how many units of a forward transform make one of the format's. With it, the squared
// error of a block's coefficients is 256 times that of its pixels.
const fine = 8

// forwardDCT turns differences of pixels into fine coefficients.
func (b *block) forwardDCT() {
	// These are the square root of two times the cosine and the sine of π/8, in 4096ths.
	const cosine, sine = 5352, 2217
	for i := 0; i < 16; i += 4 {
		outer, inner := b[i]+b[i+3], b[i+1]+b[i+2]
		wide, narrow := b[i]-b[i+3], b[i+1]-b[i+2]
		b[i], b[i+2] = 4*(outer+inner), 4*(outer-inner)
		b[i+1], b[i+3] = (wide*cosine+narrow*sine+512)>>10, (wide*sine-narrow*cosine+512)>>10
	}
	for i := range 4 {
		outer, inner := b[i]+b[i+12], b[i+4]+b[i+8]
		wide, narrow := b[i]-b[i+12], b[i+4]-b[i+8]
		b[i], b[i+8] = outer+inner, outer-inner
		b[i+4], b[i+12] = (wide*cosine+narrow*sine+2048)>>12, (wide*sine-narrow*cosine+2048)>>12
	}
}

// inverseDCT turns the format's coefficients into differences of pixels, rounding as a decoder must.
func (b *block) inverseDCT() {
	cosine := func(v int32) int32 { return v + v*20091>>16 }
	sine := func(v int32) int32 { return v * 35468 >> 16 }
	for i := range 4 {
		sum, difference := b[i]+b[i+8], b[i]-b[i+8]
		wide, narrow := cosine(b[i+4])+sine(b[i+12]), sine(b[i+4])-cosine(b[i+12])
		b[i], b[i+4], b[i+8], b[i+12] = sum+wide, difference+narrow, difference-narrow, sum-wide
	}
	for i := 0; i < 16; i += 4 {
		sum, difference := b[i]+b[i+2]+4, b[i]-b[i+2]+4
		wide, narrow := cosine(b[i+1])+sine(b[i+3]), sine(b[i+1])-cosine(b[i+3])
		b[i], b[i+1], b[i+2], b[i+3] = (sum+wide)>>3, (difference+narrow)>>3, (difference-narrow)>>3, (sum-wide)>>3
	}
}

// hadamard is its own inverse, but for a factor of 16. It adds bias to each result and shifts it.
func (b *block) hadamard(bias int32, shift uint) {
	for i := range 4 {
		outer, inner := b[i]+b[i+12], b[i+4]+b[i+8]
		wide, narrow := b[i]-b[i+12], b[i+4]-b[i+8]
		b[i], b[i+4], b[i+8], b[i+12] = outer+inner, wide+narrow, outer-inner, wide-narrow
	}
	for i := 0; i < 16; i += 4 {
		outer, inner := b[i]+b[i+3]+bias, b[i+1]+b[i+2]
		wide, narrow := b[i]-b[i+3]+bias, b[i+1]-b[i+2]
		b[i], b[i+1], b[i+2], b[i+3] = (outer+inner)>>shift, (wide+narrow)>>shift, (outer-inner)>>shift, (wide-narrow)>>shift
	}
}

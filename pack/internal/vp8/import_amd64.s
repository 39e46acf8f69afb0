//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "vector_amd64.h"

#define KEEP(value, at) \
	SPLAT(value, X0, Y0) \
	VMOVDQU Y0, at(SP)

// MIX weighs red and blue in Y0 and green in Y1 by the constants that start at at(SP), and adds the third.
#define MIX(at, shift, y) \
	VPMADDWD at(SP), Y0, y       \
	VPMADDWD (at+32)(SP), Y1, Y2 \
	VPADDD   Y2, y, y            \
	VPADDD   (at+64)(SP), y, y   \
	VPSRLD   $shift, y, y

// CONVERT makes luma, weight, and weighted blue and red, of eight pixels.
#define CONVERT(pixels, luma, weight, blue, red) \
	VMOVDQU  pixels, weight         \
	VPAND    Y15, weight, Y0        \
	VPSRLW   $8, weight, Y1         \
	VPSRLD   $24, weight, weight    \
	VPMAXSD  Y14, weight, weight    \
	VPMULLW  weight, weight, weight \
	VPADDW   Y15, weight, weight    \
	VPSRLW   $8, weight, weight     \
	MIX(0, 15, luma)                \
	MIX(96, 11, blue)               \
	MIX(192, 11, red)               \
	VPMADDWD weight, blue, blue     \
	VPMADDWD weight, red, red

// NARROW writes the low bytes of two registers of eight 32-bit values.
#define NARROW(a, toA, b, toB) \
	VPACKUSDW b, a, Y0     \
	VPACKUSWB Y0, Y0, Y0   \
	VEXTRACTI128 $1, Y0, X1 \
	VPUNPCKLDQ X1, X0, X0  \
	VMOVQ     X0, toA      \
	VPEXTRQ   $1, X0, toB

// DIVIDE is exact for whole numbers below 2^24 and a quotient below 4096: no such quotient is near
// enough to the next whole number to be rounded up to it.
#define DIVIDE(by, y) \
	VCVTDQ2PS  by, by   \
	VCVTDQ2PS  y, y     \
	VDIVPS     by, y, y \
	VCVTTPS2DQ y, y

// func toSamplesAVX2(luma, chroma samples, stride int, upper, lower []byte, leastAlpha int)
TEXT ·toSamplesAVX2(SB), NOSPLIT, $288-160
	KEEP(PAIR(8414, 3208), 0)
	KEEP(PAIR(16520, 0), 32)
	KEEP(33<<14, 64)
	KEEP(PAIR(-4857, 14392), 96)
	KEEP(PAIR(-9535, 0), 128)
	KEEP(257<<14, 160)
	KEEP(PAIR(14392, -2340), 192)
	KEEP(PAIR(-12052, 0), 224)
	KEEP(257<<14, 256)
	SPLAT(3, X12, Y12)
	SPLAT(1, X13, Y13)
	WORDS(255, X15, Y15)
	MOVQ         leastAlpha+152(FP), AX
	VMOVD        AX, X14
	VPBROADCASTD X14, Y14
	MOVQ         luma_values_base+0(FP), R8
	MOVQ         luma_weights_base+24(FP), R9
	MOVQ         chroma_values_base+48(FP), R10
	MOVQ         chroma_weights_base+72(FP), R11
	MOVQ         stride+96(FP), DX
	MOVQ         upper_base+104(FP), SI
	MOVQ         upper_len+112(FP), CX
	MOVQ         lower_base+128(FP), DI
	SHRQ         $2, CX
	XORL         BX, BX
	JMP          next

eight:
	CONVERT((SI)(BX*4), Y3, Y4, Y5, Y6)
	NARROW(Y3, (R8)(BX*1), Y4, (R9)(BX*1))
	CONVERT((DI)(BX*4), Y3, Y7, Y8, Y9)
	NARROW(Y3, (R8)(DX*1), Y7, (R9)(DX*1))

	// Add the rows, and then each two columns, so that blue and red take turns.
	VPADDD   Y7, Y4, Y4
	VPADDD   Y8, Y5, Y5
	VPADDD   Y9, Y6, Y6
	VPSHUFD  $0xb1, Y4, Y7
	VPADDD   Y7, Y4, Y4
	VPBLENDD $0xaa, Y6, Y5, Y7
	VPBLENDD $0xaa, Y5, Y6, Y8
	VPSHUFD  $0xb1, Y8, Y8
	VPADDD   Y8, Y7, Y5
	VPMAXSD  Y13, Y4, Y6
	DIVIDE(Y6, Y5)
	VPSRLD   $4, Y5, Y5
	VPADDD   Y12, Y4, Y4
	VPSRLD   $2, Y4, Y4
	NARROW(Y5, (R10)(BX*1), Y4, (R11)(BX*1))
	ADDQ     $8, BX
	ADDQ     $8, DX

next:
	CMPQ BX, CX
	JB   eight
	VZEROUPPER
	RET

// AROUND applies a macro to the weights and the values of each of the eight neighbours. SI and R8
// point into the row above, BX is the stride, and DX is the step.
#define COLUMN(do) \
	do((R10), (R11))             \
	do((R10)(BX*1), (R11)(BX*1)) \
	do((R10)(BX*2), (R11)(BX*2))

#define AROUND(do) \
	do((R8), (SI))             \
	do((R8)(BX*2), (SI)(BX*2)) \
	LEAQ (R8)(DX*1), R10       \
	LEAQ (SI)(DX*1), R11       \
	COLUMN(do)                 \
	LEAQ (R8)(R12*1), R10      \
	LEAQ (SI)(R12*1), R11      \
	COLUMN(do)

#define HEAVIEST(weights, values) VPMAXUB weights, X3, X3

#define SHARE(weights, values) \
	VPMOVZXBW weights, Y6 \
	VPMOVZXBW values, Y7  \
	VPADDW    Y14, Y6, Y6 \
	VPSRLW    $3, Y6, Y6  \
	VPMULLW   Y6, Y7, Y7  \
	VPADDW    Y7, Y4, Y4  \
	VPADDW    Y6, Y5, Y5

#define TO_BYTES(x, y) \
	VEXTRACTI128 $1, y, X7 \
	VPACKUSWB    X7, x, x

// func spreadAVX2(to, from samples, stride, step int)
TEXT ·spreadAVX2(SB), NOSPLIT, $0-112
	MOVQ  to_values_base+0(FP), DI
	MOVQ  to_values_len+8(FP), CX
	MOVQ  to_weights_base+24(FP), R9
	MOVQ  from_values_base+48(FP), SI
	MOVQ  from_weights_base+72(FP), R8
	MOVQ  stride+96(FP), BX
	MOVQ  step+104(FP), DX
	MOVQ  DX, R12
	NEGQ  R12
	WORDS(255, X12, Y12)
	WORDS(const_rimWeight, X13, Y13)
	WORDS(7, X14, Y14)
	VPXOR Y15, Y15, Y15

sixteen:
	ADDQ     $16, SI        // which passes the margin the first time
	ADDQ     $16, R8
	VMOVDQU  (SI)(BX*1), X0
	VMOVDQU  (R8)(BX*1), X1
	VPCMPEQB X15, X1, X2    // marks the samples to fill
	VPTEST   X2, X2
	JZ       store
	VPXOR    X3, X3, X3
	AROUND(HEAVIEST)
	VPCMPEQB X15, X3, X4
	VPANDN   X2, X4, X2
	VPTEST   X2, X2
	JZ       store

	VPXOR      Y4, Y4, Y4  // the sum
	VPXOR      Y5, Y5, Y5  // the count
	AROUND(SHARE)
	VPSRLW     $1, Y5, Y6
	VPADDW     Y6, Y4, Y4
	VPUNPCKHWD Y15, Y4, Y6
	VPUNPCKHWD Y15, Y5, Y7
	VPUNPCKLWD Y15, Y4, Y4
	VPUNPCKLWD Y15, Y5, Y5
	DIVIDE(Y5, Y4)
	DIVIDE(Y7, Y6)
	VPACKUSDW  Y6, Y4, Y4
	TO_BYTES(X4, Y4)
	VPBLENDVB  X2, X4, X0, X0
	VPMOVZXBW  X3, Y3
	VPMULLW    Y13, Y3, Y3
	VPADDW     Y12, Y3, Y3
	VPSRLW     $8, Y3, Y3
	TO_BYTES(X3, Y3)
	VPBLENDVB  X2, X3, X1, X1

store:
	VMOVDQU X0, (DI)
	VMOVDQU X1, (R9)
	ADDQ    $16, DI
	ADDQ    $16, R9
	SUBQ    $16, CX
	JG      sixteen
	VZEROUPPER
	RET

// EXCESS adds to Y1 by how much Y0 exceeds a neighbour that has a value.
#define EXCESS(weights, values) \
	VPMOVZXBW weights, Y2 \
	VPMOVZXBW values, Y3  \
	VPSUBW    Y3, Y0, Y3  \
	VPSIGNW   Y2, Y3, Y3  \
	VPADDW    Y3, Y1, Y1

// func sharpenAVX2(to []byte, from samples, stride int)
TEXT ·sharpenAVX2(SB), NOSPLIT, $0-80
	MOVQ to_base+0(FP), DI
	MOVQ to_len+8(FP), CX
	MOVQ from_values_base+24(FP), SI
	MOVQ from_weights_base+48(FP), R8
	MOVQ stride+72(FP), BX
	WORDS(4, X15, Y15)

sixteen:
	ADDQ      $16, SI        // which passes the margin the first time
	ADDQ      $16, R8
	VPMOVZXBW (SI)(BX*1), Y0
	VMOVDQU   Y15, Y1
	EXCESS((R8), (SI))
	EXCESS(-2(R8)(BX*1), -2(SI)(BX*1))
	EXCESS(2(R8)(BX*1), 2(SI)(BX*1))
	EXCESS((R8)(BX*2), (SI)(BX*2))
	VPSRAW    $3, Y1, Y1
	VPADDW    Y1, Y0, Y0
	TO_BYTES(X0, Y0)
	VMOVDQU   X0, (DI)
	ADDQ      $16, DI
	SUBQ      $16, CX
	JG        sixteen
	VZEROUPPER
	RET

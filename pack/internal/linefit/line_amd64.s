//go:build !purego

#include "lanes_amd64.h"

SPLAT(fine, $8.0)
SPLAT(perFine, $0.125)
SPLAT(oneWord, $1)
SPLAT(fullWeight, $65280.0)
SPLAT(fullWeightWord, $65280)
SPLAT(alphaFirst, $1024.0)
SPLAT(signBit, $0x80000000)
SPLAT(faint, $0.00390625)
SPLAT(third, $0x41aaaaab) // of 64
SPLAT(perSquare, $0.000244140625) // 1 over 64*64

// ADD_SHOWN adds a channel of Y8, times the alpha in Y9, to sum.
#define ADD_SHOWN(ch, sum) CHANNEL(ch, Y8, Y10); VPMADDWD Y9, Y10, Y10; VPADDD Y10, sum, sum

// MEAN_CHANNEL divides sum by Y6. It puts the result in the colour Y0, and adds its square to Y1.
#define MEAN_CHANNEL(ch, sum) \
	VCVTDQ2PS  sum, sum         \
	VDIVPS     Y6, sum, sum     \
	VCVTTPS2DQ sum, sum         \
	VPMADDWD   sum, sum, Y2     \
	VPADDD     Y2, Y1, Y1       \
	VPSLLD     $(8*ch), sum, sum \
	VPOR       sum, Y0, Y0

// func surveyAVX2(p *pixels, straight bool)
TEXT ·surveyAVX2(SB), NOSPLIT, $0-9
	MOVQ    p+0(FP), DI
	VMOVUPS one<>(SB), Y14
	ZERO(Y15)
	ZERO(Y0); ZERO(Y1); ZERO(Y2)
	MOVQ    $(15*32), CX

sets:
	// A comparison gives -1 where it holds, so doubling and subtracting shifts in a bit.
	VMOVDQU  pixels_color(DI)(CX*1), Y8
	VPSRLD   $24, Y8, Y9
	VPCMPEQD Y15, Y9, Y10
	VPCMPEQD lowByte<>(SB), Y9, Y11
	VPADDD   Y0, Y0, Y0
	VPSUBD   Y10, Y0, Y0
	VPADDD   Y1, Y1, Y1
	VPSUBD   Y11, Y1, Y1
	VPAND    Y10, Y8, Y8
	VPOR     Y8, Y2, Y2
	VMOVUPS  Y14, pixels_weight(DI)(CX*1)
	SUBQ     $32, CX
	JGE      sets
	VMOVDQU  Y0, pixels_clear(DI)
	VMOVDQU  Y1, pixels_opaque(DI)
	VMOVDQU  Y2, pixels_inClear(DI)
	VMOVUPS  Y14, pixels_alphaWeight(DI)
	CMPB     straight+8(FP), $0
	JEQ      done

	ZERO(Y3); ZERO(Y4); ZERO(Y5); ZERO(Y6)
	MOVQ $(15*32), CX

weigh:
	VMOVDQU   pixels_color(DI)(CX*1), Y8
	VPSRLD    $24, Y8, Y9
	ADD_SHOWN(0, Y3)
	ADD_SHOWN(1, Y4)
	ADD_SHOWN(2, Y5)
	VPADDD    Y9, Y6, Y6
	VPMADDWD  Y9, Y9, Y9
	VPADDD    lowByte<>(SB), Y9, Y9
	VCVTDQ2PS Y9, Y9
	VDIVPS    fullWeight<>(SB), Y9, Y9
	VMOVUPS   Y9, pixels_weight(DI)(CX*1)
	SUBQ      $32, CX
	JGE       weigh

	VPMAXSD   oneWord<>(SB), Y6, Y6
	VCVTDQ2PS Y6, Y6
	ZERO(Y0)
	VMOVDQU   fullWeightWord<>(SB), Y1
	MEAN_CHANNEL(0, Y3)
	MEAN_CHANNEL(1, Y4)
	MEAN_CHANNEL(2, Y5)
	VCVTDQ2PS Y1, Y1
	VDIVPS    fullWeight<>(SB), Y1, Y1
	VMOVUPS   Y1, pixels_alphaWeight(DI)
	MOVQ      $(15*32), CX

tint:
	VPCMPEQD pixels_color(DI)(CX*1), Y15, Y8
	KEEP(Y8, Y0, pixels_color(DI)(CX*1), Y9)
	SUBQ     $32, CX
	JGE      tint

done:
	VZEROUPPER
	RET

// NEXT_BIT takes the lowest bit from each set, as a mask.
#define NEXT_BIT(sets, mask) VPSLLD $31, sets, mask; VPSRAD $31, mask, mask; VPSRLD $1, sets, sets

// GATHER stores a channel of the colour in Y7, leaves it in Y10, and adds it to sum with a weight.
#define GATHER(ch, weight, sum) \
	FLOAT_CHANNEL(ch, Y7, Y10) \
	VMOVUPS Y10, COLOR(ch)     \
	ADD_PRODUCT(Y10, weight, sum, Y11)

#define CENTRE(ch, to) VMOVUPS COLOR(ch), to; VSUBPS MEAN(ch), to, to; VMOVUPS to, COLOR(ch)

// ADD_PAIRS adds the products of each pair of the channels in Y10 to Y13, with weights, to Y0 to Y9.
// Those are rr, rg, rb, ra, gg, gb, ga, bb, ba and aa.
#define ADD_PAIRS(colorWeight, alphaWeight) \
	VMULPS colorWeight, Y10, Y14    \
	ADD_PRODUCT(Y10, Y14, Y0, Y15)  \
	ADD_PRODUCT(Y11, Y14, Y1, Y15)  \
	ADD_PRODUCT(Y12, Y14, Y2, Y15)  \
	ADD_PRODUCT(Y13, Y14, Y3, Y15)  \
	VMULPS colorWeight, Y11, Y14    \
	ADD_PRODUCT(Y11, Y14, Y4, Y15)  \
	ADD_PRODUCT(Y12, Y14, Y5, Y15)  \
	ADD_PRODUCT(Y13, Y14, Y6, Y15)  \
	VMULPS colorWeight, Y12, Y14    \
	ADD_PRODUCT(Y12, Y14, Y7, Y15)  \
	ADD_PRODUCT(Y13, Y14, Y8, Y15)  \
	VMULPS alphaWeight, Y13, Y14    \
	ADD_PRODUCT(Y13, Y14, Y9, Y15)

#define STORE_ROW(row, r, g, b, a) \
	VMOVUPS r, SLOT(4*row); VMOVUPS g, SLOT(4*row+1); VMOVUPS b, SLOT(4*row+2); VMOVUPS a, SLOT(4*row+3)

// WIDER takes a row into Y0 to Y3 where its diagonal is above the widest so far, which is Y4.
#define WIDER(row) \
	VCMPPS    LESS, SLOT(5*row), Y4, Y5 \
	VMAXPS    SLOT(5*row), Y4, Y4       \
	VBLENDVPS Y5, SLOT(4*row), Y0, Y0   \
	VBLENDVPS Y5, SLOT(4*row+1), Y1, Y1 \
	VBLENDVPS Y5, SLOT(4*row+2), Y2, Y2 \
	VBLENDVPS Y5, SLOT(4*row+3), Y3, Y3

// COLUMN multiplies the vector in Y5 to Y8 by a column of the matrix.
#define COLUMN(ch, to) \
	VMULPS SLOT(ch), Y5, to              \
	ADD_PRODUCT(SLOT(4+ch), Y6, to, Y9)  \
	ADD_PRODUCT(SLOT(8+ch), Y7, to, Y9)  \
	ADD_PRODUCT(SLOT(12+ch), Y8, to, Y9)

#define POWER \
	VMULPS Y4, Y0, Y5; VMULPS Y4, Y1, Y6; VMULPS Y4, Y2, Y7; VMULPS Y4, Y3, Y8 \
	COLUMN(0, Y0); COLUMN(1, Y1); COLUMN(2, Y2); COLUMN(3, Y3)

#define SHOWN_ALPHA SLOT(16)

// func fitAVX2(l *Line, p *pixels)
TEXT ·fitAVX2(SB), 0, $576-16
	MOVQ l+0(FP), DI
	MOVQ p+8(FP), DX
	SCRATCH

	// gather: Y0 to Y3 sum the channels, Y4 alpha as it shows, and Y5 and Y6 the weights.
	ZERO(Y0); ZERO(Y1); ZERO(Y2); ZERO(Y3); ZERO(Y4)
	VMOVUPS tiny<>(SB), Y5
	VMOVUPS Y5, Y6
	VMOVDQU Line_members(DI), Y13
	VMOVDQU Line_atHigh(DI), Y14
	VPXOR   Line_atLow(DI), Y13, Y15
	MOVQ    DX, BX
	FIRST_MEMBER

gather:
	NEXT_BIT(Y14, Y7)
	VANDPS  sixtyFour<>(SB), Y7, Y7
	VMOVUPS Y7, member_least(SI)
	NEXT_BIT(Y15, Y7)
	VANDPS  sixtyFour<>(SB), Y7, Y7
	VMOVUPS Y7, member_most(SI)
	NEXT_BIT(Y13, Y7)
	VANDPS  pixels_weight(BX), Y7, Y8
	VANDPS  pixels_alphaWeight(DX), Y7, Y9
	VMOVUPS Y8, COLOR_WEIGHT
	VMOVUPS Y9, ALPHA_WEIGHT
	VMOVDQU pixels_color(BX), Y7
	VPAND   Line_channels(DI), Y7, Y7
	GATHER(0, Y8, Y0)
	GATHER(1, Y8, Y1)
	GATHER(2, Y8, Y2)
	GATHER(3, Y9, Y3)
	ADD_PRODUCT(Y10, Y8, Y4, Y11)
	VADDPS  Y8, Y5, Y5
	VADDPS  Y9, Y6, Y6
	ADDQ    $32, BX
	NEXT_MEMBER(gather)

	VDIVPS  Y5, Y0, Y0
	VDIVPS  Y5, Y1, Y1
	VDIVPS  Y5, Y2, Y2
	VDIVPS  Y6, Y3, Y3
	VDIVPS  Y5, Y4, Y4
	VSUBPS  Y3, Y4, Y4
	VMOVUPS Y0, MEAN(0)
	VMOVUPS Y1, MEAN(1)
	VMOVUPS Y2, MEAN(2)
	VMOVUPS Y3, MEAN(3)
	VMOVUPS Y4, SHOWN_ALPHA
	VMOVUPS Y5, WEIGHTS(0)
	VMOVUPS Y6, WEIGHTS(1)

	ZERO(Y0); ZERO(Y1); ZERO(Y2); ZERO(Y3); ZERO(Y4); ZERO(Y5); ZERO(Y6); ZERO(Y7); ZERO(Y8); ZERO(Y9)
	FIRST_MEMBER

covariance:
	CENTRE(0, Y10)
	CENTRE(1, Y11)
	CENTRE(2, Y12)
	CENTRE(3, Y13)
	ADD_PAIRS(COLOR_WEIGHT, ALPHA_WEIGHT)
	NEXT_MEMBER(covariance)

	VADDPS  Y4, Y0, Y10
	VADDPS  Y7, Y10, Y10
	VADDPS  Y9, Y10, Y10
	VMOVUPS Y10, Line_squares(DI)
	VMOVDQU Line_fromBlack(DI), Y14
	VANDPS  MEAN(0), Y14, Y10
	VANDPS  MEAN(1), Y14, Y11
	VANDPS  MEAN(2), Y14, Y12
	VANDPS  MEAN(3), Y14, Y13
	ADD_PAIRS(WEIGHTS(0), WEIGHTS(1))
	VMOVUPS WEIGHTS(1), Y14
	VDIVPS  WEIGHTS(0), Y14, Y14
	VMULPS  Y14, Y3, Y10
	VMULPS  Y14, Y6, Y11
	VMULPS  Y14, Y8, Y12
	STORE_ROW(0, Y0, Y1, Y2, Y3)
	STORE_ROW(1, Y1, Y4, Y5, Y6)
	STORE_ROW(2, Y2, Y5, Y7, Y8)
	STORE_ROW(3, Y10, Y11, Y12, Y9)

	// axis: it ends up in Y0 to Y3. Y4 becomes the scale, which is zero if the spread is slight.
	VMOVUPS Y0, Y4
	WIDER(1)
	WIDER(2)
	WIDER(3)
	VCMPPS  GREATER, slight<>(SB), Y4, Y5
	VMOVUPS one<>(SB), Y6
	VDIVPS  Y4, Y6, Y4
	VANDPS  Y5, Y4, Y4
	VMULPS  Y4, Y0, Y0; VMULPS Y4, Y1, Y1; VMULPS Y4, Y2, Y2; VMULPS Y4, Y3, Y3
	POWER
	POWER
	VADDPS  Y1, Y0, Y4
	VADDPS  Y2, Y4, Y4
	ADD_PRODUCT(alphaFirst<>(SB), Y3, Y4, Y5)
	ZERO(Y5)
	VCMPPS  LESS, Y5, Y4, Y4
	VANDPS  signBit<>(SB), Y4, Y4
	VXORPS  Y4, Y0, Y0; VXORPS Y4, Y1, Y1; VXORPS Y4, Y2, Y2; VXORPS Y4, Y3, Y3

	// spread: Y4 and Y5 are the lengths, Y6 leastPull, Y7 least, Y8 most, Y9 heldSum and Y10 held.
	VMULPS Y0, Y0, Y4
	ADD_PRODUCT(Y1, Y1, Y4, Y7)
	ADD_PRODUCT(Y2, Y2, Y4, Y7)
	VMULPS Y3, Y3, Y5
	VMULPS WEIGHTS(0), Y4, Y6
	ADD_PRODUCT(WEIGHTS(1), Y5, Y6, Y7)
	VMULPS faint<>(SB), Y6, Y6
	VADDPS tiny<>(SB), Y6, Y6
	ZERO(Y7); ZERO(Y8); ZERO(Y9); ZERO(Y10)
	FIRST_MEMBER

project:
	VMULPS  COLOR(0), Y0, Y11
	ADD_PRODUCT(COLOR(1), Y1, Y11, Y12)
	ADD_PRODUCT(COLOR(2), Y2, Y11, Y12)
	VMULPS  COLOR_WEIGHT, Y11, Y11
	VMOVUPS COLOR(3), Y12
	VSUBPS  SHOWN_ALPHA, Y12, Y12
	VMULPS  Y3, Y12, Y12
	ADD_PRODUCT(ALPHA_WEIGHT, Y12, Y11, Y12)
	VMULPS  COLOR_WEIGHT, Y4, Y12
	ADD_PRODUCT(ALPHA_WEIGHT, Y5, Y12, Y13)
	VMOVUPS Y12, member_pull(SI)
	VADDPS  tiny<>(SB), Y12, Y13
	VDIVPS  Y13, Y11, Y13
	VMOVUPS Y13, member_along(SI)
	VMAXPS  Y6, Y12, Y12
	VDIVPS  Y12, Y11, Y12
	VMINPS  Y12, Y7, Y7
	VMAXPS  Y12, Y8, Y8
	ADD_PRODUCT(member_least(SI), Y13, Y9, Y13)
	VADDPS  member_least(SI), Y10, Y10
	NEXT_MEMBER(project)

	// Y8 becomes the extent, Y0 the scale and Y1 the start.
	VCMPPS    GREATER, one<>(SB), Y10, Y11
	VDIVPS    Y10, Y9, Y9
	VBLENDVPS Y11, Y9, Y8, Y8
	VSUBPS    Y7, Y8, Y8
	VCMPPS    GREATER, slight<>(SB), Y8, Y11
	VMOVUPS   sixtyFour<>(SB), Y0
	VDIVPS    Y8, Y0, Y0
	VANDPS    Y11, Y0, Y0
	VANDNPS   third<>(SB), Y11, Y1
	VANDPS    Y11, Y8, Y8
	VMULPS    Y8, Y8, Y8
	VMULPS    perSquare<>(SB), Y8, Y8
	VMOVUPS   Y8, Line_length(DI)
	VMOVUPS   sixtyFour<>(SB), Y3
	FIRST_MEMBER

stretch:
	VMOVUPS member_along(SI), Y2
	VSUBPS  Y7, Y2, Y2
	VMULPS  Y0, Y2, Y2
	VADDPS  Y1, Y2, Y2
	CLAMP(member_least(SI), member_most(SI), Y2)
	VMOVUPS Y2, member_along(SI)
	VMOVUPS Y2, member_at(SI)
	VMULPS  fine<>(SB), Y2, Y2
	VADDPS  half<>(SB), Y2, Y2
	FLOOR(Y2)
	VMULPS  perFine<>(SB), Y2, Y2
	VSUBPS  Y2, Y3, Y4
	VMINPS  Y2, Y4, Y4
	VMOVUPS Y4, member_folded(SI)
	NEXT_MEMBER(stretch)
	VZEROUPPER
	RET

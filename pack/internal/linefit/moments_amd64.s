//go:build !purego

#include "lanes_amd64.h"

SPLAT(ones, $0x00010001)
SPLAT(rounding, $0x00800080)
SPLAT(by257, $0x01010101)
SPLAT(stepShare, $0.0009765625)
SPLAT(minus510, $0xfe02fe02)
SPLAT(fullSquared, $65025)
SPLAT(numberBits, $3)

// PREMULTIPLY multiplies the 16-bit halves of r by those of Y3, and divides by 255 with rounding.
#define PREMULTIPLY(r) VPMULLW Y3, r, r; VPADDW rounding<>(SB), r, r; VPMULHUW by257<>(SB), r, r

// PAIR takes the low halves of Y4 and Y5 into low, and their high halves into high.
#define PAIR(low, high) \
	VPSLLD   $16, Y5, low          \
	VPBLENDW $0x55, Y4, low, low   \
	VPSRLD   $16, Y4, high         \
	VPBLENDW $0xaa, Y5, high, high

// func showAVX2(m *moments, p *pixels, straight bool)
TEXT ·showAVX2(SB), NOSPLIT, $0-17
	MOVQ m+0(FP), DI
	MOVQ p+8(FP), SI
	MOVL $8, CX

pair:
	// Y0 to Y3 become the channels of pixels i and i+8.
	VMOVDQU pixels_color(SI), Y4
	VMOVDQU (pixels_color+256)(SI), Y5
	PAIR(Y6, Y7)
	VPAND   evenBytes<>(SB), Y6, Y0
	VPSRLW  $8, Y6, Y1
	VPAND   evenBytes<>(SB), Y7, Y2
	VPSRLW  $8, Y7, Y3
	CMPB    straight+16(FP), $0
	JEQ     store
	PREMULTIPLY(Y0); PREMULTIPLY(Y1); PREMULTIPLY(Y2)

store:
	VMOVDQU Y0, moments_planes(DI)
	VMOVDQU Y1, (moments_planes+256)(DI)
	VMOVDQU Y2, (moments_planes+512)(DI)
	VMOVDQU Y3, (moments_planes+768)(DI)
	VPSLLW  $8, Y1, Y1
	VPOR    Y1, Y0, Y4
	VPSLLW  $8, Y3, Y3
	VPOR    Y3, Y2, Y5
	PAIR(Y6, Y7)
	VMOVDQU Y6, moments_shown(DI)
	VMOVDQU Y7, (moments_shown+256)(DI)
	ADDQ    $32, SI
	ADDQ    $32, DI
	DECL    CX
	JNZ     pair
	VZEROUPPER
	RET

// ADD_PLANE takes the pixels of the mask in Y10, keeps them for ACROSS, and adds up them and their squares.
#define ADD_PLANE(ch, plane, sum, squares) \
	VPAND    (plane)(CX*1), Y10, Y11  \
	VMOVDQU  Y11, (256*ch)(R8)(CX*1)  \
	VPADDW   Y11, sum, sum            \
	VPMADDWD Y11, Y11, Y11            \
	VPADDD   Y11, squares, squares

// SUM_SET gives the sums over the sets in Y9: of the channels in Y0 to Y3, of their squares in Y4 to
// Y7, and of the pixels in Y8. The top bits of Y9's halves say which of two pixels are in.
#define SUM_SET(loop) \
	VPSLLD   $8, Y9, Y10                 \
	VPSLLD   $16, Y9, Y9                 \
	VPOR     Y10, Y9, Y9                 \
	ZERO(Y0); ZERO(Y1); ZERO(Y2); ZERO(Y3); ZERO(Y4); ZERO(Y5); ZERO(Y6); ZERO(Y7); ZERO(Y8) \
	MOVQ     $(7*32), CX                 \
loop:                                    \
	VPSRAW   $15, Y9, Y10                \
	VPADDW   Y9, Y9, Y9                  \
	VPSUBW   Y10, Y8, Y8                 \
	ADD_PLANE(0, R9, Y0, Y4)             \
	ADD_PLANE(1, R10, Y1, Y5)            \
	ADD_PLANE(2, R11, Y2, Y6)            \
	ADD_PLANE(3, R12, Y3, Y7)            \
	SUBQ     $32, CX                     \
	JGE      loop                        \
	VPMADDWD ones<>(SB), Y8, Y8

// CENTRED makes a float of count*products - a*b.
#define CENTRED(products, a, b) \
	VPMULLD   Y8, products, products  \
	VPMADDWD  a, b, Y11               \
	VPSUBD    Y11, products, products \
	VCVTDQ2PS products, products

// VARIANCE adds the halves of sum, if Y12 has ones there, and centres its squares.
#define VARIANCE(sum, squares) VPMADDWD Y12, sum, sum; CENTRED(squares, sum, sum)

// TOTAL leaves bb+aa in Y9, bb+aa+gg in Y10, total in Y13, and the count, at least 1, in Y14.
#define TOTAL \
	VARIANCE(Y0, Y4); VARIANCE(Y1, Y5); VARIANCE(Y2, Y6); VARIANCE(Y3, Y7) \
	VADDPS    Y7, Y6, Y9   \
	VADDPS    Y5, Y9, Y10  \
	VADDPS    Y4, Y10, Y13 \
	VCVTDQ2PS Y8, Y14      \
	VMAXPS    one<>(SB), Y14, Y14

#define ADD_TWO(a, b, n) VMOVDQU SLOT(8*a+n), Y11; VPMADDWD SLOT(8*b+n), Y11, Y11; VPADDD Y11, Y6, Y6

// ACROSS adds the square of the covariance of two channels to Y5.
#define ACROSS(a, b, sumA, sumB) \
	VMOVDQU  SLOT(8*a), Y6     \
	VPMADDWD SLOT(8*b), Y6, Y6 \
	ADD_TWO(a, b, 1); ADD_TWO(a, b, 2); ADD_TWO(a, b, 3); ADD_TWO(a, b, 4) \
	ADD_TWO(a, b, 5); ADD_TWO(a, b, 6); ADD_TWO(a, b, 7) \
	CENTRED(Y6, sumA, sumB)    \
	ADD_PRODUCT(Y6, Y6, Y5, Y6)

// func addErrorAVX2(planes *[4]*[8]Words, sets, black, held *Words, sum *Floats)
TEXT ·addErrorAVX2(SB), 0, $1088-40
	MOVQ planes+0(FP), AX
	MOVQ (AX), R9
	MOVQ 8(AX), R10
	MOVQ 16(AX), R11
	MOVQ 24(AX), R12
	MOVQ sets+8(FP), SI
	SCRATCH

	// Y15 becomes heldTotal, or zero in the lanes that Y13 marks as having none.
	MOVQ      held+24(FP), AX
	VMOVDQU   (SI), Y0
	VPAND     (AX), Y0, Y9
	ZERO(Y1)
	VPCMPEQD  Y9, Y1, Y1
	VPCMPEQD  Y9, Y0, Y0
	VPOR      Y1, Y0, Y13
	ZERO(Y15)
	VMOVMSKPS Y13, AX
	CMPL      AX, $255
	JEQ       whole
	SUM_SET(heldPixels)
	VMOVDQU   Y13, SLOT(0)
	VMOVDQU   ones<>(SB), Y12
	TOTAL
	VDIVPS    Y14, Y13, Y13
	VMOVDQU   SLOT(0), Y0
	VBLENDVPS Y0, Y15, Y13, Y15

whole:
	VMOVDQU  (SI), Y9
	SUM_SET(allPixels)
	VPMADDWD  minus510<>(SB), Y3, Y9 // lack
	VPMULLD   fullSquared<>(SB), Y8, Y10
	VPADDD    Y7, Y9, Y9
	VPADDD    Y10, Y9, Y9
	VCVTDQ2PS Y9, Y9
	VMOVUPS   Y9, SLOT(32)
	MOVQ     black+16(FP), AX
	VMOVDQU  (SI), Y12
	VPAND    (AX), Y12, Y12
	ZERO(Y11)
	VPCMPEQD Y11, Y12, Y12
	VPAND    ones<>(SB), Y12, Y12
	TOTAL
	VMULPS   Y6, Y7, Y7          // pairs
	ADD_PRODUCT(Y5, Y9, Y7, Y9)
	ADD_PRODUCT(Y4, Y10, Y7, Y10)
	ZERO(Y5)
	ACROSS(0, 1, Y0, Y1)
	ACROSS(0, 2, Y0, Y2)
	ACROSS(0, 3, Y0, Y3)
	ACROSS(1, 2, Y1, Y2)
	ACROSS(1, 3, Y1, Y3)
	ACROSS(2, 3, Y2, Y3)
	VSUBPS   Y5, Y7, Y7
	VMAXPS   one<>(SB), Y13, Y0
	VMULPS   Y14, Y0, Y0
	VDIVPS   Y0, Y7, Y7          // off
	ZERO(Y0)
	VMAXPS   Y0, Y7, Y7
	VADDPS   SLOT(32), Y7, Y0
	CLAMP(Y7, Y0, Y15)
	VMOVAPS  Y15, Y7
	VDIVPS   Y14, Y13, Y13
	ADD_PRODUCT(stepShare<>(SB), Y13, Y7, Y13)
	MOVQ     sum+32(FP), AX
	VADDPS   (AX), Y7, Y7
	VMOVUPS  Y7, (AX)
	VZEROUPPER
	RET

// SPLIT puts red and blue in the halves of one register, and green and alpha in those of another.
#define SPLIT(color, redBlue, greenAlpha) VPAND evenBytes<>(SB), color, redBlue; VPSRLW $8, color, greenAlpha

// func claimAVX2(shown, keys *[16]Words, number uint32, centre *Words)
TEXT ·claimAVX2(SB), NOSPLIT, $0-32
	MOVQ         shown+0(FP), SI
	MOVQ         keys+8(FP), DI
	MOVL         number+16(FP), AX
	VMOVD        AX, X15
	VPBROADCASTD X15, Y15
	MOVQ         centre+24(FP), AX
	VMOVDQU      (AX), Y10
	SPLIT(Y10, Y13, Y14)
	VPCMPEQD     Y11, Y11, Y11     // the key of the farthest pixel, which is Y10
	XORL         CX, CX

pixel:
	VMOVDQU   (SI)(CX*1), Y0
	SPLIT(Y0, Y1, Y2)
	VPSUBW    Y13, Y1, Y1
	VPSUBW    Y14, Y2, Y2
	VPMADDWD  Y1, Y1, Y1
	VPMADDWD  Y2, Y2, Y2
	VPADDD    Y2, Y1, Y1
	VPSLLD    $2, Y1, Y1
	VPOR      Y15, Y1, Y1
	VPMINUD   (DI)(CX*1), Y1, Y1
	VMOVDQU   Y1, (DI)(CX*1)
	VPCMPGTD  Y11, Y1, Y2
	VPMAXSD   Y1, Y11, Y11
	VBLENDVPS Y2, Y0, Y10, Y10
	ADDL      $32, CX
	CMPL      CX, $(16*32)
	JNE       pixel
	VMOVDQU   Y10, (AX)
	VZEROUPPER
	RET

// ADD_MEAN divides the sum in the high or low halves of sums by Y11, and puts it in the colour Y0.
#define ADD_MEAN(ch, sums, unwanted) \
	VPSLLD     $unwanted, sums, Y1 \
	VPSRLD     $16, Y1, Y1         \
	VCVTDQ2PS  Y1, Y1              \
	VDIVPS     Y11, Y1, Y1         \
	VCVTTPS2DQ Y1, Y1              \
	VPSLLD     $(8*ch), Y1, Y1     \
	VPOR       Y1, Y0, Y0

// func groupAVX2(shown, keys *[16]Words, number uint32, set, mean *Words)
TEXT ·groupAVX2(SB), NOSPLIT, $0-40
	MOVQ         shown+0(FP), SI
	MOVQ         keys+8(FP), DI
	MOVL         number+16(FP), AX
	VMOVD        AX, X15
	VPBROADCASTD X15, Y15
	VMOVDQU      numberBits<>(SB), Y14
	ZERO(Y10); ZERO(Y11); ZERO(Y12); ZERO(Y13) // members, count, redBlue and greenAlpha
	MOVQ         $(15*32), CX

pixel:
	VPAND    (DI)(CX*1), Y14, Y0
	VPCMPEQD Y15, Y0, Y0
	VPADDD   Y10, Y10, Y10
	VPSUBD   Y0, Y10, Y10
	VPSUBD   Y0, Y11, Y11
	VPAND    (SI)(CX*1), Y0, Y0
	SPLIT(Y0, Y1, Y2)
	VPADDW   Y1, Y12, Y12
	VPADDW   Y2, Y13, Y13
	SUBQ     $32, CX
	JGE      pixel

	MOVQ      set+24(FP), AX
	VMOVDQU   Y10, (AX)
	VCVTDQ2PS Y11, Y11
	VMAXPS    one<>(SB), Y11, Y11
	ZERO(Y0)
	ADD_MEAN(0, Y12, 16)
	ADD_MEAN(1, Y13, 16)
	ADD_MEAN(2, Y12, 0)
	ADD_MEAN(3, Y13, 0)
	MOVQ      mean+32(FP), AX
	VMOVDQU   Y0, (AX)
	VZEROUPPER
	RET

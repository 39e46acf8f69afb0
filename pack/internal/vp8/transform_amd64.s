//go:build !purego

#include "textflag.h"
#include "vector_amd64.h"

// FORWARD is forwardDCT of Y0 to Y3, with the cosine in Y14 and the sine in Y15.
#define FORWARD(to0, to1, to2, to3) \
	VPADDW    Y3, Y0, Y4  \ // outer
	VPADDW    Y2, Y1, Y5  \ // inner
	VPSUBW    Y3, Y0, Y0  \ // wide
	VPSUBW    Y2, Y1, Y1  \ // narrow
	VPADDW    Y5, Y4, Y2  \
	VPSUBW    Y5, Y4, Y3  \
	VMOVDQU   Y2, to0     \
	VMOVDQU   Y3, to2     \
	VPMULHRSW Y14, Y0, Y2 \
	VPMULHRSW Y15, Y1, Y3 \
	VPMULHRSW Y15, Y0, Y4 \
	VPMULHRSW Y14, Y1, Y5 \
	VPADDW    Y0, Y2, Y2  \
	VPADDW    Y3, Y2, Y2  \
	VPSUBW    Y1, Y4, Y4  \
	VPSUBW    Y5, Y4, Y4  \
	VMOVDQU   Y2, to1     \
	VMOVDQU   Y4, to3

#define DIFFERENCE(offset, y) \
	VMOVDQU (offset)(SI), y    \
	VPSUBW  (offset)(DX), y, y \
	VPSLLW  $3, y, y

#define FORWARD_ROW(at) \
	DIFFERENCE(at, Y0)    \
	DIFFERENCE(at+32, Y1) \
	DIFFERENCE(at+64, Y2) \
	DIFFERENCE(at+96, Y3) \
	FORWARD((at)(DI), (at+32)(DI), (at+64)(DI), (at+96)(DI))

#define FORWARD_COLUMN(at) \
	VMOVDQU (at)(DI), Y0     \
	VMOVDQU (at+128)(DI), Y1 \
	VMOVDQU (at+256)(DI), Y2 \
	VMOVDQU (at+384)(DI), Y3 \
	FORWARD((at)(DI), (at+128)(DI), (at+256)(DI), (at+384)(DI))

// func transformAVX2(n int, out, source, predicted *block)
TEXT ·transformAVX2(SB), NOSPLIT, $0-32
	MOVQ out+8(FP), DI
	MOVQ source+16(FP), SI
	MOVQ predicted+24(FP), DX
	WORDS(10045, X14, Y14)
	WORDS(17734, X15, Y15)
	FORWARD_ROW(0)
	FORWARD_ROW(128)
	FORWARD_ROW(256)
	FORWARD_ROW(384)
	FORWARD_COLUMN(0)
	FORWARD_COLUMN(32)
	FORWARD_COLUMN(64)
	FORWARD_COLUMN(96)
	VZEROUPPER
	RET

// INVERSE is inverseDCT of Y0 to Y3, in place. Y14 is the cosine, and Y15 the sine less one.
#define INVERSE \
	VPADDW  Y2, Y0, Y4  \
	VPSUBW  Y2, Y0, Y5  \
	VPMULHW Y14, Y1, Y6 \
	VPMULHW Y15, Y3, Y0 \
	VPADDW  Y0, Y6, Y6  \
	VPADDW  Y3, Y1, Y0  \
	VPADDW  Y0, Y6, Y6  \ // wide
	VPMULHW Y15, Y1, Y7 \
	VPMULHW Y14, Y3, Y0 \
	VPSUBW  Y0, Y7, Y7  \
	VPSUBW  Y3, Y1, Y0  \
	VPADDW  Y0, Y7, Y7  \ // narrow
	VPADDW  Y6, Y4, Y0  \
	VPADDW  Y7, Y5, Y1  \
	VPSUBW  Y7, Y5, Y2  \
	VPSUBW  Y6, Y4, Y3

// INVERSE_COLUMN takes Y0 and the levels at three positions in zigzag order, whose step is Y13.
#define INVERSE_COLUMN(at, second, third, fourth) \
	VPMULLW (32*second)(SI), Y13, Y1 \
	VPMULLW (32*third)(SI), Y13, Y2  \
	VPMULLW (32*fourth)(SI), Y13, Y3 \
	INVERSE                          \
	VMOVDQU Y0, (at)(DI)             \
	VMOVDQU Y1, (at+128)(DI)         \
	VMOVDQU Y2, (at+256)(DI)         \
	VMOVDQU Y3, (at+384)(DI)

#define SHOW(at, y) \
	VPSRAW  $3, y, y     \
	VPADDW  at(DX), y, y \
	CLAMP(Y10, Y11, y)   \
	VMOVDQU y, at(DI)

// func restoreAVX2(n int, out, predicted, levels *block, dc *lanes, steps *[2]int16)
TEXT ·restoreAVX2(SB), NOSPLIT, $0-48
	MOVQ         out+8(FP), DI
	MOVQ         predicted+16(FP), DX
	MOVQ         levels+24(FP), SI
	MOVQ         dc+32(FP), CX
	MOVQ         steps+40(FP), BX
	VPXOR        Y10, Y10, Y10
	WORDS(255, X11, Y11)
	WORDS(4, X12, Y12)
	WORDS(20091, X14, Y14)
	WORDS(35468, X15, Y15)
	VPBROADCASTW 2(BX), Y13
	VPBROADCASTW (BX), Y0
	VPMULLW      (SI), Y0, Y0
	VPADDW       (CX), Y0, Y0
	INVERSE_COLUMN(0, 2, 3, 9)
	VPMULLW      (32*1)(SI), Y13, Y0
	INVERSE_COLUMN(32, 4, 8, 10)
	VPMULLW      (32*5)(SI), Y13, Y0
	INVERSE_COLUMN(64, 7, 11, 14)
	VPMULLW      (32*6)(SI), Y13, Y0
	INVERSE_COLUMN(96, 12, 13, 15)
	MOVL         $4, CX

row:
	VPADDW  (DI), Y12, Y0
	VMOVDQU 32(DI), Y1
	VMOVDQU 64(DI), Y2
	VMOVDQU 96(DI), Y3
	INVERSE
	SHOW(0, Y0)
	SHOW(32, Y1)
	SHOW(64, Y2)
	SHOW(96, Y3)
	ADDQ    $128, DI
	ADDQ    $128, DX
	DECL    CX
	JNZ     row
	VZEROUPPER
	RET

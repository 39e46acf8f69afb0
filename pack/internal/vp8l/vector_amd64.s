//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// EIGHT compares eight pixels of four bytes, and shifts their bits into the bottom of AX.
#define EIGHT(at) \
	VMOVDQU   at(SI), Y0     \
	VPCMPEQD  at(DX), Y0, Y0 \
	VMOVMSKPS Y0, BX         \
	SHLQ      $8, AX         \
	ORQ       BX, AX

// func equalWordsAVX2(mask []uint64, a, b *byte, shift int)
TEXT ·equalWordsAVX2(SB), NOSPLIT, $0-48
	MOVQ mask_base+0(FP), DI
	MOVQ mask_len+8(FP), CX
	MOVQ a+24(FP), SI
	MOVQ b+32(FP), DX
	CMPQ shift+40(FP), $0
	JNE  colours

indexes:
	VMOVDQU   (SI), Y0
	VMOVDQU   32(SI), Y1
	VPCMPEQB  (DX), Y0, Y0
	VPCMPEQB  32(DX), Y1, Y1
	VPMOVMSKB Y0, AX
	VPMOVMSKB Y1, BX
	MOVL      AX, (DI)
	MOVL      BX, 4(DI)
	ADDQ      $64, SI
	ADDQ      $64, DX
	ADDQ      $8, DI
	DECQ      CX
	JNZ       indexes
	VZEROUPPER
	RET

colours:
	XORL AX, AX
	EIGHT(224)
	EIGHT(192)
	EIGHT(160)
	EIGHT(128)
	EIGHT(96)
	EIGHT(64)
	EIGHT(32)
	EIGHT(0)
	MOVQ AX, (DI)
	ADDQ $256, SI
	ADDQ $256, DX
	ADDQ $8, DI
	DECQ CX
	JNZ  colours
	VZEROUPPER
	RET

// WIDEN adds sixteen sums of 16 bits to those of 32 bits at an offset from DI.
#define WIDEN(whole, low, at) \
	VPMOVZXWD    low, Y4              \
	VEXTRACTI128 $1, whole, X5        \
	VPMOVZXWD    X5, Y5               \
	VPADDD       at(DI), Y4, Y4       \
	VPADDD       (at+32)(DI), Y5, Y5  \
	VMOVDQU      Y4, at(DI)           \
	VMOVDQU      Y5, (at+32)(DI)

// ROW adds the row of the symbol at an offset from SI, which is 64 bytes, to two registers.
#define ROW(at, first, second) \
	MOVWLZX at(SI), AX                   \
	SHLL    $6, AX                       \
	VPADDW  (DX)(AX*1), first, first     \
	VPADDW  32(DX)(AX*1), second, second

// func addCostsAVX2(sums *[lanes]int32, rows *costRow, symbols *uint16, n int)
TEXT ·addCostsAVX2(SB), NOSPLIT, $0-32
	MOVQ  sums+0(FP), DI
	MOVQ  rows+8(FP), DX
	MOVQ  symbols+16(FP), SI
	MOVQ  n+24(FP), CX
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	SHRQ  $1, CX
	JCC   pairs
	ROW(0, Y0, Y1)
	ADDQ  $2, SI
	TESTQ CX, CX
	JZ    done

pairs:
	ROW(0, Y0, Y1)
	ROW(2, Y2, Y3)
	ADDQ $4, SI
	DECQ CX
	JNZ  pairs

done:
	VPADDW Y2, Y0, Y0
	VPADDW Y3, Y1, Y1
	WIDEN(Y0, X0, 0)
	WIDEN(Y1, X1, 64)
	VZEROUPPER
	RET

// SPLAT fills a register with copies of 32 bits.
#define SPLAT(value, low, whole) \
	MOVL         value, AX  \
	VMOVD        AX, low    \
	VPBROADCASTD low, whole

// LOAD_COSTS prepares Y11 to Y15 for COST, and leaves zero in Y11.
#define LOAD_COSTS \
	VBROADCASTI128 ·residualCosts+0(SB), Y15  \
	VBROADCASTI128 ·residualCosts+16(SB), Y14 \
	SPLAT($0x0f0f0f0f, X13, Y13)              \
	SPLAT($0x1f1f1f1f, X12, Y12)              \
	VPXOR          Y11, Y11, Y11

// COST replaces each byte of Y0 by its entry in byteCosts. It uses Y1.
#define COST \
	VPABSB  Y0, Y0      \
	VPSRLW  $3, Y0, Y1  \
	VPAND   Y12, Y1, Y1 \
	VPMINUB Y13, Y0, Y0 \
	VPMINUB Y13, Y1, Y1 \
	VPSHUFB Y0, Y15, Y0 \
	VPSHUFB Y1, Y14, Y1 \
	VPADDB  Y1, Y0, Y0

// The neighbours of the 32 bytes at SI. DX is the row above, and R8 and R9 are minus and plus a pixel.
#define LEFT      (SI)(R8*1)
#define TOP       (DX)
#define TOP_LEFT  (DX)(R8*1)
#define TOP_RIGHT (DX)(R9*1)

// MEAN sets a to its mean with b, rounded down where the instruction rounds up. It uses Y3.
#define MEAN(b, a) \
	VPXOR  b, a, Y3    \
	VPAVGB b, a, a     \
	VPAND  Y10, Y3, Y3 \
	VPSUBB Y3, a, a

// DISTANCE sets a to its absolute difference from b. It uses Y3.
#define DISTANCE(b, a) \
	VPSUBUSB a, b, Y3 \
	VPSUBUSB b, a, a  \
	VPOR     Y3, a, a

// BEGIN and END make a loop over the rows, if the predictor is wanted. Between them, Y0 is to be set
// to the prediction. Y7 sums the costs.
#define BEGIN(mode, loop, skip) \
	BTQ   $mode, R12                                                         \
	JCC   skip                                                               \
	MOVQ  R10, SI                                                            \
	MOVQ  R10, DX                                                            \
	SUBQ  BX, DX                                                             \
	MOVQ  R11, CX                                                            \
	LEAQ  (block_residuals+mode*const_maxBlockRows*const_blockBytes)(DI), AX \
	VPXOR Y7, Y7, Y7                                                         \
loop:

#define END(mode, loop, skip) \
	VMOVDQU  (SI), Y1                       \
	VPSUBB   Y0, Y1, Y0                     \
	VMOVDQU  Y0, (AX)                       \
	VPCMPEQD Y11, Y0, Y2                    \
	VPANDN   Y9, Y2, Y2                     \
	COST                                    \
	VPADDB   Y2, Y0, Y0                     \
	VPSADBW  Y11, Y0, Y0                    \
	VPADDQ   Y0, Y7, Y7                     \
	MOVQ     SI, DX                         \
	ADDQ     BX, SI                         \
	ADDQ     $32, AX                        \
	DECQ     CX                             \
	JNZ      loop                           \
	VMOVDQU  Y7, (block_costs+mode*32)(DI)  \
skip:

// func tryPredictorsAVX2(b *block, src *byte, stride, size, rows int, modes uint)
TEXT ·tryPredictorsAVX2(SB), NOSPLIT, $0-48
	MOVQ b+0(FP), DI
	MOVQ src+8(FP), R10
	MOVQ stride+16(FP), BX
	MOVQ size+24(FP), R9
	MOVQ rows+32(FP), R11
	MOVQ modes+40(FP), R12
	MOVQ R9, R8
	NEGQ R8
	LOAD_COSTS
	SPLAT($const_unevenCost, X9, Y9)
	SPLAT($0x01010101, X10, Y10)
	SPLAT($0x00010001, X8, Y8)
	SPLAT($0x7f7f7f7f, X6, Y6)

	BEGIN(1, loop1, skip1)
	VMOVDQU LEFT, Y0
	END(1, loop1, skip1)

	BEGIN(2, loop2, skip2)
	VMOVDQU TOP, Y0
	END(2, loop2, skip2)

	BEGIN(3, loop3, skip3)
	VMOVDQU TOP_RIGHT, Y0
	END(3, loop3, skip3)

	BEGIN(4, loop4, skip4)
	VMOVDQU TOP_LEFT, Y0
	END(4, loop4, skip4)

	BEGIN(5, loop5, skip5)
	VMOVDQU LEFT, Y0
	MEAN(TOP_RIGHT, Y0)
	MEAN(TOP, Y0)
	END(5, loop5, skip5)

	BEGIN(6, loop6, skip6)
	VMOVDQU LEFT, Y0
	MEAN(TOP_LEFT, Y0)
	END(6, loop6, skip6)

	BEGIN(7, loop7, skip7)
	VMOVDQU LEFT, Y0
	MEAN(TOP, Y0)
	END(7, loop7, skip7)

	BEGIN(8, loop8, skip8)
	VMOVDQU TOP_LEFT, Y0
	MEAN(TOP, Y0)
	END(8, loop8, skip8)

	BEGIN(9, loop9, skip9)
	VMOVDQU TOP, Y0
	MEAN(TOP_RIGHT, Y0)
	END(9, loop9, skip9)

	BEGIN(10, loop10, skip10)
	VMOVDQU LEFT, Y0
	VMOVDQU TOP, Y1
	MEAN(TOP_LEFT, Y0)
	MEAN(TOP_RIGHT, Y1)
	MEAN(Y1, Y0)
	END(10, loop10, skip10)

	// The left pixel if it is further from the top left than the top one is, or else the top one.
	BEGIN(11, loop11, skip11)
	VMOVDQU  TOP_LEFT, Y2
	VMOVDQU  LEFT, Y4
	VMOVDQU  TOP, Y5
	VMOVDQA  Y4, Y0
	VMOVDQA  Y5, Y1
	DISTANCE(Y2, Y0)
	DISTANCE(Y2, Y1)
	CMPQ     R9, $1
	JNE      wholePixels
	VPSUBUSB Y1, Y0, Y0
	VPCMPEQB Y11, Y0, Y0
	VPBLENDVB Y0, Y5, Y4, Y0
	JMP      selected

wholePixels:
	VPMADDUBSW Y10, Y0, Y0
	VPMADDUBSW Y10, Y1, Y1
	VPSUBW     Y1, Y0, Y0
	VPMADDWD   Y8, Y0, Y0
	VPCMPGTD   Y11, Y0, Y0
	VPBLENDVB  Y0, Y4, Y5, Y0

selected:
	END(11, loop11, skip11)

	// Left plus top less top left. One of the rise and the fall is zero, so saturating them clamps.
	BEGIN(12, loop12, skip12)
	VMOVDQU  TOP, Y0
	VMOVDQU  TOP_LEFT, Y2
	VPSUBUSB Y0, Y2, Y1
	VPSUBUSB Y2, Y0, Y0
	VPADDUSB LEFT, Y0, Y0
	VPSUBUSB Y1, Y0, Y0
	END(12, loop12, skip12)

	// The mean of left and top, plus half of its rise from top left.
	BEGIN(13, loop13, skip13)
	VMOVDQU  LEFT, Y0
	MEAN(TOP, Y0)
	VMOVDQU  TOP_LEFT, Y2
	VPSUBUSB Y2, Y0, Y1
	VPSUBUSB Y0, Y2, Y2
	VPSRLW   $1, Y1, Y1
	VPSRLW   $1, Y2, Y2
	VPAND    Y6, Y1, Y1
	VPAND    Y6, Y2, Y2
	VPADDUSB Y1, Y0, Y0
	VPSUBUSB Y2, Y0, Y0
	END(13, loop13, skip13)

	VZEROUPPER
	RET

// These shuffles put a pixel's green in the high byte of both its halves, and its red in that of the
// low half, which holds blue.
DATA greens<>+0(SB)/8, $0x0580058001800180
DATA greens<>+8(SB)/8, $0x0d800d8009800980
GLOBL greens<>(SB), RODATA|NOPTR, $16
DATA reds<>+0(SB)/8, $0x8080068080800280
DATA reds<>+8(SB)/8, $0x80800e8080800a80
GLOBL reds<>(SB), RODATA|NOPTR, $16

// func crossColourAVX2(dst, src *byte, n int, byGreen, byRed uint32) (redCost, blueCost int)
TEXT ·crossColourAVX2(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	LOAD_COSTS
	SPLAT(byGreen+24(FP), X10, Y10)
	SPLAT(byRed+28(FP), X9, Y9)
	SPLAT($0x00ff00ff, X8, Y8)
	VBROADCASTI128 greens<>(SB), Y7
	VBROADCASTI128 reds<>(SB), Y6

pixels:
	VMOVDQU (SI), Y0
	VPSHUFB Y7, Y0, Y1
	VPSHUFB Y6, Y0, Y2
	VPMULHW Y10, Y1, Y1
	VPMULHW Y9, Y2, Y2
	VPADDW  Y2, Y1, Y1
	VPAND   Y8, Y1, Y1
	VPSUBB  Y1, Y0, Y0
	VMOVDQU Y0, (DI)
	COST

	// Y11 sums the costs of blue and red in alternate halves, which a tile is too small to fill.
	VPAND  Y8, Y0, Y0
	VPADDW Y0, Y11, Y11
	ADDQ   $32, SI
	ADDQ   $32, DI
	SUBQ   $32, CX
	JNZ    pixels

	VEXTRACTI128 $1, Y11, X0
	VPMOVZXWD    X11, Y1
	VPMOVZXWD    X0, Y0
	VPADDD       Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0x0e, X0, X1
	VPADDD       X1, X0, X0
	VMOVD        X0, AX
	VPEXTRD      $1, X0, BX
	MOVQ         BX, redCost+32(FP)
	MOVQ         AX, blueCost+40(FP)
	VZEROUPPER
	RET

// These shuffles swap a pixel's red and blue, and put its green in the places of both.
DATA swapped<>+0(SB)/8, $0x0704050603000102
DATA swapped<>+8(SB)/8, $0x0f0c0d0e0b08090a
GLOBL swapped<>(SB), RODATA|NOPTR, $16
DATA spread<>+0(SB)/8, $0x8005800580018001
DATA spread<>+8(SB)/8, $0x800d800d80098009
GLOBL spread<>(SB), RODATA|NOPTR, $16

// func subtractGreenAVX2(dst, src *byte, n int, mask uint32)
TEXT ·subtractGreenAVX2(SB), NOSPLIT, $0-28
	MOVQ           dst+0(FP), DI
	MOVQ           src+8(FP), SI
	MOVQ           n+16(FP), CX
	VBROADCASTI128 swapped<>(SB), Y2
	VBROADCASTI128 spread<>(SB), Y3
	SPLAT(mask+24(FP), X4, Y4)

pixels:
	VMOVDQU (SI), Y0
	VPSHUFB Y3, Y0, Y1
	VPAND   Y4, Y1, Y1
	VPSHUFB Y2, Y0, Y0
	VPSUBB  Y1, Y0, Y0
	VMOVDQU Y0, (DI)
	ADDQ    $32, SI
	ADDQ    $32, DI
	SUBQ    $32, CX
	JNZ     pixels
	VZEROUPPER
	RET

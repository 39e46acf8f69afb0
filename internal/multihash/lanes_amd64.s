//go:build !purego

#include "textflag.h"

// func hasSHA() bool
TEXT ·hasSHA(SB), NOSPLIT, $0-1
	MOVL  $7, AX
	XORL  CX, CX
	CPUID
	BTL   $29, BX
	SETCS ret+0(FP)
	RET

// Each register holds one word of eight lanes. The names are those of FIPS 180-4, section 6.2.2.
// The frame holds the message schedule, and AX points at the word that is being made or used.

DATA byteSwap<>+0(SB)/8, $0x0405060700010203
DATA byteSwap<>+8(SB)/8, $0x0c0d0e0f08090a0b
GLOBL byteSwap<>(SB), RODATA, $16

// HALVES loads 16 bytes of a lane into the low half of y, and of the lane four further into the high.
#define HALVES(lane, x, y) \
	MOVQ        (8*lane)(SI), R10; \
	MOVQ        (8*lane+32)(SI), R11; \
	VMOVDQU     (R10)(BX*1), x; \
	VINSERTI128 $1, (R11)(BX*1), y, y; \
	VPSHUFB     Y14, y, y

// FLIP xors out with x, rotated right.
#define FLIP(bits, x, out) \
	VPSRLD $(bits), x, Y10; \
	VPSLLD $(32-bits), x, Y11; \
	VPXOR  Y10, out, out; \
	VPXOR  Y11, out, out

// SIGMA sets Y9 to the xor of x rotated by three amounts.
#define SIGMA(first, second, third, x) \
	VPSRLD $(first), x, Y9; \
	VPSLLD $(32-first), x, Y10; \
	VPXOR  Y10, Y9, Y9; \
	FLIP(second, x, Y9); \
	FLIP(third, x, Y9)

// ROUND makes h the next a, and d the next e. It is given b^c in bc, and leaves a^b in ab.
#define ROUND(n, a, b, c, d, e, f, g, h, bc, ab) \
	VPBROADCASTD (4*n)(DX), Y8; \
	VPADDD       (32*n)(AX), h, h; \
	VPADDD       Y8, h, h; \
	VPXOR        f, g, Y8; \
	VPAND        e, Y8, Y8; \
	VPXOR        g, Y8, Y8; \
	VPADDD       Y8, h, h; \
	SIGMA(6, 11, 25, e); \
	VPADDD       Y9, h, h; \
	VPADDD       h, d, d; \
	VPXOR        a, b, ab; \
	VPAND        ab, bc, bc; \
	VPXOR        b, bc, bc; \
	VPADDD       bc, h, h; \
	SIGMA(2, 13, 22, a); \
	VPADDD       Y9, h, h

#define ADD_STATE(word, y) \
	VPADDD  (32*word)(DI), y, y; \
	VMOVDQU y, (32*word)(DI)

// func blocksAVX2(s *state, from *[8]*byte, blocks int, constants *[64]uint32)
TEXT ·blocksAVX2(SB), 0, $2080-32
	MOVQ           s+0(FP), DI
	MOVQ           from+8(FP), SI
	MOVQ           blocks+16(FP), CX
	LEAQ           31(SP), R8
	ANDQ           $-32, R8          // the schedule
	XORL           BX, BX            // the bytes that have been read of each lane
	VBROADCASTI128 byteSwap<>(SB), Y14
	VMOVDQU        0(DI), Y0
	VMOVDQU        32(DI), Y1
	VMOVDQU        64(DI), Y2
	VMOVDQU        96(DI), Y3
	VMOVDQU        128(DI), Y4
	VMOVDQU        160(DI), Y5
	VMOVDQU        192(DI), Y6
	VMOVDQU        224(DI), Y7

block:
	MOVQ R8, AX

read:
	HALVES(0, X8, Y8)
	HALVES(1, X9, Y9)
	HALVES(2, X10, Y10)
	HALVES(3, X11, Y11)
	VPUNPCKLDQ  Y9, Y8, Y12
	VPUNPCKHDQ  Y9, Y8, Y13
	VPUNPCKLDQ  Y11, Y10, Y8
	VPUNPCKHDQ  Y11, Y10, Y9
	VPUNPCKLQDQ Y8, Y12, Y10
	VPUNPCKHQDQ Y8, Y12, Y11
	VPUNPCKLQDQ Y9, Y13, Y12
	VPUNPCKHQDQ Y9, Y13, Y13
	VMOVDQA     Y10, (AX)
	VMOVDQA     Y11, 32(AX)
	VMOVDQA     Y12, 64(AX)
	VMOVDQA     Y13, 96(AX)
	ADDQ        $128, AX
	ADDQ        $16, BX
	TESTQ       $63, BX
	JNE         read
	LEAQ        2048(R8), R9

schedule:
	VMOVDQA (-15*32)(AX), Y8
	VPSRLD  $3, Y8, Y12
	FLIP(7, Y8, Y12)
	FLIP(18, Y8, Y12)
	VMOVDQA (-2*32)(AX), Y8
	VPSRLD  $10, Y8, Y13
	FLIP(17, Y8, Y13)
	FLIP(19, Y8, Y13)
	VPADDD  (-16*32)(AX), Y12, Y12
	VPADDD  (-7*32)(AX), Y12, Y12
	VPADDD  Y13, Y12, Y12
	VMOVDQA Y12, (AX)
	ADDQ    $32, AX
	CMPQ    AX, R9
	JNE     schedule

	MOVQ  R8, AX
	MOVQ  constants+24(FP), DX
	VPXOR Y1, Y2, Y12

rounds:
	ROUND(0, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y12, Y13)
	ROUND(1, Y7, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y13, Y12)
	ROUND(2, Y6, Y7, Y0, Y1, Y2, Y3, Y4, Y5, Y12, Y13)
	ROUND(3, Y5, Y6, Y7, Y0, Y1, Y2, Y3, Y4, Y13, Y12)
	ROUND(4, Y4, Y5, Y6, Y7, Y0, Y1, Y2, Y3, Y12, Y13)
	ROUND(5, Y3, Y4, Y5, Y6, Y7, Y0, Y1, Y2, Y13, Y12)
	ROUND(6, Y2, Y3, Y4, Y5, Y6, Y7, Y0, Y1, Y12, Y13)
	ROUND(7, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y0, Y13, Y12)
	ADDQ $256, AX
	ADDQ $32, DX
	CMPQ AX, R9
	JNE  rounds

	ADD_STATE(0, Y0)
	ADD_STATE(1, Y1)
	ADD_STATE(2, Y2)
	ADD_STATE(3, Y3)
	ADD_STATE(4, Y4)
	ADD_STATE(5, Y5)
	ADD_STATE(6, Y6)
	ADD_STATE(7, Y7)
	DECQ CX
	JNE  block
	VZEROUPPER
	RET

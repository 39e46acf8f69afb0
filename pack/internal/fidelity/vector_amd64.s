//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// WEIGH multiplies the words of four pixels by their weights, and divides by 255 to the nearest. It spoils Y4.
#define WEIGH(reg) \
	VPSHUFLW $0xff, reg, Y4 \
	VPSHUFHW $0xff, Y4, Y4  \
	VPOR     Y12, Y4, Y4    \
	VPMULLW  Y4, reg, reg   \
	VPADDW   Y13, reg, reg  \
	VPMULHUW Y14, reg, reg

// SQUARES adds the squared errors of the half of Y0 and Y1 that unpack takes to Y8.
#define SQUARES(unpack) \
	unpack   Y11, Y0, Y2 \
	unpack   Y11, Y1, Y3 \
	WEIGH(Y2)            \
	WEIGH(Y3)            \
	VPSUBW   Y3, Y2, Y2  \
	VPMADDWD Y2, Y2, Y2  \
	VPADDD   Y2, Y8, Y8

// TOTAL leaves the sum of the eight lanes of a register in AX.
#define TOTAL(y, x) \
	VEXTRACTI128 $1, y, X0 \
	VPADDD       X0, x, x  \
	VPHADDD      x, x, x   \
	VPHADDD      x, x, x   \
	VMOVD        x, AX

// func addAVX2(t *tally, wanted []byte, shown *byte, full uint64)
TEXT ·addAVX2(SB), NOSPLIT, $0-48
	MOVQ         t+0(FP), BX
	MOVQ         wanted_base+8(FP), SI
	MOVQ         wanted_len+16(FP), CX
	MOVQ         shown+32(FP), DI
	VPBROADCASTQ full+40(FP), Y12
	MOVL         $0x00800080, AX
	VMOVD        AX, X13
	VPBROADCASTD X13, Y13
	MOVL         $0x01010101, AX
	VMOVD        AX, X14
	VPBROADCASTD X14, Y14
	VPXOR        Y11, Y11, Y11
	VPXOR        Y8, Y8, Y8       // the error
	VPXOR        Y9, Y9, Y9       // minus the hidden pixels
	VPXOR        Y10, Y10, Y10    // minus the unchanged pixels
	SHRQ         $2, CX
	ADDL         CX, tally_visible(BX)
	ADDL         CX, tally_changed(BX)

eight:
	VMOVDQU  (SI), Y0
	VMOVDQU  (DI), Y1
	VPSRLD   $24, Y0, Y2
	VPCMPEQD Y11, Y2, Y2
	VPADDD   Y2, Y9, Y9

	// A pixel that is hidden in both becomes zero in both.
	VPOR     Y0, Y1, Y2
	VPSRLD   $24, Y2, Y2
	VPCMPEQD Y11, Y2, Y2
	VPANDN   Y0, Y2, Y0
	VPANDN   Y1, Y2, Y1
	VPCMPEQD Y0, Y1, Y2
	VPADDD   Y2, Y10, Y10
	SQUARES(VPUNPCKLBW)
	SQUARES(VPUNPCKHBW)
	ADDQ     $32, SI
	ADDQ     $32, DI
	SUBQ     $8, CX
	JNZ      eight

	TOTAL(Y8, X8)
	ADDL AX, tally_squaredError(BX)
	TOTAL(Y9, X9)
	ADDL AX, tally_visible(BX)
	TOTAL(Y10, X10)
	ADDL AX, tally_changed(BX)
	VZEROUPPER
	RET

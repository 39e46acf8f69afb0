//go:build !purego

#include "textflag.h"

// func subtractAVX2(dst, a, b []byte)
TEXT ·subtractAVX2(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	XORL AX, AX

loop:
	VMOVDQU (SI)(AX*1), Y0
	VPSUBB  (DX)(AX*1), Y0, Y0
	VMOVDQU Y0, (DI)(AX*1)
	ADDQ    $32, AX
	CMPQ    AX, CX
	JLT     loop
	VZEROUPPER
	RET

// func subtractAverageAVX2(dst, row, left, up []byte)
TEXT ·subtractAverageAVX2(SB), NOSPLIT, $0-96
	MOVQ     dst_base+0(FP), DI
	MOVQ     dst_len+8(FP), CX
	MOVQ     row_base+24(FP), SI
	MOVQ     left_base+48(FP), R8
	MOVQ     up_base+72(FP), R9
	XORL     AX, AX
	VPCMPEQB Y3, Y3, Y3

loop:
	// The instruction rounds up, which for the complements is rounding down.
	VPXOR   (R8)(AX*1), Y3, Y0
	VPXOR   (R9)(AX*1), Y3, Y1
	VPAVGB  Y0, Y1, Y0
	VPSUBB  Y3, Y0, Y0
	VPADDB  (SI)(AX*1), Y0, Y0
	VMOVDQU Y0, (DI)(AX*1)
	ADDQ    $32, AX
	CMPQ    AX, CX
	JLT     loop
	VZEROUPPER
	RET

// APART sets out to the distance between a and b, and low to the lesser of them.
#define APART(a, b, low, out) \
	VPMINUB a, b, low; \
	VPMAXUB a, b, out; \
	VPSUBB  low, out, out

// func subtractPaethAVX2(dst, row, left, up, corner []byte)
TEXT ·subtractPaethAVX2(SB), NOSPLIT, $0-120
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ row_base+24(FP), SI
	MOVQ left_base+48(FP), R8
	MOVQ up_base+72(FP), R9
	MOVQ corner_base+96(FP), R10
	XORL AX, AX

loop:
	VMOVDQU (R8)(AX*1), Y0
	VMOVDQU (R9)(AX*1), Y1
	VMOVDQU (R10)(AX*1), Y2
	APART(Y1, Y2, Y5, Y3)   // from the estimate to left
	APART(Y0, Y2, Y6, Y4)   // to up

	// The corner can win only if it lies between left and up, and then its distance fits a byte.
	VPCMPEQB  Y2, Y5, Y5
	VPCMPEQB  Y2, Y6, Y6
	VPCMPEQB  Y5, Y6, Y5
	APART(Y3, Y4, Y6, Y7)
	VPOR      Y5, Y7, Y7
	VPMINUB   Y4, Y7, Y7
	VPCMPEQB  Y4, Y7, Y4     // up beats corner
	VPBLENDVB Y4, Y1, Y2, Y1
	VPMINUB   Y3, Y7, Y7
	VPCMPEQB  Y3, Y7, Y3     // left beats both
	VPBLENDVB Y3, Y0, Y1, Y0
	VMOVDQU   (SI)(AX*1), Y1
	VPSUBB    Y0, Y1, Y0
	VMOVDQU   Y0, (DI)(AX*1)
	ADDQ      $32, AX
	CMPQ      AX, CX
	JLT       loop
	VZEROUPPER
	RET

// The bytes 32 down to 1.
// The weights of the even bytes of a step, 32 down to 2.
DATA weights<>+0(SB)/8, $0x001a001c001e0020
DATA weights<>+8(SB)/8, $0x0012001400160018
DATA weights<>+16(SB)/8, $0x000a000c000e0010
DATA weights<>+24(SB)/8, $0x0002000400060008
GLOBL weights<>(SB), RODATA, $32

// TOTAL adds up the eight 32-bit lanes of y, whose lower half is x.
#define TOTAL(y, x, out) \
	VEXTRACTI128 $1, y, X3; \
	VPADDD       X3, x, x; \
	VPHADDD      x, x, x; \
	VPHADDD      x, x, x; \
	VMOVD        x, out

// func adlerSumsAVX2(data []byte) (sum, weighted uint32)
//
// The loop only adds up each column of its steps. A loop of wide multiplications would lower the
// clock of many Xeons by up to a quarter, and for far longer than it runs.
TEXT ·adlerSumsAVX2(SB), NOSPLIT, $0-32
	MOVQ  data_base+0(FP), SI
	MOVQ  data_len+8(FP), CX
	VPXOR Y0, Y0, Y0          // the sum
	VPXOR Y1, Y1, Y1          // the sum before each step, summed
	VPXOR Y2, Y2, Y2          // the columns in pairs, of which the odd one may overflow
	VPXOR Y5, Y5, Y5
	VPXOR Y6, Y6, Y6          // the odd columns

loop:
	VMOVDQU (SI), Y3
	VPADDD  Y0, Y1, Y1
	VPSADBW Y5, Y3, Y4
	VPADDD  Y4, Y0, Y0
	VPADDW  Y3, Y2, Y2
	VPSRLW  $8, Y3, Y3
	VPADDW  Y3, Y6, Y6
	ADDQ    $32, SI
	SUBQ    $32, CX
	JGT     loop

	VPSLLW   $8, Y6, Y3
	VPSUBW   Y3, Y2, Y2       // the even columns
	VMOVDQU  weights<>(SB), Y4
	VPMADDWD Y4, Y2, Y2
	VPCMPEQW Y3, Y3, Y3
	VPADDW   Y3, Y4, Y4
	VPMADDWD Y4, Y6, Y6
	VPSLLD   $5, Y1, Y1
	VPADDD   Y6, Y2, Y2
	VPADDD   Y1, Y2, Y2
	TOTAL(Y0, X0, AX)
	TOTAL(Y2, X2, BX)
	MOVL     AX, sum+24(FP)
	MOVL     BX, weighted+28(FP)
	VZEROUPPER
	RET

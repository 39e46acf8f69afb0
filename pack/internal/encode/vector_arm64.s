//go:build !purego

#include "textflag.h"

// Go's assembler lacks these instructions. They take the numbers of vector registers, result last.
#define UHADD_B(m, n, d)  WORD $(0x6e200400 | m<<16 | n<<5 | d)
#define UABD_B(m, n, d)   WORD $(0x6e207400 | m<<16 | n<<5 | d)
#define UMULL_B(m, n, d)  WORD $(0x2e20c000 | m<<16 | n<<5 | d)
#define UMLAL2_B(m, n, d) WORD $(0x6e208000 | m<<16 | n<<5 | d)
#define UADDLP_B(n, d)    WORD $(0x6e202800 | n<<5 | d)
#define UADALP_H(n, d)    WORD $(0x6e606800 | n<<5 | d)

// func subtractNEON(dst, a, b []byte)
TEXT ·subtractNEON(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD a_base+24(FP), R2
	MOVD b_base+48(FP), R3

loop:
	VLD1.P 16(R2), [V0.B16]
	VLD1.P 16(R3), [V1.B16]
	VSUB   V1.B16, V0.B16, V0.B16
	VST1.P [V0.B16], 16(R0)
	SUBS   $16, R1
	BGT    loop
	RET

// func subtractAverageNEON(dst, row, left, up []byte)
TEXT ·subtractAverageNEON(SB), NOSPLIT, $0-96
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD row_base+24(FP), R2
	MOVD left_base+48(FP), R3
	MOVD up_base+72(FP), R4

loop:
	VLD1.P 16(R2), [V0.B16]
	VLD1.P 16(R3), [V1.B16]
	VLD1.P 16(R4), [V2.B16]
	UHADD_B(1, 2, 1)
	VSUB   V1.B16, V0.B16, V0.B16
	VST1.P [V0.B16], 16(R0)
	SUBS   $16, R1
	BGT    loop
	RET

// func subtractPaethNEON(dst, row, left, up, corner []byte)
TEXT ·subtractPaethNEON(SB), NOSPLIT, $0-120
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD row_base+24(FP), R2
	MOVD left_base+48(FP), R3
	MOVD up_base+72(FP), R4
	MOVD corner_base+96(FP), R5

loop:
	VLD1.P 16(R3), [V0.B16]
	VLD1.P 16(R4), [V1.B16]
	VLD1.P 16(R5), [V2.B16]
	UABD_B(1, 2, 3)         // from the estimate to left
	UABD_B(0, 2, 4)         // to up

	// The corner can win only if it lies between left and up, and then its distance fits a byte.
	// It lies outside where the gap between those two is the difference of their gaps to it.
	UABD_B(0, 1, 5)
	UABD_B(3, 4, 7)
	VCMEQ  V5.B16, V7.B16, V5.B16
	VORR   V5.B16, V7.B16, V7.B16
	VUMIN  V4.B16, V7.B16, V7.B16
	VCMEQ  V4.B16, V7.B16, V4.B16 // up beats corner
	VBIT   V4.B16, V1.B16, V2.B16
	VUMIN  V3.B16, V7.B16, V7.B16
	VCMEQ  V3.B16, V7.B16, V3.B16 // left beats both
	VBIT   V3.B16, V0.B16, V2.B16
	VLD1.P 16(R2), [V0.B16]
	VSUB   V2.B16, V0.B16, V0.B16
	VST1.P [V0.B16], 16(R0)
	SUBS   $16, R1
	BGT    loop
	RET

// func adlerSums(data []byte) (sum, weighted uint32)
TEXT ·adlerSums(SB), NOSPLIT, $0-32
	MOVD  data_base+0(FP), R0
	MOVD  data_len+8(FP), R1
	VEOR  V0.B16, V0.B16, V0.B16                       // the sum
	VEOR  V1.B16, V1.B16, V1.B16                       // the sum before each step, summed
	VEOR  V2.B16, V2.B16, V2.B16                       // the weighted sum within each step
	VMOVQ $0x090a0b0c0d0e0f10, $0x0102030405060708, V6 // the bytes 16 down to 1

loop:
	VLD1.P 16(R0), [V3.B16]
	VADD   V0.S4, V1.S4, V1.S4
	UADDLP_B(3, 4)
	UADALP_H(4, 0)
	UMULL_B(6, 3, 5)
	UMLAL2_B(6, 3, 5)
	UADALP_H(5, 2)
	SUBS   $16, R1
	BGT    loop

	VSHL  $4, V1.S4, V1.S4
	VADD  V1.S4, V2.S4, V2.S4
	VADDV V0.S4, V0
	VADDV V2.S4, V2
	FMOVS F0, sum+24(FP)
	FMOVS F2, weighted+28(FP)
	RET

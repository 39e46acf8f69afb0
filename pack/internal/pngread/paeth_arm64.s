//go:build !purego

#include "textflag.h"

// Go's assembler lacks this instruction. It takes the numbers of vector registers, result last.
#define UABD_B(m, n, d) WORD $(0x2e207400 | m<<16 | n<<5 | d)

// func paethNEON(row, above []byte, step int) int
//
// V0, V1 and V2 are the pixels to the left, above and in the corner.
TEXT ·paethNEON(SB), NOSPLIT, $0-64
	MOVD  row_base+0(FP), R0
	MOVD  row_len+8(FP), R1
	MOVD  above_base+24(FP), R2
	MOVD  step+48(FP), R3
	ADD   R3, R0, R4
	SUB   R3, R1
	SUB   $4, R1
	MOVD  ZR, R5
	VEOR  V0.B8, V0.B8, V0.B8
	VEOR  V2.B8, V2.B8, V2.B8
	FMOVS (R0), F6

pixel:
	FMOVS (R2)(R5), F1
	UABD_B(1, 2, 3)    // from the estimate to left
	UABD_B(0, 2, 4)    // to up

	// The corner can win only if it lies between left and up, and then its distance fits a byte.
	// It lies outside where the gap between those two is the difference of their gaps to it.
	UABD_B(0, 1, 5)
	UABD_B(3, 4, 7)
	VCMEQ V5.B8, V7.B8, V5.B8
	VORR  V5.B8, V7.B8, V7.B8
	VUMIN V4.B8, V7.B8, V7.B8
	VCMEQ V4.B8, V7.B8, V4.B8 // up beats corner
	VBIT  V4.B8, V1.B8, V2.B8
	VUMIN V3.B8, V7.B8, V7.B8
	VCMEQ V3.B8, V7.B8, V3.B8 // left beats both
	VBIF  V3.B8, V2.B8, V0.B8
	VADD  V6.B8, V0.B8, V0.B8

	// Four bytes are written whatever the step, so the next four are read first.
	FMOVS (R4)(R5), F6
	FMOVS F0, (R0)(R5)
	VMOV  V1.B8, V2.B8
	ADD   R3, R5
	CMP   R1, R5
	BLE   pixel

	FMOVS F6, (R0)(R5)
	MOVD  R5, ret+56(FP)
	RET

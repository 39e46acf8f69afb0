//go:build !purego

#include "textflag.h"

#define LEFT   X0
#define UP     X1
#define CORNER X2
#define STORED X3
#define ZERO   X4

// func paethAVX2(row, above []byte, step int) int
TEXT ·paethAVX2(SB), NOSPLIT, $0-64
	MOVQ  row_base+0(FP), DI
	MOVQ  row_len+8(FP), CX
	MOVQ  above_base+24(FP), SI
	MOVQ  step+48(FP), DX
	LEAQ  (DI)(DX*1), BX
	SUBQ  DX, CX
	SUBQ  $4, CX
	XORL  AX, AX
	VPXOR LEFT, LEFT, LEFT
	VPXOR CORNER, CORNER, CORNER
	VPXOR ZERO, ZERO, ZERO
	VMOVD (DI), STORED

pixel:
	// Channels are 16-bit lanes. Four bytes are written whatever the step, so the next four are read first.
	VMOVD      (SI)(AX*1), UP
	VPUNPCKLBW ZERO, UP, UP
	VPUNPCKLBW ZERO, STORED, X5
	VMOVD      (BX)(AX*1), STORED
	VPSUBW     CORNER, UP, X6
	VPSUBW     CORNER, LEFT, X7
	VPADDW     X6, X7, X8
	VPABSW     X6, X6             // from the estimate to left
	VPABSW     X7, X7             // to up
	VPABSW     X8, X8             // to corner
	VPCMPGTW   X8, X7, X9         // corner beats up
	VPMINSW    X7, X8, X7
	VPCMPGTW   X7, X6, X6         // one of them beats left
	VPXOR      UP, CORNER, X7
	VPAND      X9, X7, X7
	VPXOR      UP, LEFT, X8
	VPXOR      X8, X7, X7
	VPAND      X6, X7, X7
	VPXOR      X7, LEFT, LEFT
	VPADDB     X5, LEFT, LEFT
	VPACKUSWB  LEFT, LEFT, X5
	VMOVD      X5, (DI)(AX*1)
	VMOVDQA    UP, CORNER
	ADDQ       DX, AX
	CMPQ       AX, CX
	JLE        pixel

	VMOVD STORED, (DI)(AX*1)
	MOVQ  AX, ret+56(FP)
	RET

//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "vector_amd64.h"

// ADD_PIXEL writes the sum of above and Y0. Y14 is zero, and Y15 is 255.
#define ADD_PIXEL(above, to) \
	VPADDW  above, Y0, Y1 \
	CLAMP(Y14, Y15, Y1)   \
	VMOVDQU Y1, to

// ADD_ROW writes a row, from Y0 and the four lanes at SI.
#define ADD_ROW(to) \
	ADD_PIXEL(0(SI), 0(to))   \
	ADD_PIXEL(32(SI), 32(to)) \
	ADD_PIXEL(64(SI), 64(to)) \
	ADD_PIXEL(96(SI), 96(to))

// func addEdgesAVX2(n int, out *block, above, left *[4]lanes)
TEXT ·addEdgesAVX2(SB), NOSPLIT, $0-32
	MOVQ  out+8(FP), DI
	MOVQ  above+16(FP), SI
	MOVQ  left+24(FP), DX
	VPXOR Y14, Y14, Y14
	WORDS(255, X15, Y15)
	MOVL  $4, CX

row:
	VMOVDQU (DX), Y0
	ADD_ROW(DI)
	ADDQ    $32, DX
	ADDQ    $128, DI
	DECL    CX
	JNZ     row
	VZEROUPPER
	RET

// TAP copies the mean that the tap at i(BX) names.
#define TAP(i) \
	MOVBLZX i(BX), AX      \
	SHLL    $5, AX         \
	VMOVDQU (R8)(AX*1), Y0 \
	VMOVDQU Y0, (32*i)(DI)

// func predictBlockAVX2(n int, out *[blockModes]block, e *edge)
TEXT ·predictBlockAVX2(SB), 0, $1056-24
	MOVQ  out+8(FP), DI
	MOVQ  e+16(FP), DX
	LEAQ  31(SP), R8    // the means
	ANDQ  $-32, R8
	VPXOR Y14, Y14, Y14
	WORDS(255, X15, Y15)

	VMOVDQU (DX), Y0
	VMOVDQU Y0, (32*const_pair)(R8)
	MOVL    $32, CX

mean:
	// Halving the sum of the neighbours first drops a bit that cannot change the result.
	VMOVDQU (DX)(CX*1), Y0
	VMOVDQU 32(DX)(CX*1), Y1
	VPADDW  -32(DX)(CX*1), Y1, Y2
	VPSRLW  $1, Y2, Y2
	VPAVGW  Y0, Y2, Y2
	VPAVGW  Y0, Y1, Y1
	VMOVDQU Y2, (R8)(CX*1)
	VMOVDQU Y1, (32*const_pair)(R8)(CX*1)
	ADDL    $32, CX
	CMPL    CX, $(32*14)
	JB      mean

	// modeTrueMotion, and the sum for modeDC.
	WORDS(4, X2, Y2)
	LEAQ (32*const_edgeCorner+32)(DX), SI
	LEAQ (512*const_modeTrueMotion)(DI), R9
	MOVL $96, CX

row:
	VMOVDQU 32(DX)(CX*1), Y0
	VPADDW  Y0, Y2, Y2
	VPADDW  (SI)(CX*1), Y2, Y2
	VPSUBW  (32*const_edgeCorner)(DX), Y0, Y0
	ADD_ROW(R9)
	ADDQ    $128, R9
	SUBL    $32, CX
	JGE     row
	VPSRLW  $3, Y2, Y2
	MOVL    $448, CX

flat:
	VMOVDQU Y2, (DI)(CX*1)
	VMOVDQU Y2, 32(DI)(CX*1)
	SUBL    $64, CX
	JGE     flat

	LEAQ ·taps+(16*const_modeVertical)(SB), BX
	ADDQ $(512*const_modeVertical), DI
	MOVL $(4*(const_blockModes-const_modeVertical)), CX

directional:
	TAP(0)
	TAP(1)
	TAP(2)
	TAP(3)
	ADDQ $4, BX
	ADDQ $128, DI
	DECL CX
	JNZ  directional
	VZEROUPPER
	RET

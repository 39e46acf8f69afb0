//go:build !purego

#include "textflag.h"
#include "vector_amd64.h"

// RIFFLE interleaves the bytes of eight registers. Within each half of a register, that turns the
// seven bits of a byte's place (three for the register, four within it) left by one. So three turns
// make 8 rows of 16 into 16 columns of 8, and four more make rows again.
#define RIFFLE(a0, a1, a2, a3, a4, a5, a6, a7, b0, b1, b2, b3, b4, b5, b6, b7) \
	VPUNPCKLBW a4, a0, b0 \
	VPUNPCKHBW a4, a0, b1 \
	VPUNPCKLBW a5, a1, b2 \
	VPUNPCKHBW a5, a1, b3 \
	VPUNPCKLBW a6, a2, b4 \
	VPUNPCKHBW a6, a2, b5 \
	VPUNPCKLBW a7, a3, b6 \
	VPUNPCKHBW a7, a3, b7

#define RIFFLE_UP RIFFLE(Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8, Y9, Y10, Y11, Y12, Y13, Y14, Y15)
#define RIFFLE_DOWN RIFFLE(Y8, Y9, Y10, Y11, Y12, Y13, Y14, Y15, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7)

// PLACE sets r to the offset of the lanes that the order at BX gives for byte i.
#define PLACE(i, r) \
	MOVBLZX (i)(BX), r \
	SHLL    $5, r

// LOAD_ROWS reads the bytes of lanes l and l+8.
#define LOAD_ROWS(l, x, y) \
	MOVL        (4*l)(DX), AX    \
	MOVL        (4*l+32)(DX), CX \
	VMOVDQU     (SI)(AX*1), x    \
	VINSERTI128 $1, (SI)(CX*1), y, y

// STORE_COLUMNS widens and writes bytes i and i+1 of every lane. Y0 is zero.
#define STORE_COLUMNS(i, y) \
	PLACE(i, AX)              \
	PLACE(i+1, CX)            \
	VPUNPCKLBW Y0, y, Y1      \
	VPUNPCKHBW Y0, y, Y2      \
	VMOVDQU    Y1, (DI)(AX*1) \
	VMOVDQU    Y2, (DI)(CX*1)

// func gatherAVX2(n int, to []lanes, o *order, from []byte, at *starts)
TEXT ·gatherAVX2(SB), NOSPLIT, $0-72
	MOVQ to_base+8(FP), DI
	MOVQ o+32(FP), BX
	MOVQ from_base+40(FP), SI
	MOVQ at+64(FP), DX
	LOAD_ROWS(0, X0, Y0)
	LOAD_ROWS(1, X1, Y1)
	LOAD_ROWS(2, X2, Y2)
	LOAD_ROWS(3, X3, Y3)
	LOAD_ROWS(4, X4, Y4)
	LOAD_ROWS(5, X5, Y5)
	LOAD_ROWS(6, X6, Y6)
	LOAD_ROWS(7, X7, Y7)
	RIFFLE_UP
	RIFFLE_DOWN
	RIFFLE_UP
	VPXOR Y0, Y0, Y0
	STORE_COLUMNS(0, Y8)
	STORE_COLUMNS(2, Y9)
	STORE_COLUMNS(4, Y10)
	STORE_COLUMNS(6, Y11)
	STORE_COLUMNS(8, Y12)
	STORE_COLUMNS(10, Y13)
	STORE_COLUMNS(12, Y14)
	STORE_COLUMNS(14, Y15)
	VZEROUPPER
	RET

#define LOAD_COLUMNS(i, y) \
	PLACE(i, AX)            \
	PLACE(i+1, CX)          \
	VMOVDQU   (SI)(AX*1), y \
	VPACKUSWB (SI)(CX*1), y, y

#define STORE_ROWS(l, x, y) \
	MOVL         (4*l)(DX), AX     \
	MOVL         (4*l+32)(DX), CX  \
	VEXTRACTI128 $1, y, (DI)(CX*1) \
	VMOVDQU      x, (DI)(AX*1)

// func scatterAVX2(n int, from []lanes, o *order, to []byte, at *starts)
TEXT ·scatterAVX2(SB), NOSPLIT, $0-72
	MOVQ from_base+8(FP), SI
	MOVQ o+32(FP), BX
	MOVQ to_base+40(FP), DI
	MOVQ at+64(FP), DX
	LOAD_COLUMNS(0, Y0)
	LOAD_COLUMNS(2, Y1)
	LOAD_COLUMNS(4, Y2)
	LOAD_COLUMNS(6, Y3)
	LOAD_COLUMNS(8, Y4)
	LOAD_COLUMNS(10, Y5)
	LOAD_COLUMNS(12, Y6)
	LOAD_COLUMNS(14, Y7)
	RIFFLE_UP
	RIFFLE_DOWN
	RIFFLE_UP
	RIFFLE_DOWN

	// The first lane goes last, over whatever the idle ones wrote in its place.
	STORE_ROWS(7, X7, Y7)
	STORE_ROWS(6, X6, Y6)
	STORE_ROWS(5, X5, Y5)
	STORE_ROWS(4, X4, Y4)
	STORE_ROWS(3, X3, Y3)
	STORE_ROWS(2, X2, Y2)
	STORE_ROWS(1, X1, Y1)
	STORE_ROWS(0, X0, Y0)
	VZEROUPPER
	RET

// EACH_OF_8 applies a macro to Y0 to Y7, with the offset of each in a run of lanes.
#define EACH_OF_8(do) \
	do(0, Y0)   \
	do(32, Y1)  \
	do(64, Y2)  \
	do(96, Y3)  \
	do(128, Y4) \
	do(160, Y5) \
	do(192, Y6) \
	do(224, Y7)

#define TAKE(offset, y) VMOVDQU offset(R8), y
#define TAKE_IF_NAMED(offset, y) VPBLENDVB Y8, offset(R8), y, y
#define PUT(offset, y) VMOVDQU y, offset(DI)

// func pickAVX2(n int, out *block, options []block, which *lanes)
TEXT ·pickAVX2(SB), NOSPLIT, $0-48
	MOVQ     out+8(FP), DI
	MOVQ     options_base+16(FP), SI
	MOVQ     which+40(FP), DX
	VPCMPEQW Y15, Y15, Y15
	MOVL     $2, BX

half:
	MOVQ    SI, R8
	MOVQ    options_len+24(FP), CX
	VMOVDQU (DX), Y9               // counts down, and is -1 at the option that a lane names
	VPADDW  Y15, Y9, Y9
	EACH_OF_8(TAKE)
	JMP     next

option:
	ADDQ     $512, R8
	VPADDW   Y15, Y9, Y9
	VPCMPEQW Y15, Y9, Y8
	EACH_OF_8(TAKE_IF_NAMED)

next:
	DECQ CX
	JNZ  option
	EACH_OF_8(PUT)
	ADDQ $256, SI
	ADDQ $256, DI
	DECL BX
	JNZ  half
	VZEROUPPER
	RET

// func takeLeastAVX2(n int, which *lanes, scores []lanes)
TEXT ·takeLeastAVX2(SB), NOSPLIT, $0-40
	MOVQ     which+8(FP), DI
	MOVQ     scores_base+16(FP), SI
	MOVQ     scores_len+24(FP), CX
	SHLQ     $5, CX
	VPCMPEQW Y0, Y0, Y0             // the least
	VMOVDQU  Y0, Y1                 // all ones until it is found
	XORL     BX, BX

least:
	VPMINUW (SI)(BX*1), Y0, Y0
	ADDQ    $32, BX
	CMPQ    BX, CX
	JB      least
	VPXOR   Y2, Y2, Y2
	XORL    BX, BX

find:
	VPCMPEQW (SI)(BX*1), Y0, Y3
	VPAND    Y1, Y3, Y3
	VPXOR    Y3, Y1, Y1
	VPSUBW   Y1, Y2, Y2
	VPOR     (SI)(BX*1), Y3, Y3
	VMOVDQU  Y3, (SI)(BX*1)
	ADDQ     $32, BX
	CMPQ     BX, CX
	JB       find
	VMOVDQU  Y2, (DI)
	VZEROUPPER
	RET

//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// FOUR looks up four indices. It avoids the gather instruction, which microcode updates have made
// slower than plain loads on many processors.
#define FOUR(at) \
	MOVL    at(SI), AX              \
	MOVBLZX AL, BX                  \
	VMOVD   (R8)(BX*4), X0          \
	MOVBLZX AH, BX                  \
	VPINSRD $1, (R8)(BX*4), X0, X0  \
	SHRL    $16, AX                 \
	MOVBLZX AL, BX                  \
	VPINSRD $2, (R8)(BX*4), X0, X0  \
	SHRL    $8, AX                  \
	VPINSRD $3, (R8)(AX*4), X0, X0  \
	VMOVDQU X0, (4*at)(DI)

// func expandAVX2(dst, src []byte, p *Palette)
TEXT ·expandAVX2(SB), NOSPLIT, $0-56
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	MOVQ p+48(FP), R8
	LEAQ -64(DI)(CX*4), R9
	LEAQ -16(SI)(CX*1), CX

group:
	// Sixteen pixels, which in most art are often all one colour.
	VPBROADCASTB (SI), X1
	VPXOR        (SI), X1, X1
	VPTEST       X1, X1
	JNZ          mixed
	MOVBLZX      (SI), AX
	VPBROADCASTD (R8)(AX*4), Y0
	VMOVDQU      Y0, (DI)
	VMOVDQU      Y0, 32(DI)
	JMP          advance

mixed:
	FOUR(0)
	FOUR(4)
	FOUR(8)
	FOUR(12)

advance:
	CMPQ    SI, CX
	JEQ     done
	ADDQ    $16, SI
	ADDQ    $64, DI
	CMPQ    SI, CX
	JLS     group

	// The last group overlaps the one before.
	MOVQ CX, SI
	MOVQ R9, DI
	JMP  group

done:
	VZEROUPPER
	RET

// func turnAVX2(a, b, c, d, src *byte, stride, columns int)
TEXT ·turnAVX2(SB), NOSPLIT, $0-56
	MOVQ a+0(FP), R8
	MOVQ b+8(FP), R9
	MOVQ c+16(FP), R10
	MOVQ d+24(FP), R11
	MOVQ src+32(FP), SI
	MOVQ stride+40(FP), DX
	MOVQ columns+48(FP), CX
	LEAQ (DX)(DX*2), BX
	XORL AX, AX

block:
	VMOVDQU     (SI), X0
	VMOVDQU     (SI)(DX*1), X1
	VMOVDQU     (SI)(DX*2), X2
	VMOVDQU     (SI)(BX*1), X3
	VPUNPCKLDQ  X1, X0, X4
	VPUNPCKHDQ  X1, X0, X5
	VPUNPCKLDQ  X3, X2, X6
	VPUNPCKHDQ  X3, X2, X7
	VPUNPCKLQDQ X6, X4, X0
	VPUNPCKHQDQ X6, X4, X1
	VPUNPCKLQDQ X7, X5, X2
	VPUNPCKHQDQ X7, X5, X3
	VMOVDQU     X0, (R8)(AX*4)
	VMOVDQU     X1, (R9)(AX*4)
	VMOVDQU     X2, (R10)(AX*4)
	VMOVDQU     X3, (R11)(AX*4)
	LEAQ        (SI)(DX*4), SI
	ADDQ        $4, AX
	CMPQ        AX, CX
	JLT         block
	RET

// PAIR interleaves the eight bytes at SI with those a stride on, and steps over both.
#define PAIR(x) \
	VMOVQ      (SI), x; \
	VMOVQ      (SI)(DX*1), X4; \
	VPUNPCKLBW X4, x, x; \
	LEAQ       (SI)(DX*2), SI

#define TWO_ROWS(x, row) \
	VMOVQ   x, (row*const_turnedRun)(DI); \
	VMOVHPS x, ((row+1)*const_turnedRun)(DI)

// func transposeAVX2(rows *[8][256]byte, src *byte, stride, columns int)
TEXT ·transposeAVX2(SB), NOSPLIT, $0-32
	MOVQ rows+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ stride+16(FP), DX
	MOVQ columns+24(FP), CX

block:
	PAIR(X0)
	PAIR(X1)
	PAIR(X2)
	PAIR(X3)
	VPUNPCKLWD X1, X0, X4
	VPUNPCKHWD X1, X0, X5
	VPUNPCKLWD X3, X2, X6
	VPUNPCKHWD X3, X2, X7
	VPUNPCKLDQ X6, X4, X0
	VPUNPCKHDQ X6, X4, X1
	VPUNPCKLDQ X7, X5, X2
	VPUNPCKHDQ X7, X5, X3
	TWO_ROWS(X0, 0)
	TWO_ROWS(X1, 2)
	TWO_ROWS(X2, 4)
	TWO_ROWS(X3, 6)
	ADDQ       $8, DI
	SUBQ       $8, CX
	JGT        block
	RET

// func clearAVX2(pix []byte)
TEXT ·clearAVX2(SB), NOSPLIT, $0-24
	MOVQ  pix_base+0(FP), DI
	MOVQ  pix_len+8(FP), CX
	SHRQ  $5, CX
	VPXOR Y2, Y2, Y2

group:
	VMOVDQU  (DI), Y0
	VPSRLD   $24, Y0, Y1
	VPCMPEQD Y2, Y1, Y1
	VPANDN   Y0, Y1, Y0
	VMOVDQU  Y0, (DI)
	ADDQ     $32, DI
	DECQ     CX
	JNZ      group
	VZEROUPPER
	RET

// SCALE multiplies 16-bit channels by the alphas in Y3. With t = v + 128, the top half of 257t is v / 255 rounded.
#define SCALE(r) VPMULLW Y3, r, r; VPADDW Y5, r, r; VPMULHUW Y6, r, r

// func premultiplyAVX2(pix []byte)
TEXT ·premultiplyAVX2(SB), NOSPLIT, $0-24
	MOVQ     pix_base+0(FP), DI
	MOVQ     pix_len+8(FP), CX
	SHRQ     $5, CX
	VPCMPEQW Y4, Y4, Y4
	VPABSB   Y4, Y6      // 257
	VPABSW   Y4, Y5
	VPSLLW   $7, Y5, Y5  // 128
	VPSRLW   $8, Y4, Y4  // 255

group:
	VMOVDQU  (DI), Y0
	VPAND    Y4, Y0, Y1  // red and blue
	VPSRLW   $8, Y0, Y2  // green and alpha
	VPSRLD   $24, Y0, Y3
	VPBLENDW $0xaa, Y2, Y3, Y3
	VPBLENDW $0xaa, Y4, Y2, Y2 // alpha becomes 255, which scales back to itself
	SCALE(Y1)
	SCALE(Y2)
	VPSLLW   $8, Y2, Y2
	VPOR     Y2, Y1, Y1
	VMOVDQU  Y1, (DI)
	ADDQ     $32, DI
	DECQ     CX
	JNZ      group
	VZEROUPPER
	RET

// func skipForwardAVX2(row []byte, mask, blank uint64) int
TEXT ·skipForwardAVX2(SB), NOSPLIT, $0-48
	MOVQ         row_base+0(FP), SI
	MOVQ         row_len+8(FP), CX
	VPBROADCASTQ mask+24(FP), Y1
	VPBROADCASTQ blank+32(FP), Y2
	XORL         AX, AX
	SUBQ         $32, CX

group:
	VPXOR  (SI)(AX*1), Y2, Y0
	VPTEST Y1, Y0
	JNZ    done
	ADDQ   $32, AX
	CMPQ   AX, CX
	JLT    group

	// The last group overlaps the one before.
	VPXOR  (SI)(CX*1), Y2, Y0
	VPTEST Y1, Y0
	JNZ    done
	LEAQ   32(CX), AX

done:
	MOVQ AX, ret+40(FP)
	VZEROUPPER
	RET

// func skipBackwardAVX2(row []byte, mask, blank uint64) int
TEXT ·skipBackwardAVX2(SB), NOSPLIT, $0-48
	MOVQ         row_base+0(FP), SI
	MOVQ         row_len+8(FP), CX
	VPBROADCASTQ mask+24(FP), Y1
	VPBROADCASTQ blank+32(FP), Y2
	MOVQ         CX, AX

group:
	VPXOR  -32(SI)(AX*1), Y2, Y0
	VPTEST Y1, Y0
	JNZ    done
	SUBQ   $32, AX
	CMPQ   AX, $32
	JGT    group

	VPXOR  (SI), Y2, Y0
	VPTEST Y1, Y0
	JNZ    done
	XORL   AX, AX

done:
	SUBQ AX, CX
	MOVQ CX, ret+40(FP)
	VZEROUPPER
	RET

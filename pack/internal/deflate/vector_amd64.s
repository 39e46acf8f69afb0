//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA multipliers<>+0(SB)/8, $const_hashA
DATA multipliers<>+8(SB)/8, $const_hashB
GLOBL multipliers<>(SB), RODATA, $16

// SLOTS sets AX, BX and CX to the three hashes of the pixels at R8+offset.
#define SLOTS(offset) \
	MOVL  offset(SI)(R8*1), AX; \
	MOVQ  offset(SI)(R8*1), BX; \
	MOVQ  (offset+8)(SI)(R8*1), CX; \
	IMULQ R13, AX; \
	IMULQ R13, BX; \
	IMULQ multipliers<>+8(SB), CX; \
	ADDQ  BX, CX; \
	SHRQ  $(64-const_tableBits), AX; \
	SHRQ  $(64-const_tableBits), BX; \
	SHRQ  $(64-const_tableBits), CX

// RANK sets out to the rank of the candidate near bytes into the window that ends at R12.
#define RANK(near, out) \
	VPCMPEQD  -const_Window(R12)(near*1), Y0, Y1; \
	VPMOVMSKB Y1, out; \
	INCQ      out; \
	TZCNTQ    out, out; \
	SHLL      $16, out; \
	ORL       near, out

// TRY replaces a table's entry and raises DX to the rank of the old one.
#define TRY(table, slot) \
	MOVWLZX table(R10)(slot*2), R14; \
	MOVW    R8, table(R10)(slot*2); \
	SUBL    R8, R14; \
	ANDL    $(const_Window-1), R14; \
	RANK(R14, slot); \
	CMPL    slot, DX; \
	CMOVLHI slot, DX

// DISTANCE sets BX to the token of a match at the distance in the rank DX, less its length.
#define DISTANCE \
	NOTL  DX; \
	ANDL  $(const_Window-1), DX; \
	MOVL  DX, CX; \
	SHRL  $1, CX; \
	ORL   $1, CX; \
	BSRL  CX, CX; \
	SHRXL CX, DX, BX; \
	BZHIL CX, DX, DX; \
	LEAL  (BX)(CX*2), BX; \
	SHLL  $9, BX; \
	SHLL  $18, DX; \
	LEAL  (256*512+256-const_minMatch)(BX)(DX*1), BX

// func parseRowAVX2(r *recent, tokens *token, src *byte, at, end, above int) int
//
// Which candidate wins, and whether any does, cannot be predicted, so the usual step has no branch.
TEXT ·parseRowAVX2(SB), NOSPLIT, $0-56
	MOVQ r+0(FP), R10
	MOVQ tokens+8(FP), DI
	MOVQ src+16(FP), SI
	MOVQ at+24(FP), R8
	MOVQ end+32(FP), R9
	MOVQ $const_Window, R11
	SUBQ above+40(FP), R11
	MOVQ multipliers<>+0(SB), R13

step:
	LEAQ    (SI)(R8*1), R12
	VMOVDQU (R12), Y0
	SLOTS(0)
	RANK(R11, DX)
	TRY(recent_one, AX)
	TRY(recent_two, BX)
	TRY(recent_four, CX)
	MOVL    DX, AX
	SHRL    $16, AX
	CMPL    AX, $const_lookAhead
	JEQ     long
	LEAQ    (R8)(AX*1), CX
	CMPQ    CX, R9
	JGT     clip

	// Store the pixel as two pairs of literals, and then the match over them if there is one.
	DISTANCE
	ADDL    AX, BX
	VMOVD   X0, DX
	MOVQ    $0x0001feff0001feff, CX
	PDEPQ   CX, DX, DX
	CMPL    AX, $1
	CMOVQCC BX, DX
	MOVQ    DX, (DI)
	SBBQ    CX, CX
	ANDL    $4, CX
	LEAQ    4(DI)(CX*1), DI
	ADDQ    AX, R8
	ADDQ    CX, R8

remember:
	SLOTS(-4)
	LEAL -4(R8), DX
	MOVW DX, recent_one(R10)(AX*2)
	MOVW DX, recent_two(R10)(BX*2)
	MOVW DX, recent_four(R10)(CX*2)
	CMPQ R8, R9
	JLT  step

	SUBQ tokens+8(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+48(FP)
	VZEROUPPER
	RET

long:
	MOVWLZX DX, R14
	LEAQ    -const_Window(R12)(R14*1), R14

extend:
	LEAQ      (R8)(AX*1), CX
	CMPQ      CX, R9
	JGE       clip
	VMOVDQU   (R12)(AX*1), Y0
	VPCMPEQD  (R14)(AX*1), Y0, Y1
	VPMOVMSKB Y1, CX
	ADDQ      $32, AX
	INCL      CX
	JEQ       extend
	TZCNTL    CX, CX
	LEAQ      -32(AX)(CX*1), AX

clip:
	MOVQ    R9, CX
	SUBQ    R8, CX
	CMPQ    AX, CX
	CMOVQGT CX, AX
	ADDQ    AX, R8
	DISTANCE

split:
	CMPQ    AX, $const_maxMatch
	JLE     last
	MOVL    $const_maxMatch, CX
	MOVL    $(const_maxMatch/2), DX
	CMPQ    AX, $(const_maxMatch+const_minMatch)
	CMOVLLT DX, CX
	SUBQ    CX, AX
	ADDL    BX, CX
	MOVL    CX, (DI)
	ADDQ    $4, DI
	JMP     split

last:
	ADDL AX, BX
	MOVL BX, (DI)
	ADDQ $4, DI
	JMP  remember

// func writeBMI2(c *codebook, tokens []token, out []byte, pending uint64, count uint) (written int, pendingAfter uint64, countAfter uint)
TEXT ·writeBMI2(SB), NOSPLIT, $0-96
	MOVQ c+0(FP), R10
	MOVQ tokens_base+8(FP), SI
	MOVQ tokens_len+16(FP), R11
	MOVQ out_base+32(FP), DI
	MOVQ out_len+40(FP), R12
	MOVQ pending+56(FP), R8
	MOVQ count+64(FP), R9
	LEAQ -8(DI)(R12*1), R12 // the last place where a word fits
	LEAQ (SI)(R11*4), SI
	NEGQ R11

token:
	CMPQ    DI, R12
	JHI     full
	MOVL    (SI)(R11*4), AX
	RORXL   $9, AX, BX
	MOVL    AX, DX
	ANDL    $511, AX
	ANDL    $511, BX
	SHRL    $18, DX
	MOVWLZX (codebook_tails+codeword_length)(R10)(BX*8), CX
	SHLXL   CX, DX, DX
	ORL     (codebook_tails+codeword_bits)(R10)(BX*8), DX
	MOVWLZX (codebook_heads+codeword_length)(R10)(AX*8), CX
	MOVL    (codebook_heads+codeword_bits)(R10)(AX*8), AX
	MOVWLZX (codebook_tails+codeword_total)(R10)(BX*8), BX
	SHLXQ   CX, DX, DX
	ORQ     AX, DX
	ADDL    CX, BX
	SHLXQ   R9, DX, DX
	ORQ     DX, R8
	ADDL    R9, BX
	MOVQ    R8, (DI)
	MOVL    BX, R9
	ANDL    $7, R9
	ANDL    $56, BX
	SHRXQ   BX, R8, R8
	SHRL    $3, BX
	ADDQ    BX, DI
	INCQ    R11
	JNE     token

	SUBQ out_base+32(FP), DI
	MOVQ DI, written+72(FP)
	MOVQ R8, pendingAfter+80(FP)
	MOVQ R9, countAfter+88(FP)
	RET

full:
	MOVQ $-1, written+72(FP)
	RET

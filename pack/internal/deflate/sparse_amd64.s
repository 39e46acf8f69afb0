//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The places of a group's pixels, from its first.
DATA offsets<>+0(SB)/8, $0x1c1814100c080400
GLOBL offsets<>(SB), RODATA, $8

// STIR mixes the upper bits of the hashes in Y0 into the lower, adds more, and spreads the sum upwards.
#define STIR(more) \
	VPSRLD  $const_foldBits, Y0, Y2; \
	VPXOR   Y2, Y0, Y0; \
	VPADDD  more, Y0, Y0; \
	VPMULLD Y14, Y0, Y0

// SWAP puts the entry of pixel i in the table, notes its distance from the one that was there, and
// shifts into DX whether that is within the window. The frame has eight indexes, then eight entries.
#define SWAP(i) \
	MOVL (4*i)(SP), AX; \
	MOVL (32+4*i)(SP), BX; \
	MOVL (R10)(AX*4), R11; \
	MOVL BX, (R10)(AX*4); \
	SUBL R11, BX; \
	MOVW BX, (2*i)(DI); \
	CMPL BX, $(const_Window+1); \
	ADCL DX, DX

// func markAVX2(seen *[1 << sparseBits]uint32, distances *uint16, marks []byte, src *byte, at int)
TEXT ·markAVX2(SB), NOSPLIT, $64-56
	MOVQ         seen+0(FP), R10
	MOVQ         distances+8(FP), DI
	MOVQ         marks_base+16(FP), R8
	MOVQ         marks_len+24(FP), CX
	MOVQ         src+40(FP), SI
	MOVQ         at+48(FP), AX
	ADDQ         AX, SI
	VMOVD        AX, X13
	VPBROADCASTD X13, Y13
	VPMOVZXBD    offsets<>(SB), Y0
	VPADDD       Y0, Y13, Y13          // the places of the group
	MOVL         $const_pixelHash, AX
	VMOVD        AX, X14
	VPBROADCASTD X14, Y14
	MOVL         $const_groupBytes, AX
	VMOVD        AX, X12
	VPBROADCASTD X12, Y12
	MOVL         $4, AX
	VMOVD        AX, X11
	VPBROADCASTW X11, X11              // the distances in a run
	JMP          hash

group:
	VMOVDQU (SI), Y0
	VMOVDQU 16(SI), Y1
	VPXOR   -4(SI), Y0, Y0
	VPXOR   12(SI), Y1, Y1
	VPOR    Y0, Y1, Y0
	VPTEST  Y0, Y0
	JZ      run

hash:
	VMOVDQU 4(SI), Y0
	VMOVDQU 12(SI), Y1
	VPSLLD  $4, Y0, Y0
	VPSLLD  $4, Y1, Y1
	VPADDD  (SI), Y0, Y0
	VPADDD  8(SI), Y1, Y1
	VPMULLD Y14, Y0, Y0
	STIR(Y1)
	STIR(16(SI))
	VPSRLD  $(32-const_sparseBits), Y0, Y1
	VPSLLD  $const_sparseBits, Y0, Y0
	VPADDD  Y13, Y0, Y0
	VMOVDQU Y1, 0(SP)
	VMOVDQU Y0, 32(SP)
	XORL    DX, DX
	SWAP(0)
	SWAP(1)
	SWAP(2)
	SWAP(3)
	SWAP(4)
	SWAP(5)
	SWAP(6)
	SWAP(7)
	MOVB    DX, (R8)

next:
	VPADDD Y12, Y13, Y13
	ADDQ   $const_groupBytes, SI
	ADDQ   $(2*const_groupPixels), DI
	INCQ   R8
	DECQ   CX
	JNE    group
	VZEROUPPER
	RET

run:
	VMOVDQU X11, (DI)
	MOVB    $0xff, (R8)
	JMP     next

#define BOOK    R10
#define PENDING R8
#define COUNT   R9 // only its low byte is true

// PUT adds a codeword to the pending bits.
#define PUT(table, index) \
	MOVL  (table+codeword_bits)(BOOK)(index*8), BX; \
	SHLXQ COUNT, BX, BX; \
	ORQ   BX, PENDING; \
	ADDL  (table+codeword_length)(BOOK)(index*8), COUNT

#define LITERAL(i) \
	MOVBLZX i(SI), AX; \
	PUT(codebook_heads, AX)

// FLUSH stores the pending bits, and keeps those that do not fill a byte.
#define FLUSH \
	MOVQ  PENDING, (DI); \
	MOVL  COUNT, BX; \
	ANDL  $7, COUNT; \
	ANDL  $56, BX; \
	SHRXQ BX, PENDING, PENDING; \
	SHRL  $3, BX; \
	ADDQ  BX, DI

// func writeSparseBMI2(c *codebook, matches []placedMatch, src []byte, out *byte, pending uint64, count uint) (written int, pendingAfter uint64, countAfter uint)
TEXT ·writeSparseBMI2(SB), NOSPLIT, $0-104
	MOVQ c+0(FP), BOOK
	MOVQ matches_base+8(FP), R11
	MOVQ matches_len+16(FP), R12
	MOVQ src_base+32(FP), R13
	MOVQ out+56(FP), DI
	MOVQ pending+64(FP), PENDING
	MOVQ count+72(FP), COUNT
	MOVQ R13, SI

literals:
	// They run from SI to the next match, or to the end.
	MOVQ  src_len+40(FP), CX
	TESTQ R12, R12
	JEQ   measured
	MOVL  placedMatch_start(R11), CX

measured:
	ADDQ R13, CX
	LEAQ -4(CX), DX
	CMPQ SI, DX
	JHI  rest

pixel:
	LITERAL(0)
	LITERAL(1)
	LITERAL(2)
	LITERAL(3)
	FLUSH
	ADDQ $4, SI
	CMPQ SI, DX
	JLS  pixel

rest:
	CMPQ SI, CX
	JEQ  match
	LITERAL(0)
	INCQ SI
	JMP  rest

match:
	FLUSH
	DECQ    R12
	JLT     done
	MOVL    placedMatch_token(R11), DX
	MOVL    DX, AX
	ANDL    $511, AX
	PUT(codebook_heads, AX)
	RORXL   $9, DX, AX
	ANDL    $511, AX
	MOVL    COUNT, CX
	PUT(codebook_tails, AX)
	SHRL    $18, DX
	SHLXQ   COUNT, DX, DX
	ORQ     DX, PENDING
	MOVWLZX (codebook_tails+codeword_total)(BOOK)(AX*8), COUNT
	ADDL    CX, COUNT
	FLUSH
	MOVL    placedMatch_end(R11), SI
	ADDQ    R13, SI
	ADDQ    $placedMatch__size, R11
	JMP     literals

done:
	SUBQ out+56(FP), DI
	MOVQ DI, written+80(FP)
	MOVQ PENDING, pendingAfter+88(FP)
	MOVQ COUNT, countAfter+96(FP)
	RET

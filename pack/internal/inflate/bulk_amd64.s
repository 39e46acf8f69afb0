//go:build !purego

#include "textflag.h"
#include "go_asm.h"

#define IN        SI
#define OUT       DI
#define BITS      R8
#define COUNT     R9 // only the low six bits are true, so a whole entry can be subtracted
#define LITERALS  R10
#define DISTANCES R11
#define LIT_MASK  R12
#define DIST_MASK R13
#define IN_LIMIT  R14
#define OUT_LIMIT R15

// REFILL leaves all 64 bits true to the input, though it counts only 56 to 63 of them. A literal
// and a match take at most 52, and four entries of literals 48, so the entry after them can be
// fetched before the next refill.
#define REFILL \
	SHLXQ COUNT, (IN), BX \
	ORQ   BX, BITS        \
	MOVL  COUNT, BX       \
	NOTL  BX              \
	ANDL  $56, BX         \
	SHRL  $3, BX          \
	ADDQ  BX, IN          \
	ORL   $56, COUNT

#define PEEK \
	MOVL BITS, AX     \
	ANDL LIT_MASK, AX \
	MOVL table_direct(LITERALS)(AX*4), AX

#define LITERAL \
	SHRXQ AX, BITS, BITS \
	SUBL  AX, COUNT      \
	MOVBLZX AH, BX       \
	SHRL  $16, AX        \
	MOVW  AX, (OUT)      \
	ADDQ  BX, OUT        \
	PEEK

// func bulkAVX2(s *stream, literals, distances *table, shuffles *[16]shuffle)
TEXT ·bulkAVX2(SB), NOSPLIT, $8-32
	MOVQ s+0(FP), AX
	MOVQ literals+8(FP), LITERALS
	MOVQ distances+16(FP), DISTANCES
	MOVQ table_mask(LITERALS), LIT_MASK
	MOVQ table_mask(DISTANCES), DIST_MASK
	MOVQ stream_bits(AX), BITS
	MOVQ stream_count(AX), COUNT
	MOVQ stream_src(AX), IN
	MOVQ stream_src+8(AX), IN_LIMIT
	LEAQ -8(IN)(IN_LIMIT*1), IN_LIMIT
	ADDQ stream_in(AX), IN
	MOVQ stream_dst(AX), OUT
	MOVQ OUT, start-8(SP)
	MOVQ stream_dst+8(AX), OUT_LIMIT
	LEAQ -const_slack(OUT)(OUT_LIMIT*1), OUT_LIMIT
	ADDQ stream_out(AX), OUT
	REFILL
	PEEK

	PCALIGN $32

next:
	CMPQ  IN, IN_LIMIT
	JA    done
	CMPQ  OUT, OUT_LIMIT
	JA    done
	REFILL
	TESTL $const_isLiteral, AX
	JZ    match
	LITERAL
	TESTL $const_isLiteral, AX
	JZ    match
	LITERAL
	TESTL $const_isLiteral, AX
	JZ    next
	LITERAL
	TESTL $const_isLiteral, AX
	JZ    next
	LITERAL
	JMP   next

match:
	// Nothing is consumed until the whole match is known to be good.
	SHRXQ AX, BITS, CX
	MOVL  CX, DX
	ANDL  DIST_MASK, DX
	MOVL  table_direct(DISTANCES)(DX*4), DX
	MOVL  AX, BX
	ORL   DX, BX
	TESTL $const_isRare, BX
	JNZ   done
	BZHIQ DX, CX, BP
	SHRXQ DX, CX, CX            // the input after the match
	RORXL $8, DX, BX
	SHRXL BX, BP, BP
	MOVL  DX, BX
	SHRL  $16, BX
	ADDL  BX, BP                // distance
	ADDL  AX, DX                // bits in all
	BZHIQ AX, BITS, BX
	SHRL  $8, AX
	SHRXL AX, BX, BX
	SHRL  $8, AX
	ADDL  AX, BX                // length
	ADDQ  OUT, BX               // end
	CMPQ  BX, OUT_LIMIT
	JA    done
	MOVQ  OUT, AX
	SUBQ  start-8(SP), AX
	CMPQ  BP, AX
	JA    done
	MOVQ  CX, BITS
	SUBL  DX, COUNT
	PEEK
	MOVQ  OUT, CX
	SUBQ  BP, CX                // where the copy comes from
	CMPL  BP, $32
	JB    near

far:
	VMOVDQU (CX), Y0
	VMOVDQU Y0, (OUT)
	ADDQ    $32, CX
	ADDQ    $32, OUT
	CMPQ    OUT, BX
	JB      far
	MOVQ    BX, OUT
	JMP     next

near:
	// The pattern is loaded once, and stored at each whole number of repeats that fits in 32 bytes.
	CMPL           BP, $16
	JAE            wide
	SHLL           $6, BP
	ADDQ           shuffles+24(FP), BP
	VBROADCASTI128 (CX), Y0
	VPSHUFB        shuffle_order(BP), Y0, Y0
	MOVQ           shuffle_step(BP), BP

fill:
	VMOVDQU Y0, (OUT)
	ADDQ    BP, OUT
	CMPQ    OUT, BX
	JB      fill
	MOVQ    BX, OUT
	JMP     next

wide:
	VMOVDQU (CX), Y0
	JMP     fill

done:
	VZEROUPPER
	MOVQ s+0(FP), AX
	SUBQ stream_src(AX), IN
	MOVQ IN, stream_in(AX)
	SUBQ stream_dst(AX), OUT
	MOVQ OUT, stream_out(AX)
	MOVQ BITS, stream_bits(AX)
	ANDL $63, COUNT
	MOVQ COUNT, stream_count(AX)
	RET

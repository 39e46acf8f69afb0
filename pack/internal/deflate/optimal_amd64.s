//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// NODE sets out to the address of the children of a place.
#define NODE(place, out) \
	MOVWLZX place, out; \
	SHRXL   R14, out, out; \
	LEAQ    finder_children(R15)(out*8), out

// DIFFER compares the 32 bytes in ours and at theirs. It leaves in AX a bit for each that differs,
// and in BX one for each where theirs is no greater.
#define DIFFER(ours, theirs) \
	VMOVDQU   theirs, Y1; \
	VPCMPEQB  ours, Y1, Y2; \
	VPMINUB   ours, Y1, Y3; \
	VPCMPEQB  Y1, Y3, Y3; \
	VPMOVMSKB Y2, AX; \
	VPMOVMSKB Y3, BX; \
	XORL      $-1, AX

// func descendAVX2(f *finder, found *candidate, src *byte, at, from, best int) int
//
// Neither the side that a place falls on nor whether it is the best so far can be predicted, so a
// step has no branch for them. R11 is the slot that awaits a place before at, and R12 one after it.
TEXT ·descendAVX2(SB), NOSPLIT, $8-56
	MOVQ    f+0(FP), R15
	MOVQ    found+8(FP), DI
	MOVQ    src+16(FP), SI
	MOVQ    at+24(FP), R8
	MOVQ    from+32(FP), R9
	MOVQ    best+40(FP), R10
	MOVQ    finder_shift(R15), R14
	ANDL    $3, R14
	NODE(R8, R11)
	LEAQ    4(R11), R12
	VMOVDQU (SI)(R8*1), Y0
	MOVQ    $const_treeDepth, 0(SP)

step:
	MOVQ R8, DX
	SUBQ R9, DX
	CMPQ DX, $const_Window
	JGT  leaf
	MOVQ DX, candidate_dist(DI)
	NODE(R9, R13)
	DIFFER(Y0, (SI)(R9*1))
	JEQ  long
	TZCNTL AX, CX

compared:
	MOVQ    CX, candidate_length(DI)
	MOVQ    $0, candidate_back(DI)
	LEAQ    candidate__size(DI), DX
	CMPQ    CX, R10
	CMOVQGT CX, R10
	CMOVQGT DX, DI

	// A place that sorts before at hands on the places after it, and the other way round.
	BLSIL   AX, AX
	LEAQ    4(R13), CX
	TESTL   AX, BX
	MOVQ    R12, DX
	CMOVQNE R11, DX
	CMOVQNE CX, R11
	CMOVQEQ R13, R12
	MOVLQSX (R13), AX
	MOVLQSX (CX), BX
	MOVL    R9, (DX)
	CMOVQNE BX, AX
	MOVQ    AX, R9
	DECQ    0(SP)
	JNE     step

leaf:
	MOVL $const_noPlace, (R11)
	MOVL $const_noPlace, (R12)

done:
	SUBQ found+8(FP), DI
	MOVQ DI, ret+48(FP)
	VZEROUPPER
	RET

long:
	XORL CX, CX

further:
	ADDQ    $32, CX
	CMPQ    CX, $const_maxMatch
	JGE     equal
	LEAQ    (SI)(CX*1), DX
	VMOVDQU (DX)(R8*1), Y4
	DIFFER(Y4, (DX)(R9*1))
	JEQ     further
	TZCNTL  AX, DX
	ADDQ    DX, CX
	CMPQ    CX, $const_maxMatch
	JLT     compared

equal:
	// The new place takes over the children of one that cannot be told from it.
	MOVL (R13), AX
	MOVL 4(R13), BX
	MOVL AX, (R11)
	MOVL BX, (R12)
	CMPQ R10, $const_maxMatch
	JGE  done
	MOVQ $const_maxMatch, candidate_length(DI)
	MOVQ $0, candidate_back(DI)
	ADDQ $candidate__size, DI
	JMP  done

// Four entries from the right place make the steps past a match's end too dear to be chosen.
DATA pastEnd<>+32(SB)/8, $0x4000000000000000
DATA pastEnd<>+40(SB)/8, $0x4000000000000000
DATA pastEnd<>+48(SB)/8, $0x4000000000000000
DATA pastEnd<>+56(SB)/8, $0x4000000000000000
GLOBL pastEnd<>(SB), RODATA, $64

// func planAVX2(steps *step, src []byte, first *int32, found *token, p *prices)
//
// It prices four lengths of a match at once. AVX2 has no minimum of 64-bit integers, but positive
// ones sort as the floats with the same bits do.
TEXT ·planAVX2(SB), NOSPLIT, $0-56
	MOVQ         steps+0(FP), DI
	MOVQ         src_len+16(FP), R8  // the place
	MOVQ         first+32(FP), R9
	MOVQ         found+40(FP), R10
	MOVQ         p+48(FP), R11
	LEAQ         (DI)(R8*8), DI
	XORL         R12, R12            // the price of the path from the next place
	XORL         R13, R13            // how many bytes are left
	VPCMPEQD     Y13, Y13, Y13
	VPSLLQ       $32, Y13, Y13
	VPBROADCASTQ pastEnd<>+32(SB), Y14

place:
	DECQ    R8
	INCQ    R13
	SUBQ    $8, DI
	MOVQ    src_base+8(FP), AX
	MOVBLZX (AX)(R8*1), AX
	ADDQ    prices_heads(R11)(AX*8), R12
	ADDQ    $(const_noTail*512), R12
	MOVL    (R9)(R8*4), R14
	MOVL    4(R9)(R8*4), R15
	CMPL    R14, R15
	JEQ     chosen
	MOVL    $const_minMatch, SI      // the next length to try
	VMOVDQA Y14, Y0

match:
	MOVL         (R10)(R14*4), AX
	RORXL        $9, AX, BX
	ANDL         $511, BX
	MOVL         AX, CX
	ANDL         $0xfffc0000, CX
	ADDQ         prices_tails(R11)(BX*8), CX
	VMOVQ        CX, X1
	VPBROADCASTQ X1, Y1
	MOVBLZX      AX, AX
	ADDL         $const_minMatch, AX
	CMPQ         AX, R13
	CMOVQGT      R13, AX             // the last length to try
	CMPQ         AX, $const_shortMatch
	JGT          whole

lengths:
	MOVQ    AX, DX
	SUBQ    SI, DX
	JLT     tried
	MOVL    $3, CX
	SUBQ    DX, CX
	MOVL    $0, BX
	CMOVQLT BX, CX
	LEAQ    pastEnd<>(SB), BX
	VPAND   (DI)(SI*8), Y13, Y2
	VPADDQ  (prices_heads+8*(256-const_minMatch))(R11)(SI*8), Y1, Y3
	VPADDQ  Y3, Y2, Y2
	VPOR    (BX)(CX*8), Y2, Y2
	VMINPD  Y2, Y0, Y0
	ADDQ    $4, SI
	CMPQ    DX, $4
	JGE     lengths
	LEAQ    1(AX), SI

tried:
	INCL         R14
	CMPL         R14, R15
	JNE          match
	VEXTRACTI128 $1, Y0, X1
	VMINPD       X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VMINPD       X1, X0, X0
	VMOVQ        X0, AX
	CMPQ         AX, R12
	CMOVQCS      AX, R12

chosen:
	MOVQ  R12, (DI)
	SHRQ  $32, R12
	SHLQ  $32, R12
	TESTQ R8, R8
	JNE   place
	VZEROUPPER
	RET

whole:
	CMPQ    AX, SI
	CMOVQGT AX, SI
	JMP     lengths

//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "vector_amd64.h"

#define GUESS(at) \
	VPABSW    at(SI), Y0  \
	VPMULHRSW Y15, Y0, Y0 \
	VPADDUSW  Y0, Y1, Y1  \
	VPMINUW   Y14, Y0, Y0 \
	VPADDUSW  Y0, Y2, Y2

// func guessAVX2(n int, score *lanes, coefficients *block, scale *lanes)
TEXT ·guessAVX2(SB), NOSPLIT, $0-32
	MOVQ    score+8(FP), DI
	MOVQ    coefficients+16(FP), SI
	MOVQ    scale+24(FP), DX
	VMOVDQU (DX), Y15
	WORDS(const_guessKnee, X14, Y14)
	VPXOR   Y1, Y1, Y1              // all
	VMOVDQU (DI), Y2                // the score, and the small
	MOVL    $4, CX

row:
	GUESS(0)
	GUESS(32)
	GUESS(64)
	GUESS(96)
	ADDQ     $128, SI
	DECL     CX
	JNZ      row
	VPSRLW   $1, Y1, Y1
	VPADDUSW Y1, Y2, Y2
	VMOVDQU  Y2, (DI)
	VZEROUPPER
	RET

// The registers that last through the quantiser's way back.
#define BEST0 Y9
#define BEST1 Y10
#define BEST2 Y11
#define DROPPED Y12
#define ONE Y13
#define SCALE Y14
#define SHIFT X15

// Its constants, which follow the choices at R8.
#define BYTE_MAX 1536(R8)
#define TABLED 1568(R8)
#define HIGH_BYTE 1600(R8) // makes VPSHUFB widen what it looks up

// LOSS turns the size of a miss into its score.
#define LOSS(y) \
	VPMULHRSW SCALE, y, y    \
	VPMINUW   BYTE_MAX, y, y \
	VPMULLW   y, y, y        \
	VPSRLW    SHIFT, y, y

// END_HERE is the score of ending the block at the position at BX.
#define END_HERE(before, y) \
	VPBROADCASTW (position_ends+2*before)(BX), y \
	VPADDUSW     DROPPED, y, y

// CHOOSE finds the best score and choice after one sort of level. The high level is Y1, with its
// place in the table in Y5 and the rest of its score in Y3. For the low one, those are Y2, Y6 and Y4.
#define CHOOSE(before, best) \
	VBROADCASTI128 (position_levels+16*before)(BX), Y0 \
	VPSHUFB        Y5, Y0, Y7                          \
	VPSHUFB        Y6, Y0, Y0                          \
	VPADDUSW       Y3, Y7, Y7                          \
	VPADDUSW       Y4, Y0, Y0                          \
	VPMINUW        Y0, Y7, best                        \
	VPCMPEQW       Y0, best, Y0                        \
	VPBLENDVB      Y0, Y2, Y1, Y0                      \
	END_HERE(before, Y7)                               \
	VPMINUW        Y7, best, best                      \
	VPCMPEQW       Y7, best, Y7                        \
	VPOR           Y7, Y0, Y0                          \
	VMOVDQU        Y0, (32*before)(R9)

// NEAREST reads the position at BX. It leaves the size in Y0 and the high level in Y1, and adds to DROPPED.
#define NEAREST \
	MOVWLZX      position_index(BX), AX      \
	SHLL         $5, AX                      \
	VPABSW       (SI)(AX*1), Y0              \
	VPBROADCASTW position_half(BX), Y1       \
	VPBROADCASTW position_reciprocal(BX), Y2 \
	VPADDW       Y0, Y1, Y1                  \
	VPMULHUW     Y2, Y1, Y1                  \
	VMOVDQU      Y0, Y2                      \
	LOSS(Y2)                                 \
	VPADDUSW     Y2, DROPPED, DROPPED

// func quantiseAVX2(n int, levels *block, out *outcome, coefficients *block, q *quantiser, scale, above, left *lanes)
TEXT ·quantiseAVX2(SB), 0, $1664-64
	MOVQ    levels+8(FP), DI
	MOVQ    coefficients+24(FP), SI
	MOVQ    q+32(FP), DX
	MOVQ    scale+40(FP), CX
	LEAQ    31(SP), R8
	ANDQ    $-32, R8
	VMOVDQU (CX), SCALE
	VMOVQ   quantiser_shift(DX), SHIFT
	WORDS(1, X13, ONE)
	WORDS(255, X0, Y0)
	VMOVDQU Y0, BYTE_MAX
	VPSRLW  $4, Y0, Y0
	VMOVDQU Y0, TABLED
	VPSLLW  $15, Y0, Y0
	VMOVDQU Y0, HIGH_BYTE
	MOVQ    quantiser_first(DX), R10

	VPCMPEQW BEST0, BEST0, BEST0
	VPXOR    BEST1, BEST1, BEST1
	VPXOR    BEST2, BEST2, BEST2
	VPXOR    DROPPED, DROPPED, DROPPED
	VMOVDQU  DROPPED, (DI)
	MOVL     $15, CX                        // the position
	LEAQ     (15*position__size)(DX), BX
	LEAQ     (15*96)(R8), R9                // its three choices
	ADDQ     $(15*32), DI                   // its level

tail:
	// Until some lane has a level, the only choice is to end.
	MOVQ    CX, R11             // the last position with choices
	NEAREST
	VPTEST  Y1, Y1
	JNZ     choose
	VMOVDQU Y1, (DI)
	END_HERE(0, BEST0)
	END_HERE(1, BEST1)
	END_HERE(2, BEST2)
	SUBQ    $32, DI
	SUBQ    $position__size, BX
	SUBQ    $96, R9
	DECQ    CX
	CMPQ    CX, R10
	JGE     tail
	MOVQ    CX, R11
	JMP     start

back:
	NEAREST

choose:
	VPSUBUSW     ONE, Y1, Y2
	VPBROADCASTW position_step(BX), Y4
	VPMULLW      Y4, Y1, Y3
	VPMULLW      Y4, Y2, Y4
	VPSUBW       Y3, Y0, Y3
	VPSUBW       Y4, Y0, Y4
	VPABSW       Y3, Y3
	VPABSW       Y4, Y4
	LOSS(Y3)
	LOSS(Y4)
	VPSUBUSW     TABLED, Y1, Y0
	VPADDUSW     Y0, Y3, Y3
	VPADDUSW     Y0, Y4, Y4

	// Add the best score of what follows each level.
	VPCMPGTW  ONE, Y1, Y5          // the high is at least 2, and so the low at least 1
	VPCMPEQW  ONE, Y1, Y6
	VPCMPGTW  ONE, Y2, Y7
	VPBLENDVB Y6, BEST1, BEST0, Y0
	VPBLENDVB Y5, BEST2, Y0, Y0
	VPADDUSW  Y0, Y3, Y3
	VPBLENDVB Y5, BEST1, BEST0, Y0
	VPBLENDVB Y7, BEST2, Y0, Y0
	VPADDUSW  Y0, Y4, Y4

	VPMINUW TABLED, Y1, Y5
	VPMINUW TABLED, Y2, Y6
	VPOR    HIGH_BYTE, Y5, Y5
	VPOR    HIGH_BYTE, Y6, Y6
	CHOOSE(0, BEST0)
	CHOOSE(1, BEST1)
	CHOOSE(2, BEST2)
	SUBQ    $32, DI
	SUBQ    $position__size, BX
	SUBQ    $96, R9
	DECQ    CX
	CMPQ    CX, R10
	JGE     back

start:
	// Follow the choices forward. Y1 marks a level before of at least 1, and Y2 of at least 2.
	MOVQ      above+48(FP), AX
	VMOVDQU   (AX), Y0
	MOVQ      left+56(FP), AX
	VPADDW    (AX), Y0, Y0
	VPXOR     Y8, Y8, Y8
	VPCMPGTW  Y8, Y0, Y1
	VPCMPGTW  ONE, Y0, Y2
	VPBLENDVB Y1, BEST1, BEST0, Y0
	VPBLENDVB Y2, BEST2, Y0, Y0
	MOVQ      out+16(FP), DX
	VMOVDQU   Y0, outcome_score(DX)
	VPXOR     Y3, Y3, Y3            // marks the lanes that have ended
	VPXOR     Y4, Y4, Y4            // the count
	VMOVD     R10, X5
	VPBROADCASTW X5, Y5             // the count so far, if this level is not 0
	JMP       next

forward:
	ADDQ      $32, DI
	ADDQ      $position__size, BX
	ADDQ      $96, R9
	VPADDW    ONE, Y5, Y5
	VMOVDQU   (R9), Y0
	VPBLENDVB Y1, 32(R9), Y0, Y0
	VPBLENDVB Y2, 64(R9), Y0, Y0
	VPOR      Y3, Y0, Y0
	VPSRAW    $15, Y0, Y3
	VPCMPGTW  Y8, Y0, Y1
	VPCMPGTW  ONE, Y0, Y2
	VPBLENDVB Y1, Y5, Y4, Y4
	VPAND     Y1, Y0, Y0
	MOVWLZX   position_index(BX), AX
	SHLL      $5, AX
	VPSIGNW   (SI)(AX*1), Y0, Y0
	VMOVDQU   Y0, (DI)

next:
	INCQ    CX
	CMPQ    CX, R11
	JLE     forward
	VMOVDQU Y4, outcome_count(DX)
	VPMINUW ONE, Y4, Y4
	VMOVDQU Y4, outcome_any(DX)
	VZEROUPPER
	RET

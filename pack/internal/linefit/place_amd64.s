//go:build !purego

#include "lanes_amd64.h"

// toSign moves bit n to the top of lane n, when it is the shift.
DATA toSign<>+0(SB)/8, $0x0000001e0000001f
DATA toSign<>+8(SB)/8, $0x0000001c0000001d
DATA toSign<>+16(SB)/8, $0x0000001a0000001b
DATA toSign<>+24(SB)/8, $0x0000001800000019
GLOBL toSign<>(SB), RODATA|NOPTR, $32

// TO_STEP clamps the position in Y0 for the member, takes the middle of its half, moves that to the
// nearest of the steps at DX, and stores it. Y15 must hold 64.
#define TO_STEP \
	CLAMP(member_least(SI), member_most(SI), Y0) \
	VADDPS    Y0, Y0, Y0                         \
	FLOOR(Y0)                                    \
	VADDPS    half<>(SB), Y0, Y0                 \
	VMULPS    half<>(SB), Y0, Y0                 \
	VCMPPS    GREATER, thirtyTwo<>(SB), Y0, Y2   \
	VSUBPS    Y0, Y15, Y1                        \
	VMINPS    Y1, Y0, Y0                         \
	NEAREST(LaneSteps_inverse(DX), LaneSteps_offset(DX), LaneSteps_last(DX), LaneSteps_size(DX), LaneSteps_bias(DX), Y0) \
	VSUBPS    Y0, Y15, Y1                        \
	VBLENDVPS Y2, Y1, Y0, Y0                     \
	VMOVUPS   Y0, member_at(SI)

// func roundAVX2(l *Line, s *LaneSteps, margins, lowMargin float32)
TEXT ·roundAVX2(SB), NOSPLIT, $0-24
	MOVQ         l+0(FP), DI
	MOVQ         s+8(FP), DX
	VBROADCASTSS margins+16(FP), Y0
	VBROADCASTSS lowMargin+20(FP), Y14
	VMOVUPS      LaneSteps_halves(DX), Y13
	VADDPS       Y13, Y0, Y0               // whole
	VDIVPS       Y0, Y13, Y13              // scale
	VDIVPS       Y0, Y14, Y14              // shift
	VMOVUPS      sixtyFour<>(SB), Y15
	FIRST_MEMBER

round:
	VMULPS member_along(SI), Y13, Y0
	VADDPS Y14, Y0, Y0
	TO_STEP
	NEXT_MEMBER(round)
	VZEROUPPER
	RET

// func stepErrorAVX2(l *Line, s *Steps, sum *Floats)
TEXT ·stepErrorAVX2(SB), NOSPLIT, $0-24
	MOVQ         l+0(FP), DI
	MOVQ         s+8(FP), DX
	VBROADCASTSS (Steps_ladder+ladder_inverse)(DX), Y10
	VBROADCASTSS (Steps_ladder+ladder_offset)(DX), Y11
	VPBROADCASTD (Steps_ladder+ladder_last)(DX), Y12
	VPBROADCASTD (Steps_ladder+ladder_size)(DX), Y13
	VPBROADCASTD (Steps_ladder+ladder_bias)(DX), Y14
	ZERO(Y15)
	FIRST_MEMBER

miss:
	VMOVUPS member_folded(SI), Y0
	NEAREST(Y10, Y11, Y12, Y13, Y14, Y0)
	VSUBPS member_folded(SI), Y0, Y0
	VMULPS Y0, Y0, Y0
	ADD_PRODUCT(member_pull(SI), Y0, Y15, Y0)
	NEXT_MEMBER(miss)

	VMULPS       Line_length(DI), Y15, Y15
	VBROADCASTSS Steps_relief(DX), Y0
	VMULPS       Y0, Y15, Y15
	MOVQ         sum+16(FP), AX
	VADDPS       (AX), Y15, Y15
	VMOVUPS      Y15, (AX)
	VZEROUPPER
	RET

// LOW_AND_SPAN works out both for a channel of the ends in Y0 and Y1.
#define LOW_AND_SPAN(ch, low, span) \
	FLOAT_CHANNEL(ch, Y0, low)            \
	FLOAT_CHANNEL(ch, Y1, span)           \
	VSUBPS low, span, span                \
	VMULPS perSixtyFour<>(SB), span, span \
	VSUBPS MEAN(ch), low, low

#define ABOVE(ch, low, to) VMOVUPS COLOR(ch), to; VSUBPS low, to, to

// MISS_SQUARED is for the position in Y0. Y15 must hold a half.
#define MISS_SQUARED(ch, low, span, to) \
	VMULPS Y0, span, Y3  \
	VADDPS Y15, Y3, Y3   \
	FLOOR(Y3)            \
	ABOVE(ch, low, to)   \
	VSUBPS Y3, to, to    \
	VMULPS to, to, to

#define BEST(field) (Line_Best+field)(DI)

// func placeAVX2(l *Line, s *LaneSteps, lanes Lanes)
//
// Y4 to Y7 are low, and Y8 to Y11 span. Short loops let the processor overlap more members than one long one would.
TEXT ·placeAVX2(SB), NOSPLIT, $160-17
	MOVQ    l+0(FP), DI
	MOVQ    s+8(FP), DX
	SCRATCH
	VMOVDQU Line_Ends(DI), Y0
	VMOVDQU (Line_Ends+32)(DI), Y1
	LOW_AND_SPAN(0, Y4, Y8)
	LOW_AND_SPAN(1, Y5, Y9)
	LOW_AND_SPAN(2, Y6, Y10)
	LOW_AND_SPAN(3, Y7, Y11)
	VMULPS  Y8, Y8, Y12           // colorLength
	ADD_PRODUCT(Y9, Y9, Y12, Y0)
	ADD_PRODUCT(Y10, Y10, Y12, Y0)
	VMULPS  Y11, Y11, Y13         // alphaLength
	FIRST_MEMBER

project:
	ABOVE(0, Y4, Y0)
	VMULPS  Y8, Y0, Y0
	ABOVE(1, Y5, Y1)
	ADD_PRODUCT(Y9, Y1, Y0, Y1)
	ABOVE(2, Y6, Y1)
	ADD_PRODUCT(Y10, Y1, Y0, Y1)
	VMULPS  COLOR_WEIGHT, Y0, Y0
	ABOVE(3, Y7, Y1)
	VMULPS  Y11, Y1, Y1
	ADD_PRODUCT(ALPHA_WEIGHT, Y1, Y0, Y1)
	VMULPS  COLOR_WEIGHT, Y12, Y1
	ADD_PRODUCT(ALPHA_WEIGHT, Y13, Y1, Y2)
	VADDPS  tiny<>(SB), Y1, Y1
	VDIVPS  Y1, Y0, Y0
	VMOVUPS Y0, member_at(SI)
	NEXT_MEMBER(project)

	VMOVUPS sixtyFour<>(SB), Y15
	FIRST_MEMBER

step:
	VMOVUPS member_at(SI), Y0
	TO_STEP
	NEXT_MEMBER(step)

	// Y12 is the total. Y13 has the last four positions, and so a row after every fourth.
	VMOVUPS half<>(SB), Y15
	ZERO(Y12); ZERO(Y13)
	XORL    BX, BX
	FIRST_MEMBER

measure:
	VMOVUPS    member_at(SI), Y0
	MISS_SQUARED(0, Y4, Y8, Y1)
	MISS_SQUARED(1, Y5, Y9, Y2)
	VADDPS     Y2, Y1, Y1
	MISS_SQUARED(2, Y6, Y10, Y2)
	VADDPS     Y2, Y1, Y1
	VMULPS     COLOR_WEIGHT, Y1, Y1
	MISS_SQUARED(3, Y7, Y11, Y2)
	ADD_PRODUCT(ALPHA_WEIGHT, Y2, Y1, Y2)
	VADDPS     Y1, Y12, Y12
	VCVTTPS2DQ Y0, Y0
	VPSLLD     $24, Y0, Y0
	VPSRLD     $8, Y13, Y13
	VPOR       Y0, Y13, Y13
	MOVL       BX, AX
	ANDL       $-32, AX
	VMOVDQU    Y13, (R8)(AX*1)
	ADDL       $8, BX
	NEXT_MEMBER(measure)

	MOVBLZX      lanes+16(FP), AX
	VMOVD        AX, X0
	VPBROADCASTD X0, Y0
	VPSLLVD      toSign<>(SB), Y0, Y0
	VCMPPS       LESS, BEST(Placing_Error), Y12, Y1
	VANDPS       Y1, Y0, Y0
	KEEP(Y0, Y12, BEST(Placing_Error), Y1)
	KEEP(Y0, Line_Ends(DI), BEST(Placing_Ends), Y1)
	KEEP(Y0, (Line_Ends+32)(DI), BEST(Placing_Ends+32), Y1)
	KEEP(Y0, SLOT(0), BEST(Placing_Positions), Y1)
	KEEP(Y0, SLOT(1), BEST(Placing_Positions+32), Y1)
	KEEP(Y0, SLOT(2), BEST(Placing_Positions+64), Y1)
	KEEP(Y0, SLOT(3), BEST(Placing_Positions+96), Y1)
	VZEROUPPER
	RET

SPLAT(eachByte, $0x01010101)
SPLAT(wholeWay, $0x40404040)
SPLAT(halfStep, $0x00200020)

// SUBSET_ENDS takes the ends of a subset into Y0 and Y1, for those of eight pixels that are in it.
#define SUBSET_ENDS(subset, first) \
	VPBROADCASTD (Painting_Partition+Partition_Sets+4*subset)(SI), Y2 \
	VPSRLD       $first, Y2, Y2                     \
	VPSLLVD      toSign<>(SB), Y2, Y2               \
	VPBROADCASTD (Painting_Ends+8*subset)(SI), Y3   \
	VBLENDVPS    Y2, Y3, Y0, Y0                     \
	VPBROADCASTD (Painting_Ends+8*subset+4)(SI), Y3 \
	VBLENDVPS    Y2, Y3, Y1, Y1

// SUMS gives low*(64-position) + high*position for each channel of eight pixels, in 16 bits.
#define SUMS(first, some, others) \
	VPBROADCASTD Painting_Ends(SI), Y0                  \
	VPBROADCASTD (Painting_Ends+4)(SI), Y1              \
	SUBSET_ENDS(1, first)                               \
	SUBSET_ENDS(2, first)                               \
	VPMOVZXBD    (Painting_Positions+first)(SI), Y2     \
	VPMOVZXBD    (Painting_Positions+16+first)(SI), Y3  \
	VPMULLD      eachByte<>(SB), Y2, Y2                 \
	VPMULLD      eachByte<>(SB), Y3, Y3                 \
	VPBLENDVB    Y14, Y3, Y2, Y2                        \
	VPSUBB       Y2, Y15, Y3                            \
	VPUNPCKLBW   Y1, Y0, some                           \
	VPUNPCKHBW   Y1, Y0, others                         \
	VPUNPCKLBW   Y2, Y3, Y0                             \
	VPUNPCKHBW   Y2, Y3, Y1                             \
	VPMADDUBSW   Y0, some, some                         \
	VPMADDUBSW   Y1, others, others

#define TO_BYTE(sums, to) VPADDW halfStep<>(SB), sums, to; VPSRLW $6, to, to

// NARROW widens sums to 16 bits, and then does as the Go function. Y1 becomes the bits that a half float loses.
#define NARROW(sums) \
	TO_BYTE(sums, Y0)                     \
	VPSLLW   $2, sums, sums               \
	VPADDW   Y0, sums, sums               \
	VPSRLW   $11, sums, Y1                \
	VPSRLW   $1, Y1, Y0; VPOR Y0, Y1, Y1  \
	VPSRLW   $2, Y1, Y0; VPOR Y0, Y1, Y1  \
	VPSRLW   $4, Y1, Y0; VPOR Y0, Y1, Y1  \
	VPANDN   sums, Y1, sums               \
	VPMULLW  evenBytes<>(SB), sums, Y0    \
	VPMULHUW evenBytes<>(SB), sums, sums  \
	VPSRLW   $15, Y0, Y0                  \
	VPADDW   Y0, sums, sums

// func paintAVX2(p *Painting, dst *texel.Block, wide bool)
//
// It takes one block, with a pixel in each lane.
TEXT ·paintAVX2(SB), NOSPLIT, $0-17
	MOVQ         p+0(FP), SI
	MOVQ         dst+8(FP), DI
	VPBROADCASTD Painting_Loose(SI), Y14
	VMOVDQU      wholeWay<>(SB), Y15
	SUMS(0, Y4, Y5)
	SUMS(8, Y6, Y7)
	CMPB         wide+16(FP), $0
	JNE          wide
	TO_BYTE(Y4, Y4); TO_BYTE(Y5, Y5); TO_BYTE(Y6, Y6); TO_BYTE(Y7, Y7)
	JMP          store

wide:
	NARROW(Y4); NARROW(Y5); NARROW(Y6); NARROW(Y7)

store:
	VPACKUSWB Y5, Y4, Y4
	VPACKUSWB Y7, Y6, Y6
	VMOVDQU   Y4, (DI)
	VMOVDQU   Y6, 32(DI)
	VZEROUPPER
	RET

//go:build !purego

#include "lanes_amd64.h"

SPLAT(drag, $0x38800000)

// PREPARE stores the curve of colour or alpha. It leaves middle in Y5, perSpread in Y6,
// byLow in Y7 and byHigh in Y8.
#define PREPARE(kind, sum, squares) \
	VMOVUPS WEIGHTS(kind), Y9             \
	VSUBPS  squares, sum, Y4              \
	VSUBPS  sum, Y9, Y7                   \
	VSUBPS  Y4, Y7, Y7                    \
	VMOVUPS Y7, CURVE(kind, Curves_Low)   \
	VMOVUPS Y4, CURVE(kind, Curves_Both)  \
	VMOVUPS squares, CURVE(kind, Curves_High) \
	VDIVPS  Y9, sum, Y5                   \
	VMULPS  drag<>(SB), Y9, Y9            \
	VMULPS  Y5, sum, Y6                   \
	VSUBPS  Y6, squares, Y6               \
	VADDPS  Y9, Y6, Y6                    \
	VADDPS  Y9, Y7, Y7                    \
	VADDPS  Y9, squares, Y8               \
	VMOVUPS one<>(SB), Y9                 \
	VDIVPS  Y6, Y9, Y6                    \
	VDIVPS  Y7, Y4, Y7                    \
	VDIVPS  Y8, Y4, Y8                    \
	VMOVUPS Y7, CURVE(kind, Curves_MakeUp) \
	VMOVUPS Y8, CURVE(kind, Curves_MakeUp+32)

// MAKE_UP sets to to free - (moved-from)*by.
#define MAKE_UP(free, moved, from, by, to) VSUBPS from, moved, to; VMULPS by, to, to; VSUBPS to, free, to

// SOLVE finds the ends of the channel whose moment is in SLOT(ch), and adds to the error in Y15.
// Y9 is freeLow, Y10 freeHigh, Y11 low and Y12 high.
#define SOLVE(kind, ch) \
	VMULPS  SLOT(ch), Y6, Y10       \
	VMULPS  Y5, Y10, Y11            \
	VMOVUPS MEAN(ch), Y9            \
	VSUBPS  Y11, Y9, Y9             \
	VADDPS  Y9, Y10, Y10            \
	BOUNDS(0, ch, Y0, Y1)           \
	BOUNDS(1, ch, Y13, Y14)         \
	VMAXPS  Y0, Y9, Y11             \
	VMINPS  Y1, Y11, Y11            \
	MAKE_UP(Y10, Y11, Y9, Y8, Y12)  \
	CLAMP(Y13, Y14, Y12)            \
	MAKE_UP(Y9, Y12, Y10, Y7, Y11)  \
	CLAMP(Y0, Y1, Y11)              \
	VMOVUPS Y11, IDEAL(0, ch)       \
	VMOVUPS Y12, IDEAL(1, ch)       \
	VSUBPS  Y11, Y12, Y9            \
	VMOVUPS SLOT(ch), Y10           \
	VADDPS  Y10, Y10, Y10           \
	VMULPS  Y10, Y9, Y9             \
	VSUBPS  MEAN(ch), Y11, Y11      \
	VSUBPS  MEAN(ch), Y12, Y12      \
	COST(kind, Y11, Y12, Y13, Y14)  \
	VSUBPS  Y9, Y11, Y11            \
	VADDPS  Y11, Y15, Y15

// func solveAVX2(l *Line)
TEXT ·solveAVX2(SB), NOSPLIT, $160-8
	MOVQ l+0(FP), DI
	SCRATCH

	// Y0 and Y1 are the sum and squares of colour, Y2 and Y3 those of alpha, and Y4 to Y7 the moments.
	ZERO(Y0); ZERO(Y1); ZERO(Y2); ZERO(Y3); ZERO(Y4); ZERO(Y5); ZERO(Y6); ZERO(Y7)
	VMOVUPS perSixtyFour<>(SB), Y15
	FIRST_MEMBER

sum:
	VMULPS member_at(SI), Y15, Y8
	VMULPS COLOR_WEIGHT, Y8, Y9
	VMULPS ALPHA_WEIGHT, Y8, Y10
	VADDPS Y9, Y0, Y0
	VADDPS Y10, Y2, Y2
	ADD_PRODUCT(Y8, Y9, Y1, Y11)
	ADD_PRODUCT(Y8, Y10, Y3, Y11)
	ADD_PRODUCT(COLOR(0), Y9, Y4, Y11)
	ADD_PRODUCT(COLOR(1), Y9, Y5, Y11)
	ADD_PRODUCT(COLOR(2), Y9, Y6, Y11)
	ADD_PRODUCT(COLOR(3), Y10, Y7, Y11)
	NEXT_MEMBER(sum)

	VMOVUPS Y4, SLOT(0); VMOVUPS Y5, SLOT(1); VMOVUPS Y6, SLOT(2); VMOVUPS Y7, SLOT(3)
	VMOVUPS Line_squares(DI), Y15
	PREPARE(0, Y0, Y1)
	SOLVE(0, 0)
	SOLVE(0, 1)
	SOLVE(0, 2)
	PREPARE(1, Y2, Y3)
	SOLVE(1, 3)
	VMOVUPS Y15, (Line_Target+Target_Left)(DI)
	VZEROUPPER
	RET

SPLAT(lowBits, $0x01010101)
SPLAT(sumOfColors, $0x01010100)

// ADD_FREE counts the channels in which an end is free, and adds their curves to Y0.
#define ADD_FREE(end, curve) \
	VMOVDQU   (Line_least+32*end)(DI), Y1    \
	VPANDN    (Line_most+32*end)(DI), Y1, Y1 \
	VPAND     lowBits<>(SB), Y1, Y1          \
	VPMULLD   sumOfColors<>(SB), Y1, Y2      \
	FLOAT_CHANNEL(3, Y2, Y2)                 \
	FLOAT_CHANNEL(3, Y1, Y1)                 \
	ADD_PRODUCT(CURVE(0, curve), Y2, Y0, Y2) \
	ADD_PRODUCT(CURVE(1, curve), Y1, Y0, Y1)

// func senseAVX2(l *Line)
TEXT ·senseAVX2(SB), NOSPLIT, $0-8
	MOVQ    l+0(FP), DI
	ZERO(Y0); ZERO(Y3)
	ADD_FREE(0, Curves_Low)
	ADD_FREE(1, Curves_High)
	VMAXPS  Y3, Y0, Y0
	VMOVUPS Y0, Line_Sensitivity(DI)
	VZEROUPPER
	RET

// GRID is a field of the Grid at DX for one kind of channel and one end.
#define GRID(kind, end, field) (Grid__size*(2*kind+end)+field)(DX)

// ON_GRID moves r to the nearest value.
#define ON_GRID(kind, end, r) \
	VBROADCASTSS GRID(kind, end, Grid_inverse), Y8 \
	VBROADCASTSS GRID(kind, end, Grid_offset), Y9  \
	VPBROADCASTD GRID(kind, end, Grid_last), Y10   \
	VPBROADCASTD GRID(kind, end, Grid_size), Y11   \
	VPBROADCASTD GRID(kind, end, Grid_bias), Y12   \
	NEAREST(Y8, Y9, Y10, Y11, Y12, r)

// OTHER_END finds the value for one end that makes up for the other's being off by miss.
#define OTHER_END(kind, ch, end, miss, to) \
	VMULPS  CURVE(kind, Curves_MakeUp+32*end), miss, Y8 \
	VMOVUPS IDEAL(end, ch), to                 \
	VSUBPS  Y8, to, to                         \
	BOUNDS(end, ch, Y8, Y9)                    \
	CLAMP(Y8, Y9, to)                          \
	ON_GRID(kind, end, to)

#define APPEND(value, color) VCVTTPS2DQ value, value; VPSLLD $8, color, color; VPOR value, color, color

// SNAP appends a channel to the ends in Y13 and Y14, and adds its cost to Y15. Y0 is low, Y1 high,
// Y2 otherLow and Y3 otherHigh, and Y4 to Y7 are how far each is from its ideal.
#define SNAP(kind, ch) \
	VMOVUPS   IDEAL(0, ch), Y0                  \
	VMOVUPS   IDEAL(1, ch), Y1                  \
	ON_GRID(kind, 0, Y0)                        \
	ON_GRID(kind, 1, Y1)                        \
	VSUBPS    IDEAL(0, ch), Y0, Y4              \
	VSUBPS    IDEAL(1, ch), Y1, Y5              \
	OTHER_END(kind, ch, 0, Y5, Y2)  \
	OTHER_END(kind, ch, 1, Y4, Y3) \
	VSUBPS    IDEAL(0, ch), Y2, Y6              \
	VSUBPS    IDEAL(1, ch), Y3, Y7              \
	COST(kind, Y4, Y7, Y8, Y9)                  \
	COST(kind, Y6, Y5, Y8, Y9)                  \
	VCMPPS    LESS, Y4, Y6, Y8                  \
	VMINPS    Y4, Y6, Y4                        \
	ZERO(Y9); VMAXPS Y9, Y4, Y4                 \
	VADDPS    Y4, Y15, Y15                      \
	VBLENDVPS Y8, Y2, Y0, Y0                    \
	VBLENDVPS Y8, Y1, Y3, Y1                    \
	APPEND(Y0, Y13)                             \
	APPEND(Y1, Y14)

// OUT_OF_BOUNDS adds to Y0 the bits in which a colour breaks the pins of an end.
#define OUT_OF_BOUNDS(end, color) \
	VMOVDQU (Line_most+32*end)(DI), Y1        \
	VPANDN  color, Y1, Y1                     \
	VPOR    Y1, Y0, Y0                        \
	VPANDN  (Line_least+32*end)(DI), color, Y1 \
	VPOR    Y1, Y0, Y0

// func snapAVX2(l *Line, grids *Grids, least *Floats)
TEXT ·snapAVX2(SB), NOSPLIT, $0-24
	MOVQ l+0(FP), DI
	MOVQ grids+8(FP), DX
	MOVQ least+16(FP), AX
	ZERO(Y13); ZERO(Y14); ZERO(Y15)
	SNAP(1, 3)
	SNAP(0, 2)
	SNAP(0, 1)
	SNAP(0, 0)

	ZERO(Y0); ZERO(Y2)
	OUT_OF_BOUNDS(0, Y13)
	OUT_OF_BOUNDS(1, Y14)
	VPCMPEQD Y2, Y0, Y0
	VCMPPS   LESS, (AX), Y15, Y1
	VANDPS   Y1, Y0, Y0
	KEEP(Y0, Y15, (AX), Y1)
	KEEP(Y0, Y13, Line_Ends(DI), Y1)
	KEEP(Y0, Y14, (Line_Ends+32)(DI), Y1)
	VZEROUPPER
	RET

// func chooseAVX2(t *Terms, choices []Choice, scaled *Floats, best *[2][Width]Ranked)
TEXT ·chooseAVX2(SB), NOSPLIT, $0-48
	MOVQ     t+0(FP), DI
	MOVQ     choices_base+8(FP), SI
	MOVQ     choices_len+16(FP), CX
	MOVQ     scaled+32(FP), AX
	VMOVUPS  (AX), Y15
	VPCMPEQD Y14, Y14, Y14
	VPSLLD   $10, Y14, Y13 // all but the bits of the index
	VMOVDQU  Y14, Y0       // first
	VMOVDQU  Y14, Y1       // second
	ZERO(Y2)               // the index

#define ADD_TERM(n) MOVBLZX (Choice_Terms+n)(SI), AX; SHLL $5, AX; VADDPS (DI)(AX*1), Y3, Y3

choice:
	VBROADCASTSS Choice_Factor(SI), Y3
	VMULPS       Y15, Y3, Y3
	ADD_TERM(0); ADD_TERM(1); ADD_TERM(2); ADD_TERM(3)
	VPAND        Y13, Y3, Y3
	VPOR         Y2, Y3, Y3
	VPMAXUD      Y3, Y0, Y4
	VPMINUD      Y3, Y0, Y0
	VPMINUD      Y4, Y1, Y1
	VPSUBD       Y14, Y2, Y2
	ADDQ         $Choice__size, SI
	DECQ         CX
	JNZ          choice

	MOVQ    best+40(FP), AX
	VMOVDQU Y0, (AX)
	VMOVDQU Y1, 32(AX)
	VZEROUPPER
	RET

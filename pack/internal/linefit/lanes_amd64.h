// What the vector routines share. Each is the twin of the Go function that calls it, which says what
// the numbers mean. A Y register holds one Floats or Words.

#include "go_asm.h"
#include "textflag.h"

// SPLAT defines a constant that has one value in every lane.
#define SPLAT(name, value) \
	DATA name<>+0(SB)/4, value; DATA name<>+4(SB)/4, value   \
	DATA name<>+8(SB)/4, value; DATA name<>+12(SB)/4, value  \
	DATA name<>+16(SB)/4, value; DATA name<>+20(SB)/4, value \
	DATA name<>+24(SB)/4, value; DATA name<>+28(SB)/4, value \
	GLOBL name<>(SB), RODATA|NOPTR, $32

SPLAT(half, $0.5)
SPLAT(one, $1.0)
SPLAT(thirtyTwo, $32.0)
SPLAT(sixtyFour, $64.0)
SPLAT(perSixtyFour, $0.015625)
SPLAT(tiny, $0x2b800000)
SPLAT(slight, $0x37800000)
SPLAT(lowByte, $255)
SPLAT(evenBytes, $0x00ff00ff)

// Conditions of VCMPPS. It compares its second register with its first.
#define LESS $1
#define AT_MOST $2
#define GREATER $14

#define ZERO(r) VPXOR r, r, r
#define FLOOR(r) VROUNDPS $1, r, r

// SCRATCH points R8 at the frame, aligned for vectors. SLOT is the nth vector there.
#define SCRATCH LEAQ 31(SP), R8; ANDQ $-32, R8
#define SLOT(n) (32*(n))(R8)

// CHANNEL takes a byte out of each Color, and FLOAT_CHANNEL makes a float of it.
#define CHANNEL(ch, colors, to) VPSRLD $(8*ch), colors, to; VPAND lowByte<>(SB), to, to
#define FLOAT_CHANNEL(ch, colors, to) CHANNEL(ch, colors, to); VCVTDQ2PS to, to

// ADD_PRODUCT adds a*b to sum, by way of spare.
#define ADD_PRODUCT(a, b, sum, spare) VMULPS a, b, spare; VADDPS spare, sum, sum

#define CLAMP(least, most, r) VMAXPS least, r, r; VMINPS most, r, r

// NEAREST is ladder.nearest, as a float.
#define NEAREST(inverse, offset, last, size, bias, r) \
	VMULPS     inverse, r, r \
	VADDPS     offset, r, r  \
	VCVTTPS2DQ r, r          \
	VPMINSD    last, r, r    \
	VPMADDWD   size, r, r    \
	VPADDD     bias, r, r    \
	VPSRLD     $8, r, r      \
	VCVTDQ2PS  r, r

// KEEP stores value in the lanes of mask, by way of spare.
#define KEEP(mask, value, place, spare) VMOVUPS place, spare; VBLENDVPS mask, value, spare, spare; VMOVUPS spare, place

// The Line is at DI. A loop over its pixels has the member at SI, and counts down in CX.
#define FIRST_MEMBER LEAQ Line_pixels(DI), SI; MOVL $16, CX
#define NEXT_MEMBER(label) ADDQ $member__size, SI; DECL CX; JNZ label
#define COLOR(ch) (member_color+32*ch)(SI)
#define COLOR_WEIGHT member_weight(SI)
#define ALPHA_WEIGHT (member_weight+32)(SI)
#define MEAN(ch) (Line_mean+32*ch)(DI)
#define WEIGHTS(kind) (Line_weights+32*kind)(DI)
#define IDEAL(end, ch) (Line_Target+Target_Ideal+128*end+32*ch)(DI)
#define CURVE(kind, part) (Line_Target+Target_Curves+Curves__size*kind+part)(DI)

// BOUNDS loads those of one end and channel.
#define BOUNDS(end, ch, least, most) \
	VMOVDQU (Line_least+32*end)(DI), least \
	VMOVDQU (Line_most+32*end)(DI), most   \
	FLOAT_CHANNEL(ch, least, least)        \
	FLOAT_CHANNEL(ch, most, most)

// COST replaces low with Curve.Cost(low, high), and spoils high.
#define COST(kind, low, high, spare, other) \
	VMULPS CURVE(kind, Curves_Low), low, spare    \
	VADDPS high, high, other                      \
	ADD_PRODUCT(CURVE(kind, Curves_Both), other, spare, other) \
	VMULPS spare, low, low                        \
	VMULPS high, high, high                       \
	ADD_PRODUCT(CURVE(kind, Curves_High), high, low, high)

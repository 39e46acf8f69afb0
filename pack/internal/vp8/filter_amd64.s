//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "vector_amd64.h"

// The samples across the edge, which lies between P0 and Q0.
#define P3 (SI)
#define P2 (SI)(BX*1)
#define P1 (SI)(BX*2)
#define P0 (SI)(DX*1)
#define Q0 (DI)
#define Q1 (DI)(BX*1)
#define Q2 (DI)(BX*2)
#define Q3 (DI)(DX*1)

#define THREE Y9
#define ROUGHNESS Y10
#define DETAIL Y11
#define ZERO Y12
#define BYTE_MAX Y13
#define SIGNED_MIN Y14
#define SIGNED_MAX Y15

#define DISTANCE(a, b, y) \
	VMOVDQU a, y    \
	VPSUBW  b, y, y \
	VPABSW  y, y

#define ROUGHEST(a, b) \
	DISTANCE(a, b, Y4) \
	VPMAXSW Y4, Y3, Y3

// PULL moves two samples towards each other.
#define PULL(before, up, after, down) \
	VPADDW  before, up, Y7    \
	VMOVDQU after, Y8         \
	VPSUBW  down, Y8, Y8      \
	CLAMP(ZERO, BYTE_MAX, Y7) \
	CLAMP(ZERO, BYTE_MAX, Y8) \
	VMOVDQU Y7, before        \
	VMOVDQU Y8, after

// EIGHTHS turns the step in Y0 into how far the nearest samples move: Y4 up, and Y5 down.
#define EIGHTHS \
	VPADDW   THREE, Y0, Y4      \
	VPCMPEQW Y5, Y5, Y5         \
	VPSUBW   Y5, Y4, Y5         \
	VPMINSW  SIGNED_MAX, Y4, Y4 \
	VPMINSW  SIGNED_MAX, Y5, Y5 \
	VPSRAW   $3, Y4, Y4         \
	VPSRAW   $3, Y5, Y5

// func smoothAVX2(n int, line []lanes, across, along int, limit *lanes, f *filter)
TEXT ·smoothAVX2(SB), NOSPLIT, $0-64
	MOVQ         line_base+8(FP), SI
	MOVQ         across+32(FP), BX
	MOVQ         along+40(FP), R8
	MOVQ         limit+48(FP), R9
	MOVQ         f+56(FP), R10
	SHLQ         $5, BX
	SHLQ         $5, R8
	LEAQ         (BX)(BX*2), DX
	MOVQ         filter_length(R10), CX
	VPBROADCASTW filter_roughness(R10), ROUGHNESS
	VPBROADCASTW filter_detail(R10), DETAIL
	VPXOR        ZERO, ZERO, ZERO
	WORDS(3, X9, THREE)
	WORDS(255, X13, BYTE_MAX)
	WORDS(0xff80, X14, SIGNED_MIN)
	WORDS(127, X15, SIGNED_MAX)

sample:
	LEAQ    (SI)(BX*4), DI
	VMOVDQU Q0, Y0
	VPSUBW  P0, Y0, Y0
	VMOVDQU P1, Y1
	VPSUBW  Q1, Y1, Y1

	// Y2 marks the lanes with detail, and Y6 those to filter.
	DISTANCE(P1, P0, Y3)
	ROUGHEST(Q1, Q0)
	VPCMPGTW DETAIL, Y3, Y2
	ROUGHEST(P3, P2)
	ROUGHEST(P2, P1)
	ROUGHEST(Q3, Q2)
	ROUGHEST(Q2, Q1)
	VPCMPGTW ROUGHNESS, Y3, Y3
	VPABSW   Y0, Y4
	VPABSW   Y1, Y5
	VPSLLW   $2, Y4, Y4
	VPADDW   Y5, Y4, Y4
	VMOVDQU  (R9), Y6
	VPCMPGTW Y4, Y6, Y6
	VPANDN   Y6, Y3, Y6

	// A step of 0 changes nothing.
	VPMULLW THREE, Y0, Y0
	CLAMP(SIGNED_MIN, SIGNED_MAX, Y1)
	CMPB    filter_outer(R10), $0
	JNE     outer
	VPAND   Y2, Y1, Y1
	VPADDW  Y1, Y0, Y0
	CLAMP(SIGNED_MIN, SIGNED_MAX, Y0)
	VPAND   Y6, Y0, Y0
	EIGHTHS
	PULL(P0, Y4, Q0, Y5)
	VPSRAW  $1, Y5, Y4
	VPSUBW  Y4, Y5, Y5            // half, rounded up
	VPANDN  Y5, Y2, Y5
	PULL(P1, Y5, Q1, Y5)
	JMP     next

outer:
	VPADDW Y1, Y0, Y0
	CLAMP(SIGNED_MIN, SIGNED_MAX, Y0)
	VPAND  Y6, Y0, Y0
	VPANDN Y0, Y2, Y1
	VPAND  Y2, Y0, Y0
	EIGHTHS
	VPSLLW $3, Y1, Y2
	VPADDW Y2, Y1, Y1         // nine times the step, in the lanes without detail
	VPSRLW $1, SIGNED_MAX, Y2
	VPADDW Y1, Y2, Y2
	VPSRAW $7, Y2, Y3
	PULL(P2, Y3, Q2, Y3)
	VPADDW Y1, Y2, Y2
	VPSRAW $7, Y2, Y3
	PULL(P1, Y3, Q1, Y3)
	VPADDW Y1, Y2, Y2
	VPSRAW $7, Y2, Y3
	VPADDW Y3, Y4, Y4
	VPADDW Y3, Y5, Y5
	PULL(P0, Y4, Q0, Y5)

next:
	ADDQ R8, SI
	DECQ CX
	JNZ  sample
	VZEROUPPER
	RET

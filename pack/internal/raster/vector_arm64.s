//go:build !purego

#include "textflag.h"

// PAIR looks up the two indices that start at a bit of word, and stores their colours.
#define PAIR(word, bit, at) \
	UBFX  $(bit), word, $8, R8; \
	UBFX  $(bit+8), word, $8, R9; \
	MOVWU (R3)(R8<<2), R8; \
	MOVWU (R3)(R9<<2), R9; \
	STPW  (R8, R9), at(R0)

// func expandNEON(dst, src []byte, p *Palette)
TEXT ·expandNEON(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), R0
	MOVD src_base+24(FP), R1
	MOVD src_len+32(FP), R2
	MOVD p+48(FP), R3
	LSR  $4, R2

group:
	// Sixteen pixels, which in most art are often all one colour.
	LDP.P 16(R1), (R4, R5)
	EOR   R4@>8, R4, R6
	EOR   R4, R5, R7
	ORR   R6, R7
	CBNZ  R7, mixed
	AND   $255, R4
	ADD   R4<<2, R3, R4
	VLD1R (R4), [V0.S4]
	FSTPQ (F0, F0), (R0)
	FSTPQ (F0, F0), 32(R0)
	B     advance

mixed:
	PAIR(R4, 0, 0)
	PAIR(R4, 16, 8)
	PAIR(R4, 32, 16)
	PAIR(R4, 48, 24)
	PAIR(R5, 0, 32)
	PAIR(R5, 16, 40)
	PAIR(R5, 32, 48)
	PAIR(R5, 48, 56)

advance:
	ADD  $64, R0
	SUBS $1, R2
	BNE  group
	RET

// func turnNEON(a, b, c, d, src *byte, stride, columns int)
TEXT ·turnNEON(SB), NOSPLIT, $0-56
	MOVD a+0(FP), R0
	MOVD b+8(FP), R1
	MOVD c+16(FP), R2
	MOVD d+24(FP), R3
	MOVD src+32(FP), R4
	MOVD stride+40(FP), R5
	MOVD columns+48(FP), R6

block:
	VLD1.P (R4)(R5), [V0.S4]
	VLD1.P (R4)(R5), [V1.S4]
	VLD1.P (R4)(R5), [V2.S4]
	VLD1.P (R4)(R5), [V3.S4]
	VZIP1  V1.S4, V0.S4, V4.S4
	VZIP2  V1.S4, V0.S4, V5.S4
	VZIP1  V3.S4, V2.S4, V6.S4
	VZIP2  V3.S4, V2.S4, V7.S4
	VZIP1  V6.D2, V4.D2, V0.D2
	VZIP2  V6.D2, V4.D2, V1.D2
	VZIP1  V7.D2, V5.D2, V2.D2
	VZIP2  V7.D2, V5.D2, V3.D2
	VST1.P [V0.S4], 16(R0)
	VST1.P [V1.S4], 16(R1)
	VST1.P [V2.S4], 16(R2)
	VST1.P [V3.S4], 16(R3)
	SUBS   $4, R6
	BGT    block
	RET

// func clearNEON(pix []byte)
TEXT ·clearNEON(SB), NOSPLIT, $0-24
	MOVD pix_base+0(FP), R0
	MOVD pix_len+8(FP), R1
	LSR  $5, R1
	MOVD $0xff000000, R2
	VDUP R2, V4.S4

group:
	VLD1   (R0), [V0.S4, V1.S4]
	VCMTST V4.S4, V0.S4, V2.S4
	VCMTST V4.S4, V1.S4, V3.S4
	VAND   V2.B16, V0.B16, V0.B16
	VAND   V3.B16, V1.B16, V1.B16
	VST1.P [V0.S4, V1.S4], 32(R0)
	SUBS   $1, R1
	BNE    group
	RET

// func skipNEON(first *byte, groups, step int, mask, blank uint64) int
TEXT ·skipNEON(SB), NOSPLIT, $0-48
	MOVD first+0(FP), R0
	MOVD groups+8(FP), R1
	MOVD step+16(FP), R2
	MOVD mask+24(FP), R3
	MOVD blank+32(FP), R4
	VDUP R4, V4.D2
	MOVD ZR, R5

group:
	VLD1 (R0), [V0.B16, V1.B16]
	VEOR V4.B16, V0.B16, V0.B16
	VEOR V4.B16, V1.B16, V1.B16
	VORR V1.B16, V0.B16, V0.B16
	VMOV V0.D[0], R6
	VMOV V0.D[1], R7
	ORR  R6, R7
	TST  R3, R7
	BNE  done
	ADD  R2, R0
	ADD  $32, R5
	SUBS $1, R1
	BNE  group

done:
	MOVD R5, ret+40(FP)
	RET

//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Go's assembler lacks these instructions. They take the numbers of vector registers, result last.
#define MUL_S(m, n, d) WORD $(0x4ea09c00 | m<<16 | n<<5 | d)
#define XTN_H(n, d)    WORD $(0x0e212800 | n<<5 | d)

// func hashRowNEON(links *link, busy *uint32, src *byte, at, end int) int
TEXT ·hashRowNEON(SB), NOSPLIT, $0-48
	MOVD  links+0(FP), R0
	MOVD  busy+8(FP), R1
	MOVD  src+16(FP), R2
	MOVD  at+24(FP), R3
	MOVD  end+32(FP), R4
	MOVD  $const_pixelHash, R5
	VDUP  R5, V16.S4
	VMOVQ $0x000800040000fffc, $0x001800140010000c, V17 // the place before each pixel of a group
	VEOR  V23.B16, V23.B16, V23.B16
	MOVD  ZR, R5                                        // the group's first pixel
	MOVD  ZR, R6                                        // how many groups are busy

group:
	// V0 and V1 hold the group, and each next pair of registers starts a pixel later.
	ADD   R3, R2, R7
	FLDPQ (R7), (F0, F1)
	FMOVQ 4(R7), F2
	FMOVQ 20(R7), F3
	FMOVQ 8(R7), F4
	FMOVQ 24(R7), F5
	FMOVQ 12(R7), F6
	FMOVQ 28(R7), F7
	CBZ   R5, hash
	FMOVQ -4(R7), F18
	VEOR  V0.B16, V18.B16, V18.B16
	VEOR  V6.B16, V1.B16, V19.B16
	VEOR  V5.B16, V7.B16, V20.B16
	VORR  V19.B16, V18.B16, V18.B16
	VORR  V20.B16, V18.B16, V18.B16
	VMOV  V18.D[0], R8
	VMOV  V18.D[1], R9
	ORR   R8, R9
	CBZ   R9, run

hash:
	MUL_S(16, 0, 0)
	MUL_S(16, 1, 1)
	MUL_S(16, 4, 4)
	MUL_S(16, 5, 5)
	VUSRA $const_foldBits, V0.S4, V2.S4
	VUSRA $const_foldBits, V1.S4, V3.S4
	VUSRA $const_foldBits, V4.S4, V6.S4
	VUSRA $const_foldBits, V5.S4, V7.S4
	MUL_S(16, 2, 2)
	MUL_S(16, 3, 3)
	VUSRA $(const_foldBits-1), V2.S4, V6.S4
	VUSRA $(const_foldBits-1), V3.S4, V7.S4
	MUL_S(16, 6, 6)
	MUL_S(16, 7, 7)
	VUZP2 V1.H8, V0.H8, V20.H8
	VUZP2 V3.H8, V2.H8, V21.H8
	VUZP2 V7.H8, V6.H8, V22.H8
	VUSHR $(16-const_tableBits), V20.H8, V20.H8
	VUSHR $(16-const_tableBits), V21.H8, V21.H8
	VUSHR $(16-const_tableBits), V22.H8, V22.H8
	MOVW  R5, (R1)(R6<<2)
	ADD   $1, R6

store:
	VST4.P [V20.H8, V21.H8, V22.H8, V23.H8], 64(R0)
	ADD    $const_groupPixels, R5
	ADD    $const_groupBytes, R3
	CMP    R4, R3
	BLT    group
	MOVD   R6, ret+40(FP)
	RET

run:
	VDUP R3, V20.H8
	VADD V17.H8, V20.H8, V20.H8
	VMOV V20.B16, V21.B16
	VMOV V20.B16, V22.B16
	B    store

// The state of the row whose turn it is. That of the other row is in R19 to R23.
#define PLACE R2
#define STOP  R3
#define OUT   R4
#define LINKS R5 // less twice the first place, so that twice a place leads to its link
#define ABOVE R6 // as a place in the window

#define OPEN(r) \
	MOVD (r+row_at)(R0), PLACE; \
	MOVD (r+row_links+8)(R0), STOP; \
	ADD  STOP<<2, PLACE, STOP; \
	MOVD (r+row_tokens)(R0), OUT; \
	MOVD (r+row_links)(R0), LINKS; \
	SUB  PLACE<<1, LINKS; \
	MOVD (r+row_above)(R0), R8; \
	MOVD $const_Window, ABOVE; \
	SUB  R8, ABOVE

#define EXCHANGE(a, b) \
	MOVD a, R8; \
	MOVD b, a; \
	MOVD R8, b

// TURN gives the turn to the other row. R0 and R24 point at the rows.
#define TURN \
	EXCHANGE(PLACE, R19); \
	EXCHANGE(STOP, R20); \
	EXCHANGE(OUT, R21); \
	EXCHANGE(LINKS, R22); \
	EXCHANGE(ABOVE, R23); \
	EXCHANGE(R0, R24)

// SAME sets out to how many bytes of whole pixels at from equal those in V0 and V1.
#define SAME(from, out) \
	VLD1  (from), [V2.S4, V3.S4]; \
	VCMEQ V0.S4, V2.S4, V2.S4; \
	VCMEQ V1.S4, V3.S4, V3.S4; \
	VUZP1 V3.H8, V2.H8, V2.H8; \
	XTN_H(2, 2); \
	FMOVD F2, out; \
	MVN   out, out; \
	RBIT  out, out; \
	CLZ   out, out; \
	LSR   $1, out

// RANK sets out to the rank of the candidate near bytes into the window that starts at R13.
#define RANK(near, out) \
	ADD near, R13, R14; \
	SAME(R14, out); \
	ORR out<<16, near, out

// TRY raises R9 to the rank of one of the places of the link at R10.
#define TRY(place) \
	MOVHU place(R10), R11; \
	SUB   PLACE, R11; \
	AND   $(const_Window-1), R11; \
	RANK(R11, R8); \
	CMP   R9, R8; \
	CSEL  HI, R8, R9, R9

// EXTEND sets out to the bytes of whole pixels that match at near, from out on and up to R15.
#define EXTEND(near, out, loop, done) \
loop: \
	CMP  R15, out; \
	BGE  done; \
	ADD  out, R12, R14; \
	VLD1 (R14), [V0.S4, V1.S4]; \
	ADD  near, R13, R14; \
	ADD  out, R14; \
	SAME(R14, R8); \
	ADD  R8, out; \
	TBNZ $5, R8, loop; \
done: \
	CMP  R15, out; \
	CSEL GT, R15, out, out

// DISTANCE sets R11 to the token of a match at the distance in the rank R9, less its length.
#define DISTANCE \
	MVN  R9, R9; \
	AND  $(const_Window-1), R9; \
	ORR  $2, R9, R8; \
	CLZW R8, R8; \
	NEG  R8, R8; \
	ADD  $30, R8; \
	LSR  R8, R9, R11; \
	LSL  R8, R11, R14; \
	SUB  R14, R9; \
	ADD  R8<<1, R11; \
	ADD  R11<<9, R25, R11; \
	ADD  R9<<18, R11

// func parsePairNEON(pair *[2]row, src *byte, shortest int)
//
// The rows take turns, a step each. Which candidate wins, and whether any does, cannot be
// predicted, so the usual step has no branch.
TEXT ·parsePairNEON(SB), NOSPLIT, $0-24
	MOVD pair+0(FP), R24
	MOVD src+8(FP), R1
	MOVD shortest+16(FP), R7
	MOVD $(256*512+256-const_minMatch), R25
	ADD  $row__size, R24, R0
	OPEN(0)
	TURN
	OPEN(0)

step:
	ADD  PLACE, R1, R12
	SUB  $const_Window, R12, R13
	ADD  PLACE<<1, LINKS, R10
	VLD1 (R12), [V0.S4, V1.S4]
	MOVD ZR, R9
	RANK(ABOVE, R9)
	TRY(link_one)
	TRY(link_two)
	TRY(link_four)
	LSR  $16, R9, R10
	SUB  PLACE, STOP, R15
	TBNZ $5, R10, long           // all of the look-ahead matches
	CMP  R15, R10
	BGT  cut

	// Store the pixel as two pairs of literals, or the match if there is one.
	DISTANCE
	ADD R10, R11

emit:
	MOVWU (R12), R8
	UBFX  $16, R8, $16, R9
	AND   $0xffff, R8
	ORR   R9<<32, R8
	AND   $0x0000ff000000ff00, R8, R9
	ADD   R9, R8
	MOVD  $4, R9
	MOVD  $8, R14
	CMP   R7, R10
	CSEL  HS, R11, R8, R8
	CSEL  HS, R10, R9, R10
	CSEL  HS, R9, R14, R14
	MOVD  R8, (OUT)
	ADD   R10, PLACE
	ADD   R14, OUT

next:
	CMP R20, R19
	BGE alone
	TURN
	B   step

alone:
	CMP STOP, PLACE
	BLT step

	MOVD row_tokens(R0), R8
	SUB  R8, OUT
	LSR  $2, OUT
	MOVD OUT, (row_tokens+8)(R0)
	MOVD row_tokens(R24), R8
	SUB  R8, R21
	LSR  $2, R21
	MOVD R21, (row_tokens+8)(R24)
	RET

cut:
	CMP  R7, R10
	BLO  emit
	MOVD R15, R10
	B    found

long:
	AND  $0xffff, R9
	EXTEND(R9, R10, extend, extended)
	CMP  ABOVE, R9
	BEQ  found
	MOVD ZR, R11
	EXTEND(ABOVE, R11, extendAbove, extendedAbove)
	CMP  R10, R11
	CSEL GT, R11, R10, R10
	CSEL GT, ABOVE, R9, R9

found:
	ADD R10, PLACE
	DISTANCE

split:
	CMP    $const_maxMatch, R10
	BLE    last
	MOVD   $const_maxMatch, R8
	MOVD   $(const_maxMatch/2), R9
	CMP    $(const_maxMatch+const_minMatch), R10
	CSEL   LT, R9, R8, R8
	SUB    R8, R10
	ADD    R11, R8
	MOVW.P R8, 4(OUT)
	B      split

last:
	ADD    R10, R11
	MOVW.P R11, 4(OUT)
	B      next

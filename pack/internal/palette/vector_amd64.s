//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Each is four words, to be laid over a point.
DATA middle<>+0(SB)/8, $0x07f807f807f807f8
GLOBL middle<>(SB), RODATA|NOPTR, $8
DATA full<>+0(SB)/8, $0x00ff00ff00ff00ff
GLOBL full<>(SB), RODATA|NOPTR, $8
DATA fullAlpha<>+0(SB)/8, $0x00ff000000000000
GLOBL fullAlpha<>(SB), RODATA|NOPTR, $8
DATA toSteps<>+0(SB)/8, $(const_toSteps*0x0001000100010001)
GLOBL toSteps<>(SB), RODATA|NOPTR, $8
DATA farAlpha<>+0(SB)/8, $0x6000000000000000
GLOBL farAlpha<>(SB), RODATA|NOPTR, $8
DATA halfAlpha<>+0(SB)/8, $0x07f8000000000000
GLOBL halfAlpha<>(SB), RODATA|NOPTR, $8

// func nearestAVX2(s *shelf, p point) uint8
TEXT ·nearestAVX2(SB), NOSPLIT, $0-17
	MOVQ s+0(FP), DI
	MOVQ shelf_pairs(DI), CX
	LEAQ shelf_groups(DI), SI

	// The caller stored the coordinates one by one, and a wider load would wait for those stores.
	MOVWLZX      p_r+8(FP), AX
	MOVWLZX      p_g+10(FP), BX
	MOVWLZX      p_b+12(FP), DX
	MOVWLZX      p_a+14(FP), R8
	SHLL         $16, BX
	SHLL         $16, R8
	ORL          BX, AX
	ORL          R8, DX
	VMOVD        AX, X0
	VMOVD        DX, X1
	VPBROADCASTD X0, Y0
	VPBROADCASTD X1, Y1
	VPBROADCASTQ middle<>(SB), Y2
	VPSUBW       Y2, Y0, Y0
	VPSUBW       Y2, Y1, Y1
	VPSLLW       $3, Y0, Y0 // red and green
	VPSLLW       $3, Y1, Y1 // blue and alpha
	VPCMPEQD     Y6, Y6, Y6
	VPSRLD       $1, Y6, Y6 // the least score of each lane

pair:
	VPMADDWD group_rg(SI), Y0, Y2
	VPMADDWD group_ba(SI), Y1, Y3
	VPMADDWD group__size+group_rg(SI), Y0, Y4
	VPMADDWD group__size+group_ba(SI), Y1, Y5
	VPADDD   group_bias(SI), Y2, Y2
	VPADDD   group__size+group_bias(SI), Y4, Y4
	VPADDD   Y3, Y2, Y2
	VPADDD   Y5, Y4, Y4
	VPMINSD  Y4, Y2, Y2
	VPMINSD  Y2, Y6, Y6
	ADDQ     $(2*group__size), SI
	DECQ     CX
	JNZ      pair

	// Spread the least score over all lanes, and find the first lane that had it.
	VPERM2I128 $1, Y6, Y6, Y2
	VPMINSD    Y6, Y2, Y2
	VPSHUFD    $0x4e, Y2, Y3
	VPMINSD    Y3, Y2, Y2
	VPSHUFD    $0xb1, Y2, Y3
	VPMINSD    Y3, Y2, Y2
	VPCMPEQD   Y6, Y2, Y3
	VMOVMSKPS  Y3, BX
	BSFL       BX, BX
	VMOVD      X2, AX
	ANDL       $31, AX
	LEAQ       (BX)(AX*8), AX
	MOVBLZX    shelf_indexes(DI)(AX*1), AX
	MOVB       AX, ret+16(FP)
	VZEROUPPER
	RET

// func pointsAVX2(dst []point, pixels *byte, w *weighting)
TEXT ·pointsAVX2(SB), NOSPLIT, $0-40
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         pixels+24(FP), SI
	MOVQ         w+32(FP), AX
	VPBROADCASTW weighting_gain(AX), Y4
	VPBROADCASTW weighting_floor(AX), Y5
	VPBROADCASTQ fullAlpha<>(SB), Y6
	VPMAXUW      Y6, Y5, Y5 // alpha itself always has full weight
	VPBROADCASTQ full<>(SB), Y6
	VPBROADCASTQ toSteps<>(SB), Y7

four:
	VPMOVZXBW (SI), Y0
	VPSHUFLW  $0xff, Y0, Y1
	VPSHUFHW  $0xff, Y1, Y1 // each pixel's alpha, in its four words
	VPMULLW   Y4, Y1, Y1
	VPMAXUW   Y5, Y1, Y1
	VPMINUW   Y6, Y1, Y1    // the weights
	VPMULLW   Y1, Y0, Y0
	VPMULHUW  Y7, Y0, Y0
	VMOVDQU   Y0, (DI)
	ADDQ      $16, SI
	ADDQ      $32, DI
	SUBQ      $4, CX
	JNZ       four
	VZEROUPPER
	RET

// func sumDistancesAVX2(a []point, b *point) int64
TEXT ·sumDistancesAVX2(SB), NOSPLIT, $0-40
	MOVQ  a_base+0(FP), SI
	MOVQ  a_len+8(FP), CX
	MOVQ  b+24(FP), DI
	VPXOR Y2, Y2, Y2 // four sums
	VPXOR Y3, Y3, Y3

four:
	VMOVDQU  (SI), Y0
	VPSUBW   (DI), Y0, Y0
	VPMADDWD Y0, Y0, Y0
	VPSRLQ   $32, Y0, Y1
	VPADDD   Y1, Y0, Y0
	VPBLENDD $0xaa, Y3, Y0, Y0
	VPADDQ   Y0, Y2, Y2
	ADDQ     $32, SI
	ADDQ     $32, DI
	SUBQ     $4, CX
	JNZ      four

	VEXTRACTI128 $1, Y2, X0
	VPADDQ       X0, X2, X2
	VPSHUFD      $0x4e, X2, X0
	VPADDQ       X0, X2, X2
	VMOVQ        X2, ret+32(FP)
	VZEROUPPER
	RET

// OFFERED loads the point of the index at a place in stage.offers into all of reg. It spoils AX.
#define OFFERED(place, reg) \
	MOVBLZX      (stage_offers+place)(DI), AX \
	VPBROADCASTQ tariff_at(DX)(AX*8), reg

// FOUR loads the points that four lanes, from first on, offer the present pixel. It spoils Y1 to Y3.
#define FOUR(first, reg) \
	OFFERED(8*first, reg)       \
	OFFERED(8*first+8, Y1)      \
	OFFERED(8*first+16, Y2)     \
	OFFERED(8*first+24, Y3)     \
	VPBLENDD $0x0c, Y1, reg, reg \
	VPBLENDD $0xc0, Y3, Y2, Y2  \
	VPBLENDD $0xf0, Y2, reg, reg

// SQUARES turns four points into the halves of their distances from the pixel Y4. Where Y5 has a
// great alpha, any difference in alpha grows by that much, which bars the lane.
#define SQUARES(from, to) \
	VPSUBW   Y4, from, to \
	VPSIGNW  to, Y5, Y3   \
	VPADDW   Y3, to, to   \
	VPMADDWD to, to, to

// func advanceAVX2(t *tracks, s *stage, points *[block]point, prices *tariff)
TEXT ·advanceAVX2(SB), NOSPLIT, $0-32
	MOVQ         t+0(FP), BX
	MOVQ         s+8(FP), DI
	MOVQ         points+16(FP), SI
	MOVQ         prices+24(FP), DX
	VMOVDQU      tracks_cost(BX), X8
	VMOVDQU      tracks_entry(BX), X9
	VMOVQ        tariff_shift(DX), X10
	VPBROADCASTQ farAlpha<>(SB), Y11
	VPBROADCASTQ halfAlpha<>(SB), Y12
	MOVL         $const_block, CX

pixel:
	// Y5 is farAlpha if the pixel is hidden or opaque, which is as far from half as alpha can be.
	VPBROADCASTQ (SI), Y4
	VPSUBW       Y12, Y4, Y5
	VPABSW       Y5, Y5
	VPCMPEQW     Y12, Y5, Y5
	VPAND        Y11, Y5, Y5

	// X0 becomes what the pixel adds to each lane. The last lane has the nearest entry.
	FOUR(0, Y13)
	FOUR(4, Y0)
	SQUARES(Y0, Y0)
	SQUARES(Y13, Y1)
	VPHADDD      Y0, Y1, Y0    // lanes 0, 1, 4, 5 and 2, 3, 6, 7
	VPERMQ       $0xd8, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPSHUFD      $0xff, X1, X2
	VPSUBD       X2, X0, X0
	VPSUBD       X2, X1, X1
	VPSRAD       X10, X0, X0
	VPSRAD       X10, X1, X1
	VPACKSSDW    X1, X0, X0
	VPINSRW      $const_literalLane, tariff_literal(DX), X0, X0

	// Each lane goes on, or is entered afresh if that is cheaper.
	VPCMPGTW     X9, X8, X1
	VPACKSSWB    X1, X1, X1
	VPMOVMSKB    X1, AX
	MOVB         AX, stage_entered(DI)
	VPMINSW      X9, X8, X8
	VPADDSW      X0, X8, X8
	VPHMINPOSUW  X8, X1
	VPEXTRB      $2, X1, stage_winners(DI)
	VPBROADCASTW X1, X1
	VPSUBW       X1, X8, X8

	INCQ DI
	ADDQ $point__size, SI
	DECL CX
	JNZ  pixel
	VMOVDQU X8, tracks_cost(BX)
	VZEROUPPER
	RET

//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A vector holds one pixel of each of eight rows, and a wave is two such halves.
#define UPPER        Y15 // the pixels that were finished last, which are to the left of the next
#define LOWER        Y14
#define UPPER_CORNER Y13 // the pixels above those
#define LOWER_CORNER Y12
#define ROTATION     Y11
#define ONES         Y10
#define FILL         Y9

#define SLANT  BX // from a pixel to the one below and to the left
#define SLANT3 DX // three times that

DATA rotation<>+0(SB)/8, $0x0605040302010007
GLOBL rotation<>(SB), RODATA, $8

// TRANSPOSE swaps the rows and columns of the four by four pixels in each half of Y0 to Y3.
#define TRANSPOSE \
	VPUNPCKLDQ  Y1, Y0, Y4; \
	VPUNPCKHDQ  Y1, Y0, Y5; \
	VPUNPCKLDQ  Y3, Y2, Y6; \
	VPUNPCKHDQ  Y3, Y2, Y7; \
	VPUNPCKLQDQ Y6, Y4, Y0; \
	VPUNPCKHQDQ Y6, Y4, Y1; \
	VPUNPCKLQDQ Y7, Y5, Y2; \
	VPUNPCKHQDQ Y7, Y5, Y3

// GATHER puts in the frame four vectors, from the four rows at top and the four at bottom.
#define GATHER(top, bottom, frame) \
	VMOVDQU     (top), X0; \
	VMOVDQU     (top)(SLANT*1), X1; \
	VMOVDQU     (top)(SLANT*2), X2; \
	VMOVDQU     (top)(SLANT3*1), X3; \
	VINSERTI128 $1, (bottom), Y0, Y0; \
	VINSERTI128 $1, (bottom)(SLANT*1), Y1, Y1; \
	VINSERTI128 $1, (bottom)(SLANT*2), Y2, Y2; \
	VINSERTI128 $1, (bottom)(SLANT3*1), Y3, Y3; \
	TRANSPOSE; \
	VMOVDQA     Y0, (frame+0)(R12); \
	VMOVDQA     Y1, (frame+32)(R12); \
	VMOVDQA     Y2, (frame+64)(R12); \
	VMOVDQA     Y3, (frame+96)(R12)

// SCATTER undoes GATHER.
#define SCATTER(top, bottom, frame) \
	VPOR         (frame+0)(R12), FILL, Y0; \
	VPOR         (frame+32)(R12), FILL, Y1; \
	VPOR         (frame+64)(R12), FILL, Y2; \
	VPOR         (frame+96)(R12), FILL, Y3; \
	TRANSPOSE; \
	VMOVDQU      X0, (top); \
	VMOVDQU      X1, (top)(SLANT*1); \
	VMOVDQU      X2, (top)(SLANT*2); \
	VMOVDQU      X3, (top)(SLANT3*1); \
	VEXTRACTI128 $1, Y0, (bottom); \
	VEXTRACTI128 $1, Y1, (bottom)(SLANT*1); \
	VEXTRACTI128 $1, Y2, (bottom)(SLANT*2); \
	VEXTRACTI128 $1, Y3, (bottom)(SLANT3*1)

// APART sets out to the distance between a and b, and low to the lesser of them.
#define APART(a, b, low, out) \
	VPMINUB a, b, low; \
	VPMAXUB a, b, out; \
	VPSUBB  low, out, out

// UNDO finishes the vector at frame, and moves left and corner on. half is where its rows are in lanes.
//
// Every filter is taken for Paeth's, in which left always wins if its distance is forced to zero. What
// stands in for left is then the mean of two pixels, each of them left or up, or else zero.
// The corner can win only if it lies between left and up, and then its distance fits a byte.
#define UNDO(left, up, corner, half, frame) \
	APART(up, corner, Y4, Y2); \
	APART(left, corner, Y5, Y3); \
	VPCMPEQB  corner, Y4, Y4; \
	VPCMPEQB  corner, Y5, Y5; \
	VPCMPEQB  Y4, Y5, Y4; \
	APART(Y2, Y3, Y5, Y6); \
	VPOR      Y4, Y6, Y6; \
	VPMINUB   Y3, Y6, Y6; \
	VPCMPEQB  Y3, Y6, Y3; \
	VPBLENDVB Y3, up, corner, Y3; \
	VPAND     (lanes_paeth+half)(R13), Y2, Y2; \
	VPMINUB   Y2, Y6, Y6; \
	VPCMPEQB  Y2, Y6, Y2; \
	VPXOR     left, up, Y4; \
	VPAND     (lanes_up+half)(R13), Y4, Y5; \
	VPAND     (lanes_upOrAverage+half)(R13), Y4, Y4; \
	VPXOR     left, Y5, Y5; \
	VPXOR     left, Y4, Y4; \
	VPXOR     Y4, Y5, Y6; \
	VPAVGB    Y4, Y5, Y4; \
	VPAND     ONES, Y6, Y6; \
	VPSUBB    Y6, Y4, Y4; \
	VPAND     (lanes_notNone+half)(R13), Y4, Y4; \
	VPBLENDVB Y2, Y4, Y3, left; \
	VPADDB    (frame)(R12), left, left; \
	VMOVDQA   left, (frame)(R12); \
	VMOVDQA   up, corner

// STEP moves the wave on by a pixel. What a row finished last is above the next row's next pixel.
#define STEP(i) \
	VPERMD       UPPER, ROTATION, Y0; \
	VPERMD       LOWER, ROTATION, Y1; \
	VPBROADCASTD (4*i)(SI), Y2; \
	VPBLENDD     $1, Y0, Y1, Y1; \
	VPBLENDD     $1, Y2, Y0, Y0; \
	UNDO(UPPER, Y0, UPPER_CORNER, 0, 32*i); \
	UNDO(LOWER, Y1, LOWER_CORNER, 32, 128+32*i)

// func waveAVX2(above *byte, pitch, width int, filters *lanes, fill uint32)
TEXT ·waveAVX2(SB), NOSPLIT, $288-36
	MOVQ         above+0(FP), SI
	MOVQ         pitch+8(FP), SLANT
	MOVQ         width+16(FP), CX
	MOVQ         filters+24(FP), R13
	MOVL         fill+32(FP), AX
	VMOVD        AX, X9
	VPBROADCASTD X9, FILL
	LEAQ         31(SP), R12
	ANDQ         $~31, R12
	LEAQ         (SI)(SLANT*1), R8    // R8 to R11 lead four rows each
	SUBQ         $4, SLANT
	LEAQ         (SLANT)(SLANT*2), SLANT3
	LEAQ         (R8)(SLANT*4), R9
	LEAQ         (R9)(SLANT*4), R10
	LEAQ         (R10)(SLANT*4), R11
	ADDQ         $(const_waveRows-1), CX
	VPMOVZXBD    rotation<>(SB), ROTATION
	VPCMPEQB     ONES, ONES, ONES
	VPABSB       ONES, ONES
	VPXOR        UPPER, UPPER, UPPER
	VPXOR        LOWER, LOWER, LOWER
	VPXOR        UPPER_CORNER, UPPER_CORNER, UPPER_CORNER
	VPXOR        LOWER_CORNER, LOWER_CORNER, LOWER_CORNER

pixels:
	GATHER(R8, R9, 0)
	GATHER(R10, R11, 128)
	STEP(0)
	STEP(1)
	STEP(2)
	STEP(3)
	SCATTER(R8, R9, 0)
	SCATTER(R10, R11, 128)
	ADDQ $16, SI
	ADDQ $16, R8
	ADDQ $16, R9
	ADDQ $16, R10
	ADDQ $16, R11
	SUBQ $4, CX
	JGT  pixels
	VZEROUPPER
	RET

// Where the bytes of four pixels come from. The fourth is zeroed.
DATA fromRGB<>+0(SB)/8, $0x8005040380020100
DATA fromRGB<>+8(SB)/8, $0x800b0a0980080706
GLOBL fromRGB<>(SB), RODATA, $16

// func widenRGBAVX2(dst, src *byte, pixels int)
TEXT ·widenRGBAVX2(SB), NOSPLIT, $0-24
	MOVQ           dst+0(FP), DI
	MOVQ           src+8(FP), SI
	MOVQ           pixels+16(FP), CX
	VBROADCASTI128 fromRGB<>(SB), Y1
	VPCMPEQB       Y2, Y2, Y2
	VPSLLD         $24, Y2, Y2

pixels:
	VMOVDQU     (SI), X0
	VINSERTI128 $1, 12(SI), Y0, Y0
	VPSHUFB     Y1, Y0, Y0
	VPOR        Y2, Y0, Y0
	VMOVDQU     Y0, (DI)
	ADDQ        $24, SI
	ADDQ        $32, DI
	SUBQ        $8, CX
	JGT         pixels
	VZEROUPPER
	RET

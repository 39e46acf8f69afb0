//go:build !purego

#include "textflag.h"
#include "vector_amd64.h"

// DOWN mixes eight pairs of blue and red from the two rows of chroma.
#define DOWN(offset, y) \
	VPMOVZXBW offset(R8)(BX*1), y  \
	VPMOVZXBW offset(R9)(BX*1), Y3 \
	VPADDW    y, Y3, Y3            \
	VPADDW    y, y, y              \
	VPADDW    Y3, y, y

// WITH_ALPHA writes eight pixels, with the alpha of those at SI.
#define WITH_ALPHA(offset, y) \
	VPBLENDVB Y15, offset(SI)(BX*4), y, y \
	VMOVDQU   y, offset(DI)(BX*4)

// func toColoursAVX2(to, alphas, luma, near, far []byte)
TEXT ·toColoursAVX2(SB), NOSPLIT, $0-120
	MOVQ to_base+0(FP), DI
	MOVQ to_len+8(FP), CX
	MOVQ alphas_base+24(FP), SI
	MOVQ luma_base+48(FP), DX
	MOVQ near_base+72(FP), R8
	MOVQ far_base+96(FP), R9
	WORDS(8, X6, Y6)
	WORDS(19077, X7, Y7)
	WORDS(26149, X8, Y8)
	WORDS(14234, X9, Y9)
	WORDS(6419, X10, Y10)
	WORDS(13320, X11, Y11)
	WORDS(8708, X12, Y12)
	WORDS(33050, X13, Y13)
	WORDS(17685, X14, Y14)
	SPLAT(0xff000000, X15, Y15)
	SHRQ $2, CX
	XORL BX, BX
	JMP  next

sixteen:
	// Y0 becomes the chroma of the even pixels, and Y2 of the odd.
	DOWN(0, Y0)
	DOWN(2, Y1)
	DOWN(4, Y2)
	VPADDW Y1, Y1, Y3
	VPADDW Y6, Y1, Y1
	VPADDW Y3, Y1, Y1
	VPADDW Y1, Y0, Y0
	VPADDW Y1, Y2, Y2
	VPSRLW $4, Y0, Y0
	VPSRLW $4, Y2, Y2

	// Luma (Y0), blue (Y1) and red (Y2) go in high bytes, so that a product's high half has lost 8 bits.
	VPSLLD    $16, Y2, Y1
	VPBLENDW  $0xaa, Y1, Y0, Y1
	VPSRLD    $16, Y0, Y0
	VPBLENDW  $0xaa, Y2, Y0, Y2
	VPMOVZXBW (DX)(BX*1), Y0
	VPSLLW    $8, Y0, Y0
	VPSLLW    $8, Y1, Y1
	VPSLLW    $8, Y2, Y2
	VPMULHUW  Y7, Y0, Y0

	// Y3 becomes red, Y4 green and Y5 blue. Subtracting stops at 0.
	VPMULHUW Y8, Y2, Y3
	VPADDW   Y0, Y3, Y3
	VPSUBUSW Y9, Y3, Y3
	VPMULHUW Y13, Y1, Y5
	VPADDW   Y0, Y5, Y5
	VPSUBUSW Y14, Y5, Y5
	VPMULHUW Y10, Y1, Y1
	VPMULHUW Y11, Y2, Y2
	VPADDW   Y12, Y0, Y4
	VPSUBUSW Y1, Y4, Y4
	VPSUBUSW Y2, Y4, Y4
	VPSRLW   $6, Y3, Y3
	VPSRLW   $6, Y4, Y4
	VPSRLW   $6, Y5, Y5

	VPACKUSWB  Y5, Y3, Y3
	VPACKUSWB  Y4, Y4, Y4
	VPUNPCKLBW Y4, Y3, Y0
	VPUNPCKHBW Y4, Y3, Y1
	VPUNPCKLWD Y1, Y0, Y2
	VPUNPCKHWD Y1, Y0, Y3
	VPERM2I128 $0x20, Y3, Y2, Y0
	VPERM2I128 $0x31, Y3, Y2, Y1
	WITH_ALPHA(0, Y0)
	WITH_ALPHA(32, Y1)
	ADDQ       $16, BX

next:
	CMPQ BX, CX
	JB   sixteen
	VZEROUPPER
	RET

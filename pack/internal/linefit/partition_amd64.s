//go:build !purego

#include "lanes_amd64.h"

// The numbers from 0 to 15, and how many bits each has.
DATA nibbles<>+0(SB)/8, $0x0706050403020100
DATA nibbles<>+8(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL nibbles<>(SB), RODATA|NOPTR, $16
DATA bitCounts<>+0(SB)/8, $0x0302020102010100
DATA bitCounts<>+8(SB)/8, $0x0403030203020201
GLOBL bitCounts<>(SB), RODATA|NOPTR, $16

SPLAT(fifteens, $0x0f0f0f0f)
SPLAT(sixteens, $0x10101010)
SPLAT(sheetBits, $0x000f000f)
SPLAT(secondHalf, $0x00100010)

#define EVERY_BYTE(from, to) VMOVD from, X0; VPBROADCASTB X0, to

// TABLE says, for each set of a row's pixels, how many are in the cluster. It moves on to the next row.
#define TABLE(cluster, to) EVERY_BYTE(cluster, to); VPAND Y1, to, to; VPSHUFB to, Y2, to; SHRL $4, cluster

#define ROW(set, row) (sheet_rows+128*set+32*row)(SI)
#define SIZE(set) (sheet_sizes+32*set)(SI)

// SHARED counts the pixels that one set of each partition has in a cluster.
#define SHARED(set, t0, t1, t2, t3, to) \
	VPSHUFB ROW(set, 0), t0, to                    \
	VPSHUFB ROW(set, 1), t1, Y0; VPADDB Y0, to, to \
	VPSHUFB ROW(set, 2), t2, Y0; VPADDB Y0, to, to \
	VPSHUFB ROW(set, 3), t3, Y0; VPADDB Y0, to, to
#define IN_FIRST(set, to) SHARED(set, Y8, Y9, Y10, Y11, to)
#define IN_SECOND(set, to) SHARED(set, Y12, Y13, Y14, Y15, to)

// ADD_STRAYS takes a set's size and its pixels in two clusters. It adds all of strays but the size to Y5.
#define ADD_STRAYS(size, x, y) \
	VMOVDQU size, Y3                     \
	VPSUBB  x, Y3, Y3; VPSUBB y, Y3, Y3  \
	VPMAXUB x, Y3, Y4; VPMAXUB y, Y4, Y4 \
	VPMINUB x, Y3, Y3; VPMINUB y, Y3, Y3 \
	VPSUBB  Y4, Y3, Y4                   \
	VPADDB  Y3, Y3, Y3                   \
	VPADDB  Y4, Y5, Y5                   \
	VPADDB  Y3, Y5, Y5

// CLUSTER_SIZE keeps the size of a cluster in a slot.
#define CLUSTER_SIZE(cluster, n) POPCNTL cluster, DX; EVERY_BYTE(DX, Y0); VMOVDQU Y0, SLOT(n)

// WIDEN turns 16 bytes of the best into entries of the shortlist, but for the place in the sheet.
#define WIDEN(bytes, to) \
	VPMOVZXBW bytes, to             \
	VPAND     sheetBits<>(SB), to, Y3 \
	VPSRLW    $4, to, to            \
	VPSLLW    $5, to, to            \
	VPOR      Y3, to, to            \
	VPSLLW    $5, to, to

#define BEST SLOT(2)

// func compareAVX2(sheets []sheet, first, second Set, three bool, best *shortlist)
//
// It takes one block, with a partition in each byte. For each place in a sheet, BEST has the least
// measure, times 16, plus the number of that sheet.
TEXT ·compareAVX2(SB), NOSPLIT, $128-48
	MOVQ           sheets_base+0(FP), SI
	MOVL           first+24(FP), AX
	MOVL           second+28(FP), BX
	SCRATCH
	CLUSTER_SIZE(AX, 0)
	CLUSTER_SIZE(BX, 1)
	VBROADCASTI128 nibbles<>(SB), Y1
	VBROADCASTI128 bitCounts<>(SB), Y2
	TABLE(AX, Y8); TABLE(AX, Y9); TABLE(AX, Y10); TABLE(AX, Y11)
	TABLE(BX, Y12); TABLE(BX, Y13); TABLE(BX, Y14); TABLE(BX, Y15)
	VPCMPEQB       Y0, Y0, Y0
	VMOVDQU        Y0, BEST
	XORL           CX, CX

sheet:
	IN_FIRST(0, Y1)
	CMPB three+32(FP), $0
	JNE  threeSets

	// The first set and the first cluster differ in the sum of their sizes, less twice what they share.
	VMOVDQU SIZE(0), Y0
	VPADDB  SLOT(0), Y0, Y0
	VPSUBB  Y1, Y0, Y0
	VPSUBB  Y1, Y0, Y0
	VMOVDQU sixteens<>(SB), Y1
	VPSUBB  Y0, Y1, Y1
	VPMINUB Y0, Y1, Y1
	JMP     keep

threeSets:
	// Y6 and Y7 are what the sets so far leave of the first two clusters, and so at last the third set's.
	VMOVDQU sixteens<>(SB), Y5
	IN_SECOND(0, Y2)
	VMOVDQU SLOT(0), Y6
	VMOVDQU SLOT(1), Y7
	VPSUBB  Y1, Y6, Y6
	VPSUBB  Y2, Y7, Y7
	ADD_STRAYS(SIZE(0), Y1, Y2)
	IN_FIRST(1, Y1)
	IN_SECOND(1, Y2)
	VPSUBB  Y1, Y6, Y6
	VPSUBB  Y2, Y7, Y7
	ADD_STRAYS(SIZE(1), Y1, Y2)
	ADD_STRAYS(SIZE(2), Y6, Y7)
	VPMINUB fifteens<>(SB), Y5, Y1

keep:
	VPSLLW  $4, Y1, Y1
	EVERY_BYTE(CX, Y0)
	VPOR    Y0, Y1, Y1
	VPMINUB BEST, Y1, Y1
	VMOVDQU Y1, BEST
	ADDQ    $sheet__size, SI
	INCL    CX
	CMPQ    CX, sheets_len+8(FP)
	JNE     sheet

	VEXTRACTI128 $1, Y1, X2
	WIDEN(X1, Y1)
	WIDEN(X2, Y2)
	VPOR         secondHalf<>(SB), Y2, Y2
	VPMOVZXBW    nibbles<>(SB), Y3
	VPOR         Y3, Y1, Y1
	VPOR         Y3, Y2, Y2
	MOVQ         best+40(FP), AX
	VMOVDQU      Y1, (AX)
	VMOVDQU      Y2, 32(AX)
	VZEROUPPER
	RET

//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The links of four pixels in a run, less the place of the first.
DATA runLinks<>+0(SB)/8, $0x0000fffcfffcfffc
DATA runLinks<>+8(SB)/8, $0x0000000000000000
DATA runLinks<>+16(SB)/8, $0x0000000400040004
DATA runLinks<>+24(SB)/8, $0x0000000800080008
GLOBL runLinks<>(SB), RODATA, $32

// func hashRowAVX2(links *link, busy *uint32, src *byte, at, end int) int
TEXT ·hashRowAVX2(SB), NOSPLIT, $0-48
	MOVQ         links+0(FP), DI
	MOVQ         busy+8(FP), R10
	MOVQ         src+16(FP), SI
	MOVQ         at+24(FP), R8
	MOVQ         end+32(FP), R9
	MOVL         $const_pixelHash, AX
	VMOVD        AX, X14
	VPBROADCASTD X14, Y14
	MOVQ         $0x0000001000100010, AX
	VMOVQ        AX, X13
	VPBROADCASTQ X13, Y13                // from the links of four pixels to those of the next four
	XORL         BX, BX                  // the group's first pixel
	XORL         CX, CX                  // how many groups are busy
	VMOVDQU      (SI)(R8*1), Y0
	VMOVDQU      8(SI)(R8*1), Y2
	JMP          hash

group:
	VMOVDQU (SI)(R8*1), Y0
	VMOVDQU 8(SI)(R8*1), Y2
	VPXOR   -4(SI)(R8*1), Y0, Y1
	VPXOR   12(SI)(R8*1), Y2, Y3
	VPOR    Y1, Y3, Y1
	VPTEST  Y1, Y1
	JZ      run

hash:
	VPMULLD     Y14, Y0, Y0
	VPMULLD     Y14, Y2, Y2
	VPSRLD      $const_foldBits, Y0, Y1
	VPSRLD      $const_foldBits, Y2, Y2
	VPADDD      4(SI)(R8*1), Y1, Y1
	VPADDD      12(SI)(R8*1), Y2, Y2
	VPMULLD     Y14, Y1, Y1
	VPSRLD      $(const_foldBits-1), Y1, Y3
	VPADDD      Y3, Y2, Y2
	VPMULLD     Y14, Y2, Y2
	VPSRLD      $(32-const_tableBits), Y0, Y0
	VPSRLD      $(16-const_tableBits), Y1, Y1
	VPSRLD      $(32-const_tableBits), Y2, Y2
	VPBLENDW    $0xaa, Y1, Y0, Y0
	VPUNPCKLDQ  Y2, Y0, Y1
	VPUNPCKHDQ  Y2, Y0, Y3
	VINSERTI128 $1, X3, Y1, Y0
	VPERM2I128  $0x31, Y3, Y1, Y1
	MOVL        BX, (R10)(CX*4)
	INCL        CX

store:
	VMOVDQU Y0, (DI)(BX*8)
	VMOVDQU Y1, 32(DI)(BX*8)
	ADDL    $const_groupPixels, BX
	ADDQ    $const_groupBytes, R8
	CMPQ    R8, R9
	JLT     group
	MOVQ    CX, ret+40(FP)
	VZEROUPPER
	RET

run:
	VMOVD        R8, X0
	VPBROADCASTW X0, Y0
	VPSRLQ       $16, Y0, Y0
	VPADDW       runLinks<>(SB), Y0, Y0
	VPADDW       Y13, Y0, Y1
	JMP          store

// PIXEL exchanges the hashes in link i for the places in their tables, and leaves DX there. Stores
// are what limits it, so the link is put together in a register.
#define PIXEL(i) \
	MOVWLZX (i*link__size+link_one)(DI), AX; \
	MOVWLZX (i*link__size+link_two)(DI), BX; \
	MOVWLZX (i*link__size+link_four)(DI), R11; \
	MOVWLZX recent_four(R10)(R11*2), R12; \
	SHLL    $16, R12; \
	MOVW    recent_two(R10)(BX*2), R12; \
	SHLQ    $16, R12; \
	MOVW    recent_one(R10)(AX*2), R12; \
	MOVW    DX, recent_one(R10)(AX*2); \
	MOVW    DX, recent_two(R10)(BX*2); \
	MOVW    DX, recent_four(R10)(R11*2); \
	MOVQ    R12, (i*link__size)(DI); \
	ADDL    $4, DX

// func swapAMD64(r *recent, links *link, busy []uint32, at int)
TEXT ·swapAMD64(SB), NOSPLIT, $0-48
	MOVQ r+0(FP), R10
	MOVQ links+8(FP), R8
	MOVQ busy_base+16(FP), SI
	MOVQ busy_len+24(FP), CX
	MOVQ at+40(FP), R9

group:
	MOVL (SI), AX
	LEAQ (R8)(AX*8), DI
	LEAL (R9)(AX*4), DX
	PIXEL(0)
	PIXEL(1)
	PIXEL(2)
	PIXEL(3)
	PIXEL(4)
	PIXEL(5)
	PIXEL(6)
	PIXEL(7)
	ADDQ $4, SI
	DECQ CX
	JNE  group
	RET

// RANK turns a candidate's place in the window that ends at R12 into its rank.
#define RANK(near) \
	VPCMPEQD  -const_Window(R12)(near*1), Y0, Y1; \
	VMOVMSKPS Y1, R14; \
	ORL       (R11)(R14*4), near

// TRY sets out to the rank of one of the link's places.
#define TRY(place, out) \
	MOVWLZX place(R10)(R8*2), out; \
	SUBL    R8, out; \
	ANDL    $(const_Window-1), out; \
	RANK(out)

// EXTEND sets out to the bytes of whole pixels that match at near, from out on and up to BX.
#define EXTEND(near, out, loop, done) \
	LEAQ      -const_Window(R12)(near*1), R14; \
loop: \
	CMPQ      out, BX; \
	JGE       done; \
	VMOVDQU   (R12)(out*1), Y0; \
	VPCMPEQD  (R14)(out*1), Y0, Y1; \
	VPMOVMSKB Y1, R10; \
	ADDQ      $32, out; \
	INCL      R10; \
	JEQ       loop; \
	TZCNTL    R10, R10; \
	LEAQ      -32(out)(R10*1), out; \
done: \
	CMPQ      out, BX; \
	CMOVQGT   BX, out

// The bits of two literal tokens that a pixel's bytes go to.
DATA literalBits<>+0(SB)/8, $0x0001feff0001feff
GLOBL literalBits<>(SB), RODATA, $8

// Each row has a cursor in the frame, with these fields.
#define PLACE  0
#define STOP   8
#define OUT    16
#define LINKS  24 // less twice the first place, so that twice a place leads to its link
#define ABOVE  32 // as a place in the window
#define NEXT   40 // the cursor whose turn comes next
#define ROW    48
#define CURSOR 56

// func parseTeamAVX2(team []row, src *byte, shortest int)
//
// The rows take turns, a step each. The cursors of those that are not done form a ring, in which R9
// has its turn and R13 comes before it. Which candidate wins, and whether any does, cannot be
// predicted, so the usual step has no branch. A match is left as its rank.
TEXT ·parseTeamAVX2(SB), NOSPLIT, $224-40
	MOVQ team_base+0(FP), DI
	MOVQ team_len+8(FP), CX
	MOVQ src+24(FP), SI
	MOVQ shortest+32(FP), R15
	LEAQ ·ranks(SB), R11
	LEAQ 0(SP), R9

open:
	MOVQ DI, ROW(R9)
	MOVQ row_at(DI), AX
	MOVQ AX, PLACE(R9)
	MOVQ (row_links+8)(DI), BX
	LEAQ (AX)(BX*4), BX
	MOVQ BX, STOP(R9)
	MOVQ row_tokens(DI), BX
	MOVQ BX, OUT(R9)
	MOVQ row_links(DI), BX
	SUBQ AX, BX
	SUBQ AX, BX
	MOVQ BX, LINKS(R9)
	MOVQ $const_Window, BX
	SUBQ row_above(DI), BX
	MOVQ BX, ABOVE(R9)
	MOVQ R9, R13
	ADDQ $CURSOR, R9
	MOVQ R9, NEXT(R13)
	ADDQ $row__size, DI
	DECQ CX
	JNE  open
	LEAQ 0(SP), R9
	MOVQ R9, NEXT(R13)
	PCALIGN $32

step:
	MOVQ    PLACE(R9), R8
	MOVQ    LINKS(R9), R10
	MOVQ    OUT(R9), DI
	LEAQ    (SI)(R8*1), R12
	VMOVDQU (R12), Y0
	TRY(link_four, DX)
	TRY(link_one, AX)
	TRY(link_two, BX)
	MOVQ    ABOVE(R9), CX
	RANK(CX)
	CMPL    CX, DX
	CMOVLCC CX, DX
	CMPL    AX, BX
	CMOVLCC AX, BX
	CMPL    BX, DX
	CMOVLCC BX, DX
	RORXL   $16, DX, AX
	MOVBLZX AX, AX
	CMPL    AX, $const_lookAhead
	JEQ     long
	LEAQ    (R8)(AX*1), R14
	CMPQ    R14, STOP(R9)
	JGT     cut

emit:
	// Store the pixel as two pairs of literals, or the match if there is one.
	MOVL    (R12), BX
	PDEPQ   literalBits<>(SB), BX, BX
	ADDQ    $4, R8
	LEAQ    8(DI), CX
	ADDQ    $4, DI
	CMPQ    AX, R15
	CMOVQCC R14, R8
	CMOVQCC DX, BX
	MOVQ    BX, -4(DI)
	CMOVQCS CX, DI

next:
	MOVQ DI, OUT(R9)
	MOVQ R8, PLACE(R9)
	MOVQ R13, BX
	MOVQ R9, R13
	MOVQ NEXT(R9), R9
	CMPQ R8, STOP(R13)
	JLT  step

	// The row is done, and leaves the ring.
	MOVQ ROW(R13), AX
	SUBQ row_tokens(AX), DI
	SHRQ $2, DI
	MOVQ DI, (row_tokens+8)(AX)
	MOVQ R9, NEXT(BX)
	CMPQ R9, R13
	MOVQ BX, R13
	JNE  step
	VZEROUPPER
	RET

cut:
	CMPQ    AX, R15
	JCS     emit
	MOVQ    STOP(R9), AX
	SUBQ    R8, AX
	MOVWLZX DX, DX
	JMP     found

long:
	MOVQ    STOP(R9), BX
	SUBQ    R8, BX
	MOVWLZX DX, DX
	EXTEND(DX, AX, extend, extended)
	MOVQ    ABOVE(R9), R10
	CMPL    DX, R10
	JEQ     found
	XORL    CX, CX
	EXTEND(R10, CX, extendAbove, extendedAbove)
	CMPQ    CX, AX
	CMOVQGT CX, AX
	CMOVQGT ABOVE(R9), DX

found:
	ADDQ AX, R8
	BTSL $const_rankBit, DX

split:
	CMPQ    AX, $const_maxMatch
	JLE     last
	MOVL    $const_maxMatch, CX
	MOVL    $(const_maxMatch/2), BX
	CMPQ    AX, $(const_maxMatch+const_minMatch)
	CMOVLLT BX, CX
	SUBQ    CX, AX
	SHLL    $16, CX
	ORL     DX, CX
	MOVL    CX, (DI)
	ADDQ    $4, DI
	JMP     split

last:
	SHLL $16, AX
	ORL  DX, AX
	MOVL AX, (DI)
	ADDQ $4, DI
	JMP  next

#define SPREAD(value, x, y) \
	MOVL         $(value), AX; \
	VMOVD        AX, x; \
	VPBROADCASTD x, y

// func finishMatchesAVX2(tokens []token)
TEXT ·finishMatchesAVX2(SB), NOSPLIT, $0-24
	MOVQ tokens_base+0(FP), DI
	MOVQ tokens_len+8(FP), CX
	SPREAD(const_Window-1, X10, Y10)
	SPREAD(2*127, X11, Y11)                        // twice the bias of a float's exponent
	SPREAD(1, X12, Y12)
	SPREAD(256*512+256-const_minMatch, X13, Y13)

group:
	VMOVDQU (DI), Y0
	VPANDN  Y10, Y0, Y1 // the distance, less one

	// As a float, its exponent and the next bit are its code, except for 0 and 1.
	VCVTDQ2PS Y1, Y2
	VPSRLD    $22, Y2, Y2
	VPSUBD    Y11, Y2, Y2
	VPMINSD   Y12, Y1, Y3
	VPMAXSD   Y3, Y2, Y2
	VPSRLD    $1, Y2, Y3
	VPSUBUSW  Y12, Y3, Y3     // how many extra bits it has
	VPSLLVD   Y3, Y12, Y3
	VPSUBD    Y12, Y3, Y3
	VPAND     Y3, Y1, Y1
	VPSLLD    $18, Y1, Y1
	VPSLLD    $9, Y2, Y2
	VPSRLD    $16, Y0, Y3
	VPAND     Y10, Y3, Y3     // the length
	VPADDD    Y2, Y1, Y1
	VPADDD    Y13, Y3, Y3
	VPADDD    Y3, Y1, Y1
	VBLENDVPS Y0, Y1, Y0, Y0
	VMOVDQU   Y0, (DI)
	ADDQ      $32, DI
	SUBQ      $8, CX
	JGT       group
	VZEROUPPER
	RET

// func writeBMI2(c *codebook, tokens []token, out []byte, pending uint64, count uint) (written int, pendingAfter uint64, countAfter uint)
TEXT ·writeBMI2(SB), NOSPLIT, $0-96
	MOVQ c+0(FP), R10
	MOVQ tokens_base+8(FP), SI
	MOVQ tokens_len+16(FP), R11
	MOVQ out_base+32(FP), DI
	MOVQ out_len+40(FP), R12
	MOVQ pending+56(FP), R8
	MOVQ count+64(FP), R9
	LEAQ -8(DI)(R12*1), R12 // the last place where a word fits
	LEAQ (SI)(R11*4), SI
	NEGQ R11

token:
	CMPQ    DI, R12
	JHI     full
	MOVL    (SI)(R11*4), AX
	RORXL   $9, AX, BX
	MOVL    AX, DX
	ANDL    $511, AX
	ANDL    $511, BX
	SHRL    $18, DX
	MOVWLZX (codebook_tails+codeword_length)(R10)(BX*8), CX
	SHLXL   CX, DX, DX
	ORL     (codebook_tails+codeword_bits)(R10)(BX*8), DX
	MOVWLZX (codebook_heads+codeword_length)(R10)(AX*8), CX
	MOVL    (codebook_heads+codeword_bits)(R10)(AX*8), AX
	MOVWLZX (codebook_tails+codeword_total)(R10)(BX*8), BX
	SHLXQ   CX, DX, DX
	ORQ     AX, DX
	ADDL    CX, BX
	SHLXQ   R9, DX, DX
	ORQ     DX, R8
	ADDL    R9, BX
	MOVQ    R8, (DI)
	MOVL    BX, R9
	ANDL    $7, R9
	ANDL    $56, BX
	SHRXQ   BX, R8, R8
	SHRL    $3, BX
	ADDQ    BX, DI
	INCQ    R11
	JNE     token

	SUBQ out_base+32(FP), DI
	MOVQ DI, written+72(FP)
	MOVQ R8, pendingAfter+80(FP)
	MOVQ R9, countAfter+88(FP)
	RET

full:
	MOVQ $-1, written+72(FP)
	RET

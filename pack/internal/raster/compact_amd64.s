//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func differingUnitsAVX2(pix []byte) uint64
TEXT ·differingUnitsAVX2(SB), NOSPLIT, $0-32
	MOVQ    pix_base+0(FP), SI
	MOVQ    pix_len+8(FP), CX
	SUBQ    $const_unitBytes, CX
	XORL    AX, AX
	VMOVDQU (SI)(CX*1), Y0

unit:
	// From the last unit back. A carry says that not all bytes are equal, and is shifted into the result.
	VMOVDQU   -const_unitBytes(SI)(CX*1), Y1
	VPCMPEQB  Y0, Y1, Y2
	VMOVDQA   Y1, Y0
	VPMOVMSKB Y2, BX
	CMPL      BX, $-1
	ADCQ      AX, AX
	SUBQ      $const_unitBytes, CX
	JGT       unit
	MOVQ      AX, ret+24(FP)
	VZEROUPPER
	RET

// func prefetch(pix []byte)
TEXT ·prefetch(SB), NOSPLIT, $0-24
	MOVQ pix_base+0(FP), SI
	MOVQ pix_len+8(FP), CX
	ADDQ SI, CX
	ANDQ $~63, SI

line:
	PREFETCHT0 (SI)
	ADDQ       $64, SI
	CMPQ       SI, CX
	JCS        line
	RET

// func markVisibleAVX2(marks *uint64, row []byte)
TEXT ·markVisibleAVX2(SB), NOSPLIT, $0-32
	MOVQ  marks+0(FP), DI
	MOVQ  row_base+8(FP), SI
	MOVQ  row_len+16(FP), CX
	VPXOR Y1, Y1, Y1

pixels:
	VMOVDQU   (SI), Y0
	VPSRLD    $24, Y0, Y0
	VPCMPGTD  Y1, Y0, Y0
	VMOVMSKPS Y0, AX
	MOVB      AX, (DI)
	INCQ      DI
	ADDQ      $32, SI
	SUBQ      $32, CX
	JGT       pixels
	VZEROUPPER
	RET

// What the assembly files share. Each routine follows its plain twin, which says what it is for.

// SPLAT fills a register with copies of 32 bits. It uses AX.
#define SPLAT(value, x, y) \
	MOVL         $(value), AX \
	VMOVD        AX, x        \
	VPBROADCASTD x, y

// WORDS fills a register with copies of 16 bits. It uses AX.
#define WORDS(value, x, y) \
	MOVL         $(value), AX \
	VMOVD        AX, x        \
	VPBROADCASTW x, y

// PAIR is two 16-bit values side by side.
#define PAIR(low, high) ((((high)&0xffff)<<16)|((low)&0xffff))

// CLAMP keeps v from low to high.
#define CLAMP(low, high, v) \
	VPMAXSW low, v, v \
	VPMINSW high, v, v

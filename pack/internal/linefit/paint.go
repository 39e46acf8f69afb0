package linefit

import (
	"encoding/binary"
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/texel"
)

// Painting is what a block of either format stands for.
type Painting struct {
	Partition
	Ends      [3][2]Color  // by set
	Loose     Color        // the channel that has the second positions, if any
	Positions [2][16]uint8 // from 0 to 64
}

// Paint works out the pixels. If wide, it does so in 16 bits, and narrows those by way of a half float.
func (p *Painting) Paint(dst *texel.Block, wide bool) {
	if useAVX2 {
		paintAVX2(p, dst, wide)
		return
	}
	for subset, members := range p.Sets {
		low, high := spreadOut(p.Ends[subset][0]), spreadOut(p.Ends[subset][1])
		loose := spreadOut(p.Loose) * 0x101
		for ; members != 0; members &= members - 1 {
			i := bits.TrailingZeros32(members) & 15
			first, second := uint64(p.Positions[0][i]), uint64(p.Positions[1][i])
			sums := (low*(64-first)+high*first)&^loose | (low*(64-second)+high*second)&loose
			bytes := (sums + 0x0020_0020_0020_0020) >> 6 & 0x00ff_00ff_00ff_00ff
			if wide {
				words := 4*sums + bytes
				bytes = narrow(words) | narrow(words>>16)<<16 | narrow(words>>32)<<32 | narrow(words>>48)<<48
			}
			binary.LittleEndian.PutUint32(dst[4*i:], uint32(bytes|bytes>>24))
		}
	}
}

// spreadOut gives each channel 16 bits, in the order red, blue, green, alpha.
func spreadOut(c Color) uint64 {
	return uint64(c&0xff00ff) | uint64(c&0xff00ff00)<<24
}

// narrow rounds the low 16 bits to 8, after cutting them to the 11 significant bits of a half float.
func narrow(word uint64) uint64 {
	word &= 0xffff
	lost := bits.Len64(word >> 11)
	return (word>>lost<<lost*255 + 1<<15) >> 16
}

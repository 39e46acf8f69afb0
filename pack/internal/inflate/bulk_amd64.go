//go:build !purego

package inflate

import "golang.org/x/sys/cpu"

var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI2

func bulk(s *stream, literals, distances *table) {
	switch {
	case !useAVX2:
		bulkPortable(s, literals, distances)
	case s.in+8 <= len(s.src) && s.out+slack <= len(s.dst):
		bulkAVX2(s, literals, distances, &shuffles)
	}
}

// bulkAVX2 does what bulkPortable does. It needs 8 bytes of input and slack bytes of room to start.
//
//go:noescape
func bulkAVX2(s *stream, literals, distances *table, shuffles *[16]shuffle)

// shuffle repeats a short pattern across 32 bytes. The assembly counts on its size being 64.
type shuffle struct {
	order [32]byte
	step  int // the most whole repeats that fit, in bytes
	_     [24]byte
}

var shuffles = func() (all [16]shuffle) {
	for distance := 1; distance < len(all); distance++ {
		s := &all[distance]
		for i := range s.order {
			s.order[i] = byte(i % distance)
		}
		s.step = len(s.order) / distance * distance
	}
	return all
}()

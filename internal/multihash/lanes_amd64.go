//go:build !purego

package multihash

import (
	"encoding/binary"
	"math"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/packrat-build/packrat/internal/spec"
)

const (
	laneCount = 8
	blockSize = 64
	// leastLanes is how many lanes must be busy for them to be quicker than one file after another.
	leastLanes = 3
)

// useLanes is a variable so that tests can run the lanes on any processor with AVX2.
var useLanes = cpu.X86.HasAVX2 && !hasSHA()

// hasSHA may be asked only of a processor with AVX2. Package cpu does not tell.
func hasSHA() bool

// state holds the eight words of each lane, a word to a row.
type state [8][laneCount]uint32

// The constants of FIPS 180-4, sections 5.3.3 and 4.2.2.
var (
	initialWords = [8]uint32{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19}
	roundWords   = [64]uint32{
		0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
		0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
		0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
		0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
		0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
		0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
		0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
		0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
	}
)

// blocksAVX2 takes so many blocks, at least one, from each of the places into s.
//
//go:noescape
func blocksAVX2(s *state, from *[laneCount]*byte, blocks int, constants *[64]uint32)

// lane is one file on its way through the hash.
type lane struct {
	file       int
	next, then []byte // whole blocks; next is empty in a lane that is idle
	last       [2 * blockSize]byte
}

// begin sets a lane to hash data: its whole blocks in place, and then the rest with the padding.
func (l *lane) begin(file int, data []byte) {
	whole := len(data) &^ (blockSize - 1)
	l.last = [2 * blockSize]byte{}
	rest := copy(l.last[:], data[whole:])
	l.last[rest] = 0x80
	padded := l.last[:(rest+9+blockSize-1)&^(blockSize-1)]
	binary.BigEndian.PutUint64(padded[len(padded)-8:], 8*uint64(len(data)))
	l.file, l.next, l.then = file, data[:whole], padded
	l.advance(0)
}

func (l *lane) advance(bytes int) {
	l.next = l.next[bytes:]
	if len(l.next) == 0 {
		l.next, l.then = l.then, nil
	}
}

// sumSideBySide fills in the sums of some files, and returns the positions of the others.
func sumSideBySide(files [][]byte, sums []spec.Hash) (left []int) {
	order := everyPosition(files)
	if !useLanes {
		return order
	}
	// The largest go first, so that the lanes end together. One that would outlast the rest is left.
	slices.SortFunc(order, func(a, b int) int { return len(files[b]) - len(files[a]) })
	total := 0
	for _, data := range files {
		total += len(data) + blockSize
	}
	alone := 0
	for ; alone < len(order) && leastLanes*(len(files[order[alone]])+blockSize) > total; alone++ {
		total -= len(files[order[alone]]) + blockSize
	}
	runLanes(files, order[alone:], sums)
	return order[:alone]
}

// runLanes hashes the files at some positions, each in the first lane to fall idle.
func runLanes(files [][]byte, waiting []int, sums []spec.Hash) {
	// Assembly cannot be preempted, so one call has to be short.
	const mostBytes = 64 << 10
	var s state
	var lanes [laneCount]lane
	for {
		bytes := math.MaxInt
		var busy *byte
		for n := range lanes {
			l := &lanes[n]
			if len(l.next) == 0 && len(waiting) > 0 {
				l.begin(waiting[0], files[waiting[0]])
				waiting = waiting[1:]
				s.reset(n)
			}
			if len(l.next) > 0 {
				bytes, busy = min(bytes, len(l.next), mostBytes), &l.next[0]
			}
		}
		if busy == nil {
			return
		}
		var from [laneCount]*byte
		for n := range lanes {
			from[n] = busy // an idle lane reads another's bytes, and its result is dropped
			if len(lanes[n].next) > 0 {
				from[n] = &lanes[n].next[0]
			}
		}
		blocksAVX2(&s, &from, bytes/blockSize, &roundWords)
		for n := range lanes {
			if l := &lanes[n]; len(l.next) > 0 {
				l.advance(bytes)
				if len(l.next) == 0 {
					sums[l.file] = s.sum(n)
				}
			}
		}
	}
}

func (s *state) reset(lane int) {
	for word := range s {
		s[word][lane] = initialWords[word]
	}
}

func (s *state) sum(lane int) (h spec.Hash) {
	for word := range s {
		binary.BigEndian.PutUint32(h[4*word:], s[word][lane])
	}
	return h
}

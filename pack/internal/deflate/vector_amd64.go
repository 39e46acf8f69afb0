//go:build !purego

package deflate

import (
	"math/bits"

	"golang.org/x/sys/cpu"

	"github.com/packrat-build/packrat/pack/internal/huffman"
)

// The assembly gives exactly what the portable functions give, and like them panics without the
// room that their comments ask for.
var vector = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

//go:noescape
func hashRowAVX2(links *link, busy *uint32, src *byte, at, end int) int

// swapAMD64 needs at least one group, whole groups only, and links that hashRow has filled.
//
//go:noescape
func swapAMD64(r *recent, links *link, busy []uint32, at int)

// rankBit marks a token that is still a rank: length<<16 | Window - distance. Working out a
// distance's code costs a fifth of a step, and far less for eight tokens at once.
const rankBit = 31

// ranks has the upper half of a rank for each set of the next eight pixels that may match.
//
//nolint:unused // the assembly reads it
var ranks = func() (table [256]uint32) {
	for same := range table {
		table[same] = 1<<rankBit | uint32(4*bits.TrailingZeros8(^uint8(same)))<<16
	}
	return table
}()

// finishMatchesAVX2 needs a multiple of eight tokens, and at least eight.
//
//go:noescape
func finishMatchesAVX2(tokens []token)

// parseTeamAVX2 needs at most teamRows rows, of at least one pixel.
//
//go:noescape
func parseTeamAVX2(team []row, src *byte, shortest int)

// writeBMI2 needs at least one token. It stops before it would pass the end of out, and then written is -1.
//
//go:noescape
func writeBMI2(c *codebook, tokens []token, out []byte, pending uint64, count uint) (written int, pendingAfter uint64, countAfter uint)

func hashRow(links []link, busy []uint32, src []byte, at, end int) int {
	if !vector || at >= end {
		return hashRowPortable(links, busy, src, at, end)
	}
	checkHashRoom(links, busy, src, at, end)
	return hashRowAVX2(&links[0], &busy[0], &src[0], at, end)
}

func (r *recent) swap(links []link, busy []uint32, at int) {
	// Only the last group can be cut short by the row's end.
	whole := max(len(busy)-1, 0)
	if whole > 0 {
		swapAMD64(r, &links[0], busy[:whole], at)
	}
	r.swapPortable(links, busy[whole:], at)
}

func parseTeam(team []row, src []byte, shortest int) {
	if !vector || len(team[0].links) == 0 {
		parseTeamPortable(team, src, shortest)
		return
	}
	checkParseRoom(team, src)
	parseTeamAVX2(team[:len(team):teamRows], &src[0], shortest)
	for i := range team {
		finishMatches(team[i].tokens)
	}
}

// finishMatches turns each rank among tokens into its match.
func finishMatches(tokens []token) {
	whole := len(tokens) &^ 7
	if whole > 0 {
		finishMatchesAVX2(tokens[:whole])
	}
	for i := whole; i < len(tokens); i++ {
		if t := tokens[i]; t>>rankBit != 0 {
			tokens[i] = match(int(t>>16&511), Window-int(t&(Window-1)))
		}
	}
}

func (c *codebook) write(w *huffman.Writer, tokens []token) {
	if !vector || len(tokens) == 0 {
		c.writePortable(w, tokens)
		return
	}
	at := len(w.Bytes)
	written, pending, count := writeBMI2(c, tokens, w.Bytes[at:cap(w.Bytes)], w.Pending, w.Count)
	if written < 0 {
		panic("deflate: a block is longer than was planned")
	}
	w.Bytes, w.Pending, w.Count = w.Bytes[:at+written], pending, count
}

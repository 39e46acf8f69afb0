//go:build !purego

package deflate

import "github.com/packrat-build/packrat/pack/internal/huffman"

// The assembly gives exactly what the portable functions give, and like them panics without the
// room that their comments ask for.

//go:noescape
func hashRowNEON(links *link, busy *uint32, src *byte, at, end int) int

//go:noescape
func parsePairNEON(pair *[2]row, src *byte, shortest int)

func hashRow(links []link, busy []uint32, src []byte, at, end int) int {
	if at >= end {
		return 0
	}
	checkHashRoom(links, busy, src, at, end)
	return hashRowNEON(&links[0], &busy[0], &src[0], at, end)
}

func (r *recent) swap(links []link, busy []uint32, at int) { r.swapPortable(links, busy, at) }

func parsePair(pair *[2]row, src []byte, shortest int) {
	if len(pair[0].links) == 0 {
		parsePairPortable(pair, src, shortest)
		return
	}
	checkParseRoom(pair, src)
	parsePairNEON(pair, &src[0], shortest)
}

func (c *codebook) write(w *huffman.Writer, tokens []token) { c.writePortable(w, tokens) }

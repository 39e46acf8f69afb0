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

func parseTeam(team []row, src []byte, shortest int) {
	checkParseRoom(team, src)
	for ; len(team) >= 2 && len(team[0].links) > 0; team = team[2:] {
		parsePairNEON((*[2]row)(team), &src[0], shortest)
	}
	parseTeamPortable(team, src, shortest)
}

func (c *codebook) write(w *huffman.Writer, tokens []token) { c.writePortable(w, tokens) }

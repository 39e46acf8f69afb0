//go:build !(amd64 || arm64) || purego

package deflate

import "github.com/packrat-build/packrat/pack/internal/huffman"

func hashRow(links []link, busy []uint32, src []byte, at, end int) int {
	return hashRowPortable(links, busy, src, at, end)
}

func (r *recent) swap(links []link, busy []uint32, at int) { r.swapPortable(links, busy, at) }

func parseTeam(team []row, src []byte, shortest int) { parseTeamPortable(team, src, shortest) }

func (c *codebook) write(w *huffman.Writer, tokens []token) { c.writePortable(w, tokens) }

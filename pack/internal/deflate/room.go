//go:build (amd64 || arm64) && !purego

package deflate

// Assembly checks no bounds, so these panic first where the portable loops would.

func checkHashRoom(links []link, busy []uint32, src []byte, at, end int) {
	groups := (end - at + groupBytes - 1) / groupBytes
	_, _, _ = links[groups*groupPixels-1], busy[groups-1], src[at+groups*groupBytes+11]
}

func checkParseRoom(team []row, src []byte) {
	for i := range team {
		r := &team[i]
		_, _ = r.tokens[:2*len(r.links)], src[r.at+4*len(r.links)+lookAhead-1]
	}
}

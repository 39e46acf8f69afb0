package deflate

import "math/bits"

const (
	chainBits = 15
	edgeHash  = 0x9e3779b185ebca87 // an odd multiplier with well-mixed bits
	// edgeMargin is how many bytes at the end have no links.
	edgeMargin = 16
)

// The two chains through each edge.
const (
	shortChain = iota // of edges that start the same three bytes
	longChain         // the same five
	chainCount
)

// chains links each edge, which is a byte that differs from the next, to earlier edges that are like it. The
// insides of runs are left out: a match is found at its first edge, and reaches back from there.
type chains struct {
	// These hold the low bits of places. A stale one is only a poor guess.
	heads [chainCount][1 << chainBits]uint16
	links [][chainCount]uint16 // by place, and set only at edges
}

func (c *chains) link(src []byte) {
	c.heads = [chainCount][1 << chainBits]uint16{}
	if len(src) > len(c.links) {
		c.links = make([][chainCount]uint16, len(src))
	}
	links := c.links
	for group := 0; group+edgeMargin <= len(src); group += 8 {
		const low, high = 0x7f7f7f7f7f7f7f7f, 0x8080808080808080
		edges := load64(src, group) ^ load64(src, group+1)
		for edges = (edges&low + low | edges) & high; edges != 0; edges &= edges - 1 {
			at := group + bits.TrailingZeros64(edges)>>3
			x := load64(src, at)
			context := x << 24
			if (x>>8^x>>16)&0xffffff == 0 {
				// All edges between two colours would look alike, so the run's length and what ends it count too.
				end := at + 2 + longMatchLength(src, at+1, at+2, min(at+maxMatch, len(src)-1))
				context += uint64(end-at)<<8 + uint64(src[end])
			}
			short, long := &c.heads[shortChain][x<<40*edgeHash>>(64-chainBits)], &c.heads[longChain][context*edgeHash>>(64-chainBits)]
			links[at] = [chainCount]uint16{*short, *long}
			*short, *long = uint16(at), uint16(at)
		}
	}
}

// reach is a match that takes in an edge.
type reach struct {
	start, end int32
	token      token // less its length
}

// search appends to found the matches through an edge that each reach further than those before, back
// towards first or onwards. It follows each chain to its depth.
func (c *chains) search(found []reach, src []byte, first, edge int, depths *[chainCount]int) []reach {
	first = max(first, edge-maxMatch+1)
	if edge+edgeMargin > len(src) {
		return searchNear(found, src, first, edge)
	}
	word, limit := load64(src, edge), min(edge+maxMatch, len(src))
	bestStart, bestEnd := edge, edge+1
	for chain, depth := range depths {
		from := edge
		for range depth {
			from -= int(uint16(from)-c.links[from][chain]-1) + 1
			dist := edge - from
			if from < 0 || dist > Window {
				break
			}
			diff := word ^ load64(src, from)
			if uint16(diff) != 0 {
				break // It may be no edge, and then has no links.
			}
			if diff == 0 && (bestEnd == limit || src[bestEnd] != src[bestEnd-dist]) && (bestStart <= max(first, dist) || src[bestStart-1] != src[bestStart-1-dist]) {
				continue // It may be long, but it reaches no further either way.
			}
			start, end := edge, edge+bits.TrailingZeros64(diff)>>3
			if diff == 0 {
				end += longMatchLength(src, from+8, edge+8, limit)
			}
			if first < edge {
				start = matchStart(src, edge, dist, max(first, dist))
			}
			if end > bestEnd || start < bestStart {
				bestStart, bestEnd = min(start, bestStart), max(end, bestEnd)
				found = append(found, reach{int32(start), int32(end), match(minMatch, dist) - minMatch})
			}
		}
	}
	return found
}

// searchNear is search for the last edges, which have no links. It tries every short distance.
func searchNear(found []reach, src []byte, first, edge int) []reach {
	const farthest = 512
	bestStart, bestEnd := edge, edge+1
	for dist := 1; dist <= min(edge, farthest); dist++ {
		if src[edge] != src[edge-dist] {
			continue
		}
		start, end := matchStart(src, edge, dist, max(first, dist)), edge+matchLength(src, edge-dist, edge, len(src))
		if end > bestEnd || start < bestStart {
			bestStart, bestEnd = min(start, bestStart), max(end, bestEnd)
			found = append(found, reach{int32(start), int32(end), match(minMatch, dist) - minMatch})
		}
	}
	return found
}

// longMatchLength is matchLength for matches that are often long.
func longMatchLength(src []byte, from, at, end int) int {
	n := 0
	for ; at+n+32 <= end; n += 32 {
		a, b := (*[32]byte)(src[from+n:])[:], (*[32]byte)(src[at+n:])[:]
		if x := load64(a, 0) ^ load64(b, 0); x != 0 {
			return n + bits.TrailingZeros64(x)>>3
		}
		if (load64(a, 8)^load64(b, 8))|(load64(a, 16)^load64(b, 16))|(load64(a, 24)^load64(b, 24)) != 0 {
			break
		}
	}
	return n + matchLength(src, from+n, at+n, end)
}

// matchStart returns how far back from at, down to first, the bytes equal those dist before them.
func matchStart(src []byte, at, dist, first int) int {
	for ; at > first && at-dist >= 8; at -= 8 {
		if x := load64(src, at-8) ^ load64(src, at-8-dist); x != 0 {
			return max(at-bits.LeadingZeros64(x)>>3, first)
		}
	}
	for at > first && src[at-1] == src[at-1-dist] {
		at--
	}
	return max(at, first)
}

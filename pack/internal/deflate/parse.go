package deflate

import "math/bits"

// lookAhead is the number of bytes over which candidates are compared.
const lookAhead = 32

// row is the pixels of a row, on their way to being tokens.
type row struct {
	tokens []token // room for two a pixel, which the parse cuts down to those it made
	links  []link  // one a pixel
	at     int     // the place of the first pixel
	above  int     // the distance to the row before
}

// teamRows is how many rows are parsed at once. Each step of a row waits for the one before, and the
// assembly fills that wait with the other rows.
const teamRows = 4

// parseTeamPortable parses from one to teamRows rows of one width.
func parseTeamPortable(team []row, src []byte, shortest int) {
	for i := range team {
		team[i].parse(src, shortest)
	}
}

// parse takes at each step the longest, then the nearest, of up to four candidates: the distance above and
// the link's three. A match has at least shortest bytes, unless the row's end cuts it. src must go
// on for lookAhead bytes after the row.
func (r *row) parse(src []byte, shortest int) {
	tokens, links, above := r.tokens, r.links, r.above
	start, end := r.at, r.at+4*len(links)
	n, at := 0, start
	for at < end {
		x, l := load64(src, at), &links[(at-start)>>2]
		best := max(rank(src, at, above, x), rank(src, at, distance(at, l.one), x), rank(src, at, distance(at, l.two), x), rank(src, at, distance(at, l.four), x))
		length, dist := best>>16, Window-best&(Window-1)
		if length < shortest {
			tokens[n], tokens[n+1] = literals(byte(x), byte(x>>8)), literals(byte(x>>16), byte(x>>24))
			n += 2
			at += 4
			continue
		}
		length = min(length, end-at)
		if length == lookAhead {
			// The rank cannot tell long matches apart, and the row above often goes on the longest.
			length = matchLength(src, at-dist, at, end) &^ 3
			upward := matchLength(src, at-above, at, end) &^ 3
			if upward > length {
				length, dist = upward, above
			}
		}
		at += length
		for ; length > maxMatch; n++ {
			part := firstPart(length)
			tokens[n] = match(part, dist)
			length -= part
		}
		tokens[n] = match(length, dist)
		n++
	}
	r.tokens = tokens[:n]
}

func distance(at int, entry uint16) int { return Window - (int(entry)-at)&(Window-1) }

// rank returns how many bytes of whole pixels match, up to lookAhead, <<16 | Window - dist.
// x is the eight bytes at at.
func rank(src []byte, at, dist int, x uint64) int {
	n, diff := 0, x^load64(src, at-dist)
	for diff == 0 && n < lookAhead-8 {
		n += 8
		diff = load64(src, at+n) ^ load64(src, at+n-dist)
	}
	return (n+bits.TrailingZeros64(diff)>>5<<2)<<16 | (Window - dist)
}

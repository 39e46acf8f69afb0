package deflate

import (
	"slices"

	"github.com/packrat-build/packrat/pack/internal/huffman"
)

// Effort is how hard Indexes searches.
type Effort struct {
	depths [chainCount]int // the least
	spare  int             // about how many more links may be followed in one call
	enough int             // an edge is not searched once a path goes this far beyond it
	slack  uint32          // a path is followed while it costs less than this more than one that has gone further
}

// The efforts.
var (
	Quick    = Effort{depths: [chainCount]int{1, 2}, spare: 300_000, enough: 12}
	Careful  = Effort{depths: [chainCount]int{1, 3}, spare: 300_000, enough: maxMatch}
	Thorough = Effort{depths: [chainCount]int{8, 64}, spare: 3_000_000, enough: maxMatch, slack: 6 << priceShift}
	rough    = Effort{depths: Quick.depths, enough: Quick.enough}
)

// Among returns the effort for each of several calls that are to share what e has to spare for one.
func (e Effort) Among(calls int) Effort {
	e.spare /= calls
	return e
}

// stretchSteps is about how many places are visited at one set of prices.
const stretchSteps = 2048

// Indexes compresses rows of palette indexes. Like Optimal it looks for the cheapest path, but it takes
// matches only whole, and drops a path once another has gone further for no more. So its work grows with the
// tokens and not with the bytes. The zero value is ready, and keeps its buffers.
type Indexes struct {
	src    []byte
	stride int
	effort Effort
	chains chains
	depths [chainCount]int

	// Prices, in the units of priceShift.
	literals [256]uint32
	lengths  [maxMatch + 1]uint32
	tails    [32]uint32

	trail   []hop     // how each place that was visited was reached
	ahead   []arrival // from the furthest to the nearest
	reaches []reach   // through the next edge
	tokens  []token
}

// hop is the last token of a path.
type hop struct {
	token token
	from  int32 // into the trail
}

// arrival is a path that has not been followed further yet.
type arrival struct {
	at   int32
	cost uint32
	hop
}

// Append appends src[history:], compressed, to dst. The bytes before it must be the ones that come
// before it in the stream.
func (x *Indexes) Append(dst, src []byte, history int, shape Shape, effort Effort) []byte {
	x.parse(src, history, shape, effort)
	w := huffman.Writer{Bytes: dst}
	writeBlocks(&w, x.tokens, src[history:], shape.Last)
	return w.Bytes
}

// Size returns roughly how many bits Append would spend, less its headers.
func (x *Indexes) Size(src []byte, history int, shape Shape) int {
	x.parse(src, history, shape, rough)
	var h histogram
	h.add(x.tokens)
	return h.entropy()
}

// parse sets x.tokens. It goes a stretch at a time, pricing each by the symbols of those before.
func (x *Indexes) parse(src []byte, at int, shape Shape, effort Effort) {
	x.src, x.stride, x.effort = src, shape.Stride, effort
	defer func() { x.src = nil }()
	x.chains.link(src)

	// The first stretch has none before it, so it is rehearsed.
	var recent histogram
	x.tokens = x.tokens[:0]
	x.depths = effort.depths
	whole := max(len(src)-at, 1)
	x.deepen(x.cheapest(at, &recent)-at, whole)
	recent.add(x.tokens)
	x.tokens = x.tokens[:0]
	for at < len(src) {
		done := len(x.tokens)
		end := x.cheapest(at, &recent)
		x.deepen(end-at, whole)
		at = end
		recent.fade()
		recent.add(x.tokens[done:])
	}
}

// deepen spends the spare links evenly over the whole, going by the bytes that the last stretch covered. Flat
// art has few places to visit and many matches at each, so there a deep search both costs little and pays.
func (x *Indexes) deepen(covered, whole int) {
	more := int(min(int64(x.effort.spare)*int64(covered)/int64(whole)/int64(len(x.trail)), 192))
	x.depths = [chainCount]int{x.effort.depths[shortChain] + more/16, x.effort.depths[longChain] + more}
}

func (x *Indexes) setPrices(h *histogram) {
	p := pricesOf(h)
	for i := range x.literals {
		x.literals[i], x.lengths[i+minMatch] = uint32(p.heads[i]>>32), uint32(p.heads[256+i]>>32)
	}
	for i := range distCodes {
		x.tails[i] = uint32(p.tails[256+i] >> 32)
	}
}

// cheapest appends the tokens of a stretch that starts at at, and returns where they end.
func (x *Indexes) cheapest(at int, recent *histogram) int {
	x.setPrices(recent)
	x.trail, x.ahead = append(x.trail[:0], hop{}), x.ahead[:0]
	src, cost := x.src, uint32(0)
	edge, aboveEnd := -1, 0
	// A stretch ends where all paths meet, if that is soon enough.
	for at < len(src) && (len(x.trail) < stretchSteps || len(x.ahead) > 0 && len(x.trail) < 2*stretchSteps) {
		if at > edge {
			edge = at
			if at+1 < len(src) && src[at] == src[at+1] {
				edge += longMatchLength(src, at, at+1, len(src))
			}
			x.reaches = x.reaches[:0]
			if len(x.ahead) == 0 || int(x.ahead[0].at) < edge+x.effort.enough {
				x.reaches = x.chains.search(x.reaches, src, at, edge, &x.depths)
			}
		}
		if edge+1-at >= minMatch && at > 0 && src[at-1] == src[at] {
			x.follow(at, edge+1, cost, match(minMatch, 1)-minMatch)
		}
		if at >= aboveEnd && x.stride <= min(at, Window) && src[at] == src[at-x.stride] {
			aboveEnd = at + longMatchLength(src, at-x.stride, at, len(src))
		}
		if aboveEnd-at >= minMatch {
			x.follow(at, aboveEnd, cost, match(minMatch, x.stride)-minMatch)
		}
		for _, r := range x.reaches {
			if int(r.start) <= at && int(r.end)-at >= minMatch {
				x.follow(at, int(r.end), cost, r.token)
			}
		}

		next := arrival{int32(at + 1), cost + x.literals[src[at]], hop{literal(src[at]), int32(len(x.trail) - 1)}}
		if last := len(x.ahead) - 1; last >= 0 {
			if nearest := x.ahead[last]; nearest.at == next.at || nearest.cost+x.effort.slack <= next.cost {
				x.ahead = x.ahead[:last]
				if nearest.cost <= next.cost {
					next = nearest
				}
			}
		}
		at, cost = int(next.at), next.cost
		x.trail = append(x.trail, next.hop)
	}
	start := len(x.tokens)
	for i := int32(len(x.trail) - 1); i > 0; i = x.trail[i].from {
		x.tokens = append(x.tokens, x.trail[i].token)
	}
	slices.Reverse(x.tokens[start:])
	return at
}

// follow takes a match, whose token lacks its length, from the place being visited towards end. The path joins
// x.ahead unless one there beats it, and replaces those that it beats.
func (x *Indexes) follow(at, end int, cost uint32, t token) {
	length := min(end-at, maxMatch)
	path := arrival{int32(at + length), cost + x.lengths[length] + x.tails[t.tail()&31], hop{t + token(length), int32(len(x.trail) - 1)}}
	ahead, slack := x.ahead, x.effort.slack
	i := 0
	for ; i < len(ahead) && ahead[i].at > path.at; i++ {
		if ahead[i].cost+slack <= path.cost {
			return
		}
	}
	if i < len(ahead) && ahead[i].at == path.at && ahead[i].cost <= path.cost {
		return
	}
	// Each path that stays is put down once the next has been picked up.
	held := path
	for _, nearer := range ahead[i:] {
		if nearer.at != path.at && nearer.cost < path.cost+slack {
			ahead[i], held = held, nearer
			i++
		}
	}
	x.ahead = append(ahead[:i], held)
}

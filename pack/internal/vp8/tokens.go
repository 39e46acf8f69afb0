package vp8

// The kinds of block, each with its own odds.
const (
	kindLumaAC = iota // luma whose DC is in the macroblock's block of DCs
	kindDCs
	kindChroma
	kindLuma
	kinds
)

// A context is a kind of block, a band of its coefficients, and whether the level before was 0, 1
// or more. Each has odds for every branch of the token tree.
const (
	bandCount    = 8
	contexts     = kinds * bandCount * 3
	treeBranches = 11
	branches     = contexts * treeBranches
)

var (
	zigzag = order{0, 1, 4, 8, 5, 2, 3, 6, 9, 12, 13, 10, 7, 11, 14, 15}
	bands  = [17]int{0, 1, 2, 3, 6, 4, 5, 6, 6, 6, 6, 6, 6, 6, 6, 7, 0}

	// ranges are the leaves of the tree that stand for several levels, with the odds of their extra bits.
	ranges = [...]struct {
		least int
		odds  []uint8
	}{
		{5, []uint8{159}},
		{7, []uint8{165, 145}},
		{11, []uint8{173, 148, 140}},
		{19, []uint8{176, 155, 140, 135}},
		{35, []uint8{180, 157, 141, 134, 130}},
		{symbolLarge, []uint8{254, 254, 243, 230, 196, 177, 153, 140, 133, 130, 129}},
	}
)

func contextOf(kind, position, before int) int { return (kind*bandCount+bands[position])*3 + before }

func firstPosition(kind int) int {
	if kind == kindLumaAC {
		return 1
	}
	return 0
}

// mayEnd reports whether a block can end in the context: at its start, or after a level that is not 0.
func mayEnd(context int) bool {
	return context%3 > 0 || context/3%bandCount == firstPosition(context/3/bandCount)
}

// token is a context in the high byte, then a symbol, and in the lowest bit whether the level is
// negative. A symbol is the size of a level, or one of two more.
type token uint16

const (
	symbolLarge = 67 // any size from here up, which follows in place of the next token
	symbolEnd   = 68
)

func (t token) context() int { return int(t >> 8) }

func (t token) symbol() int { return int(t >> 1 & 127) }

// appendBlock appends the tokens of the first count levels in lane l. neighbours is how many of the
// blocks above and to the left have any.
func appendBlock(tokens []token, kind, neighbours int, levels *block, l, count int) []token {
	position, before := firstPosition(kind), neighbours
	for ; position < count; position++ {
		level := int(levels[position&15][l&15])
		size := max(level, -level)
		tokens = append(tokens, token(contextOf(kind, position&15, before)<<8|min(size, symbolLarge)<<1|level>>15&1))
		if size >= symbolLarge {
			tokens = append(tokens, token(size))
		}
		before = min(size, 2)
	}
	if position < 16 {
		tokens = append(tokens, token(contextOf(kind, position, before)<<8|symbolEnd<<1))
	}
	return tokens
}

// turn is one step down the token tree.
type turn struct {
	branch uint8
	yes    bool
}

// paths gives the way to each symbol from the root, whose branch says whether the block goes on.
var paths = func() (paths [symbolEnd + 1][]turn) {
	for size := range symbolEnd {
		take := func(branch uint8, yes bool) bool {
			paths[size] = append(paths[size], turn{branch, yes})
			return yes
		}
		take(0, true)
		switch {
		case !take(1, size > 0), !take(2, size > 1):
		case !take(3, size >= ranges[0].least):
			if take(4, size > 2) {
				take(5, size > 3)
			}
		case !take(6, size >= ranges[2].least):
			take(7, size >= ranges[1].least)
		case !take(8, size >= ranges[4].least):
			take(9, size >= ranges[3].least)
		default:
			take(10, size >= ranges[5].least)
		}
	}
	paths[symbolEnd] = []turn{{0, false}}
	return paths
}()

func pathOf(context, symbol int) []turn {
	if mayEnd(context) {
		return paths[symbol]
	}
	return paths[symbol][1:]
}

// treeOdds are those of each branch in one context.
type treeOdds [treeBranches]uint8

// addSymbol appends the decisions of a symbol, but for the sign. size is that of its level.
func (d decisions) addSymbol(context, symbol, size int, odds *treeOdds) decisions {
	for _, t := range pathOf(context, symbol) {
		d = d.add(odds[t.branch], t.yes)
	}
	for i := len(ranges) - 1; i >= 0 && symbol != symbolEnd; i-- {
		if r := &ranges[i]; size >= r.least {
			for j, odds := range r.odds {
				d = d.add(odds, (size-r.least)>>(len(r.odds)-1-j)&1 != 0)
			}
			break
		}
	}
	return d
}

func signBits(symbol int) int {
	if symbol == 0 || symbol == symbolEnd {
		return 0
	}
	return 1
}

func symbolCost(context, symbol int, odds *treeOdds) int64 {
	var room [24]decision
	return decisions(room[:0]).addSymbol(context, symbol, symbol, odds).cost() + int64(bit*signBits(symbol))
}

// census counts the symbols in each context.
type census [contexts][symbolEnd + 1]uint32

func (c *census) add(tokens []token) {
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		c[t.context()][t.symbol()]++
		if t.symbol() == symbolLarge {
			i++
		}
	}
}

// odds returns those that suit the counts, wherever that saves more than saying so costs.
func (c *census) odds(context int) treeOdds {
	var tallies [treeBranches]tally
	for symbol, count := range &c[context] {
		if count > 0 {
			for _, t := range pathOf(context, symbol) {
				tallies[t.branch].add(t.yes, int64(count))
			}
		}
	}
	odds, updates := treeOdds(defaultOdds[context*treeBranches:]), updateOdds[context*treeBranches:]
	for i, t := range tallies {
		if t.cost(t.odds())+flagCost(updates[i], true)+8*bit < t.cost(odds[i])+flagCost(updates[i], false) {
			odds[i] = t.odds()
		}
	}
	return odds
}

// phrasebook turns tokens into decisions. It has those of the common symbols ready.
type phrasebook struct {
	odds    [contexts]treeOdds
	phrases [contexts][symbolEnd + 1]phrase
}

// phrase is the decisions of a symbol, and room for its sign. Its length is 0 if they do not fit.
type phrase struct {
	decisions      [8]decision
	length, signed uint8
}

func newPhrasebook(c *census) *phrasebook {
	b := new(phrasebook)
	var d decisions
	for context := range contexts {
		b.odds[context] = c.odds(context)
		for symbol, count := range &c[context] {
			if count == 0 {
				continue
			}
			d = d[:0].addSymbol(context, symbol, symbol, &b.odds[context])
			if p := &b.phrases[context][symbol]; len(d) <= len(p.decisions) {
				p.length, p.signed = uint8(copy(p.decisions[:], d)), uint8(signBits(symbol))
			}
		}
	}
	return b
}

// addTokens appends the decisions of tokens. It does not branch on the common ones, which no
// processor could foresee.
func (d decisions) addTokens(tokens []token, b *phrasebook) decisions {
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		p, sign := &b.phrases[t.context()][t.symbol()], evens|decision(t&1)<<8
		if n := len(d); p.length > 0 && cap(d)-n > len(p.decisions) {
			room := d[n : n+len(p.decisions)+1]
			*(*[8]decision)(room) = p.decisions
			room[p.length] = sign
			d = d[:n+int(p.length+p.signed)]
			continue
		}
		size := t.symbol()
		if size == symbolLarge {
			i++
			size = int(tokens[i])
		}
		d = d.addSymbol(t.context(), t.symbol(), size, &b.odds[t.context()])
		if signBits(t.symbol()) > 0 {
			d = append(d, sign)
		}
	}
	return d
}

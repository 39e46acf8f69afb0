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

	maxLevel    = 2047
	costedLevel = 67 // all from here up share a token
)

var (
	zigzag = [16]uint8{0, 1, 4, 8, 5, 2, 3, 6, 9, 12, 13, 10, 7, 11, 14, 15}
	bands  = [17]int{0, 1, 2, 3, 6, 4, 5, 6, 6, 6, 6, 6, 6, 6, 6, 7, 0}

	// ranges are the tokens that stand for several levels, with the odds of their extra bits.
	ranges = [...]struct {
		least int
		odds  []uint8
	}{
		{5, []uint8{159}},
		{7, []uint8{165, 145}},
		{11, []uint8{173, 148, 140}},
		{19, []uint8{176, 155, 140, 135}},
		{35, []uint8{180, 157, 141, 134, 130}},
		{67, []uint8{254, 254, 243, 230, 196, 177, 153, 140, 133, 130, 129}},
	}
)

func contextOf(kind, position, before int) int { return (kind*bandCount+bands[position])*3 + before }

func firstPosition(kind int) int {
	if kind == kindLumaAC {
		return 1
	}
	return 0
}

// tokenWriter sends tokens to out, or only counts their branches if out is nil.
type tokenWriter struct {
	out     flagWriter
	odds    [branches]uint8
	tallies [branches]tally
}

func (w *tokenWriter) branch(context, n int, yes bool) bool {
	if w.out == nil {
		w.tallies[context*treeBranches+n].add(yes)
	} else {
		w.out.put(w.odds[context*treeBranches+n], yes)
	}
	return yes
}

// putBlock writes levels, which are in zigzag order and end with the last that is not 0.
// Neighbours is how many of the blocks above and to the left have any.
func (w *tokenWriter) putBlock(kind, neighbours int, levels []int16) {
	first := firstPosition(kind)
	before := neighbours
	for position := first; position < 16; position++ {
		context := contextOf(kind, position, before)
		mayEnd := position == first || before > 0
		if mayEnd && !w.branch(context, 0, position < len(levels)) {
			return
		}
		level := int(levels[position])
		w.putLevel(context, level)
		before = min(max(level, -level), 2)
	}
}

func (w *tokenWriter) putLevel(context, level int) {
	size := max(level, -level)
	inRange := -1
	for inRange+1 < len(ranges) && size >= ranges[inRange+1].least {
		inRange++
	}
	switch {
	case !w.branch(context, 1, size > 0):
		return
	case !w.branch(context, 2, size > 1):
	case !w.branch(context, 3, size > 4):
		if w.branch(context, 4, size > 2) {
			w.branch(context, 5, size > 3)
		}
	case !w.branch(context, 6, inRange > 1):
		w.branch(context, 7, inRange == 1)
	case !w.branch(context, 8, inRange > 3):
		w.branch(context, 9, inRange == 3)
	default:
		w.branch(context, 10, inRange == 5)
	}
	if w.out == nil {
		return
	}
	if inRange >= 0 {
		r := ranges[inRange]
		for i, odds := range r.odds {
			w.out.put(odds, (size-r.least)>>(len(r.odds)-1-i)&1 != 0)
		}
	}
	w.out.put(128, level < 0)
}

// learn sets the odds from the tallies, wherever that saves more than saying so costs.
func (w *tokenWriter) learn() {
	for i, t := range w.tallies {
		w.odds[i] = defaultOdds[i]
		kept := t.cost(defaultOdds[i]) + flagCost(updateOdds[i], false)
		if t.cost(t.odds())+flagCost(updateOdds[i], true)+8*bit < kept {
			w.odds[i] = t.odds()
		}
	}
}

// tokenCosts holds what each choice costs in one context.
type tokenCosts struct {
	end, more int32
	level     [costedLevel + 1]int32
}

func (w *tokenWriter) measure(costs *[contexts]tokenCosts) {
	m := new(meter)
	metered := &tokenWriter{out: m, odds: w.odds}
	for context := range costs {
		c := &costs[context]
		c.end = int32(flagCost(w.odds[context*treeBranches], false))
		c.more = int32(flagCost(w.odds[context*treeBranches], true))
		for level := range c.level {
			m.cost = 0
			metered.putLevel(context, level)
			c.level[level] = int32(m.cost)
		}
	}
}

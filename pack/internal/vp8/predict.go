package vp8

// addEdges gives each pixel the sum of what is above its column and beside its row. With the right
// edges, that is any of the four predictions of a whole macroblock.
func addEdges(n int, out *block, above, left *[4]lanes) {
	for i := range out {
		to, a, b := &out[i], &above[i%4], &left[i/4]
		for l := range to[:n] {
			to[l] = min(max(a[l]+b[l], 0), 255)
		}
	}
}

// edge runs from a block's bottom left pixel up to the corner and along the top, to four pixels
// beyond the block. Each end is repeated once.
type edge [15]lanes

const (
	edgeCorner = 5
	pair       = 16 // added to a place on the edge, the mean of it and the next
)

// taps gives for each directional mode where on the edge each pixel comes from. A plain place
// stands for the mean of it, twice, and its two neighbours.
var taps = [blockModes]order{
	modeVertical:       {6, 7, 8, 9, 6, 7, 8, 9, 6, 7, 8, 9, 6, 7, 8, 9},
	modeHorizontal:     {4, 4, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1},
	modeRightDown:      {5, 6, 7, 8, 4, 5, 6, 7, 3, 4, 5, 6, 2, 3, 4, 5},
	modeVerticalRight:  {pair + 5, pair + 6, pair + 7, pair + 8, 5, 6, 7, 8, 4, pair + 5, pair + 6, pair + 7, 3, 5, 6, 7},
	modeLeftDown:       {7, 8, 9, 10, 8, 9, 10, 11, 9, 10, 11, 12, 10, 11, 12, 13},
	modeVerticalLeft:   {pair + 6, pair + 7, pair + 8, pair + 9, 7, 8, 9, 10, pair + 7, pair + 8, pair + 9, 11, 8, 9, 10, 12},
	modeHorizontalDown: {pair + 4, 5, 6, 7, pair + 3, 4, pair + 4, 5, pair + 2, 3, pair + 3, 4, pair + 1, 2, pair + 2, 3},
	modeHorizontalUp:   {pair + 3, 3, pair + 2, 2, pair + 2, 2, pair + 1, 1, pair + 1, 1, pair, pair, pair, pair, pair, pair},
}

// predictBlock makes every prediction of a block of luma.
func predictBlock(n int, out *[blockModes]block, e *edge) {
	var means [2 * pair]lanes
	for l := range e[0][:n] {
		means[pair][l] = e[0][l]
		for i := 1; i < len(e)-1; i++ {
			means[i][l] = (e[i-1][l] + 2*e[i][l] + e[i+1][l] + 2) >> 2
			means[pair+i][l] = (e[i][l] + e[i+1][l] + 1) >> 1
		}
		sum := int16(4)
		for i := 1; i <= 4; i++ {
			sum += e[edgeCorner-i][l] + e[edgeCorner+i][l]
		}
		out[modeDC][0][l] = sum >> 3
		for i := range 16 {
			out[modeTrueMotion][i][l] = int16(clampByte(int32(e[edgeCorner-1-i/4][l] + e[edgeCorner+1+i%4][l] - e[edgeCorner][l])))
		}
	}
	for i := range 16 {
		out[modeDC][i] = out[modeDC][0]
		for mode := modeVertical; mode < blockModes; mode++ {
			out[mode][i] = means[taps[mode][i]]
		}
	}
}

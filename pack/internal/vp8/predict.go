package vp8

// pixels are those of one block, row by row.
type pixels [16]uint8

func clampByte(v int32) uint8 { return uint8(min(max(v, 0), 255)) }

// predictWhole fills out with the blocks of the square at (x, y), which is side blocks across.
func (p *plane) predictWhole(out []pixels, x, y, side int, mode uint8) {
	at := p.offset(x, y)
	above := p.shown[at-p.stride:][:4*side]
	corner := int32(p.shown[at-p.stride-1])
	var sum, count int32
	for i := 0; i < 4*side && mode == modeDC; i++ {
		if y > 0 {
			sum, count = sum+int32(above[i]), count+1
		}
		if x > 0 {
			sum, count = sum+int32(p.shown[at+i*p.stride-1]), count+1
		}
	}
	flat := uint8(128)
	if count > 0 {
		flat = uint8((sum + count/2) / count)
	}
	for row := range 4 * side {
		left := p.shown[at+row*p.stride-1]
		for column := range side {
			four, top := (*[4]uint8)(out[row/4*side+column][row%4*4:]), (*[4]uint8)(above[4*column:])
			switch mode {
			case modeDC:
				*four = [4]uint8{flat, flat, flat, flat}
			case modeVertical:
				*four = *top
			case modeHorizontal:
				*four = [4]uint8{left, left, left, left}
			default:
				for i, v := range top {
					four[i] = clampByte(int32(v) + int32(left) - corner)
				}
			}
		}
	}
}

// A block's edge runs from its bottom left pixel up to the corner and along the top, to four pixels
// beyond the block. Each end is repeated once.
const (
	edgeCorner = 5
	edgeLength = 15
	pair       = 16 // added to a place on the edge, the mean of it and the next
)

// taps gives for each directional mode where on the edge each pixel comes from. A plain place
// stands for the mean of it, twice, and its two neighbours.
var taps = [blockModes]pixels{
	modeVertical:       {6, 7, 8, 9, 6, 7, 8, 9, 6, 7, 8, 9, 6, 7, 8, 9},
	modeHorizontal:     {4, 4, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1},
	modeRightDown:      {5, 6, 7, 8, 4, 5, 6, 7, 3, 4, 5, 6, 2, 3, 4, 5},
	modeVerticalRight:  {pair + 5, pair + 6, pair + 7, pair + 8, 5, 6, 7, 8, 4, pair + 5, pair + 6, pair + 7, 3, 5, 6, 7},
	modeLeftDown:       {7, 8, 9, 10, 8, 9, 10, 11, 9, 10, 11, 12, 10, 11, 12, 13},
	modeVerticalLeft:   {pair + 6, pair + 7, pair + 8, pair + 9, 7, 8, 9, 10, pair + 7, pair + 8, pair + 9, 11, 8, 9, 10, 12},
	modeHorizontalDown: {pair + 4, 5, 6, 7, pair + 3, 4, pair + 4, 5, pair + 2, 3, pair + 3, 4, pair + 1, 2, pair + 2, 3},
	modeHorizontalUp:   {pair + 3, 3, pair + 2, 2, pair + 2, 2, pair + 1, 1, pair + 1, 1, pair, pair, pair, pair, pair, pair},
}

// predictBlock fills out with every prediction of the luma block at (x, y).
func (p *plane) predictBlock(out *[blockModes]pixels, x, y int) {
	at := p.offset(x, y)
	beyond := at - p.stride + 4
	if x%16 == 12 {
		// What lies there is not decoded yet, so the row above the macroblock stands in.
		beyond -= y % 16 * p.stride
	}
	var edge [edgeLength]int32
	edge[edgeCorner] = int32(p.shown[at-p.stride-1])
	sum := int32(4)
	for i := range 4 {
		edge[edgeCorner-1-i] = int32(p.shown[at+i*p.stride-1])
		edge[edgeCorner+1+i] = int32(p.shown[at-p.stride+i])
		edge[edgeCorner+5+i] = int32(p.shown[beyond+i])
		sum += edge[edgeCorner-1-i] + edge[edgeCorner+1+i]
	}
	edge[0], edge[edgeLength-1] = edge[1], edge[edgeLength-2]
	var means [2 * pair]uint8
	means[pair] = uint8(edge[0])
	for i := 1; i < edgeLength-1; i++ {
		means[i] = uint8((edge[i-1] + 2*edge[i] + edge[i+1] + 2) >> 2)
		means[pair+i] = uint8((edge[i] + edge[i+1] + 1) >> 1)
	}
	for i := range 16 {
		out[modeDC][i] = uint8(sum >> 3)
		out[modeTrueMotion][i] = clampByte(edge[edgeCorner-1-i>>2] + edge[edgeCorner+1+i&3] - edge[edgeCorner])
	}
	for mode := modeVertical; mode < blockModes; mode++ {
		to := &out[mode]
		for i, tap := range &taps[mode] {
			to[i] = means[tap%(2*pair)]
		}
	}
}

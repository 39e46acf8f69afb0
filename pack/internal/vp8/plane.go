package vp8

// fullWeight is that of a block in which every pixel shows fully.
const fullWeight = 255

// layout says how a macroblock lies in a plane. It is 16 bytes wide in both, since the two chromas
// take turns in theirs. Its blocks are numbered in the order of the file. Each of its edges is 16
// samples, or 4 blocks, long: in chroma, first all the blue and then all the red.
type layout struct {
	height   int
	channels int
	blocks   []struct{ column, row int } // where on the edges each lies
	toBlocks order                       // from a row of bytes to the blocks that it crosses
	toEdge   order                       // from a row of bytes to an edge
}

var lumaLayout, chromaLayout = newLayout(1), newLayout(2)

func newLayout(channels int) *layout {
	side := 4 / channels // in blocks
	y := &layout{height: 4 * side, channels: channels}
	for i := range channels * side * side {
		first := i / (side * side) * side
		y.blocks = append(y.blocks, struct{ column, row int }{first + i%side, first + i/side%side})
	}
	for i := range 16 {
		channel, x := i%channels, i/channels
		y.toBlocks[i] = uint8(16*(channel*side*side+x/4) + x%4)
		y.toEdge[i] = uint8(channel*y.height + x)
	}
	return y
}

// rowStart returns where a row of a macroblock starts among the samples of its blocks.
func (y *layout) rowStart(row int) int { return row/4*4*y.height + row%4*4 }

// The margins of a plane, which the loop filter reads.
const (
	sideMargin = 16
	topMargin  = 4
)

// plane is luma or chroma, in whole macroblocks.
type plane struct {
	*layout
	columns, rows int // of macroblocks
	stride        int
	// pix starts as the source. Each macroblock then becomes what a decoder makes of it.
	pix     []byte
	weights [][16]uint8 // for each block of each macroblock, how much its squared error counts

	choices []choice
	tokens  [][]token // for each row of macroblocks
	lefts   []border  // likewise, from the last one that is decided
}

// choice is how one plane of a macroblock is written.
type choice struct {
	modes  [16]uint8 // of each block; all the same unless split
	split  bool      // it is predicted block by block
	coded  bool      // it has a level that is not 0
	tokens uint16    // how many
}

func newPlane(y *layout, w, h int) *plane {
	p := &plane{layout: y, columns: (w + 15) / 16, rows: (h + 15) / 16}
	p.stride = 16*p.columns + 2*sideMargin
	p.pix = make([]byte, p.stride*(topMargin+p.rows*y.height))
	p.weights, p.choices = make([][16]uint8, p.columns*p.rows), make([]choice, p.columns*p.rows)
	p.tokens, p.lefts = make([][]token, p.rows), make([]border, p.rows)
	// Decoders predict from these values outside the picture.
	for i := range p.stride {
		p.pix[(topMargin-1)*p.stride+i] = 127
	}
	for row := range p.rows * y.height {
		p.pix[p.offset(-2, row)], p.pix[p.offset(-1, row)] = 129, 129
	}
	return p
}

func (p *plane) offset(x, y int) int { return (topMargin+y)*p.stride + sideMargin + x }

// start returns the offset of a macroblock.
func (p *plane) start(column, row int) int { return p.offset(16*column, p.height*row) }

// flat returns the prediction of modeDC for one channel of a macroblock.
func (p *plane) flat(column, row, channel int) byte {
	at := p.start(column, row) + channel
	var sum, count uint32
	if row > 0 {
		above := p.pix[at-p.stride:][:16]
		for i := 0; i < 16; i += p.channels {
			sum += uint32(above[i])
		}
		count += uint32(p.height)
	}
	if column > 0 {
		for i := range p.height {
			sum += uint32(p.pix[at+i*p.stride-p.channels])
		}
		count += uint32(p.height)
	}
	if count == 0 {
		return 128
	}
	return byte((sum + count/2) / count)
}

package linefit

import "encoding/binary"

// Batch is up to eight blocks, with lines that are fitted to a split of each.
type Batch struct {
	// Lines has one for each subset. With two planes, the second is that of the loose channel.
	Lines           [3]Line
	pixels          pixels
	Lanes           Lanes
	Subsets, Planes int
	Blocks          [Width]*Found
	partitions      [Width]*Partition
	loose           [Width]Color
}

// Found is the best way to store a block that has been tried.
type Found struct {
	Painting
	Error  float32
	Layout uint16 // what the format needs to know besides
	Index  uint16 // of the block, among those being searched

	// OffLine is the Residual of one line through all pixels and channels, and OffHue the lesser of that and of one without alpha.
	OffLine, OffHue float32
	Opaque          bool // every pixel is

	leads [maxLeads]lead
}

const maxLeads = 8

// Straight reports whether nearly all the error is that of rounding, as it is in fonts and particles.
func (f *Found) Straight() bool { return Mul(f.OffLine, 16) < f.Error }

// lead is a split that is still to be tried, and the least error that it is likely to give.
type lead struct {
	partition *Partition
	loose     Color
	estimate  float32
}

// Fitted returns the lines that are in use.
func (b *Batch) Fitted() []Line { return b.Lines[:b.Subsets*b.Planes] }

// Partition returns how a lane's pixels are split.
func (b *Batch) Partition(lane int) *Partition { return b.partitions[lane] }

// Loose returns the channel of a lane's second plane, or none.
func (b *Batch) Loose(lane int) Color { return b.loose[lane] }

// Opaque reports whether all of a lane's lines are.
func (b *Batch) Opaque(lane int) bool {
	for i := range b.Fitted() {
		if !b.Lines[i].Opaque(lane) {
			return false
		}
	}
	return true
}

// fit fits the lines to each lane's partition and loose channel.
func (b *Batch) fit(subsets, planes int, premultiplied bool) {
	b.Subsets, b.Planes = subsets, planes
	for i := range b.Fitted() {
		for lane := range b.Lanes.Each {
			members, channels := b.partitions[lane].Sets[i], ^b.loose[lane]
			if i >= subsets {
				members, channels = All, b.loose[lane]
			}
			b.Lines[i].pin(&b.pixels, lane, members, channels, premultiplied)
		}
		b.Lines[i].fit(&b.pixels, b.Lanes)
	}
}

// Hopeful returns the lanes in which the Residual of the lines is below the error found so far, and that residual.
func (b *Batch) Hopeful() (lanes Lanes, residual Floats) {
	lines := b.Fitted()
	for lane := range b.Lanes.Each {
		for i := range lines {
			residual[lane] += lines[i].Residual[lane]
		}
		if residual[lane] < b.Blocks[lane].Error {
			lanes |= 1 << lane
		}
	}
	return lanes, residual
}

// Solve rounds the members of every line to steps and solves for them. It returns the error that would remain if ends were exact.
func (b *Batch) Solve(lanes Lanes, s *LaneSteps, start Margins) (left Floats) {
	lines := b.Fitted()
	for i := range lines {
		lines[i].Round(lanes, s, start)
		lines[i].Solve(lanes)
	}
	left = lines[0].Left
	for i := 1; i < len(lines); i++ {
		for lane := range lanes.Each {
			left[lane] += lines[i].Left[lane]
		}
	}
	return left
}

// Keep takes the Best of the lines for a lane's block, if that is better than what was found before.
func (b *Batch) Keep(lane int, layout int) bool {
	lane &= Width - 1
	f, lines := b.Blocks[lane], b.Fitted()
	var total float32
	for i := range lines {
		total += lines[i].Best.Error[lane]
	}
	if total >= f.Error {
		return false
	}
	f.Error, f.Layout, f.Partition, f.Loose = total, uint16(layout), *b.partitions[lane], b.loose[lane]
	f.Ends, f.Positions = [3][2]Color{}, [2][16]uint8{}
	for i := range lines {
		best, subset, plane := &lines[i].Best, i, 0
		if i >= b.Subsets {
			subset, plane = 0, 1
		}
		f.Ends[subset][0] |= best.Ends[0][lane]
		f.Ends[subset][1] |= best.Ends[1][lane]
		top, bottom := f.Positions[plane][:8], f.Positions[plane][8:]
		binary.LittleEndian.PutUint64(top, binary.LittleEndian.Uint64(top)|uint64(best.Positions[0][lane])|uint64(best.Positions[1][lane])<<32)
		binary.LittleEndian.PutUint64(bottom, binary.LittleEndian.Uint64(bottom)|uint64(best.Positions[2][lane])|uint64(best.Positions[3][lane])<<32)
	}
	return true
}

// Reverse swaps the ends of some channels of one subset, and turns its positions in one plane to match.
func (p *Painting) Reverse(subset, plane int, channels Color) {
	ends := &p.Ends[subset]
	change := (ends[0] ^ ends[1]) & channels
	ends[0], ends[1] = ends[0]^change, ends[1]^change
	for half := range 2 {
		const ones = 0x0101_0101_0101_0101
		members := (uint64(uint8(p.Sets[subset]>>(8*half)))*ones&0x8040_2010_0804_0201 + 0x7f*ones) >> 7 & ones * 255
		eight := p.Positions[plane][8*half:]
		old := binary.LittleEndian.Uint64(eight)
		binary.LittleEndian.PutUint64(eight, old&^members|(64*ones-old)&members)
	}
}

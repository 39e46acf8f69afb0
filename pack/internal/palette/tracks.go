package palette

// A lane is one way to give pixels their indexes.
const (
	runLanes    = 3 // the first lanes each repeat one index
	aboveLane   = 3 // copies the row above, and the next two do so from one pixel to either side
	farLane     = 6 // copies from elsewhere
	literalLane = 7 // takes the nearest entry
	lanes       = 8

	// barred is the cost of a lane that cannot be taken. Costs stop there.
	barred = 1<<15 - 1
)

// tracks holds, for each lane, the cheapest path to the present pixel that ends in that lane.
type tracks struct {
	cost  [lanes]uint16 // beyond the cheapest of all
	entry [lanes]uint16 // the price of changing to the lane
	run   [runLanes]uint8
}

// stage is what the lanes offer a block of pixels, and how the paths went through it.
type stage struct {
	offers  [lanes]uint64 // a byte for each pixel
	entered [block]uint8  // by pixel, a bit for each lane whose path came from the winner of the pixel before
	winners [block]uint8  // by pixel, the first lane with the cheapest path
}

// commit forgets every path but one lane's.
func (t *tracks) commit(lane int) {
	t.cost = [lanes]uint16{barred, barred, barred, barred, barred, barred, barred, barred}
	t.cost[lane] = 0
}

// advancePortable takes the paths through a block. A lane pays for the error that it has beyond the
// nearest entry's, and the literal lane for its index.
func (t *tracks) advancePortable(s *stage, points *[block]point, prices *tariff) {
	var least int32
	var costs [lanes]int32
	for lane, cost := range t.cost {
		costs[lane] = int32(cost)
	}
	for i, p := range points {
		nearest := uint8(s.offers[literalLane] >> (8 * i))
		closest := p.distance(prices.at[nearest])
		strict := p.a == 0 || p.a == 255*level
		best, entered := int32(barred*lanes+lanes), int32(0)
		for lane := range int32(lanes) {
			var added int32
			if index := uint8(s.offers[lane] >> (8 * i)); lane == literalLane {
				added = int32(prices.literal)
			} else if index != nearest {
				added = barred
				if at := prices.at[index]; !strict || at.a == p.a {
					added = (p.distance(at) - closest) >> (prices.shift & 31)
				}
			}
			cost, entry := costs[lane]-least, int32(t.entry[lane])
			entered |= (entry - cost) >> 31 & 1 << lane
			costs[lane] = min(min(cost, entry)+added, barred)
			best = min(best, costs[lane]*lanes+lane)
		}
		least = best >> 3
		s.entered[i], s.winners[i] = uint8(entered), uint8(best&7)
	}
	for lane, cost := range costs {
		t.cost[lane] = uint16(cost - least)
	}
}

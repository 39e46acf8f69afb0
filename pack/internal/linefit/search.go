package linefit

import (
	"math"
	"slices"

	"github.com/packrat-build/packrat/pack/internal/texel"
)

// Search finds how to store blocks. A format leads it through the splits that it has, the cheapest
// first. Each step gathers the blocks that it is for into full batches.
type Search struct {
	moments    moments
	estimates  Terms // of the partitions of a shortlist
	batch      Batch
	found      [texel.MaxBlocks]Found
	taken, led [texel.MaxBlocks]uint16 // room for lists of blocks
	blocks     []*texel.Block
	options    texel.Options
}

// Step is a format's part in one step of a search.
type Step struct {
	// Good is the error at which a block is left alone.
	Good float32
	// Only may leave out more blocks.
	Only func(*Found) bool
	// Try stores a batch's lines in the ways that the format has for such a split, and calls Keep.
	Try func(*Batch)
}

// take lists the blocks that a step is for.
func (s *Search) take(step *Step) []uint16 {
	count := 0
	for i := range s.blocks {
		s.taken[count] = uint16(i)
		if s.found[i].Error > step.Good {
			count++
		}
	}
	if step.Only == nil {
		return s.taken[:count]
	}
	return slices.DeleteFunc(s.taken[:count], func(i uint16) bool { return !step.Only(&s.found[i]) })
}

// Start begins a search. What it returns is brought up to date by each step, until the next Start.
func (s *Search) Start(blocks []*texel.Block, o texel.Options) []Found {
	s.blocks, s.options = blocks, o
	found := s.found[:len(blocks)]
	for i := range found {
		found[i].Index, found[i].Error, found[i].Opaque = uint16(i), Impossible, blocks[i].Opaque()
		found[i].OffHue = Impossible
	}
	return found
}

// OneLine tries one line through all pixels and channels.
func (s *Search) OneLine(step Step) {
	s.split(s.take(&step), 1, 1, step.Try, func(*Found) (*Partition, Color) { return &Whole, 0 })
}

// AlphaPlane tries alpha in a plane of its own.
func (s *Search) AlphaPlane(step Step) {
	taken := slices.DeleteFunc(s.take(&step), func(i uint16) bool { return s.found[i].Opaque })
	s.split(taken, 1, 2, step.Try, func(*Found) (*Partition, Color) { return &Whole, OnlyAlpha })
}

// ColorPlane tries the colour channel that gains most from a plane of its own.
func (s *Search) ColorPlane(step Step) {
	taken := s.take(&step)
	s.scout(taken, s.looseColor)
	s.follow(taken, 0, 1, 2, step.Try)
}

// Ranking says how to find the partitions that are worth a try.
type Ranking struct {
	Among   *Partitions
	Weighed int // how many are estimated: a power of two from 2 to 32
	Fitted  int // how many are tried: no more than that, or than 8
	// ByOpacity gives half of the list to partitions that part the opaque pixels from the rest, since
	// a line with alpha gives them all one colour. It needs many partitions, of two sets.
	ByOpacity bool
}

// Partitions tries the most promising ones.
func (s *Search) Partitions(r Ranking, step Step) {
	taken := s.take(&step)
	s.scout(taken, func() { s.rank(&r) })
	for n := range r.Fitted {
		s.follow(taken, n, r.Among.subsets(), 1, step.Try)
	}
}

// Again tries the split that is the best so far. The step must take only blocks with so many subsets and planes.
func (s *Search) Again(subsets, planes int, step Step) {
	s.split(s.take(&step), subsets, planes, step.Try, func(f *Found) (*Partition, Color) { return &f.Partition, f.Loose })
}

func (s *Search) straight() bool { return !s.options.Premultiplied && !s.options.Data }

// each loads blocks into the batch, and runs each time that it is full or the last.
func (s *Search) each(taken []uint16, run func()) {
	b := &s.batch
	for some := range slices.Chunk(taken, Width) {
		for lane, i := range some {
			b.Blocks[lane] = &s.found[i]
			b.pixels.put(lane, s.blocks[i])
		}
		b.Lanes = Lanes(int(1)<<len(some) - 1)
		b.pixels.survey(b.Lanes, s.straight())
		run()
	}
}

// split fits lines to the partition and the loose channel that how gives for each block, and tries them.
func (s *Search) split(taken []uint16, subsets, planes int, try func(*Batch), how func(*Found) (*Partition, Color)) {
	b := &s.batch
	s.each(taken, func() {
		for lane := range b.Lanes.Each {
			b.partitions[lane], b.loose[lane] = how(b.Blocks[lane])
		}
		b.fit(subsets, planes, s.options.Premultiplied)
		for lane := range b.Lanes.Each {
			f, residual := b.Blocks[lane], b.Lines[0].Residual[lane]
			if subsets*planes == 1 {
				f.OffLine, f.OffHue = residual, min(f.OffHue, residual)
			} else if b.loose[lane] == OnlyAlpha {
				f.OffHue = min(f.OffHue, residual)
			}
		}
		try(b)
	})
}

// follow tries the nth lead of each block, if it promises to be better.
func (s *Search) follow(taken []uint16, n, subsets, planes int, try func(*Batch)) {
	promising := s.led[:0]
	for _, i := range taken {
		if f := &s.found[i]; f.leads[n].estimate < f.Error {
			promising = append(promising, i)
		}
	}
	s.split(promising, subsets, planes, try, func(f *Found) (*Partition, Color) { return f.leads[n].partition, f.leads[n].loose })
}

// scout has find set the leads of some blocks.
func (s *Search) scout(taken []uint16, find func()) {
	s.each(taken, func() {
		s.moments.load(&s.batch.pixels, s.batch.Lanes, s.straight())
		find()
	})
}

// addError adds about the error of a line through each lane's set.
func (s *Search) addError(lanes Lanes, sets *Words, without int, sum *Floats) {
	p := &s.batch.pixels
	black := &p.clear
	if s.options.Data {
		black = &Words{}
	}
	s.moments.addError(lanes, sets, black, &p.opaque, without, sum)
}

func (s *Search) looseColor() {
	b := &s.batch
	for ch := range Alpha {
		var estimate Floats
		s.addError(b.Lanes, &Words{All, All, All, All, All, All, All, All}, ch, &estimate)
		for lane := range b.Lanes.Each {
			if l := &b.Blocks[lane].leads[0]; ch == 0 || estimate[lane] <= l.estimate {
				*l = lead{&Whole, 255 << (8 * ch), estimate[lane]}
			}
		}
	}
}

// eachAlone makes a Choice of each of a shortlist's terms. The term after them is zero.
var eachAlone = func() (choices [listed]Choice) {
	for n := range choices {
		choices[n].Terms = [4]uint8{uint8(n), listed, listed, listed}
	}
	return choices
}()

// rank finds the most promising partitions. It weighs only those most like a block's clusters of colour.
func (s *Search) rank(r *Ranking) {
	b, subsets := &s.batch, r.Among.subsets()
	clusters := s.moments.clusters(b.Lanes, subsets)
	var lists [Width]shortlist
	var sets [listed][3]Words
	for lane := range b.Lanes.Each {
		list := &lists[lane]
		r.Among.compare(clusters[0][lane], clusters[1][lane], list)
		if opaque := b.pixels.opaque[lane]; r.ByOpacity && opaque != 0 && opaque != All {
			var other shortlist
			r.Among.compare(opaque, 0, &other)
			for i := 0; i < listed; i += 2 {
				list[i], list[i+1] = min(list[i], list[i+1]), min(other[i], other[i+1])
			}
		}
		for i := listed - 1; i >= r.Weighed; i-- {
			list[i-r.Weighed] = min(list[i-r.Weighed], list[i])
		}
		for n, entry := range list[:r.Weighed] {
			p := &r.Among.all[entry&indexMask]
			sets[n][0][lane], sets[n][1][lane], sets[n][2][lane] = p.Sets[0], p.Sets[1], p.Sets[2]
		}
	}
	s.weigh(sets[:r.Weighed], subsets, r.Fitted)
	var best [2][Width]Ranked
	for n := range r.Fitted {
		if n%2 == 0 {
			s.estimates.Choose(b.Lanes, eachAlone[:r.Weighed], &Floats{}, &best)
		}
		for lane := range b.Lanes.Each {
			c := best[n%2][lane]
			b.Blocks[lane].leads[n] = lead{partition: &r.Among.all[lists[lane][c.Index()]&indexMask], estimate: c.Error()}
			s.estimates[c.Index()][lane] = Impossible
		}
	}
}

// weigh sets the estimates of partitions. The twins leave one unfinished once it is clearly worse
// than its block's best, or than as many others as are wanted.
func (s *Search) weigh(sets [][3]Words, subsets, wanted int) {
	b := &s.batch
	var least [maxLeads]Floats // in order
	for lane := range b.Lanes.Each {
		for n := range wanted {
			least[n][lane] = b.Blocks[lane].Error
		}
	}
	for i := range sets {
		lanes, sum := b.Lanes, &s.estimates[i]
		*sum = Floats{}
		for subset := range subsets {
			s.addError(lanes, &sets[i][subset], noChannel, sum)
			if !useAVX2 {
				lanes = lanes.within(sum, &least[wanted-1])
			}
		}
		if useAVX2 {
			continue
		}
		for lane := range lanes.Each {
			for n := wanted - 1; n > 0; n-- {
				least[n][lane] = clamp(sum[lane], least[n-1][lane], least[n][lane])
			}
			least[0][lane] = clamp(sum[lane], 0, least[0][lane])
		}
	}
}

// within returns the lanes whose error may yet be Ranked with its limit or before it.
func (l Lanes) within(errors, limits *Floats) (some Lanes) {
	for lane := range l.Each {
		if math.Float32bits(errors[lane]) <= math.Float32bits(limits[lane])|indexMask {
			some |= 1 << lane
		}
	}
	return some
}

package linefit

import "math"

// Choice is one way to spend a block's bits. Its error is about the sum of four terms, and of a
// fifth times a factor.
type Choice struct {
	Terms  [4]uint8
	Factor float32
	// Alike counts the choices just before this one that differ from it only in the first term and the factor.
	Alike int32
}

// Terms holds what the errors of choices are made of. None is negative.
type Terms [40]Floats

// Ranked is a Choice's error as a float, with its index in place of the lowest bits.
type Ranked uint32

// MaxChoices is how many can be ranked.
const MaxChoices = 1 << 10

const indexMask = MaxChoices - 1

// Index returns the place of the choice among the others.
func (r Ranked) Index() int { return int(r & indexMask) }

// Error returns about the error of the choice.
func (r Ranked) Error() float32 { return math.Float32frombits(uint32(r)) }

// Choose finds the best two, of two or more choices, for each lane. scaled is the fifth term.
func (t *Terms) Choose(lanes Lanes, choices []Choice, scaled *Floats, best *[2][Width]Ranked) {
	if useAVX2 {
		chooseAVX2(t, choices, scaled, best)
		return
	}
	var terms [256]float32
	for lane := range lanes.Each {
		for i := range t {
			terms[i] = t[i][lane]
		}
		first, second := Ranked(math.MaxUint32), Ranked(math.MaxUint32)
		for i := len(choices) - 1; i >= 0; i-- {
			c := &choices[i]
			if shared := terms[c.Terms[1]] + terms[c.Terms[2]] + terms[c.Terms[3]]; Ranked(math.Float32bits(shared)&^indexMask) > second {
				i -= int(c.Alike)
				continue
			}
			sum := Mul(scaled[lane], c.Factor) + terms[c.Terms[0]] + terms[c.Terms[1]] + terms[c.Terms[2]] + terms[c.Terms[3]]
			r := Ranked(math.Float32bits(sum)&^indexMask) | Ranked(i)
			if r < second {
				first, second = min(first, r), max(first, r)
			}
		}
		best[0][lane], best[1][lane] = first, second
	}
}

package linefit

// Target says, for fixed positions, what each choice of ends would cost.
type Target struct {
	Ideal  [2][4]Floats // the best ends, by end and channel
	Curves [2]Curves    // of each colour channel, and of alpha
	Left   Floats       // the error at the best ends
}

// Curves has a Curve for each lane.
type Curves struct {
	Low, Both, High Floats
	// MakeUp is how far the low and the high end should go down, if the other is too high by one.
	MakeUp [2]Floats
}

// Curve says how the error of a channel grows as its ends leave the ideal ones. It holds weighted
// sums of (1-t)², (1-t)t and t², over the members' shares t of the way along the line.
type Curve struct{ Low, Both, High float32 }

// Of returns the curve of one lane.
func (c *Curves) Of(lane int) Curve { return Curve{c.Low[lane], c.Both[lane], c.High[lane]} }

// Cost returns the error that is added if the ends are off by so much.
func (c Curve) Cost(low, high float32) float32 {
	return Mul(low, Mul(low, c.Low)+Mul(high+high, c.Both)) + Mul(Mul(high, high), c.High)
}

// drag, as a share of the members' weight, keeps an end in place when no member depends on it.
const drag = 1.0 / (1 << 14)

// Solve sets the Target for the members' present positions, by least squares.
func (l *Line) Solve(lanes Lanes) {
	if useAVX2 {
		solveAVX2(l)
		return
	}
	for lane := range lanes.Each {
		var sum, squares, alphaSum, alphaSquares, r, g, b, a float32
		points := l.in(lane)
		for i := range points {
			m := &points[i]
			t := Mul(m.at, 1.0/64)
			wt, at := Mul(m.weight, t), Mul(m.alphaWeight, t)
			sum, squares, alphaSum, alphaSquares = sum+wt, squares+Mul(wt, t), alphaSum+at, alphaSquares+Mul(at, t)
			r, g, b, a = r+Mul(wt, m.r), g+Mul(wt, m.g), b+Mul(wt, m.b), a+Mul(at, m.a)
		}
		l.Left[lane] = l.squares[lane]
		l.solveChannels(lane, 0, sum, squares, []float32{r, g, b})
		l.solveChannels(lane, 1, alphaSum, alphaSquares, []float32{a})
	}
}

// solveChannels solves colour or alpha, from weighted sums of t, of t², and of t times each channel.
func (l *Line) solveChannels(lane, kind int, sum, squares float32, moments []float32) {
	lane &= Width - 1
	weight := l.weights[kind][lane]
	both := sum - squares
	c := Curve{Low: weight - sum - both, Both: both, High: squares}
	l.Curves[kind].Low[lane], l.Curves[kind].Both[lane], l.Curves[kind].High[lane] = c.Low, c.Both, c.High
	middle, stay := sum/weight, Mul(weight, drag)
	perSpread := 1 / (squares - Mul(sum, middle) + stay)
	byLow, byHigh := both/(c.Low+stay), both/(c.High+stay)
	l.Curves[kind].MakeUp[0][lane], l.Curves[kind].MakeUp[1][lane] = byLow, byHigh
	left := l.Left[lane]
	for i, moment := range moments {
		ch := (Alpha*kind + i) & 3
		mean, to := l.mean[ch][lane], &l.limits[lane][ch]
		slope := Mul(moment, perSpread)
		freeLow := mean - Mul(slope, middle)
		freeHigh := freeLow + slope
		low, high := freeLow, freeHigh
		if low < to.leastLow || low > to.mostLow || high < to.leastHigh || high > to.mostHigh {
			// Each end makes up for what its bounds did to the other.
			low = clamp(freeLow, to.leastLow, to.mostLow)
			high = clamp(freeHigh-Mul(low-freeLow, byHigh), to.leastHigh, to.mostHigh)
			low = clamp(freeLow-Mul(high-freeHigh, byLow), to.leastLow, to.mostLow)
		}
		l.Ideal[0][ch][lane], l.Ideal[1][ch][lane] = low, high
		left += c.Cost(low-mean, high-mean) - Mul(moment+moment, high-low)
	}
	l.Left[lane] = left
}

package colour

import "math"

// Some processors fuse a product with the sum that follows, and math.Pow differs between them in its
// last bit. So every product that is added to something goes through times, and powers through power.

// times is a product that is rounded by itself.
func times(a, b float64) float64 { return float64(a * b) }

// power returns x to the y, to twelve digits or so. It is 0 for any x that is not above 0.
func power(x, y float64) float64 {
	if x <= 0 {
		return 0
	}
	const terms, outOfRange = 14, 1000
	fraction, exponent := math.Frexp(x)
	z := (fraction - 1) / (fraction + 1)
	series := 0.0 // of the inverse hyperbolic tangent, over z
	for n := terms - 1; n >= 0; n-- {
		series = times(series, z*z) + 1/float64(2*n+1)
	}
	doublings := times(y, times(2*z*series, math.Log2E)+float64(exponent))
	doublings = min(max(doublings, -outOfRange), outOfRange)
	whole := math.Floor(doublings)
	rest, result := (doublings-whole)*math.Ln2, 1.0
	for n := terms; n > 0; n-- {
		result = 1 + times(result, rest/float64(n))
	}
	return math.Ldexp(result, int(whole))
}

type vector [3]float64

func (v vector) dot(w vector) float64 {
	return times(v[0], w[0]) + times(v[1], w[1]) + times(v[2], w[2])
}

func (v vector) cross(w vector) (c vector) {
	for i := range c {
		j, k := (i+1)%3, (i+2)%3
		c[i] = times(v[j], w[k]) - times(v[k], w[j])
	}
	return c
}

// matrix holds rows.
type matrix [3]vector

func diagonal(v vector) matrix { return matrix{{v[0], 0, 0}, {0, v[1], 0}, {0, 0, v[2]}} }

func (m matrix) apply(v vector) vector { return vector{m[0].dot(v), m[1].dot(v), m[2].dot(v)} }

func (m matrix) transposed() matrix {
	return matrix{{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}}
}

// after returns the matrix that applies n and then m.
func (m matrix) after(n matrix) matrix {
	columns := n.transposed()
	return matrix{columns.apply(m[0]), columns.apply(m[1]), columns.apply(m[2])}
}

// inverse holds infinities or NaNs if there is none.
func (m matrix) inverse() matrix {
	cofactors := matrix{m[1].cross(m[2]), m[2].cross(m[0]), m[0].cross(m[1])}
	scale := 1 / m[0].dot(cofactors[0])
	return cofactors.transposed().after(diagonal(vector{scale, scale, scale}))
}

// near is false if either holds a NaN.
func (m matrix) near(n matrix, tolerance float64) bool {
	for i := range 9 {
		if isNear := math.Abs(m[i/3][i%3]-n[i/3][i%3]) <= tolerance; !isNear {
			return false
		}
	}
	return true
}

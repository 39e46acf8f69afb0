package entropy

import (
	"math"
	"testing"
)

func TestLog2FollowsTheRealLogarithm(t *testing.T) {
	for n := uint64(1); n < 1<<62; n += 1 + n/97 {
		got, want := float64(Log2(n))/Bit, math.Log2(float64(n))
		if math.Abs(got-want) > 0.0001 {
			t.Fatalf("Log2(%d) = %f, want %f", n, got, want)
		}
	}
}

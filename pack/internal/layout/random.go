package layout

// random is a linear congruential generator with a fixed start. Layouts depend on its exact
// sequence, which math/rand does not promise to keep for bounded draws.
type random uint64

// below returns a number from 0 to n-1.
func (r *random) below(n int) int {
	*r = *r*6364136223846793005 + 1442695040888963407
	return int(uint64(*r) >> 32 * uint64(n) >> 32)
}

// between returns a number from lo to hi.
func (r *random) between(lo, hi int) int { return lo + r.below(hi-lo+1) }

func (r *random) oneIn(n int) bool { return r.below(n) == 0 }

func pick[T any](r *random, from []T) T { return from[r.below(len(from))] }

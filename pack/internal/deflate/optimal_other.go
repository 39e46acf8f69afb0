//go:build !amd64 || purego

package deflate

func (f *finder) descend(src []byte, at, from, best, dist int) (int, int) {
	return f.descendPortable(src, at, from, best, dist)
}

func plan(steps []step, src []byte, first []int32, found []token, p *prices) {
	planPortable(steps, src, first, found, p)
}

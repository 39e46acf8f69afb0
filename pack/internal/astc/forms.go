package astc

import (
	"encoding/binary"

	"github.com/packrat-build/packrat/pack/internal/linefit"
)

// form is a way to store the two ends of a line, by the format's number for it. The top two bits
// are its class, which says how many numbers it takes. The forms of one block may differ by one class.
type form uint8

const (
	grey        form = 0
	greyAlpha   form = 4
	shaded      form = 6 // one colour, and the share of it that the darker end has
	direct      form = 8
	shadedAlpha form = 10
	directAlpha form = 12
)

var forms = [...]form{grey, shaded, direct, greyAlpha, shadedAlpha, directAlpha}

// values is what a form stores, each widened to 8 bits.
type values [8]uint8

func (f form) class() int {
	return int(f >> 2)
}

func (f form) numbers() int {
	return 2 * (f.class() + 1)
}

func (f form) known() bool {
	return f == grey || f == shaded || f == direct || f.hasAlpha()
}

// hasAlpha reports whether the last two values are the alphas of the ends.
func (f form) hasAlpha() bool {
	return f == greyAlpha || f == shadedAlpha || f == directAlpha
}

// ends returns the colours that v stands for.
func (f form) ends(v *values) (low, high linefit.Color) {
	lowAlpha, highAlpha := linefit.OnlyAlpha, linefit.OnlyAlpha
	if f.hasAlpha() {
		lowAlpha, highAlpha = linefit.Color(v[(f.numbers()-2)&7])<<24, linefit.Color(v[(f.numbers()-1)&7])<<24
	}
	switch {
	case f == grey || f == greyAlpha:
		return rgb(v[0], v[0], v[0]) | lowAlpha, rgb(v[1], v[1], v[1]) | highAlpha
	case f == shaded || f == shadedAlpha:
		high, share := rgb(v[0], v[1], v[2]), linefit.Color(v[3])
		return high&0xff00ff*share>>8&0xff00ff | high&0xff00*share>>8&0xff00 | lowAlpha, high | highAlpha
	case v.descending():
		// The order of the ends is free, so the format uses it to say that red and green are
		// stored twice as far from blue as they are, which halves their rounding error.
		return rgb(halfway(v[1], v[5]), halfway(v[3], v[5]), v[5]) | highAlpha, rgb(halfway(v[0], v[4]), halfway(v[2], v[4]), v[4]) | lowAlpha
	}
	return rgb(v[0], v[2], v[4]) | lowAlpha, rgb(v[1], v[3], v[5]) | highAlpha
}

func rgb(r, g, b uint8) linefit.Color {
	return linefit.Color(r) | linefit.Color(g)<<8 | linefit.Color(b)<<16
}

func halfway(a, b uint8) uint8 { return uint8((int(a) + int(b)) >> 1) }

// rise returns how much lighter the second end is than the first, in a direct form.
func (v *values) rise() int {
	return int(v[1]) + int(v[3]) + int(v[5]) - int(v[0]) - int(v[2]) - int(v[4])
}

func (v *values) descending() bool { return v.rise() < 0 }

func (v *values) swapEnds() {
	const firsts = 0x00ff_00ff_00ff_00ff
	all := binary.LittleEndian.Uint64(v[:])
	binary.LittleEndian.PutUint64(v[:], all&firsts<<8|all>>8&firsts)
}

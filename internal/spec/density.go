package spec

import (
	"cmp"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
)

// The range of a density, which is the pixels that a picture has for each unit of length in the game.
const (
	MinDensity = 0.01
	MaxDensity = 16
)

var densityMark = lazy.Regexp(`(@([0-9]+(?:\.[0-9]+)?)x)(?:[^0-9A-Za-z]|$)`)

// CutDensityMark returns the density that a file's name states, as hero@2x.png does, and the path
// without that mark. If the name states none, it returns 0 and the same path.
func CutDensityMark(file string) (density float64, unmarked string) {
	if !strings.Contains(file, "@") {
		return 0, file
	}
	folder, name := path.Split(file)
	at := densityMark().FindStringSubmatchIndex(name)
	if at == nil {
		return 0, file
	}
	density, _ = strconv.ParseFloat(name[at[4]:at[5]], 64)
	if density < MinDensity || density > MaxDensity {
		return 0, file
	}
	return density, folder + name[:at[2]] + name[at[3]:]
}

// DensityMark returns what says in a file's name that it has a density: "@2x", or nothing for 1.
func DensityMark(density float64) string {
	if density == 1 {
		return ""
	}
	return "@" + strconv.FormatFloat(density, 'f', -1, 64) + "x"
}

// Resolution returns the density of the pages of a scale, given by its position in Scales. It is
// what manifests, games and the daemon call the scale of those pages.
func (o *Options) Resolution(scale int) float64 {
	if cmp.Or(o.Density, 1) == 1 {
		return o.Scales[scale]
	}
	const precision = 1e9 // so that 0.1 of 3 is 0.3
	return math.Round(o.Scales[scale]*o.Density*precision) / precision
}

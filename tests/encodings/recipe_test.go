package encodings_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// recipe is the settings that atlases and loose pictures share.
type recipe struct {
	spec.Encoding
	quality                       int
	alpha, compression, container string
	dither, mipmaps               bool
	scale                         float64 // written beside 1, unless it is 1
}

func randomRecipe(random *rand.Rand, e spec.Encoding) recipe {
	return recipe{
		Encoding:    e,
		quality:     pick(random, 1, 100, 90, 90, 1+random.IntN(100)),
		alpha:       pick(random, spec.AlphaClear, spec.AlphaKeep, spec.AlphaBleed, spec.AlphaPremultiply),
		compression: pick(random, "fast", spec.CompressionBest),
		container:   pick(random, "ktx", spec.ContainerKTX2, spec.ContainerKTX2Zstd),
		dither:      random.IntN(3) == 0,
		mipmaps:     random.IntN(3) == 0,
		scale:       pick(random, 1, 1, 1, 1, 1, 0.5, 0.3, 1.5),
	}
}

// plain returns the recipe of banded PNGs that have the pixels which r encodes.
func (r recipe) plain() recipe {
	return recipe{Encoding: spec.EncodingNamed(spec.ImagePNG), quality: 90, alpha: r.alpha, compression: "fast", container: "ktx", mipmaps: r.mipmaps, scale: r.scale}
}

func (r recipe) toml() string {
	scales := "1"
	if r.scale != 1 {
		scales += fmt.Sprint(",", r.scale)
	}
	return fmt.Sprintf("image='%s'\nquality=%d\nalpha='%s'\ncompression='%s'\ncontainer='%s'\ndither=%v\nmipmaps=%v\nscales=[%s]\n",
		r.Name, r.quality, r.alpha, r.compression, r.container, r.dither, r.mipmaps, scales)
}

// settings returns the same keys as flags spell them.
func (r recipe) settings() []string {
	return strings.Fields(strings.NewReplacer("'", "", "[", "", "]", "").Replace(r.toml()))
}

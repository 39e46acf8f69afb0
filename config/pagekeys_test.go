package config

import (
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
)

func TestImageListEndsWithItsFallback(t *testing.T) {
	a := first(t, project(t, hero+"image = ['astc', 'WebP_Lossy', 'png8']\ncontainer = 'ktx2'\nalign = 6"))
	equal(t, []any{a.Encodings, a.Fallback(), a.Extension("astc"), a.Alignment()}, []any{[]string{"astc", "webp-lossy", "png8"}, "png8", ".astc.ktx2", 12})

	a = first(t, project(t, "[defaults]\nimage = ['bc7', 'png']\n"+hero+"image = 'jpg'"))
	equal(t, a.Encodings, []string{spec.ImageJPEG})
}

func TestStoredMipmapsImplyPowersOfTwo(t *testing.T) {
	for keys, want := range map[string]bool{
		"image = 'bc7'\nmipmaps = true":                       true,
		"image = 'bc7'\nmipmaps = true\npower_of_two = false": false,
		"image = 'bc7'\nmipmaps = true\nmultiple_of = 12":     false,
		"image = 'png'\nmipmaps = true":                       false,
		"image = 'bc7'":                                       false,
	} {
		equal(t, first(t, project(t, hero+keys)).PowerOfTwo, want)
	}
}

func TestImpossiblePagesAreRefused(t *testing.T) {
	for keys, want := range map[string]string{
		"image = ['png8', 'png']":        "both write one .png file; keep one",
		"image = ['webp-lossy', 'webp']": "both write one .webp file",
		"image = ['bc7', 'bc7']":         "twice",
		"image = []":                     "is empty",
		"image = ['atsc', 'png']":        `"astc"`,
		"image = 'bc7'\nmax_size = 3":    "multiples of 4",
		"columns = 8":                    `add layout = "grid"`,
		"container = 'dds'":              "choose from ktx, ktx2",
	} {
		_, err := loadText(t, hero+keys)
		mentions(t, err, want)
	}
}

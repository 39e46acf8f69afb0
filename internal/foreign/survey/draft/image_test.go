package draft

import (
	"strings"
	"testing"
)

func TestOnlyPremultipliedLossyWebPIsDithered(t *testing.T) {
	for _, c := range []struct{ alpha, encodings, want string }{
		{"bleed", "webp-lossy", "image = \"webp-lossy\"\n"},
		{"bleed", "webp-lossy png8", "image = [\"webp-lossy\", \"png8\"]\n"},
		{"premultiply", "webp-lossy", "image = \"webp-lossy\"\ndither = true\n"},
		{"premultiply", "webp png", "image = [\"webp\", \"png\"]\n"},
	} {
		var a Atlas
		a.Set("alpha", c.alpha)
		a.SetImage(strings.Fields(c.encodings)...)
		if got := Lines(a.Keys[1:]); got != c.want {
			t.Errorf("%s with alpha %s gives %q, want %q", c.encodings, c.alpha, got, c.want)
		}
	}
}

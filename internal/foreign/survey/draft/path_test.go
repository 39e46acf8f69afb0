package draft

import (
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func TestLiteralMatchesOnlyItsPath(t *testing.T) {
	paths := []string{"ab.png", "a*.png", "a?.png", "a[b].png", "a{b}.png", `a\b.png`, `a\*.png`}
	for _, path := range paths {
		for _, other := range paths {
			matches, err := doublestar.Match(Literal(path), other)
			if err != nil || matches != (path == other) {
				t.Errorf("the glob for %s on %s: %v, %v", path, other, matches, err)
			}
		}
	}
}

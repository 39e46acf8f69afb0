package font

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestAVariableFontEqualsTheStaticOneOfItsWeight(t *testing.T) {
	pathOfFont(t, dejaVu) // skips without the tools
	dir, chars := t.TempDir(), []rune("ATV")
	output(t, "", python, "testdata/make_weights.py", dir)
	open := func(name string) *Font { return parse(t, read(t, filepath.Join(dir, name))) }
	for _, extension := range []string{".ttf", ".otf"} {
		for asked, weight := range map[int]int{0: 400, 100: 100, 700: 700, 900: 900} {
			got, err := open("variable" + extension).AtWeight(asked)
			if err != nil {
				t.Fatal(err)
			}
			want := open(fmt.Sprint(weight, extension))
			for _, r := range chars {
				if !reflect.DeepEqual(draw(t, got, r, Style{Size: 100}), draw(t, want, r, Style{Size: 100})) {
					t.Errorf("%s at %d: %q differs", extension, asked, r)
				}
			}
			if pairs := got.Kerning(chars, 1000); len(pairs) != 5 || !slices.Equal(pairs, want.Kerning(chars, 1000)) {
				t.Errorf("%s at %d: the kerning is %v, want %v", extension, asked, pairs, want.Kerning(chars, 1000))
			}
		}
	}
	for weight, want := range map[int]rune{100: 'T', 400: 'A', 700: 'V'} {
		f, err := open("swapping.ttf").AtWeight(weight)
		if err != nil || f.glyph('A') != open("400.ttf").glyph(want) {
			t.Errorf("at %d, A does not have the glyph of %c: %v", weight, want, err)
		}
	}
	for name, want := range map[string]string{"variable.ttf": "from 100 to 900", "400.ttf": "only one weight"} {
		if _, err := open(name).AtWeight(950); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

package font

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
)

func TestKerningIsHarfBuzzs(t *testing.T) {
	shaper := need.Program(t, "hb-shape")
	for _, c := range []struct{ name, script, chars string }{
		{"gpos.ttf", "Latn", " ATVoÁ"},
		{"gpos.ttf", "Cyrl", "Го"},
		{"kern.ttf", "Latn", " ATVoÁ"},
		{dejaVu, "Latn", "-.AFLPTVWYaeoruvyÁÅé“”"},
	} {
		t.Run(filepath.Base(c.name), func(t *testing.T) {
			f := parse(t, read(t, c.name))
			em := float64(f.head.UnitsPerEm)
			var pairs []Pair
			var text strings.Builder
			for _, first := range c.chars {
				for _, second := range c.chars {
					pairs = append(pairs, Pair{First: first, Second: second})
					text.WriteString(string([]rune{first, second, '\n'}))
				}
			}
			shaped := output(t, text.String(), "env", "LC_ALL=C.UTF-8", shaper, "--script="+c.script, "--output-format=json", "--text-file=-", pathOfFont(t, c.name))
			lines := json.NewDecoder(bytes.NewReader(shaped))
			for i, p := range pairs {
				var glyphs [2]struct{ Dx, Ax int }
				if err := lines.Decode(&glyphs); err != nil {
					t.Fatal(err)
				}
				pairs[i].Amount = glyphs[0].Ax - glyphs[0].Dx + glyphs[1].Dx - f.advance(f.glyph(p.First))
			}
			want := slices.DeleteFunc(pairs, func(p Pair) bool { return p.Amount == 0 })
			if got := f.Kerning([]rune(c.chars), em); len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("got %v\nwant %v", got, want)
			}
		})
	}
}

func TestKerningIsRoundedSortedAndOnlyOfTheCharacters(t *testing.T) {
	got := parse(t, read(t, "kern.ttf")).Kerning([]rune("oVT中AoT"), 25)
	if want := []Pair{{'A', 'V', -2}, {'T', 'o', -3}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := parse(t, read(t, "gpos.ttf")).Kerning([]rune("AS"), 1000); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestNonsenseInGPOSTakesLittleMemory(t *testing.T) {
	f := parse(t, read(t, "gpos.ttf"))
	f.tables["GPOS"] = append(table{0, 1, 0, 0}, bytes.Repeat([]byte{0x40, 0}, 1<<17)...)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f.Kerning(ascii(), 32)
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 16<<20 {
		t.Errorf("took %d bytes", taken)
	}
}

func BenchmarkKerningOfEveryCharacter(b *testing.B) {
	f, chars := parse(b, read(b, dejaVu)), make([]rune, 20000)
	for i := range chars {
		chars[i] = rune(i)
	}
	for b.Loop() {
		f.Kerning(chars, 32)
	}
}

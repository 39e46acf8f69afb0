package font

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/goregular"
)

func TestBitmapsAndMetricsAreFreeTypes(t *testing.T) {
	const size, chars = 21, " ASTVo´ÁГо&@%g8ęÅ½中"
	names := []string{"plain.ttf", "plain.otf", "variable.otf", "plain.woff", "both.ttc", "typographic.ttf", "windows.ttf", "go.ttf", "goitalic.ttf", dejaVu}
	command := []string{python, "testdata/ask_freetype.py", strconv.Itoa(size), chars}
	for _, name := range names {
		command = append(command, pathOfFont(t, name))
	}
	var fonts []struct {
		Height, Base int
		Glyphs       map[string]struct {
			Advance float64
			Alpha   []byte
		}
	}
	if err := json.Unmarshal(output(t, "", command...), &fonts); err != nil {
		t.Fatal(err)
	}
	for i, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			f, want := parse(t, read(t, name)), fonts[i]
			height, base := f.Line(size)
			if height != want.Height || base != want.Base {
				t.Errorf("the line is %d high with its base at %d, want %d and %d", height, base, want.Height, want.Base)
			}
			if slices.Max(want.Glyphs["A"].Alpha) != 255 {
				t.Fatal("FreeType drew no A")
			}
			for _, r := range chars {
				theirs, has := want.Glyphs[string(r)]
				if f.Has(r) != has {
					t.Errorf("Has(%q) is %v", r, !has)
				}
				if !has {
					continue
				}
				g, worst := draw(t, f, r, Style{Size: size}), 0
				for at, alpha := range theirs.Alpha {
					d := g.alpha(at%(3*size)-size, at/(3*size)-2*size+base) - int(alpha)
					worst = max(worst, d, -d)
				}
				if worst > 6 || math.Abs(float64(g.Advance)-theirs.Advance) > 0.501 {
					t.Errorf("%q differs by up to %d of 255, and advances by %d for %.2f", r, worst, g.Advance, theirs.Advance)
				}
			}
		})
	}
}

func TestBitmapsAreWhiteAndTight(t *testing.T) {
	f := parse(t, goitalic.TTF)
	if g := draw(t, f, ' ', Style{Size: 17}); g.Picture != nil || g.Advance == 0 {
		t.Errorf("a space is %+v", g)
	}
	for _, r := range ascii()[1:] {
		m := draw(t, f, r, Style{Size: 17}).Picture
		if m.Visible(m.Bounds(), 0) != m.Bounds() {
			t.Errorf("%q has a blank margin", r)
		}
		for pixel := range slices.Chunk(m.Pix, 4) {
			if pixel[0]&pixel[1]&pixel[2] != 255 {
				t.Fatalf("%q has the pixel %v", r, pixel)
			}
		}
	}
}

func TestPixelFontsAreCrispAtTheirSize(t *testing.T) {
	for name, size := range map[string]int{"rounded12.ttf": 12, "oversize10.ttf": 10, "shifted10.ttf": 10} {
		f := parse(t, read(t, name))
		for side := 1; side <= 3; side++ {
			for r, squares := range map[rune]int{'S': 3, 'T': 1} {
				g := draw(t, f, r, Style{Size: float64(side * size)})
				counts := map[byte]int{}
				for pixel := range slices.Chunk(g.Picture.Pix, 4) {
					counts[pixel[3]]++
				}
				delete(counts, 0)
				if len(counts) != 1 || counts[255] != squares*side*side || g.Advance != 6*side {
					t.Errorf("%s at %d: %q has the alphas %v, and advances by %d", name, side*size, r, counts, g.Advance)
				}
			}
		}
	}
}

func TestSymbolFontsAnswerToASCII(t *testing.T) {
	f, want := parse(t, read(t, "symbol.ttf")), draw(t, parse(t, read(t, "plain.ttf")), 'A', Style{Size: 20})
	for _, r := range []rune{'A', 0xf041} {
		if !reflect.DeepEqual(draw(t, f, r, Style{Size: 20}), want) {
			t.Errorf("%U is not the A", r)
		}
	}
}

func TestFamily(t *testing.T) {
	if got := parse(t, goitalic.TTF).Family(); got != "Go" {
		t.Errorf("got %q", got)
	}
}

// A game's shader at eight times the size must draw what the font has at that size.
func TestFieldsAreSharpAtEightTimesTheSize(t *testing.T) {
	const size, zoom = 32, 8
	for name, chars := range map[string]string{"plain.ttf": "ATVÁГo", "go.ttf": "AMWk4&@%", dejaVu: "AMRgx&ę§"} {
		f := parse(t, read(t, name))
		_, base := f.Line(size)
		_, zoomedBase := f.Line(size * zoom)
		for _, r := range chars {
			field, truth := draw(t, f, r, Style{Size: size, Range: 4}), draw(t, f, r, Style{Size: size * zoom})
			truth.Y += base*zoom - zoomedBase
			wrong := 0
			for y := (field.Y - 1) * zoom; y < (field.Y+field.Picture.H+1)*zoom; y++ {
				for x := (field.X - 1) * zoom; x < (field.X+field.Picture.W+1)*zoom; x++ {
					inside := field.interpolate((float64(x)+0.5)/zoom, (float64(y)+0.5)/zoom) > 127.5
					if alpha := truth.alpha(x, y); inside && alpha == 0 || !inside && alpha == 255 {
						wrong++
					}
				}
			}
			// With a single channel, a T has 54.
			if wrong > 4 {
				t.Errorf("%s: %q has %d wrong pixels", name, r, wrong)
			}
		}
	}
}

// interpolate returns the median of a field's channels, as a linear filter samples them.
func (g Glyph) interpolate(x, y float64) float64 {
	left, top := math.Floor(x-0.5), math.Floor(y-0.5)
	u, v := x-0.5-left, y-0.5-top
	var levels [3]float64
	for c := range levels {
		at := func(dx, dy int) float64 { return float64(g.channel(int(left)+dx, int(top)+dy, c)) }
		levels[c] = (at(0, 0)*(1-u)+at(1, 0)*u)*(1-v) + (at(0, 1)*(1-u)+at(1, 1)*u)*v
	}
	slices.Sort(levels[:])
	return levels[1]
}

// The digest is the same on every processor, and whatever else is being drawn. It changes only with the method.
func TestPicturesAreTheSameEverywhere(t *testing.T) {
	const want = "aaf3337009e3dede"
	f, chars := parse(t, goitalic.TTF), []rune("A&@gę")
	glyphs := make([]Glyph, 2*len(chars))
	var all sync.WaitGroup
	for i := range glyphs {
		all.Go(func() { glyphs[i], _ = f.Draw(chars[i/2], Style{Size: 29, Range: i % 2 * 5}) })
	}
	all.Wait()
	digest := sha256.New()
	for _, g := range glyphs {
		fmt.Fprintf(digest, "%d %d %d %d %v\n", g.X, g.Y, g.Advance, g.Picture.W, g.Picture.Pix)
	}
	if got := fmt.Sprintf("%.8x", digest.Sum(nil)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestErrorsSayTheCause(t *testing.T) {
	for _, c := range []struct {
		data  []byte
		char  rune
		style Style
		want  string
	}{
		{data: nil, want: "not a TrueType or OpenType font"},
		{data: []byte("<!DOCTYPE html>"), want: "not a TrueType or OpenType font"},
		{data: []byte("version https://git-lfs.github.com/spec/v1\n"), want: "git lfs pull"},
		{data: []byte("wOF2\x00\x01\x00\x00"), want: "woff2_decompress"},
		{data: goregular.TTF[:100], want: "cut short"},
		{data: goregular.TTF[:len(goregular.TTF)/2], want: "cut short"},
		{data: read(t, "plain.woff")[:400], want: "cut short"},
		{data: read(t, "pictures.ttf"), want: "no outlines"},
		{read(t, "colour.ttf"), 'T', Style{Size: 32}, "U+0054 'T': the font has it only in colour"},
		{read(t, "painted.ttf"), 'T', Style{Size: 32}, "only in colour"},
		{read(t, "svg.ttf"), 'T', Style{Size: 32}, "only in colour"},
		{read(t, "circular.ttf"), 'V', Style{Size: 32}, "contains itself"},
		{read(t, "endless.otf"), 'A', Style{Size: 32}, "outline is damaged"},
		{read(t, "huge.ttf"), 'A', Style{Size: 32}, "over 2048 pixels across"},
		{goregular.TTF, 'W', Style{Size: 1024, Range: 4}, "distance field is too large"},
		{goregular.TTF, '中', Style{Size: 32}, "lacks it"},
	} {
		f, err := Parse(c.data)
		if err == nil {
			_, err = f.Draw(c.char, c.style)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAColourFontKeepsItsOutlinesAndBlanks(t *testing.T) {
	f := parse(t, read(t, "colour.ttf"))
	for r, blank := range map[rune]bool{'A': false, 'V': true, ' ': true} {
		if g := draw(t, f, r, Style{Size: 20}); (g.Picture == nil) != blank {
			t.Errorf("%q is %+v", r, g)
		}
	}
}

// Whatever is wrong with a file, each call returns.
func TestDamagedFonts(t *testing.T) {
	dice, chars := rand.New(rand.NewPCG(1, 2)), []rune("ATVoÁ")
	for _, name := range []string{"gpos.ttf", "kern.ttf", "plain.otf", "variable.otf", "plain.woff", "both.ttc", "colour.ttf"} {
		sound, refused, drawn := read(t, name), 0, 0
		for range 100 {
			data := slices.Clone(sound)
			for range 4 {
				data[dice.IntN(len(data))] = byte(dice.Uint32())
			}
			f, err := Parse(data)
			if err != nil {
				refused++
				continue
			}
			f.Family()
			f.Line(8)
			f.Kerning(chars, 8)
			for i, r := range chars {
				if g, _ := f.Draw(r, Style{Size: 8, Range: i % 2 * 2}); g.Picture != nil {
					drawn++
				}
			}
		}
		if refused == 0 || drawn == 0 {
			t.Errorf("%s: %d were refused, and %d glyphs drawn", name, refused, drawn)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		parse(b, goregular.TTF)
	}
}

func BenchmarkDrawASCII(b *testing.B) {
	f := parse(b, goregular.TTF)
	for _, width := range []int{0, 4} {
		b.Run(fmt.Sprint("range=", width), func(b *testing.B) {
			for b.Loop() {
				for _, r := range ascii() {
					draw(b, f, r, Style{Size: 32, Range: width})
				}
			}
		})
	}
}

package pack

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/charset"
	"github.com/packrat-build/packrat/pack/internal/font"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// FontFiles is what one font of an atlas is made from. Of each file only Path and Hash count.
type FontFiles struct {
	Source File
	Texts  []File // sorted by Path
}

// typeface is all that is known of one font of an atlas, but for its glyphs. Those are sources, so
// a new character costs one drawing.
type typeface struct {
	texts []text // one for each of FontFiles.Texts

	// The rest follows from this key, which covers the font, its sizes and the characters that are asked for.
	key            raster.Digest
	chars, lacking []rune // sorted
	lines          []line // by scale
}

// text is the characters of a file.
type text struct {
	key   raster.Digest
	chars []rune
}

// line is what a font's glyphs have in common at one size.
type line struct {
	height, base int
	kerning      [][3]int
}

func codeChars(c *wire.Codec, chars *[]rune) {
	wire.List(c, chars, func(char *rune, c *wire.Codec) {
		number := int(*char)
		wire.Int(c, &number)
		if number != int(*char) { // only when reading, since others may hold the list
			*char = rune(number)
		}
	})
}

func (t *typeface) code(c *wire.Codec) {
	wire.List(c, &t.texts, func(t *text, c *wire.Codec) {
		c.Fixed(t.key[:])
		codeChars(c, &t.chars)
	})
	c.Fixed(t.key[:])
	codeChars(c, &t.chars)
	codeChars(c, &t.lacking)
	wire.List(c, &t.lines, func(l *line, c *wire.Codec) {
		wire.Int(c, &l.height, &l.base)
		wire.List(c, &l.kerning, func(pair *[3]int, c *wire.Codec) { wire.Int(c, &pair[0], &pair[1], &pair[2]) })
	})
}

func sameTypefaces(a, b []typeface) bool {
	return slices.EqualFunc(a, b, func(a, b typeface) bool { return a.key == b.key })
}

// fontOpeners returns, for each font, a function that reads its file. None is read twice, or if it is not needed.
func fontOpeners(r *request) (openers []func() (*font.Font, error)) {
	byHash := map[spec.Hash]func() (*font.Font, error){}
	for i := range r.Fonts {
		file := &r.Fonts[i].Source
		if byHash[file.Hash] == nil {
			byHash[file.Hash] = sync.OnceValues(func() (*font.Font, error) {
				data, err := r.Store.Source(file)
				if err != nil {
					return nil, err
				}
				return font.Parse(data)
			})
		}
		parse := byHash[file.Hash]
		openers = append(openers, sync.OnceValues(func() (*font.Font, error) {
			parsed, err := parse()
			if err == nil {
				parsed, err = parsed.AtWeight(r.Options.Fonts[i].Weight)
			}
			return parsed, spec.ProblemsOf(r.path(file.Path), err).Err()
		}))
	}
	return openers
}

// readTypefaces works out which characters each font gets.
func (l *loader) readTypefaces() ([]typeface, error) {
	if len(l.Fonts) != len(l.Options.Fonts) {
		return nil, errors.New("pack: Input.Fonts needs an item for each of Options.Fonts")
	}
	known := map[raster.Digest][]rune{}
	for _, old := range l.old.typefaces {
		for _, t := range old.texts {
			known[t.key] = t.chars
		}
	}
	var errs spec.Problems
	typefaces := make([]typeface, len(l.Fonts))
	for i := range typefaces {
		texts, err := l.readTexts(l.Fonts[i].Texts, known)
		if err == nil {
			typefaces[i], err = l.typefaceOf(i, texts)
		}
		for _, problem := range spec.ProblemsOf(l.path(l.Fonts[i].Source.Path), err) {
			if !slices.Contains(errs, problem) { // fonts may share their files
				errs = append(errs, problem)
			}
		}
	}
	if errs != nil {
		return nil, errs
	}
	return typefaces, nil
}

// readTexts reads those of some files whose characters are not known yet, and adds them to those that are.
func (l *loader) readTexts(files []File, known map[raster.Digest][]rune) ([]text, error) {
	texts, failures := make([]text, len(files)), make([]error, len(files))
	parallel.For(len(files), func(i int) {
		file, t := &files[i], &texts[i]
		t.key = sprite.Sum(append([]byte(file.Path), file.Hash[:]...))
		if chars, found := known[t.key]; found {
			t.chars = chars
			return
		}
		var data []byte
		data, failures[i] = l.Store.Source(file)
		if failures[i] != nil {
			return
		}
		t.chars, failures[i] = charset.OfFile(file.Path, data)
		if failures[i] != nil {
			failures[i] = fmt.Errorf("%w, or keep it out of `chars_from`", failures[i])
		}
	})
	var errs spec.Problems
	for i, t := range texts {
		if failures[i] == nil {
			known[t.key] = t.chars
		}
		errs = append(errs, spec.ProblemsOf(l.path(files[i].Path), failures[i])...)
	}
	return texts, errs.Err()
}

// typefaceOf returns the font at a position, given its texts.
func (l *loader) typefaceOf(i int, texts []text) (typeface, error) {
	options := &l.Options.Fonts[i]
	wanted := charset.Of(options.Chars)
	for char := ' '; char <= '~'; char++ {
		wanted = append(wanted, char)
	}
	for _, t := range texts {
		wanted = append(wanted, t.chars...)
	}
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)
	key := sprite.Sum(wire.Encode(func(c *wire.Codec) {
		l.codeFont(c, i)
		codeChars(c, &wanted)
	}))
	for _, old := range l.old.typefaces {
		if old.key == key && len(old.lines) == len(l.Options.Scales) {
			old.texts = texts
			return old, nil
		}
	}
	f, err := l.openFont[i]()
	if err != nil {
		return typeface{}, err
	}
	return guard(l.path(l.Fonts[i].Source.Path), "reading it", func() (typeface, error) {
		t := typeface{texts: texts, key: key}
		for _, char := range wanted {
			if f.Has(char) {
				t.chars = append(t.chars, char)
			} else {
				t.lacking = append(t.lacking, char)
			}
		}
		if len(t.chars) == 0 {
			return t, errors.New("it has no ASCII, and none of the characters in `chars` and `chars_from`; list some that it has")
		}
		for _, scale := range l.Options.Scales {
			t.lines = append(t.lines, lineOf(f, t.chars, float64(options.SizeAt(scale))))
		}
		return t, nil
	})
}

// codeFont writes all that decides how the font at a position looks.
func (r *request) codeFont(c *wire.Codec, i int) {
	options := &r.Options.Fonts[i]
	c.Fixed(r.Fonts[i].Source.Hash[:])
	wire.Int(c, &options.Range, &options.Weight)
	for _, scale := range r.Options.Scales {
		wire.Int(c, new(options.SizeAt(scale)))
	}
}

func lineOf(f *font.Font, chars []rune, size float64) line {
	l := line{kerning: [][3]int{}}
	l.height, l.base = f.Line(size)
	for _, pair := range f.Kerning(chars, size) {
		l.kerning = append(l.kerning, [3]int{int(pair.First), int(pair.Second), pair.Amount})
	}
	return l
}

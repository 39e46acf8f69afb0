package packjson

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/base/textfile"
)

// maxBytes is the size of the largest file that is read.
const maxBytes = 64 << 10

// settings holds the values of a pack.json as text. A value that is no list has one item.
type settings map[string][]string

// defaults returns every setting of libGDX's packer, with the value that it has when no file gives one.
var defaults = sync.OnceValue(func() settings { return mustParse(defaultsText) })

// unstated is false to libGDX. Only a false that somebody wrote turns packrat's own default off.
const unstated = "unstated"

const defaultsText = `{
	pot: true, multipleOfFour: false, square: false, forceSquareOutput: false, grid: false, rotation: false, alias: true
	paddingX: 2, paddingY: 2, edgePadding: true, duplicatePadding: unstated
	minWidth: 16, minHeight: 16, maxWidth: 1024, maxHeight: 1024
	stripWhitespaceX: false, stripWhitespaceY: false, alphaThreshold: 0, ignoreBlankImages: true
	filterMin: Nearest, filterMag: Nearest, wrapX: ClampToEdge, wrapY: ClampToEdge
	format: RGBA8888, outputFormat: png, jpegQuality: 0.9, premultiplyAlpha: false, bleed: true, bleedIterations: 2
	combineSubdirectories: false, ignore: false, flattenPaths: false, useIndexes: true
	scale: [1], scaleSuffix: [""], scaleResampling: [bicubic], atlasExtension: .atlas
	fast: false, debug: false, silent: false, limitMemory: true, prettyPrint: true, legacyOutput: true
}`

func mustParse(text string) settings {
	s, err := read([]byte(text))
	if err != nil {
		panic(err)
	}
	return s
}

// recognise reports whether data is meant for libGDX's packer. Phaser and others use the file's name
// too, for objects within objects, which the packer's settings never have.
func recognise(data []byte) bool {
	s, err := parse(data)
	if err == nil && len(s) == 0 {
		return true
	}
	text, _ := textfile.UTF8(data)
	objects, known := 0, false
	for _, word := range token().FindAll(text, -1) {
		if string(word) == "{" {
			objects++
		}
		known = known || defaults()[unquote(string(word))] != nil
	}
	return objects == 1 && known
}

// token follows libGDX's JSON, which may have comments, and needs neither quotes nor commas.
var token = lazy.Regexp(`//[^\r\n]*|(?s:/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"|[{}\[\]:"]|(?:[^\s{}\[\]:,"/]|/[^/*])+`)

// parse reads a pack.json, and refuses the values that libGDX would.
func parse(data []byte) (settings, error) {
	s, err := read(data)
	if err != nil {
		return nil, err
	}
	return s, s.check()
}

func (s settings) check() error {
	for _, key := range slices.Sorted(maps.Keys(s)) {
		for _, value := range s[key] {
			if !suits(key, value) {
				return fmt.Errorf("%s cannot be %q; correct it", key, value)
			}
		}
	}
	return nil
}

var (
	filterName = lazy.Regexp(`^(Nearest|Linear|MipMap((Nearest|Linear){2})?)$`)
	wrapName   = lazy.Regexp(`^(ClampToEdge|Repeat|MirroredRepeat)$`)
)

// suits reports whether value is of the same kind as the setting's default.
func suits(key, value string) bool {
	switch usual := defaults().text(key); {
	case usual == "true" || usual == "false" || usual == unstated:
		return strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
	case isNumber(usual):
		return isNumber(value)
	case filterName().MatchString(usual):
		return filterName().MatchString(value)
	case wrapName().MatchString(usual):
		return wrapName().MatchString(value)
	}
	return true
}

func read(data []byte) (settings, error) {
	text, err := textfile.UTF8(data)
	if err != nil {
		return nil, err
	}
	r := reader{text: text, tokens: token().FindAllIndex(text, -1)}
	if r.next() != "{" {
		return nil, r.expected("{")
	}
	s := settings{}
	for key := r.next(); key != "}"; key = r.next() {
		if !isWord(key) {
			return nil, r.expected("a setting or }")
		}
		if r.next() != ":" {
			return nil, r.expected("a colon")
		}
		s[unquote(key)], err = r.value()
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

type reader struct {
	text   []byte
	tokens [][]int
	end    int // of the last token read
}

// next returns the next token that is no comment, or "" at the end.
func (r *reader) next() string {
	for len(r.tokens) > 0 {
		span := r.tokens[0]
		r.tokens, r.end = r.tokens[1:], span[1]
		word := string(r.text[span[0]:span[1]])
		if !strings.HasPrefix(word, "//") && !strings.HasPrefix(word, "/*") {
			return word
		}
	}
	return ""
}

func (r *reader) value() ([]string, error) {
	first := r.next()
	if isWord(first) {
		return []string{unquote(first)}, nil
	}
	if first != "[" {
		return nil, r.expected("a value")
	}
	items := []string{}
	for item := r.next(); item != "]"; item = r.next() {
		if !isWord(item) {
			return nil, r.expected("a value or ]")
		}
		items = append(items, unquote(item))
	}
	return items, nil
}

func (r *reader) expected(what string) error {
	return fmt.Errorf("line %d lacks %s; correct it", 1+bytes.Count(r.text[:r.end], []byte("\n")), what)
}

func isWord(token string) bool { return len(token) > 1 || !strings.Contains(`{}[]:"`, token) }

func unquote(word string) string { return strings.Trim(word, `"`) }

// over returns s with the values of base where it has none.
func (s settings) over(base settings) settings {
	merged := maps.Clone(base)
	maps.Copy(merged, s)
	return merged
}

func (s settings) text(key string) string { return strings.Join(s[key], ", ") }

func (s settings) isTrue(key string) bool { return strings.EqualFold(s.text(key), "true") }

func (s settings) integer(key string) int { return int(number(s.text(key))) }

// isNumber reports whether text is a number that a setting could have.
func isNumber(text string) bool {
	v, err := strconv.ParseFloat(text, 64)
	return err == nil && v >= 0 && v <= 1<<20
}

// number returns 0 for a setting that is not given.
func number(text string) float64 {
	v, _ := strconv.ParseFloat(text, 64)
	return v
}

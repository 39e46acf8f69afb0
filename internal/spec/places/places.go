// Package places reads and writes the lines that packrat.lock has for one atlas:
//
//	hero 1x page 1 512x256
//	hero 1x sprite run_0.png 1 18,0 32x48
//	hero order 1 run_0
//	hero rules max_size=2048x2048 padding=2
//
// Each line stands alone, so it means the same wherever a merge puts it.
package places

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// FileName is the name of a project's lock, which lies beside its config.
const FileName = "packrat.lock"

// Atlas is what some lines say. After a merge they may say several things of one page or sprite.
type Atlas struct {
	Rules   []string            // the settings that the sprites were packed under
	Layouts map[float64]*Layout // by scale
	// Order gives some frames, by their keys, a position from 1 in the manifests of other tools' formats.
	Order map[string]int
}

// Layout is an atlas at one scale.
type Layout struct {
	Pages   []Page
	Sprites []Sprite
}

// Page is the size of the page at a position, from 0.
type Page struct {
	Page int
	spec.Size
}

// Sprite is where a picture lies.
type Sprite struct {
	Name string
	Corner
	spec.Size // upright
}

// Corner is the top left of a picture, as a manifest gives it.
type Corner struct {
	Page, X, Y int
	Rotated    bool
}

// Prefix returns what each line of an atlas begins with.
func Prefix(atlas string) string { return string(appendWord(nil, atlas)) + " " }

// Lines returns a as the sorted lines of the atlas that has a name.
func (a Atlas) Lines(name string) []byte {
	var text []byte
	for _, scale := range slices.SortedFunc(maps.Keys(a.Layouts), func(x, y float64) int { return strings.Compare(spell(x), spell(y)) }) {
		text = a.Layouts[scale].appendTo(text, Prefix(name)+spell(scale))
	}
	start := len(text)
	for key, position := range a.Order {
		text = appendNumber(append(text, Prefix(name)...), "order ", position)
		text = append(appendWord(append(text, ' '), key), '\n')
	}
	for _, rules := range a.Rules {
		text = append(text, Prefix(name)+"rules "+rules+"\n"...)
	}
	sortLines(text[start:])
	return text
}

func spell(scale float64) string { return strconv.FormatFloat(scale, 'f', -1, 64) + "x " }

// appendTo writes the sorted lines of l. It is quickest if the sprites are in the order of their names.
func (l *Layout) appendTo(text []byte, prefix string) []byte {
	room := (len(prefix) + 32) * (len(l.Pages) + len(l.Sprites) + 8)
	for i := range l.Sprites {
		room += len(l.Sprites[i].Name)
	}
	text = slices.Grow(text, room)
	start := len(text)
	for _, p := range l.Pages {
		text = appendNumber(append(text, prefix...), "page ", p.Page+1)
		text = append(appendSize(text, p.Size), '\n')
	}
	sortLines(text[start:])
	start = len(text)
	var quoted []byte // whose lines sort before nearly all others
	for i := range l.Sprites {
		end := len(text)
		text = append(l.Sprites[i].appendTo(append(text, prefix...)), '\n')
		if text[end+len(prefix)+len("sprite ")] == '"' {
			text, quoted = text[:end], append(quoted, text[end:]...)
		}
	}
	sortLines(quoted)
	text = slices.Insert(text, start, quoted...)
	sortLines(text[start:])
	return text
}

// sortLines sorts a text in place, and copies none that is in order.
func sortLines(text []byte) {
	var last []byte
	for line := range bytes.Lines(text) {
		if bytes.Compare(last, line) > 0 {
			copy(text, bytes.Join(slices.SortedStableFunc(bytes.Lines(text), bytes.Compare), nil))
			return
		}
		last = line
	}
}

// OrderOf returns those of an atlas's sorted lines that give its Order.
func OrderOf(lines []byte) []byte {
	first, _, _ := bytes.Cut(lines, []byte("\n"))
	prefix := []byte(Prefix((&words{rest: string(first)}).next()) + "order ")
	// They follow the lines of the scales, and only the few lines of rules follow them.
	start, end := len(lines), 0
	for start > 0 {
		at := bytes.LastIndexByte(lines[:start-1], '\n') + 1
		if bytes.Compare(lines[at:start], prefix) < 0 {
			break
		}
		if end == 0 && bytes.HasPrefix(lines[at:start], prefix) {
			end = start
		}
		start = at
	}
	return lines[start:max(start, end)]
}

func (s *Sprite) appendTo(text []byte) []byte {
	text = appendWord(append(text, "sprite "...), s.Name)
	text = appendNumber(text, " ", s.Page+1)
	text = appendNumber(text, " ", s.X)
	text = appendNumber(text, ",", s.Y)
	text = appendSize(text, s.Size)
	if s.Rotated {
		text = append(text, " rotated"...)
	}
	return text
}

func appendSize(text []byte, s spec.Size) []byte {
	return appendNumber(appendNumber(text, " ", s.Width), "x", s.Height)
}

func appendNumber(text []byte, before string, n int) []byte {
	return strconv.AppendInt(append(text, before...), int64(n), 10)
}

// appendWord quotes a name that has spaces, or that could pass for a comment or a conflict marker.
func appendWord(text []byte, word string) []byte {
	isPlain := word != "" && !strings.Contains(`"#<=>|`, word[:1])
	for i := 0; isPlain && i < len(word); i++ {
		isPlain = word[i] > ' '
	}
	if isPlain {
		return append(text, word...)
	}
	return strconv.AppendQuote(text, word)
}

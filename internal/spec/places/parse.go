package places

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// BadLine is a line that says nothing that a lock can.
type BadLine string

func (l BadLine) Error() string {
	return fmt.Sprintf("%.80q is no line of a lock; restore the file, or delete the line", string(l))
}

// Parse reads the lines of one atlas, which have no comments and no spaces at their ends.
// The error is a BadLine.
func Parse(lines []byte) (Atlas, error) {
	a := Atlas{Layouts: map[float64]*Layout{}, Order: map[string]int{}}
	for text := string(lines); text != ""; {
		line, rest, _ := strings.Cut(text, "\n")
		w := words{rest: line}
		sprites, ok := a.add(&w)
		if !ok {
			return Atlas{}, BadLine(line)
		}
		if sprites != nil {
			var err error
			if rest, err = sprites.addRun(text, line[:len(line)-len(w.rest)]); err != nil {
				return Atlas{}, err
			}
		}
		text = rest
	}
	return a, nil
}

// addRun reads the sprites of the first line of a text, and of those after it that begin with the same
// words, up to the name. They are nearly all of a lock. It returns the rest of the text.
func (l *Layout) addRun(text, start string) (rest string, _ error) {
	count := 0
	for rest = text; strings.HasPrefix(rest, start); count++ {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	l.Sprites = slices.Grow(l.Sprites, count)
	for range count {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		w := words{rest: line[len(start):]}
		w.skipSpace()
		l.Sprites = append(l.Sprites, w.sprite())
		if w.failed || w.rest != "" {
			return "", BadLine(line)
		}
	}
	return rest, nil
}

// AtlasOf returns the name of the atlas that a line is about. The error is a BadLine.
func AtlasOf(line []byte) (string, error) {
	_, err := Parse(line)
	return (&words{rest: string(line)}).next(), err
}

// add reports whether it could read a line. It stops before the name of a sprite, and returns its layout.
func (a *Atlas) add(w *words) (sprites *Layout, ok bool) {
	w.next() // the atlas
	topic := w.next()
	if topic == "rules" {
		a.Rules = append(a.Rules, strings.Join(strings.Fields(w.rest), " "))
		return nil, true
	}
	if topic == "order" {
		position, key := w.number(w.next(), 1, spec.MaxAtlasFrames), w.next()
		a.Order[key] = max(a.Order[key], position)
		return nil, !w.failed && key != "" && w.rest == ""
	}
	number, isScale := strings.CutSuffix(topic, "x")
	scale, err := strconv.ParseFloat(number, 64)
	if !isScale || err != nil || !(scale > 0) {
		return nil, false
	}
	if a.Layouts[scale] == nil {
		a.Layouts[scale] = &Layout{}
	}
	switch l := a.Layouts[scale]; w.next() {
	case "page":
		l.Pages = append(l.Pages, Page{w.page(), w.size()})
	case "sprite":
		return l, !w.failed
	default:
		return nil, false
	}
	return nil, !w.failed && w.rest == ""
}

// words is what is left of a line.
type words struct {
	rest   string
	failed bool
}

func (w *words) next() (word string) {
	end := 0
	if strings.HasPrefix(w.rest, `"`) {
		quoted, err := strconv.QuotedPrefix(w.rest)
		word, _ = strconv.Unquote(quoted)
		end, w.failed = len(quoted), w.failed || err != nil
	} else {
		for end < len(w.rest) && w.rest[end] > ' ' {
			end++
		}
		word = w.rest[:end]
	}
	w.rest = w.rest[end:]
	w.skipSpace()
	return word
}

func (w *words) skipSpace() {
	for w.rest != "" && (w.rest[0] == ' ' || w.rest[0] == '\t') {
		w.rest = w.rest[1:]
	}
}

func (w *words) sprite() (s Sprite) {
	s.Name, s.Page = w.next(), w.page()
	s.X, s.Y = w.pair(',', 0)
	s.Size = w.size()
	w.rest, s.Rotated = strings.CutPrefix(w.rest, "rotated")
	return s
}

func (w *words) page() int { return w.number(w.next(), 1, spec.MaxAtlasFrames) - 1 }

func (w *words) size() (s spec.Size) {
	s.Width, s.Height = w.pair('x', 1)
	return s
}

// pair reads a word of two lengths with a mark between them.
func (w *words) pair(mark byte, least int) (first, second int) {
	word, at := w.next(), 0
	for at < len(word) && word[at] != mark {
		at++
	}
	return w.number(word[:at], least, spec.MaxSide), w.number(word[min(at+1, len(word)):], least, spec.MaxSide)
}

func (w *words) number(digits string, least, most int) int {
	n, err := strconv.Atoi(digits)
	w.failed = w.failed || err != nil || n < least || n > most
	return n
}

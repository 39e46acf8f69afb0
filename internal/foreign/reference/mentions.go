package reference

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/spec"
)

// longestName is the most bytes that a file's name can have.
const longestName = 255

// EndsWord reports whether a character parts the words of a text that may be names of files.
func EndsWord(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("._-", r)
}

// LastWord returns the end of a file's name that a search by words can find, such as "1.ogg" of "Hit 1.ogg".
func LastWord(name string) string {
	return fold(name[len(strings.TrimRightFunc(name, func(r rune) bool { return !EndsWord(r) })):])
}

var notForGames = lazy.Regexp(`(?i)(^|/)(read_?me|licen[cs]e|copying|changelog|authors|credits)([-_.][^/]*)?\.(md|txt|rst)$|(^|/)readme$|\.tiled-(session|project)$`)

// IsForPeople reports whether a file is one that only people and their editors read, so that a name in it may go stale.
func IsForPeople(file string) bool { return notForGames().MatchString(file) }

// mentions gathers the words of a text that end as files do. The text may come in parts of any size.
type mentions struct {
	words map[string]bool
	rest  []byte // the end of the last part, where a word may have been cut
}

func (m *mentions) add(part []byte) {
	m.rest = append(m.rest, part...)
	if bytes.IndexByte(part, 0) >= 0 { // as in UTF-16
		m.rest = slices.DeleteFunc(m.rest, func(b byte) bool { return b == 0 })
	}
	text := m.rest
	for at := 0; ; {
		dot := bytes.IndexByte(text[at:], '.')
		if dot < 0 {
			break
		}
		dot += at
		for at = dot + 1; at < len(text) && isInExtension(text[at]); {
			at++
		}
		// A map has millions of numbers, and an extension at the very end may go on in the next part.
		if at == len(text) || text[dot+1] <= '9' || !spec.IsAssetExtension(strings.ToLower(view(text[dot:at]))) {
			continue
		}
		if m.words == nil {
			m.words = map[string]bool{}
		}
		m.words[LastWord(string(text[max(0, at-longestName):at]))] = true
	}
	// Only whole words are kept, or the end of one would pass for another.
	tail := text[max(0, len(text)-longestName):]
	m.rest = append(text[:0], tail[bytes.LastIndexFunc(tail, func(r rune) bool { return r < 0x80 && EndsWord(r) })+1:]...)
}

func isInExtension(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' }

// sorted returns the words once the text has ended.
func (m *mentions) sorted() []string {
	m.add([]byte("\n"))
	return slices.Sorted(maps.Keys(m.words))
}

// isText judges by the start of a file.
func isText(data []byte) bool {
	if isUTF16(data) {
		return len(data) >= 8 && !bytes.Contains(data[:min(len(data), headBytes)], []byte{0, 0, 0})
	}
	return bytes.IndexByte(data[:min(len(data), headBytes)], 0) < 0
}

package charset

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/packrat-build/packrat/internal/base/lazy"
)

// Each of these matches a doubled backslash too, so that what follows one is taken as it stands.
var (
	characterEscape = lazy.Regexp(`\\\\|(?:\\u[[:xdigit:]]{4})+|\\u\{[[:xdigit:]]{1,6}\}|\\U[[:xdigit:]]{8}|\\x[[:xdigit:]]{2}`)
	luaByteEscape   = lazy.Regexp(`\\\\|\\[0-9]{1,3}|\\x[[:xdigit:]]{2}`)
)

// readBackslashes replaces \xe9, \u00e9, \u{e9} and \U000000e9 with the characters that they stand for.
func readBackslashes(text string) string {
	return characterEscape().ReplaceAllStringFunc(text, func(found string) string {
		var units []uint16
		for digits := range strings.FieldsFuncSeq(found, func(r rune) bool { return strings.ContainsRune(`\xuU{}`, r) }) {
			number, _ := strconv.ParseUint(digits, 16, 31) // one that is too large becomes U+FFFD
			if utf16.IsSurrogate(rune(number)) {
				units = append(units, uint16(number))
			} else {
				units = utf16.AppendRune(units, rune(number))
			}
		}
		return `\` + string(utf16.Decode(units))
	})
}

// readLua takes \195\169 and \xc3\xa9 for bytes of UTF-8. Those that make no character are not text.
func readLua(text string) string {
	text = luaByteEscape().ReplaceAllStringFunc(text, func(found string) string {
		digits, base := found[1:], 10
		if digits[0] == 'x' {
			digits, base = digits[1:], 16
		}
		number, err := strconv.ParseUint(digits, base, 8)
		if err != nil || number < 0x80 {
			return found
		}
		return string([]byte{byte(number)})
	})
	return readBackslashes(strings.ToValidUTF8(text, ""))
}

// readMarkup reads backslashes too, as Android's strings have them.
func readMarkup(text string) string { return readBackslashes(html.UnescapeString(text)) }

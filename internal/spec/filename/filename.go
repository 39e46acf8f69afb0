// Package filename keeps the names of atlases and outputs usable on every system and in a URL.
package filename

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxBytes leaves room, in a 255-byte file name, for a scale, a page number, a hash and an ending.
const maxBytes = 160

var deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)`)

// unsafeRune reports whether some file system, or a URL, gives r a meaning of its own.
func unsafeRune(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|#%`, r) }

// Fault says why name cannot be a file name on every system and part of a URL, or returns "".
func Fault(name string) string {
	switch i := strings.IndexFunc(name, unsafeRune); {
	case strings.ContainsAny(name, `/\`):
		return "must be a plain name, with no folder"
	case i >= 0:
		return fmt.Sprintf("cannot hold %q, which is not safe in file names and URLs", []rune(name[i:])[0])
	case strings.HasPrefix(name, "."), strings.HasPrefix(name, " "):
		return "cannot start with a dot or a space"
	case strings.HasSuffix(name, "."), strings.HasSuffix(name, " "):
		return "cannot end with a dot or a space"
	case deviceName.MatchString(name):
		return "is the name of a device on Windows; choose another"
	case len(name) > maxBytes:
		return fmt.Sprintf("is longer than %d bytes; shorten it", maxBytes)
	}
	return ""
}

// After returns the name of an atlas that is named after a folder. The user did not choose
// it for that, so what is unsafe in it is replaced instead of refused.
func After(folder string) string {
	name := strings.Map(func(r rune) rune {
		if unsafeRune(r) {
			return '_'
		}
		return r
	}, norm.NFC.String(filepath.Base(folder)))
	name = strings.Trim(strings.ToValidUTF8(name[:min(len(name), maxBytes-1)], ""), ". ")
	if name == "" {
		return "atlas"
	}
	return deviceName.ReplaceAllString(name, "${1}_$2")
}

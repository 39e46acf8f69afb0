package sheet

import (
	"bytes"

	"github.com/packrat-build/packrat/internal/base/textfile"
)

// Foreign reports whether data is a libGDX or Spine atlas, which share the extension. An empty
// file, JSON in any state and a Git LFS pointer are not foreign, so that Parse gets to refuse them.
func Foreign(data []byte) bool {
	// The text is kept when it cannot be converted: libGDX writes in the system's character set.
	data, _ = textfile.UTF8(data)
	data = bytes.TrimSpace(data[:min(len(data), 4096)])
	if bytes.HasPrefix(data, []byte("{")) {
		return false
	}
	for line := range bytes.FieldsFuncSeq(data, func(r rune) bool { return r == '\n' || r == '\r' }) {
		field, _, isField := bytes.Cut(line, []byte(":"))
		switch string(bytes.TrimSpace(field)) {
		case "size", "format", "filter", "repeat", "pma", "bounds", "xy":
			if isField {
				return true
			}
		}
	}
	return false
}

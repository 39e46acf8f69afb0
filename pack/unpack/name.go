package unpack

import (
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
)

// stem returns the name of a frame's file up to its ending.
func stem(f *sheetfile.Frame) string {
	if f.NineSlice != nil {
		return strings.TrimSuffix(f.Stem(), ".9")
	}
	return f.Stem()
}

func ending(f *sheetfile.Frame) string {
	if f.NineSlice != nil {
		return ".9.png"
	}
	return ".png"
}

// maxPartBytes leaves room for a number and an ending in a 255-byte file name.
const maxPartBytes = 240

var (
	forbidden  = lazy.Regexp(`[\x00-\x1f:*?"<>|]`)
	deviceName = lazy.Regexp(`(?i)^(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)`)
)

// safeName makes a stem a path that stays below its folder and is allowed on every system.
func safeName(stem string) string {
	var parts []string
	for part := range strings.FieldsFuncSeq(stem, func(r rune) bool { return r == '/' || r == '\\' }) {
		if strings.Trim(part, ". ") == "" {
			continue
		}
		part = forbidden().ReplaceAllString(part, "_")
		part = deviceName().ReplaceAllString(part, "${1}_$2")
		parts = append(parts, strings.ToValidUTF8(part[:min(len(part), maxPartBytes)], ""))
	}
	if len(parts) == 0 {
		return "_"
	}
	return strings.Join(parts, "/")
}

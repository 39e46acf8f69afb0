package svg

import (
	"bytes"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
)

// Family returns the name by which resvg knows a font, or "" for a file that it cannot read.
func Family(data []byte) string {
	loaders, err := opentype.NewLoaders(bytes.NewReader(data))
	if err != nil || len(loaders) == 0 || bytes.HasPrefix(data, []byte("wOF")) {
		return ""
	}
	described, _ := font.Describe(loaders[0], nil)
	return described.Family
}

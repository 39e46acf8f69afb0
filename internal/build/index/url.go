package index

import (
	"fmt"
	"strings"
)

// unescaped is what a URL's path may hold as it is, besides letters and digits. More is not escaped,
// since PixiJS reads "@2x" from a URL, and some servers, such as Vite's, do not decode "%2B" or "%2C".
// Braces are, as PixiJS would expand them, and so is the apostrophe, between which it puts a font's URL.
const unescaped = "/-._~!$&()*+,;=@"

// urlOf returns the relative URL of a file.
func urlOf(file string) string {
	var url strings.Builder
	url.Grow(len(file))
	for _, c := range []byte(file) {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte(unescaped, c) >= 0 {
			url.WriteByte(c)
		} else {
			fmt.Fprintf(&url, "%%%02X", c)
		}
	}
	return url.String()
}

func urlsOf(files []File) (urls []string) {
	for _, f := range files {
		urls = append(urls, urlOf(f.Path))
	}
	return urls
}

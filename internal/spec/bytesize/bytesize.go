// Package bytesize reads and writes sizes as people do.
package bytesize

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

var units = map[string]float64{
	"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
	"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
}

// Parse reads a number of bytes, or a size such as "8 MiB" or "2mb".
func Parse(text string) (int64, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	unit, known := units[text[len(digits):]]
	n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	n *= unit
	if err != nil || !known || math.IsNaN(n) || n < 0 || n > 0 && n < 1 || n > 1<<60 {
		return 0, false
	}
	return int64(math.Round(n)), true
}

// Format writes a size in binary units, to one decimal.
func Format(bytes int64) string {
	if bytes < 1024 {
		return fmt.Sprintf("%d B", bytes)
	}
	size, names := float64(bytes)/1024, []string{"KiB", "MiB", "GiB", "TiB"}
	for size >= 1024 && len(names) > 1 {
		size, names = size/1024, names[1:]
	}
	return fmt.Sprintf("%.1f %s", size, names[0])
}
